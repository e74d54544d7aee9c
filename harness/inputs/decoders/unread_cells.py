"""Tables whose rows fit `columns`, but whose other cells show that they would be misread."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from harness.errors import BadFile
from harness.inputs.cells import parse_number
from harness.inputs.decoders.decoded import Context
from harness.inputs.decoders.intervals import Overlapping, Span
from harness.inputs.headings import names_role, words_of
from harness.inputs.table.rows import SAMPLE, Row, Table
from harness.inputs.table.times import frame_number
from harness.wording import listed, quoted

_BEGINNINGS, _ENDINGS = {"start", "begin", "onset"}, {"stop", "end", "offset"}
_ORDER_WORDS = {"frame", "frames", "time", "timestamp", "id", "idx", "index", "no", "nr", "num", "number"}
_ORDER_WORDS |= {"s", "sec", "seconds", "ms"}
_VERSION_WORDS = {"epoch", "seed", "checkpoint", "model", "by"}
_VERSION_WORDS |= {"rater", "annotator", "labeler", "labeller", "coder", "observer"}
_COVERED_TWICE = 0.25  # of the labelled frames; the steps of one labelling overlap less
_IF_IT_IS_THE_LABEL = "If it is the label, end `columns` with `_`."


def check_unread_cells(rows: Sequence[Row], table: Table, context: Context) -> None:
    """Check one video's rows, before they are decoded."""
    columns = context.source.columns
    _refuse_named_versions(rows, table)
    if not context.source.has_times:
        _refuse_another_order(rows, table)
    if "frame" in table.positions and "label" in table.positions:
        _refuse_events(rows[:SAMPLE], table, context)
    if table.separator and not isinstance(columns, dict) and columns[-1] == "label":
        _refuse_another_label(rows, table, context)


def _refuse_another_order(rows: Sequence[Row], table: Table) -> None:
    """Refuse rows without times, whose place is their frame, where another column counts them in another order."""
    for heading, cell_of in table.unread_columns(rows[0]).items():
        if frame_number(cell_of(rows[0])) is None:
            continue
        numbered = [(row, time) for row in rows if (time := frame_number(cell_of(row))) is not None]
        back = next((row for (_, before), (row, time) in pairwise(numbered) if time < before), None)
        names_a_time = names_role(heading, "frame") and words_of(heading) <= _ORDER_WORDS
        if back and (names_a_time or (len(numbered) == len(rows) and _are_evenly_spaced([at for _, at in numbered]))):
            text = f"each row is read as the next frame, but the column {quoted(heading)} goes back here."
            raise BadFile("order", f"{text} Sort the rows by its numbers, so that 2 comes before 10.", back.line)


def _are_evenly_spaced(numbers: Sequence[float]) -> bool:
    steps = {round(second - first, 6) for first, second in pairwise(sorted(numbers))}
    return len(numbers) > 3 and min(steps) > 0 and max(steps) < 1.5 * min(steps)


def _refuse_events(sample: Sequence[Row], table: Table, context: Context) -> None:
    """Refuse rows that each say START or STOP. Classes may be called so too, but then a mapping lists them."""
    labels = () if context.labels.accepts_any_label else table.positions["label"]
    words = [words_of(" ".join(cell for at, cell in enumerate(row.cells) if at not in labels)) for row in sample]
    stops = [row for row, each in zip(sample, words, strict=True) if each & _ENDINGS]
    if (
        stops
        and words[0] & {*_BEGINNINGS, "point"}
        and all(each & {*_BEGINNINGS, *_ENDINGS, "point"} for each in words)
    ):
        text = f"is an event log, a format that is not read: the row {stops[0].shown()} would begin a segment."
        raise BadFile("format", f"{text} Export a row for each interval, with its start and stop.", stops[0].line)


def _refuse_another_label(rows: Sequence[Row], table: Table, context: Context) -> None:
    """Refuse further cells after the last of `columns`, where the label may be one of them or run on into them."""
    at, header = table.positions["label"][-1], table.header
    wider = [row for row in rows if len(row.cells) > max(at + 1, len(header.cells))]
    if table.separator == " " and context.labels.accepts_any_label and wider:
        are_columns = len(wider) == len(rows) and all(parse_number(row.cells[at + 1]) is not None for row in rows)
        if not are_columns or len({row.cells[at] for row in rows}) == 1 < len({row.cells[at + 1] for row in rows}):
            text = f"{quoted(' '.join(wider[0].cells[at:]))} may be one name, or a name and further columns."
            remedy = "If it is one name, quote it or list it in a `mapping`; if not, end `columns` with `_`."
            raise BadFile("spaces", f"{text} {remedy}", wider[0].line)
    if names_role(header.cell(table.positions["label"][0]), "label"):
        return
    if (wider and len(context.source.columns) == 1) or _holds_no_labels(rows[:SAMPLE], at, context):
        row = [*wider, *rows][0]
        text = f"{row.shown()} has further cells, and only {quoted(row.cells[at])} would be read as its label."
        remedy = "In `columns`, skip an index with `_`, or write `scores` for a column for each class."
        raise BadFile("label column", f"{text} {remedy} {_IF_IT_IS_THE_LABEL}", row.line)


