"""Labels in a table, whose rows are intervals, moments or frames."""

import re
from collections.abc import Sequence

import numpy as np

from harness.errors import BadFile
from harness.inputs.cells import casefolded, parse_number
from harness.inputs.checks.columns import check_rows, check_units
from harness.inputs.checks.versions import doubt_of_versions
from harness.inputs.decoded import Context, Decoded, FirstLine, empty_file
from harness.inputs.decoders.text import EMPTY_CELL
from harness.inputs.formats.content import Content
from harness.inputs.scores import NO_CLASS, best_classes
from harness.inputs.table import read_sheet
from harness.inputs.table.intervals import NO_FRAME, Span, from_moments, from_spans
from harness.inputs.table.rows import Row
from harness.inputs.table.shape import SCORE_WORDS
from harness.inputs.table.sheet import Sheet, SheetHints
from harness.inputs.table.times import Clock, split_range
from harness.scoring.segments import from_runs
from harness.wording import quoted

_NOT_CLASSES = {"", "frame", "time", "timestamp", "index", "unnamed: 0", "video", "label"}


def label_sheet(content: Content, context: Context) -> Sheet:
    source, labels = context.source, context.labels
    if isinstance(content, str) and (not content or content.isspace()):
        raise empty_file()
    step = (source.row_frames or None) if source.unit == "frames" else 0  # times are rounded one by one
    hints = SheetHints(context.warn, labels.knows, labels.phrases, labels.is_truth, labels.is_free, step)
    sheet = read_sheet(content, source, hints)
    check_units(sheet, context)
    if isinstance(content, str) and not source.has_times and (at := f"\n{content}\n".find('\n""\n')) >= 0:
        context.warn("blank", EMPTY_CELL, content.count("\n", 0, at) + 1)
    return sheet


def decode_rows(rows: Sequence[Row], sheet: Sheet, context: Context) -> Decoded:
    """`rows` are one video's."""
    source = context.source
    if not rows and (source.gaps is None or not source.has_times or (sheet.separator and not sheet.header.cells)):
        raise empty_file()
    if rows:
        check_rows(rows, sheet, context)
    if source.has_intervals:
        rows = [row for row in rows if not _is_not_done(row, sheet, context)]
    if rows and "scores" in sheet.positions:
        labels = _best_classes(rows, sheet, context)
    else:
        labels = [context.labels.index(sheet.text(row, "label"), row.line) for row in rows]
    if not source.has_times:
        if doubt := doubt_of_versions(rows, sheet, None):
            context.warn("versions", doubt)
        return _from_frames(rows, labels, sheet, context)

    times, spans, has_ends = [_times(row, sheet) for row in rows], [], source.has_intervals
    clock = Clock(source, context.timing, [start for start, _ in times])
    for row, label, (start, end) in zip(rows, labels, times, strict=True):
        first = clock.frame(start, row.line)
        stop = clock.frame(end, row.line, is_end=True) if has_ends else first + (row.repeats - 1) * sheet.step + 1
        confidence = _score(sheet.text(row, "confidence"), row) if "confidence" in sheet.positions else 0
        spans.append(Span(first, stop, _or_gaps(label, context), row.line, confidence, row.repeats))
    clock.check()
    doubt = doubt_of_versions(rows, sheet, spans)
    try:
        decoded = from_spans(spans, context) if has_ends or not spans else from_moments(spans, context)
    except BadFile as fault:
        if doubt and fault.kind in ("overlap", "order"):  # their own advice would blend the versions
            raise BadFile("versions", doubt, fault.line) from None
        raise
    if doubt:
        context.warn("versions", doubt)
    return decoded._replace(origin=clock.origin)


def _from_frames(rows: Sequence[Row], labels: list[int], sheet: Sheet, context: Context) -> Decoded:
    segments = from_runs([_or_gaps(label, context) for label in labels], np.cumsum([row.repeats for row in rows]))
    first_line = None
    if sheet.separator and not sheet.header.cells and "video" not in sheet.positions and context.source.header is None:
        at = (sheet.positions.get("label") or sheet.positions["scores"])[0]
        first_line = FirstLine(rows[0].cells[at], stands_alone=segments.ends.item(0) == 1)
    return Decoded(segments, (), first_line).adjusted(segments, "gaps", labels.count(NO_CLASS), context.source.gaps)


