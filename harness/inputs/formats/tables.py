"""Labels in rows and columns, from text or JSON: a row is an interval, a moment or a frame."""

import numpy as np

from harness.files import read_text
from harness.inputs.cells import parse_number
from harness.inputs.decoding import EMPTY_CELL, Decoding, empty_file
from harness.inputs.formats import intervals
from harness.inputs.formats.rows import Row
from harness.inputs.formats.score_columns import best_classes
from harness.inputs.formats.sheets import Reader, Sheet
from harness.inputs.formats.table_doubts import check_rows
from harness.inputs.formats.text_sheets import text_sheet
from harness.inputs.formats.times import Clock, split_range
from harness.inputs.headings import check_units
from harness.problems import BadFile, listed, quoted
from harness.scoring.segments import Segments, from_runs


def read(path: str, decoding: Decoding) -> Segments:
    return only_video(read_sheet(path, decoding), decoding)


def read_sheet(path: str, decoding: Decoding) -> Sheet:
    text, source, labels = read_text(path), decoding.source, decoding.labels
    if not text or text.isspace():
        raise empty_file()
    step = source.lasts if source.unit == "frames" else 0  # times are rounded one by one
    sheet = text_sheet(
        text, source, Reader(decoding.warn, labels.knows, labels.phrases, labels.is_truth, labels.is_free, step)
    )
    header = sheet.header
    headings = [(role, header.cells[each[0]]) for role, each in sheet.positions.items() if each[0] < len(header.cells)]
    try:
        check_units(headings, source.unit, lambda doubt: decoding.warn("heading", doubt, header.line))
    except BadFile as fault:
        raise BadFile(fault.kind, fault.text, header.line) from None
    if not source.has_times and (at := f"\n{text}\n".find('\n""\n')) >= 0:
        decoding.warn("blank", EMPTY_CELL, text.count("\n", 0, at) + 1)
    return sheet


def rows_by_video(sheet: Sheet) -> dict[str, list[Row]]:
    videos: dict[str, list[Row]] = {}
    at = sheet.positions["video"][0]
    for row in sheet.rows:
        videos.setdefault(row.cells[at], []).append(row)
    return videos


def only_video(sheet: Sheet, decoding: Decoding) -> Segments:
    rows = list(sheet.rows)
    if "video" in sheet.positions and len(videos := dict.fromkeys(sheet.text(row, "video") for row in rows)) > 1:
        text = f"is one video's file, but has rows of {listed(videos)}. Name it in `path` without {{video}}."
        raise BadFile("videos", text)
    if not rows and not sheet.header.cells and sheet.separator:
        raise empty_file()
    return segments_of_rows(rows, sheet, decoding)


def segments_of_rows(rows: list[Row], sheet: Sheet, decoding: Decoding) -> Segments:
    source = decoding.source
    if rows:
        check_rows(rows, sheet, decoding)
    if source.has_intervals:
        return _from_intervals(rows, sheet, decoding)
    labels = _labels(rows, sheet, decoding)
    if not source.has_times:
        segments = from_runs(labels, np.cumsum([row.repeats for row in rows]))
        if rows and sheet.separator and not sheet.header.cells and "video" not in sheet.positions:
            role = "label" if "label" in sheet.positions else "scores"
            decoding.note_opening(rows[0].cells[sheet.positions[role][0]], stands_alone=segments.ends.item(0) == 1)
        return segments
    clock, at = Clock(source, decoding.rate), sheet.positions["frame"][0]
    marks = []
    for (line, cells, repeats), label in zip(rows, labels, strict=True):
        first = clock.frame(cells[at], line)
        marks.append(intervals.Mark(first, first + (repeats - 1) * sheet.step, repeats, label, line))
    clock.check()
    return intervals.from_marks(marks, decoding)


def _from_intervals(rows: list[Row], sheet: Sheet, decoding: Decoding) -> Segments:
    clock = Clock(decoding.source, decoding.rate)
    past_end = 1 if decoding.source.end == "inclusive" else 0
    kept, frames = [], []
    for row in rows:
        start, end = _times(row, sheet)
        if start.startswith("-") and (parse_number(start) or 0) < 0 and parse_number(start) == parse_number(end):
            decoding.warn("no frame", "the row covers no frame, and was skipped.", row.line)  # a step not done
        else:
            kept.append(row)
            frames.append((clock.frame(start, row.line), clock.frame(end, row.line) + past_end))
    clock.check()
    spans = [
        intervals.Span(start, end, label, row.line)
        for row, (start, end), label in zip(kept, frames, _labels(kept, sheet, decoding), strict=True)
    ]
    return intervals.from_spans(spans, decoding)


def _times(row: Row, sheet: Sheet) -> tuple[str, str]:
    if "range" not in sheet.positions:
        return sheet.text(row, "start"), sheet.text(row, "end")
    cell = sheet.text(row, "range")
    if times := split_range(cell):
        return times
    raise BadFile("time", f"{quoted(cell)} is not a range. Write it as in 1-30.", row.line)


def _labels(rows: list[Row], sheet: Sheet, decoding: Decoding) -> list[int]:
    if "scores" in sheet.positions:
        return best_classes(rows, sheet, decoding) if rows else []
    labels = []
    for row in rows:
        try:
            labels.append(decoding.labels.index(sheet.text(row, "label")))
        except BadFile as fault:
            fault.line = row.line
            raise
    return labels
