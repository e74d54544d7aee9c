"""Fitting a table to a page's width.

Scores are shrunk a little, and where that is not enough, their columns are stacked in blocks. Prose wraps.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple

from harness.config.venues import POINTS_AN_INCH, Page
from harness.outputs.latex.pages import Float, Heights, in_floats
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

PROSE_LINE_SPACE = 2  # points between two lines of a table of prose
_WIDEST_GAP = 24.0
_WIDEST_PROSE_SHARE = 0.21  # of the page, for any column but the last
_WIDE_PAGE = 6  # inches, from which prose has room for larger type


class Setting(NamedTuple):
    """How a table is set, before it is shrunk."""

    size: int
    aside_size: int  # of marks, deviations and gains: larger in a table that shrinks more
    gap: float  # the least between two columns


# By the size, as printed, to which each may shrink. That leaves its asides 6.2 points, in case the estimate is low.
_SETTINGS = {8.0: Setting(FULL_SIZE, 7, 6.0), 7.0: Setting(FULL_SIZE, 8, 6.0), 6.2: Setting(FULL_SIZE, 9, 4.0)}
_SIZES = [tenths / 10 for tenths in range(90, 61, -2)]
_SMALLEST_IN_COLUMN = 7.6  # below this, a table without `width` takes the page's
_COMFORTABLE = 7.0  # type gets smaller than this only to keep columns side by side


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
    table = with_digits_in_line(table)
    by_column = table.cells_by_column

    @cache
    def cell_widths(aside_size: int) -> list[float]:
        return [max(cell_width(cell, FULL_SIZE, aside_size, page) for cell in cells) for cells in by_column]

    def natural_width(table: Table, blocks: Sequence[Block], setting: Setting) -> float:
        return max(_block_width(table, block, cell_widths(setting.aside_size), setting.gap) for block in blocks)

    def largest_size(table: Table, blocks: Sequence[Block], inches: float) -> float:
        """Return the largest size at which the blocks fit, or 0."""
        room = inches * POINTS_AN_INCH * FULL_SIZE
        return next((size for size in _SIZES if natural_width(table, blocks, _setting(size)) * size <= room), 0)

    narrower = replace(table, columns=[*map(_with_title_broken, table.columns, cell_widths(FULL_SIZE))])
    ways = list(_ways_to_stack(table.columns))
    if width is None:
        width = "column" if largest_size(narrower, ways[0], page.column) >= _SMALLEST_IN_COLUMN else "page"
    inches = page.column if width == "column" else page.width
    if largest_size(table, ways[0], inches) < FULL_SIZE:
        table = narrower
    blocks = next((way for way in ways if largest_size(table, way, inches)), None)
    blocks = blocks or min(ways, key=lambda way: natural_width(table, way, _setting(_SIZES[-1])))
    fitting_size, points = largest_size(table, blocks, inches), inches * POINTS_AN_INCH
    parts = [_block(table, block) for block in blocks]
    notes = [*table.notes, Note("", table.signature)] if table.signature else table.notes

    def at_most(size: float) -> Fitted:
        setting, scale, line = _setting(min(size, fitting_size)), size / FULL_SIZE, line_height(FULL_SIZE)
        widest = natural_width(table, blocks, setting) + (_WIDEST_GAP - setting.gap) * max(map(len, blocks))
        notes_width = min(points, widest) if fitting_size == size == FULL_SIZE else points
        floats = in_floats(parts, notes, Heights(lambda _: line, line, scale), page, points, notes_width)
        spans_columns = width == "page" and not page.has_one_column
        return Fitted(table, floats, spans_columns, setting, scale, widest, len(parts) > 1, bool(fitting_size))

    # In a narrower font than the estimate's, TeX may set it larger. But smaller type is better than a further float.
    best = at_most(FULL_SIZE)
    for size in _SIZES[1:]:
        if len(best.floats) > 1 and size >= min(fitting_size, _COMFORTABLE):
            best = min(best, at_most(size), key=lambda fitted: len(fitted.floats))
    return best


def with_digits_in_line(table: Table) -> Table:
    """Align a dataset's scores at the left where only some have a gain, a ± or a mark, which would shift them."""
    ragged = set()
    for column, cells in zip(table.columns, table.cells_by_column, strict=True):
        scores = [cell for cell in cells if cell.value is not None and cell.text != NO_VALUE]
        if len({(len(cell.gain), bool(cell.deviation), cell.marks) for cell in scores}) > 1:
            ragged.add(column.group)
    columns = [column._replace(align="left") if column.group in ragged else column for column in table.columns]
    return replace(table, columns=columns)


