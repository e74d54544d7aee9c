"""Fitting a table of prose, such as the provenance. Its text wraps."""

import re
from dataclasses import replace

from harness.config.venues import POINTS_AN_INCH, Page
from harness.outputs.fitting.fitted import MAY_BREAK, NOTE_SIZE, Fitted, line_height
from harness.outputs.fitting.floats import Heights, in_floats
from harness.outputs.fitting.text_sizes import cell_text, lines_needed, text_width
from harness.outputs.table import Group, Line, Note, Table

LINE_SPACE = 2  # between two lines of the table
_GAP = 6.0
_WIDEST_SHARE = 0.21  # of the page, for any column but the last
_WIDE_PAGE = 6  # inches, from which there is room for larger type
_LONG_WORD = re.compile(r"\S{13,}")
_AFTER_PUNCTUATION = re.compile(r"(?<=[-/_@,.+:=])(?=\w)")


def fitted_prose(table: Table, page: Page) -> Fitted:
    size, points = 8 if page.width >= _WIDE_PAGE else 7, page.width * POINTS_AN_INCH
    widths = _column_widths(table, size, points - _GAP * len(table.columns))

    def wrapped(line: Line) -> Line:
        pairs = zip(line.cells, widths, strict=True)
        return replace(line, cells=[replace(cell, text=_breakable(cell.text, size, width)) for cell, width in pairs])

    def height(line: Line) -> float:
        lines = max(lines_needed(cell_text(cell), size, width) for cell, width in zip(line.cells, widths, strict=True))
        return lines * line_height(size) + LINE_SPACE

    columns = [own._replace(share=(width + _GAP) / points) for own, width in zip(table.columns, widths, strict=True)]
    groups = [Group([wrapped(line) for line in group.lines], group.title) for group in table.groups]
    notes = [Note(mark, _breakable(text, NOTE_SIZE, points)) for mark, text in table.notes]
    block = replace(table, columns=columns, groups=groups)
    floats = in_floats([block], notes, Heights(height, line_height(size)), page, points, points)
    return Fitted(block, floats, not page.has_one_column, _GAP, size, size)


def _column_widths(table: Table, size: int, room: float) -> list[float]:
    """The first columns are as wide as their text, up to a limit. The last, which holds the prose, takes the rest."""
    widths = []
    for index, column in enumerate(table.columns[:-1]):
        texts = {column.title, *(cell_text(line.cells[index]) for line in table.lines)}
        widths.append(min(max(text_width(f"{text} ", size) for text in texts), _WIDEST_SHARE * room))
    return [*widths, room - sum(widths)]


def _at_punctuation(text: str) -> str:
    """A long word, such as an address, may break after its punctuation."""
    return _LONG_WORD.sub(lambda word: _AFTER_PUNCTUATION.sub(MAY_BREAK, word[0]), text)


def _breakable(text: str, size: int, width: float) -> str:
    """What is still too wide for its column may break anywhere."""

    def broken(word: re.Match[str]) -> str:
        return MAY_BREAK.join(word[0]) if text_width(word[0], size) > width else word[0]

    return re.sub(f"[^ {MAY_BREAK}]+", broken, _at_punctuation(text))
