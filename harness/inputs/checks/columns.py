"""Tables whose rows fit `columns`, but whose other cells show that they hold something else."""

from collections.abc import Sequence
from itertools import pairwise

from harness.errors import BadFile
from harness.inputs.cells import parse_number, parse_whole_number
from harness.inputs.decoded import Context
from harness.inputs.headings import names_role, words_of
from harness.inputs.table.rows import SAMPLE, Row
from harness.inputs.table.sheet import Sheet
from harness.inputs.table.times import frame_number
from harness.wording import quoted

_BEGINNINGS, _ENDINGS = {"start", "begin", "onset"}, {"stop", "end", "offset"}
_ORDER_WORDS = {"frame", "frames", "time", "timestamp", "id", "idx", "index", "no", "nr", "num", "number"}
_ORDER_WORDS |= {"s", "sec", "seconds", "ms"}
_UNITS = {
    "milliseconds": {"ms", "msec", "millis", "milliseconds"},
    "seconds": {"s", "sec", "secs", "second", "seconds"},
    "frames": {"frame", "frames"},
}


def check_units(sheet: Sheet, context: Context) -> None:
    """Whether the headings of the times agree with `unit`."""
    unit, header = context.source.unit, sheet.header
    for role, (at, *_) in sheet.positions.items():
        if role not in ("start", "end", "range", "frame") or at >= len(header.cells):
            continue
        column, words = f"the column {quoted(header.cells[at])}", words_of(header.cells[at])
        if role == "end" and words & {"duration", "length"}:
            text = f"{column} holds lengths, but `columns` reads it as `end`. Write the end instead."
            raise BadFile("heading", text, header.line)
        other = next((other for other in _UNITS if other != unit and words & _UNITS[other]), None)
        if other and words != {"s"}:  # alone, that is the start
            remedy = "remove `unit`" if other == "frames" else f"set `unit: {other}`"
            context.warn("heading", f"{column} was read as {unit}. If it holds {other}, {remedy}.", header.line)


def check_rows(rows: Sequence[Row], sheet: Sheet, context: Context) -> None:
    source, sample = context.source, rows[:SAMPLE]
    if "frame" in sheet.positions:
        _refuse_events(sample, sheet)
    if not source.has_times:
        _warn_of_unread_order(rows, sheet, context)
    if "label" not in sheet.positions:
        return
    if "frame" in sheet.positions:
        _warn_of_named_events(rows, sheet, context)
    if isinstance(source.columns, tuple) and source.columns[-1] == "label" and sheet.separator:
        _warn_of_other_columns(sample, sheet, context)
    if sheet.separator == " ":
        _check_further_words(rows, sheet, context)


def _warn_of_unread_order(rows: Sequence[Row], sheet: Sheet, context: Context) -> None:
    """Without times, a row's place is its frame."""
    for heading, cell_of in sheet.unread(rows[0]).items():
        if frame_number(cell_of(rows[0])) is None:
            continue
        numbered = [(row, time) for row in rows if (time := frame_number(cell_of(row))) is not None]
        back = next((row for (_, before), (row, time) in pairwise(numbered) if time < before), None)
        if back and (_names_a_time(heading) or _counts_rows(list(map(cell_of, rows)))):
            text = f"the rows were read as frames in their order, but the column {quoted(heading)} goes back here."
            context.warn("order", f"{text} Sort the rows by its numbers, so that 2 comes before 10.", back.line)
            return


def _names_a_time(heading: str) -> bool:
    return names_role(heading, "frame") and words_of(heading) <= _ORDER_WORDS


def _counts_rows(cells: Sequence[str]) -> bool:
    """Whether these are evenly spaced numbers in some order, as an index has."""
    numbers = sorted(number for number in map(frame_number, cells) if number is not None)
    steps = {round(second - first, 6) for first, second in pairwise(numbers)}
    return len(numbers) == len(cells) > 3 and min(steps) > 0 and max(steps) < 1.5 * min(steps)


