"""Labels in a table, whose rows are intervals, moments or frames."""

import re
from collections.abc import Sequence

import numpy as np

from harness.errors import BadFile
from harness.inputs.cells import casefolded, parse_number
from harness.inputs.decoders.decoded import Context, Decoded, with_first_line
from harness.inputs.decoders.intervals import Overlapping, Span, from_moments, from_spans
from harness.inputs.decoders.text import empty_cell
from harness.inputs.decoders.unread_cells import check_one_labelling, check_unread_cells, with_overlap_remedy
from harness.inputs.formats.content import Content, empty_file
from harness.inputs.headings import check_units
from harness.inputs.scores import NO_CLASS, best_classes
from harness.inputs.table import read_table
from harness.inputs.table.columns import SCORE_WORDS
from harness.inputs.table.rows import Row, Table
from harness.inputs.table.times import Clock, split_range
from harness.scoring.segments import from_runs
from harness.wording import quoted

_LONE_EMPTY_CELL = re.compile(r'\n""(?=\n)')
_NOT_CLASSES = {"", "frame", "time", "timestamp", "index", "unnamed: 0", "video", "label"}


def read_label_table(content: Content, context: Context) -> Table:
    source = context.source
    if isinstance(content, str) and (not content or content.isspace()):
        raise empty_file()
    table = read_table(content, source, context.labels)
    if isinstance(content, str) and not source.has_times:
        for found in _LONE_EMPTY_CELL.finditer(f"\n{content}\n"):
            if (line := content.count("\n", 0, found.start()) + 1) > int(table.header.line):
                raise empty_cell(line)
    times = {role: each[0] for role, each in table.positions.items() if role in ("start", "end", "range", "frame")}
    check_units({role: table.header.cell(at) for role, at in times.items()}, source.unit, table.header.line)
    return table


def decode_rows(rows: Sequence[Row], table: Table, context: Context) -> Decoded:
    """Decode one video's rows. With `gaps`, a header or an empty list alone is a video in which nothing happens."""
    source = context.source
    if rows:
        check_unread_cells(rows, table, context)
    elif source.gaps is None or not source.has_times or (table.separator and not table.header.cells):
        raise empty_file()
    if not source.has_times:
        return _decode_frames(rows, table, context)
    done = [row for row in rows if not (source.has_intervals and _is_not_done(*_times(row, table)))]
    decoded = _decode_times(done, table, context)
    return decoded.adjusted(decoded.segments, "skipped", len(rows) - len(done))


def _decode_frames(rows: Sequence[Row], table: Table, context: Context) -> Decoded:
    labels, gaps = _labels(rows, table, context)
    decoded = Decoded(segments := from_runs(labels, np.cumsum([row.repeats for row in rows])))
    if table.separator and not table.header.cells and "video" not in table.positions:
        first_cell = rows[0].cells[(table.positions.get("label") or table.positions["scores"])[0]]
        decoded = with_first_line(segments, first_cell, context.source)
    return decoded.adjusted(segments, "gaps", gaps, context.source.gaps)


def _decode_times(rows: Sequence[Row], table: Table, context: Context) -> Decoded:
    has_intervals, has_confidence = context.source.has_intervals, "confidence" in table.positions
    labels, _ = _labels(rows, table, context)
    times, spans = [_times(row, table) for row in rows], []
    clock = Clock(context.source, context.timing, [start for start, _ in times])
    for row, label, (start, end) in zip(rows, labels, times, strict=True):
        first = clock.frame(start, row.line)
        stop = clock.frame(end, row.line, is_end=True) if has_intervals else first + (row.repeats - 1) * table.step + 1
        spans.append(Span(first, stop, label, row, _score(table.text(row, "confidence"), row) if has_confidence else 0))
    clock.check()
    check_one_labelling(spans, table)
    try:
        decoded = from_spans(spans, context) if has_intervals or not spans else from_moments(spans, context)
    except Overlapping as fault:
        raise with_overlap_remedy(fault, rows, table, context) from None
    return decoded._replace(origin=clock.origin)


