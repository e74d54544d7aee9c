"""Fitting a table to a page.

Scores are shrunk a little, and where that is not enough, their columns are stacked in blocks. Prose wraps.
A float cannot run over a page, so a table that is too tall goes on over several.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple

from harness.config.table_spec import POINTS_AN_INCH, Page
from harness.outputs.latex.text import (
    FULL_SIZE,
    MAY_BREAK,
    NOTE_SIZE,
    cell_text,
    cell_width,
    line_height,
    lines_needed,
    printed_text,
    text_width,
)
from harness.outputs.table import NO_VALUE, Column, Group, Line, Note, Table

Block = Sequence[int]  # the numbers of its columns

# Lengths are in points.
PROSE_LINE_SPACE = 2
_WIDEST_GAP = 24.0  # between two columns
_RULE = 5.3  # with the space above and below it
_CAPTION_SIZE = 10
_AROUND_CAPTION = 40.0  # with the line that IEEE gives to the table's number
_SMALLEST_IN_COLUMN = 7.6  # in smaller type, a table without `width` takes the page's
_SMALLEST_ESTIMATE = 6.2  # of any type, in case the estimate is low


class Setting(NamedTuple):
    """How a table is set, before it is shrunk."""

    size: int
    aside_size: int  # of marks, deviations and gains: larger in a table that shrinks more
    gap: float  # the least between two columns


# By the size to which each may shrink before its asides get too small.
_SETTINGS = {8: Setting(FULL_SIZE, 7, 6.0), 7: Setting(FULL_SIZE, 8, 6.0), 0: Setting(FULL_SIZE, FULL_SIZE, 4.0)}


class Float(NamedTuple):
    """What stands on one page: blocks, one below the other, each with its own head; then notes."""

    blocks: Sequence[Table]
    notes: Sequence[Note]


@dataclass(frozen=True)
class Fitted:
    table: Table  # for its caption and label
    floats: Sequence[Float]
    spans_columns: bool
    setting: Setting
    scale: float = 1.0  # the most that it may have; TeX shrinks it further if it is still too wide
    widest: float = 0.0  # spread further than this, its columns would stand too far apart
    is_stacked: bool = False  # its columns are shared among several blocks
    fits: bool = True  # with no text under 6 points


def fit_scores(table: Table, width: Literal["column", "page"] | None, page: Page) -> Fitted:
    """Choose the fewest blocks that fit the width, and then the largest type that needs the fewest floats."""
    table = with_digits_in_line(table)

    @cache
    def cell_widths(aside_size: int) -> list[float]:
        return [max(cell_width(cell, aside_size, page) for cell in cells) for cells in table.cells_by_column]

    def natural_width(blocks: Sequence[Block], setting: Setting) -> float:
        return max(_block_width(table, block, cell_widths(setting.aside_size), setting.gap) for block in blocks)

    def largest_size(blocks: Sequence[Block], inches: float) -> float:
        room = inches * POINTS_AN_INCH * FULL_SIZE
        return next(size for least, how in _SETTINGS.items() if (size := room / natural_width(blocks, how)) >= least)

    ways = list(_ways_to_stack(table.columns))
    if width is None:
        width = "column" if largest_size(ways[0], page.column) >= _SMALLEST_IN_COLUMN else "page"
    inches = page.column if width == "column" else page.width
    blocks = next((way for way in ways if largest_size(way, inches) >= _SMALLEST_ESTIMATE), ways[-1])
    fitting_size, points = largest_size(blocks, inches), inches * POINTS_AN_INCH
    parts = [_block(table, block) for block in blocks]
    notes = [*table.notes, Note("", table.signature)] if table.signature else table.notes

    def at_most(size: int) -> Fitted:
        setting = next(how for least, how in _SETTINGS.items() if min(size, fitting_size) >= least)
        widest = natural_width(blocks, setting) + (_WIDEST_GAP - setting.gap) * max(map(len, blocks))
        line = line_height(size)
        floats = _in_floats(parts, notes, lambda _: line, size, page, min(points, widest))
        spans_columns, fits = width == "page" and not page.has_one_column, fitting_size >= _SMALLEST_ESTIMATE
        return Fitted(table, floats, spans_columns, setting, size / FULL_SIZE, widest, len(parts) > 1, fits)

    return min(map(at_most, (FULL_SIZE, 8, 7)), key=lambda fitted: len(fitted.floats))


def with_digits_in_line(table: Table) -> Table:
    """Align a dataset's scores at the left where only some have a gain, a ± or a mark, which would shift them."""
    ragged = set()
    for column, cells in zip(table.columns, table.cells_by_column, strict=True):
        scores = [cell for cell in cells if cell.value is not None and cell.text != NO_VALUE]
        if len({(len(cell.gain), bool(cell.deviation), cell.marks) for cell in scores}) > 1:
            ragged.add(column.group)
    columns = [column._replace(align="left") if column.group in ragged else column for column in table.columns]
    return replace(table, columns=columns)