def _setting(size: float) -> Setting:
    return next(setting for smallest, setting in _SETTINGS.items() if max(size, _SIZES[-1]) >= smallest)


def _with_title_broken(column: Column, cells_width: float) -> Column:
    """Give a title that is much wider than its cells two lines, of about one length."""
    words = column.title.split(" ")
    is_narrow = text_width(column.title, FULL_SIZE) < cells_width + _WIDEST_GAP / 2
    if is_narrow or len(words) == 1 or column.shared_title or column.latex:
        return column
    breaks = [(" ".join(words[:count]), " ".join(words[count:])) for count in range(1, len(words))]
    above, below = min(breaks, key=lambda lines: max(text_width(line, FULL_SIZE) for line in lines))
    return column._replace(title=below, title_above=above)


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
    columns = [table.columns[index] for index in block]
    return [each._replace(shared_title="") if (each.group, each.shared_title) in cut else each for each in columns]


def _block_width(table: Table, block: Block, cell_widths: Sequence[float], gap: float) -> float:
    def under(width: float, *titles: str) -> float:
        return max(width, *(text_width(title, FULL_SIZE) + gap for title in titles))

    columns, total = [], 0.0
    for column, index in zip(_columns_of(table, block), block, strict=True):
        title = "" if column.shared_title else printed_text(column.title, column.latex)
        columns.append((column, under(cell_widths[index] + gap, title, column.title_above)))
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
    """Make the first columns as wide as their text, up to a limit. The last, which holds the prose, takes the rest."""
    size, points, gap = 8 if page.width >= _WIDE_PAGE else 7, page.width * POINTS_AN_INCH, 6.0
    room, widths = points - gap * len(table.columns), []
    for column, cells in zip(table.columns[:-1], table.cells_by_column, strict=False):
        texts = {column.title, *(cell_text(cell, page) for cell in cells)}
        widths.append(min(max(text_width(f"{text} ", size) for text in texts), _WIDEST_PROSE_SHARE * room))
    widths.append(room - sum(widths))

    def wrapped(line: Line) -> Line:
        pairs = zip(line.cells, widths, strict=True)
        return replace(line, cells=[replace(cell, text=_breakable(cell.text, size, width)) for cell, width in pairs])

    def height(line: Line) -> float:
        pairs = zip(line.cells, widths, strict=True)
        lines = max(lines_needed(cell_text(cell, page), size, width) for cell, width in pairs)
        return lines * line_height(size) + PROSE_LINE_SPACE

    columns = [each._replace(share=(width + gap) / points) for each, width in zip(table.columns, widths, strict=True)]
    groups = [Group([wrapped(line) for line in group.lines], group.title) for group in table.groups]
    notes = [Note(note.mark, _breakable(note.text, NOTE_SIZE, points)) for note in table.notes]
    block = replace(table, columns=columns, groups=groups)
    floats = in_floats([block], notes, Heights(height, line_height(size)), page, points, points)
    return Fitted(block, floats, not page.has_one_column, Setting(size, size, gap))


def _breakable(text: str, size: int, width: float) -> str:
    """Let a long word, such as an address, break after its punctuation, and anywhere if it is still too wide."""

    def after_punctuation(word: re.Match[str]) -> str:
        return re.sub(r"(?<=[-/_@,.+:=])(?=\w)", MAY_BREAK, word[0])

    def anywhere(word: re.Match[str]) -> str:
        return MAY_BREAK.join(word[0]) if text_width(word[0], size) > width else word[0]

    return re.sub(f"[^ {MAY_BREAK}]+", anywhere, re.sub(r"\S{13,}", after_punctuation, text))