def _or_gaps(label: int, context: Context) -> int:
    return context.labels.named(context.source.gaps or "") if label == NO_CLASS else label


def _times(row: Row, sheet: Sheet) -> tuple[str, str]:
    if "frame" in sheet.positions:
        return sheet.text(row, "frame"), ""
    if "start" in sheet.positions:
        return sheet.text(row, "start"), sheet.text(row, "end")
    if times := split_range(cell := sheet.text(row, "range")):
        return times
    raise BadFile("time", f"{quoted(cell)} is not a range. Write it as in 1-30.", row.line)


def _is_not_done(row: Row, sheet: Sheet, context: Context) -> bool:
    """Some datasets write -1, -1 for a step that was left out."""
    start, end = _times(row, sheet)
    if not (start.startswith("-") and (parse_number(start) or 0) < 0 and parse_number(start) == parse_number(end)):
        return False
    context.warn("no frame", NO_FRAME, row.line)
    return True


def _best_classes(rows: Sequence[Row], sheet: Sheet, context: Context) -> list[int]:
    """With NO_CLASS for a row of zeros, if `gaps` is set."""
    is_open_ended = isinstance(context.source.columns, tuple) or sheet.separator is None
    width = len(sheet.header.cells or rows[0].cells)
    columns = list(range(sheet.positions["scores"][0], width)) if is_open_ended else sheet.positions["scores"]
    classes = [*_classes(columns, rows[0], sheet, context), NO_CLASS]
    for row in rows:
        if len(row.cells) <= max(columns) or (is_open_ended and len(row.cells) > width):
            raise BadFile("row", f"has {len(row.cells)} cells, not {width}. Give every class a score.", row.line)
    scores = np.array([[_score(row.cells[at], row) for at in columns] for row in rows]).T
    is_truth, has_gaps = context.labels.is_truth, context.source.gaps is not None
    best = best_classes(scores, context.warn, is_truth=is_truth, has_gaps=has_gaps, lines=[row.line for row in rows])
    return [classes[at] for at in best.tolist()]


def _score(cell: str, row: Row) -> float:
    value = parse_number(cell)
    if value is None and cell.lower() not in SCORE_WORDS:
        raise BadFile("row", f"{quoted(cell)} is not a score. Write a number, or correct `columns`.", row.line)
    return SCORE_WORDS[cell.lower()] if value is None else value


def _classes(columns: list[int], first: Row, sheet: Sheet, context: Context) -> list[int]:
    """The class of each column of scores."""
    labels, ids, header, given = context.labels, context.labels.ids, sheet.header, context.source.columns
    if len(columns) < 2:
        raise BadFile("row", "has one column of `scores`, not one for each class. Correct `columns`.", first.line)
    headings = [header.cells[at] for at in columns] if header.cells else []
    if not headings and isinstance(given, dict) and len(given["scores"]) > 1:
        headings = list(given["scores"])
    # Headings such as 0, 1 or p0, p1 only count the columns, unless they are classes.
    only_count = [re.sub(r"^\D*", "", heading) for heading in headings] == [str(at) for at in range(len(headings))]
    if not headings or (only_count and ids and not all(map(labels.knows, headings))):
        if ids is None:
            raise BadFile("shape", "holds scores, but nothing says which class is which. Give a header or a `mapping`.")
        if len(ids.names) != len(columns):
            text = f"has {len(columns)} scores, but {ids.file} has {len(ids.names)} classes."
            raise BadFile("shape", f"{text} Skip an index with `_` in `columns`, or correct the mapping.", first.line)
        return [labels.of_name(name) for name in ids.names.values()]
    for heading in headings:
        if not labels.knows(heading) and (casefolded(heading) in _NOT_CLASSES or not labels.is_free):
            text = f"the header has {quoted(heading)} above a column of `scores`, but that is no class."
            raise BadFile("heading", f"{text} Rename it, or skip it with `_` in `columns`.", header.line)
    return [labels.index(heading) for heading in headings]
