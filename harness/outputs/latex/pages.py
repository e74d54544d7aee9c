"""A float cannot run over a page, so a table that is too tall goes on over several."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from harness.config.venues import POINTS_AN_INCH, Page
from harness.outputs.latex.text import NOTE_SIZE, line_height, lines_needed, printed_text
from harness.outputs.table import Group, Line, Note, Table

_RULE = 5.3  # with the space above and below it
_AROUND_BLOCK = 11.0  # its outer rules, and the space below it
_CAPTION_SIZE = 10
_AROUND_CAPTION = 40.0  # with the line that IEEE gives to the table's number


class Float(NamedTuple):
    """What stands on one page: blocks, one below the other, each with its own head; then notes."""

    blocks: Sequence[Table]
    notes: Sequence[Note]


class Heights(NamedTuple):
    """How tall a table's parts are."""

    of_line: Callable[[Line], float]
    of_heading: float  # a line of the head, or a group's title
    scale: float = 1.0


class _Piece(NamedTuple):
    """What must stay on one page: the lines of a row, or a note."""

    height: float
    group: int = -1
    lines: Sequence[Line] = ()
    note: Note | None = None


def in_floats(
    blocks: Sequence[Table], notes: Sequence[Note], heights: Heights, page: Page, width: float, notes_width: float
) -> list[Float]:
    """Fill as few floats as can be. A block is cut only if it is taller than a page. The notes come last."""
    caption = f"Table 00: {printed_text(blocks[0].caption, blocks[0].latex_caption)}"
    caption_height = lines_needed(caption, _CAPTION_SIZE, width) * line_height(_CAPTION_SIZE) + _AROUND_CAPTION
    page_height = page.height * POINTS_AN_INCH
    room = max(page_height - caption_height, page_height / 4)  # for such a caption, more floats would not help
    floats: list[Float] = []
    used = room
    for block in blocks:
        head = _head_height(block, heights)
        pieces = _pieces(block, heights, room / 2)
        for note in notes if block is blocks[-1] else ():
            lines = lines_needed(note.mark + note.text, NOTE_SIZE, notes_width)
            pieces.append(_Piece(lines * line_height(NOTE_SIZE), note=note))
        if head + sum(piece.height for piece in pieces) > room:  # a group that is cut has its rule and title again
            head += (_RULE + heights.of_heading) * heights.scale
        for run in _even_runs(pieces, room - head):
            height = head + sum(piece.height for piece in run)
            above = floats.pop().blocks if used + height <= room else ()
            used = used + height if above else height
            part = _part(block, run)
            floats.append(Float([*above, part] if part.groups else above, [each.note for each in run if each.note]))
    return floats


def _head_height(block: Table, heights: Heights) -> float:
    has_groups = any(column.group for column in block.columns)
    lines = 1 + has_groups + any(column.title_above for column in block.columns)
    return (lines * heights.of_heading + has_groups * _RULE) * heights.scale + _AROUND_BLOCK


def _pieces(block: Table, heights: Heights, tallest: float) -> list[_Piece]:
    """Keep a row's lines together, unless they are taller than `tallest`."""
    pieces = []
    for number, group in enumerate(block.groups):
        above = _RULE + heights.of_heading * bool(group.title)
        for row, has_rule in zip(group.rows, group.rules, strict=True):
            by_line = [(heights.of_line(line) + _RULE * line.is_total) * heights.scale for line in row]
            by_line[0] += (above + _RULE * has_rule) * heights.scale
            above = 0.0
            if sum(by_line) <= tallest:
                pieces.append(_Piece(sum(by_line), number, row))
            else:
                pieces += [_Piece(height, number, [line]) for height, line in zip(by_line, row, strict=True)]
    return pieces


def _even_runs(pieces: Sequence[_Piece], room: float) -> list[list[_Piece]]:
    """Part them into as few runs as fit, of about one height, so that the last float has more than a row or two."""
    runs = _runs(pieces, room)
    while len(runs) > 1 and room > 0 and len(shorter := _runs(pieces, room := 0.97 * room - 1)) == len(runs):
        runs = shorter
    return runs


def _runs(pieces: Sequence[_Piece], room: float) -> list[list[_Piece]]:
    runs: list[list[_Piece]] = []
    used = 0.0
    for piece in pieces:
        if not runs or used + piece.height > room:
            runs.append([])
            used = 0.0
        runs[-1].append(piece)
        used += piece.height
    return runs


def _part(block: Table, run: Sequence[_Piece]) -> Table:
    """Narrow a block to these pieces. A group or a row that was cut has its title or its name again."""
    groups = []
    for number, pieces in groupby((piece for piece in run if piece.lines), lambda piece: piece.group):
        group, lines = block.groups[number], [line for piece in pieces for line in piece.lines]
        title = f"{group.title} (continued)" if group.title and lines[0] is not group.lines[0] else group.title
        if lines[0].continues_row:
            first = next(row[0] for row in group.rows if any(line is lines[0] for line in row))
            lines[0] = lines[0].named_as(first)
        groups.append(Group(lines, title))
    return replace(block, groups=groups)