def _times(row: Row, table: Table) -> tuple[str, str]:
    positions = table.positions
    if "start" in positions:
        return row.cells[positions["start"][0]], row.cells[positions["end"][0]]
    if "frame" in positions:
        return table.text(row, "frame"), ""
    if times := split_range(cell := table.text(row, "range")):
        return times
    raise BadFile("time", f"{quoted(cell)} is not a range. Write it as in 1-30.", row.line)


def _is_not_done(start: str, end: str) -> bool:
    """Tell whether these are the times -1, -1, which some datasets give a step that was left out."""
    return start.startswith("-") and (parse_number(start) or 0) < 0 and parse_number(start) == parse_number(end)


def _labels(rows: Sequence[Row], table: Table, context: Context) -> tuple[list[int], int]:
    """Return each row's class, and the number of rows whose scores are all 0, which `gaps` filled."""
    if not rows or "scores" not in table.positions:
        return [context.labels.class_of_label(table.text(row, "label"), row.line) for row in rows], 0
    takes_the_rest = not isinstance(context.source.columns, dict) or table.separator is None
    width = len(table.header.cells or rows[0].cells)
    columns = list(range(table.positions["scores"][0], width)) if takes_the_rest else table.positions["scores"]
    classes = _classes_of_columns(columns, rows[0], table, context)
    for row in rows:
        if len(row.cells) <= max(columns) or (takes_the_rest and len(row.cells) > width):
            raise BadFile("row", f"has {len(row.cells)} cells, not {width}. Give every class a score.", row.line)
    scores = np.array([[_score(row.cells[at], row) for at in columns] for row in rows]).T
    is_truth, has_gaps = context.labels.is_truth, context.source.gaps is not None
    best = best_classes(scores, is_truth=is_truth, has_gaps=has_gaps, lines=[row.line for row in rows]).tolist()
    return [context.gap_class() if at == NO_CLASS else classes[at] for at in best], best.count(NO_CLASS)


def _score(cell: str, row: Row) -> float:
    value = parse_number(cell)
    if value is None and cell.lower() not in SCORE_WORDS:
        raise BadFile("row", f"{quoted(cell)} is not a score. Write a number, or correct `columns`.", row.line)
    return SCORE_WORDS[cell.lower()] if value is None else value


def _classes_of_columns(columns: list[int], first: Row, table: Table, context: Context) -> list[int]:
    """Return the class of each column of scores: by its heading, or else by the mapping's order."""
    labels, ids, header, given = context.labels, context.labels.ids, table.header, context.source.columns
    if len(columns) < 2:
        raise BadFile("row", "has one column of `scores`, not one for each class. Correct `columns`.", first.line)
    headings = [header.cells[at] for at in columns] if header.cells else []
    if not headings and isinstance(given, dict) and len(given["scores"]) > 1:
        headings = list(given["scores"])
    # Headings such as 0, 1 or p0, p1 only count the columns, unless they are classes.
    only_count = [re.sub(r"^\D*", "", heading) for heading in headings] == [str(at) for at in range(len(headings))]
    if not headings or (only_count and ids and not all(map(labels.is_known, headings))):
        if ids is None:
            raise BadFile("shape", "holds scores, but nothing says which class is which. Give a header or a `mapping`.")
        if len(ids.names) != len(columns):
            text = f"has {len(columns)} scores, but {ids.file} has {len(ids.names)} classes."
            remedy = "Write a row for each frame, skip an index with `_` in `columns`, or correct the mapping."
            raise BadFile("shape", f"{text} {remedy}", first.line)
        return list(map(labels.class_of_column, range(len(columns))))
    for heading in headings:
        is_new_class = labels.accepts_any_label and casefolded(heading) not in _NOT_CLASSES
        if not (labels.is_known(heading) or is_new_class) or headings.count(heading) > 1:
            text = f"the header has {quoted(heading)} above a column of `scores`, but that is no class of its own."
            raise BadFile("heading", f"{text} Rename it, or skip it with `_` in `columns`.", header.line)
    return [labels.class_of_label(heading) for heading in headings]