def _ways_to_stack(columns: Sequence[Column]) -> Iterator[list[Block]]:
    """Yield ever more blocks: first of whole datasets, then of parts of one. Each begins with the names and tags."""
    front = [index for index, column in enumerate(columns) if not column.group]
    datasets = [list(run) for _, run in groupby(range(len(front), len(columns)), lambda index: columns[index].group)]
    for abreast in _even_shares(len(datasets)):
        runs = [datasets[first : first + abreast] for first in range(0, len(datasets), abreast)]
        yield [[*front, *(index for dataset in run for index in dataset)] for run in runs]
    for abreast in _even_shares(len(datasets[0]))[1:]:
        firsts = range(0, len(datasets[0]), abreast)
        yield [[*front, *dataset[first : first + abreast]] for dataset in datasets for first in firsts]


def _even_shares(count: int) -> list[int]:
    """Return how many go in a block, for one block, two, and so on."""
    return list(dict.fromkeys(math.ceil(count / blocks) for blocks in range(1, count + 1)))


def _columns_of(table: Table, block: Block) -> list[Column]:
    """Take a block's columns. A title that several share is given up where the block has only some of them."""
    cut = {(column.group, column.shared_title) for index, column in enumerate(table.columns) if index not in block}
    return [
        column._replace(shared_title="") if (column.group, column.shared_title) in cut else column
        for column in (table.columns[index] for index in block)
    ]


def _block_width(table: Table, block: Block, cell_widths: Sequence[float], gap: float) -> float:
    """Add up the columns, each at least as wide as the titles over it."""

    def under(width: float, *titles: str) -> float:
        return max(width, *(text_width(title, FULL_SIZE) + gap for title in titles))

    columns, total = [], 0.0
    for column, index in zip(_columns_of(table, block), block, strict=True):
        above, below = column.title_lines
        title = "" if column.shared_title else printed_text(below, column.latex)
        columns.append((column, under(cell_widths[index] + gap, above, title)))
    for heading, in_group in groupby(columns, lambda pair: printed_text(pair[0].group, pair[0].group_latex)):
        sharing = groupby(in_group, lambda pair: pair[0].shared_title)
        total += under(sum(under(sum(width for _, width in run), shared) for shared, run in sharing), heading)
    return under(total, *(group.title for group in table.groups))


def _block(table: Table, block: Block) -> Table:
    """Narrow the table to these columns, and drop the lines whose scores are all in other blocks."""

    def narrowed(line: Line) -> Line:
        return replace(line, cells=[line.cells[index] for index in block])

    groups = []
    for group in table.groups:
        lines = []
        for row in group.rows:
            kept = [narrowed(line) for line in row if _has_scores(narrowed(line)) or not _has_scores(line)]
            lines += [kept[0].named_as(narrowed(row[0])), *kept[1:]] if kept else []
        groups.append(Group(lines, group.title))
    return replace(table, columns=_columns_of(table, block), groups=groups)


def _has_scores(line: Line) -> bool:
    # Where a table has neither names nor tags, a dash may carry its row's marks.
    return any(cell.value is not None and (cell.text != NO_VALUE or cell.marks) for cell in line.cells)


def fit_prose(table: Table, page: Page) -> Fitted:
    """Make the first columns as wide as their text, up to a fifth. The last, which holds the prose, takes the rest."""
    size = 8 if page.width >= 6 else 7
    points, gap = page.width * POINTS_AN_INCH, 6.0
    room, widths = points - gap * len(table.columns), []
    for column, cells in zip(table.columns[:-1], table.cells_by_column, strict=False):
        texts = {column.title, *(cell_text(cell, page) for cell in cells)}
        widths.append(min(max(text_width(f"{text} ", size) for text in texts), room / 5))
    widths.append(room - sum(widths))

    def wrapped(line: Line) -> Line:
        pairs = zip(line.cells, widths, strict=True)
        return replace(line, cells=[replace(cell, text=_breakable(cell.text, size, width)) for cell, width in pairs])

    def height(line: Line) -> float:
        pairs = zip(line.cells, widths, strict=True)
        lines = max(lines_needed(cell_text(cell, page), size, width) for cell, width in pairs)
        return lines * line_height(size) + PROSE_LINE_SPACE

    shares = [(width + gap) / points for width in widths]
    columns = [column._replace(share=share) for column, share in zip(table.columns, shares, strict=True)]
    groups = [Group([wrapped(line) for line in group.lines], group.title) for group in table.groups]
    notes = [Note(note.mark, _breakable(note.text, NOTE_SIZE, points)) for note in table.notes]
    block = replace(table, columns=columns, groups=groups)
    floats = _in_floats([block], notes, height, size, page, points)
    return Fitted(block, floats, not page.has_one_column, Setting(size, size, gap))


