"""Tables with a column for each class: one-hot rows, probabilities or logits."""

import re

import numpy as np

from harness.inputs.cells import parse_number
from harness.inputs.decoding import Decoding
from harness.inputs.formats.arrays import warn_of_rankings
from harness.inputs.formats.rows import Row
from harness.inputs.formats.sheets import Sheet
from harness.inputs.headings import folded
from harness.problems import BadFile, quoted

_WORDS = {"true": 1.0, "false": 0.0, "inf": np.inf, "-inf": -np.inf}
_NOT_CLASSES = {"", "frame", "time", "timestamp", "index", "unnamed: 0", "video", "label"}


def best_classes(rows: list[Row], sheet: Sheet, decoding: Decoding) -> list[int]:
    """The class with the highest score in each row."""
    is_open_ended = isinstance(decoding.source.columns, tuple) or sheet.separator is None
    width = len(sheet.header.cells or rows[0].cells)
    columns = list(range(sheet.positions["scores"][0], width)) if is_open_ended else sheet.positions["scores"]
    classes = _classes(columns, rows[0], sheet, decoding)
    for row in rows:
        if len(row.cells) <= max(columns) or (is_open_ended and len(row.cells) > width):
            raise BadFile("row", f"has {len(row.cells)} cells, not {width}. Give every class a score.", row.line)
    scores = np.array([[_score(row.cells[at], row) for at in columns] for row in rows])
    warn_of_rankings(scores.T, decoding)
    best = np.array(classes)[scores.argmax(axis=1)]
    is_tied = (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1
    if decoding.source.gaps is not None:
        is_empty = ~scores.any(axis=1)
        best[is_empty], is_tied = decoding.labels.named(decoding.source.gaps), is_tied & ~is_empty
        decoding.note("gaps", 0 if decoding.source.has_times else int(is_empty.sum()), decoding.source.gaps)
    if is_tied.any():
        line = rows[is_tied.argmax()].line
        remedy = "Give each frame one class; `gaps` names that of rows of zeros."
        if decoding.labels.is_truth:
            raise BadFile("tie", f"no one class has the highest score. {remedy}", line)
        decoding.warn("flat", f"in {is_tied.sum():,} rows classes tie, and the first was taken. {remedy}", line)
    found: list[int] = best.tolist()
    return found


def _score(cell: str, row: Row) -> float:
    value = parse_number(cell)
    if value is None and cell.lower() not in _WORDS:
        raise BadFile("row", f"{quoted(cell)} is not a score. Write a number, or correct `columns`.", row.line)
    return _WORDS[cell.lower()] if value is None else value


def _classes(columns: list[int], first: Row, sheet: Sheet, decoding: Decoding) -> list[int]:
    labels, ids, header = decoding.labels, decoding.labels.ids, sheet.header
    if len(columns) < 2:
        raise BadFile("row", "has one column of `scores`, not one for each class. Correct `columns`.", first.line)
    given = decoding.source.columns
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
        if not labels.knows(heading) and (folded(heading) in _NOT_CLASSES or not labels.is_free):
            text = f"the header has {quoted(heading)} above a column of `scores`, but that is no class."
            raise BadFile("heading", f"{text} Rename it, or skip it with `_` in `columns`.", header.line)
    return [labels.index(heading) for heading in headings]