def _refuse_events(sample: Sequence[Row], sheet: Sheet) -> None:
    width = min(len(row.cells) for row in sample)
    for at in range(width if width > 2 else 0):
        words = {row.cells[at].casefold() for row in sample}
        if at in sheet.positions.get("label", ()) and "stop" not in words:  # `start` and `end` may be classes
            continue
        if words & _BEGINNINGS and words & _ENDINGS and words <= {*_BEGINNINGS, *_ENDINGS, "point"}:
            stop = next(row for row in sample if row.cells[at].casefold() in _ENDINGS)
            text = f"is an event log, a format that is not read: this {stop.cells[at]} row would begin a segment."
            raise BadFile("format", f"{text} Export a row for each interval, with its start and stop.", stop.line)


def _warn_of_named_events(rows: Sequence[Row], sheet: Sheet, context: Context) -> None:
    """As `fold_start`, `fold_stop`. Real classes may end so, but not all of a video's."""
    sample = rows[:SAMPLE]
    words = [words_of(sheet.text(row, "label")) for row in sample]
    begun, ended = ([each - marks for each in words if each & marks] for marks in (_BEGINNINGS, _ENDINGS))
    if ended and len(begun) + len(ended) == len(sample) and all(each and each in begun for each in ended):
        stop = next(row for row, each in zip(sample, words, strict=True) if each & _ENDINGS)
        text = f"looks like an event log, but {quoted(sheet.text(stop, 'label'))} was read as a segment's label."
        context.warn("events", f"{text} Export a row for each interval, with its start and stop.", stop.line)


def _warn_of_other_columns(sample: Sequence[Row], sheet: Sheet, context: Context) -> None:
    at, header = sheet.positions["label"][-1], sheet.header.cells
    if len(sample) < 2 or any(len(row.cells) <= at + 1 for row in sample):
        return
    if header and names_role(header[sheet.positions["label"][0]], "label"):
        return
    numbers = [[parse_number(cell) for cell in row.cells[at:]] for row in sample]
    ids = [parse_whole_number(row.cells[at]) for row in sample]
    settled = "If it is the label, end `columns` with `_`."
    if all(None not in row and abs(sum(abs(value or 0) for value in row) - 1) < 0.02 for row in numbers):
        text = "its rows look like a score for each class, but only the first was read, as the label."
        context.warn("one-hot", f"{text} Write `scores` for `label` in `columns`. {settled}", sample[0].line)
    elif any(row[0] is not None and not row[0].is_integer() for row in numbers) and context.labels.is_free:
        text = "the label's column holds fractions. Skip it with `_` in `columns`, or read it as `scores`."
        context.warn("fractions", f"{text} {settled}", sample[0].line)
    elif len(ids) > 2 and all(first is not None and second == first + 1 for first, second in pairwise(ids)):
        text = "the label's column counts the rows, as an index does. Skip it with `_` in `columns`."
        context.warn("index", f"{text} {settled}", sample[0].line)


def _check_further_words(rows: Sequence[Row], sheet: Sheet, context: Context) -> None:
    """Between spaces, the words after a label may belong to it."""
    columns, labels, header = context.source.columns, context.labels, sheet.header.cells
    width = sheet.positions["label"][-1] + 1
    if isinstance(columns, dict):
        for row in rows:
            if len(row.cells) > len(header):
                raise BadFile("row", "has more cells than the header. Quote a name that holds a space.", row.line)
    if width < max(len(columns), len(header)):
        return
    remedy = "If it is one name, list it in a `mapping` or quote it; if not, end `columns` with `_`."
    for line, cells, *_ in rows:
        if len(cells) <= width or (parse_number(cells[width]) is not None and len(cells) == len(rows[0].cells)):
            continue
        if labels.is_free and labels.is_truth and (header or len({len(row.cells) for row in rows}) > 1):
            words = quoted(" ".join(cells[sheet.positions["label"][0] :]))
            raise BadFile("spaces", f"{words} may be one name, or a name and further columns. {remedy}", line)
        context.warn("spaces", f"what follows the first word of a label was left unread. {remedy}")
        return