def _breakable(text: str, size: int, width: float) -> str:
    """Let a long word, such as an address, break after its punctuation, and anywhere if it is still too wide."""

    def after_punctuation(word: re.Match[str]) -> str:
        return re.sub(r"(?<=[-/_@,.+:=])(?=\w)", MAY_BREAK, word[0])

    def anywhere(word: re.Match[str]) -> str:
        return MAY_BREAK.join(word[0]) if text_width(word[0], size) > width else word[0]

    return re.sub(f"[^ {MAY_BREAK}]+", anywhere, re.sub(r"\S{13,}", after_punctuation, text))


class _Piece(NamedTuple):
    """What cannot be cut by the end of a page: a line of a group, or a note."""

    height: float
    content: Line | Note
    group: int = -1


def _in_floats(
    blocks: Sequence[Table], notes: Sequence[Note], height: Callable[[Line], float], size: int, page: Page, width: float
) -> list[Float]:
    """Fill as few floats as can be. A block is cut only if it is taller than a page. The notes come last."""
    caption = f"Table 00: {printed_text(blocks[0].caption, blocks[0].latex_caption)}"
    caption_height = lines_needed(caption, _CAPTION_SIZE, width) * line_height(_CAPTION_SIZE) + _AROUND_CAPTION
    page_height = page.height * POINTS_AN_INCH
    room = max(page_height - caption_height, page_height / 4)  # for such a caption, more floats would not help
    heading = line_height(size)
    floats: list[Float] = []
    used = room
    for block in blocks:
        has_long_title = any(column.title_lines[0] for column in block.columns)
        may_repeat_title = any(group.title for group in block.groups)
        head = (2 + has_long_title + may_repeat_title) * heading + 3 * _RULE
        pieces = list(_pieces(block, height, heading))
        for note in notes if block is blocks[-1] else ():
            pieces.append(_Piece(lines_needed(note.mark + note.text, NOTE_SIZE, width) * line_height(NOTE_SIZE), note))
        for run in _even_runs(pieces, room - head):
            run_height = head + sum(piece.height for piece in run)
            above = floats.pop().blocks if used + run_height <= room else ()
            used = used + run_height if above else run_height
            part, run_notes = _part(block, run), [piece.content for piece in run if isinstance(piece.content, Note)]
            floats.append(Float([*above, part] if part.groups else above, run_notes))
    return floats


def _pieces(block: Table, height: Callable[[Line], float], heading: float) -> Iterator[_Piece]:
    """Yield each line, with the height of the rules and the title above it."""
    for number, group in enumerate(block.groups):
        for place, (line, has_rule) in enumerate(zip(group.lines, group.rules, strict=True)):
            above = _RULE * (has_rule or line.is_total) if place else _RULE + heading * bool(group.title)
            yield _Piece(above + height(line), line, number)


def _even_runs(pieces: Sequence[_Piece], room: float) -> list[list[_Piece]]:
    """Cut the pieces into runs that fit, of about one height, so that the last float has more than a row or two."""
    heights = [piece.height for piece in pieces]
    count = math.ceil(sum(heights) / max(room, 1))
    room = min(room, sum(heights) / max(count, 1) + max(heights, default=0))
    runs: list[list[_Piece]] = []
    used = math.inf
    for piece in pieces:
        if used + piece.height > room:
            runs.append([])
            used = 0.0
        runs[-1].append(piece)
        used += piece.height
    return runs


def _part(block: Table, run: Sequence[_Piece]) -> Table:
    """Narrow a block to these pieces. A group or a row that was cut has its title or its name again."""
    groups = []
    for number, pieces in groupby(run, lambda piece: piece.group):
        if lines := [piece.content for piece in pieces if isinstance(piece.content, Line)]:
            group = block.groups[number]
            title = f"{group.title} (continued)" if group.title and lines[0] is not group.lines[0] else group.title
            if lines[0].continues_row:
                first = next(row[0] for row in group.rows if any(line is lines[0] for line in row))
                lines[0] = lines[0].named_as(first)
            groups.append(Group(lines, title))
    return replace(block, groups=groups)