def _holds_no_labels(sample: Sequence[Row], at: int, context: Context) -> bool:
    """Tell whether the label's column, with further cells behind it, holds scores or counts the rows."""
    numbers = [[parse_number(cell) for cell in row.cells[at:]] for row in sample]
    labels = [row[0] for row in numbers if len(row) > 1 and row[0] is not None]
    if len(sample) < 2 or len(labels) < len(sample):
        return False
    add_up_to_one = all(None not in row and abs(sum(abs(each or 0) for each in row) - 1) < 0.02 for row in numbers)
    has_fractions = context.labels.accepts_any_label and not all(label.is_integer() for label in labels)
    counts_rows = len(labels) > 2 and all(second == first + 1 for first, second in pairwise(labels))
    return add_up_to_one or has_fractions or (counts_rows and not context.source.has_intervals)


def _refuse_named_versions(rows: Sequence[Row], table: Table) -> None:
    """Refuse one video's rows from several raters or epochs, where a heading says that they are."""
    for heading, cell_of in table.unread_columns(rows[0]).items():
        words = words_of(heading) - {"id", "name"}
        if words and words <= _VERSION_WORDS and len(values := dict.fromkeys(filter(None, map(cell_of, rows)))) > 1:
            raise _labelled_twice(heading, list(values), rows[-1])


def _labelled_twice(heading: str, values: Sequence[str], row: Row) -> BadFile:
    text = f"one video has rows with {listed(map(quoted, values), 3)} in the column {quoted(heading)}."
    remedy = f"Choose one, as in `where: {{{heading}: {values[0]}}}`; or list them all, if they are one labelling."
    return BadFile("versions", f"{text} Read together, they would be blended. {remedy}", row.line)


def check_one_labelling(spans: Sequence[Span], table: Table) -> None:
    """Refuse rows that cover much of a video twice, and that part into whole labellings without overlaps."""
    spans = [span for span in spans if span.end > span.start]
    covered = _frames_covered(spans)
    if (
        sum(span.end - span.start for span in spans) <= (1 + _COVERED_TWICE) * covered
        or sum(span.row.repeats for span in spans) < 3
    ):
        return
    rows = [span.row for span in spans]
    for heading, cell_of in table.unread_columns(rows[0]).items():
        if _parts_into_labellings(values := list(map(cell_of, rows)), spans):
            raise _labelled_twice(heading, list(dict.fromkeys(values)), rows[-1])
    # Where no column tells the labellings apart, the second starts where the times go back.
    passes = [0, *accumulate(following.start < span.start for span, following in pairwise(spans))]
    if _parts_into_labellings(passes, spans) and passes.count(0) > 1 and passes.count(1) > 1:
        text = "the rows start again here, and label the video a second time. Read together, they would be blended."
        remedy = "Remove one labelling, or choose one with `where`. If they are one, sort the rows by their start."
        raise BadFile("versions", f"{text} {remedy}", rows[passes.index(1)].line)


def _frames_covered(spans: Sequence[Span]) -> int:
    covered = reached = 0
    for start, end in sorted((span.start, span.end) for span in spans):
        if end > reached:
            covered, reached = covered + end - max(start, reached), end
    return covered


def _parts_into_labellings(values: Sequence[object], spans: Sequence[Span]) -> bool:
    """Tell whether the spans of each value reach over most of the labelled time, without overlaps of their own."""

    def extent(spans: Sequence[Span]) -> int:
        return max(span.end for span in spans) - min(span.start for span in spans)

    groups: dict[object, list[Span]] = {}
    for value, span in zip(values, spans, strict=True):
        groups.setdefault(value, []).append(span)
    least = 2 / 3 * extent(spans)
    return all(
        extent(group) >= least and _frames_covered(group) == sum(span.end - span.start for span in group)
        for group in groups.values()
    )


def with_overlap_remedy(fault: Overlapping, rows: Sequence[Row], table: Table, context: Context) -> BadFile:
    """Add the keys that settle an overlap: `where`, if a column tells the two rows apart, and `overlap`."""
    remedy = "say which wins: `overlap: earlier`, `later`, or with a column of `confidence`, `confident`."
    if context.source.lasts:
        remedy = "lower `lasts`."
    for heading, cell_of in table.unread_columns(fault.rows[0]).items():
        first, second = map(cell_of, fault.rows)
        if first != second and first and len(set(map(cell_of, rows))) < len(rows):
            choice = f"If they are of different tiers or raters, choose one, as in `where: {{{heading}: {first}}}`."
            return BadFile(fault.kind, f"{fault.text} {choice} If not, {remedy}", fault.line)
    return BadFile(fault.kind, f"{fault.text} If both belong to one labelling, {remedy}", fault.line)
