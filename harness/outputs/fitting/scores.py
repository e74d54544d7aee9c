"""Fitting a table of scores. It is shrunk a little; where that is not enough, its columns are stacked in blocks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Literal

from harness.config.venues import POINTS_AN_INCH, Page
from harness.errors import Log
from harness.outputs.fitting.fitted import FULL_SIZE, SMALLEST_SIZE, Fitted, line_height
from harness.outputs.fitting.floats import Heights, in_floats
from harness.outputs.fitting.text_sizes import cell_width, text_width
from harness.outputs.table import NO_VALUE, Column, Group, Line, Note, Table

Blocks = Sequence[Sequence[int]]  # the numbers of the columns in each

_SMALLEST = SMALLEST_SIZE + 0.2  # in case the estimate is low
_SIZES = [tenths / 10 for tenths in range(10 * FULL_SIZE, round(10 * _SMALLEST) - 1, -2)]  # as printed, largest first
_ASIDE_SIZES = (7, 8, FULL_SIZE)
_COMFORTABLE = 7.0  # type gets smaller than this only to keep columns side by side
_SMALLEST_IN_COLUMN = 7.6  # below this, a table without `width` takes the page's
_USUAL_GAP, _TIGHT_GAP, _WIDEST_GAP = 6.0, 4.0, 24.0


def fitted_scores(table: Table, width: Literal["column", "page"] | None, page: Page, log: Log) -> Fitted:
    table = with_digits_in_line(table)
    by_column = list(zip(*(line.cells for line in table.lines), strict=True))

    @cache
    def column_widths(aside_size: int) -> list[float]:
        return [max(cell_width(cell, FULL_SIZE, aside_size) for cell in cells) for cells in by_column]

    def natural_width(table: Table, blocks: Blocks, size: float) -> float:
        return max(_block_width(table, block, column_widths(_aside_size(size)), _gap(size)) for block in blocks)

    def sizes_that_fit(table: Table, blocks: Blocks, inches: float) -> list[float]:
        room = inches * POINTS_AN_INCH * FULL_SIZE
        return [size for size in _SIZES if natural_width(table, blocks, size) * size <= room]

    narrower = replace(table, columns=[*map(_with_title_broken, table.columns, column_widths(FULL_SIZE))])
    ways = list(_ways_to_stack(table.columns))
    if width is None:
        width = "column" if _SMALLEST_IN_COLUMN in sizes_that_fit(narrower, ways[0], page.column) else "page"
    inches, spans_columns = (page.column, False) if width == "column" else (page.width, not page.has_one_column)
    if FULL_SIZE not in sizes_that_fit(table, ways[0], inches):
        table = narrower
    blocks = next((way for way in ways if sizes_that_fit(table, way, inches)), None)
    if blocks is None:
        remedy = "Set `width: page`, or show" if inches < page.width else "Show"
        log.warn("", f"it may shrink to under {SMALLEST_SIZE} points. {remedy} fewer tags or shorter names.")
        blocks = min(ways, key=lambda way: natural_width(table, way, _SMALLEST))
    parts = [_block(table, block) for block in blocks]
    notes = [*table.notes, Note("", table.signature)] if table.signature else table.notes
    points = inches * POINTS_AN_INCH

    def at(size: float) -> Fitted:
        scale, line = size / FULL_SIZE, line_height(FULL_SIZE)
        widest = natural_width(table, blocks, size) + (_WIDEST_GAP - _gap(size)) * max(map(len, blocks))
        heights = Heights(lambda _: line, line, scale)
        floats = in_floats(parts, notes, heights, page, points, points if scale < 1 else min(points, widest))
        return Fitted(
            table, floats, spans_columns, _gap(size), FULL_SIZE, _aside_size(size), scale, widest, len(parts) > 1
        )

    largest, *smaller = sizes_that_fit(table, blocks, inches) or [_SMALLEST]
    fitted = at(largest)
    if len(fitted.floats) > 1:  # slightly smaller type is better than a further float
        return min([fitted, *(at(size) for size in smaller if size >= _COMFORTABLE)], key=lambda own: len(own.floats))
    # In a narrower font than the estimate's, TeX may set it larger, as long as it stays one float.
    larger = (at(size) for size in _SIZES if size >= largest and _gap(size) == _gap(largest))
    return replace(fitted, scale=next(own.scale for own in larger if len(own.floats) == 1))


def with_digits_in_line(table: Table) -> Table:
    """Centred, scores would shift by what follows only some of them. A dataset's scores are all aligned alike."""
    ragged = set()
    for column, cells in zip(table.columns, zip(*(line.cells for line in table.lines), strict=True), strict=False):
        scores = [cell for cell in cells if cell.value is not None and cell.text != NO_VALUE]
        if len({(len(cell.gain), bool(cell.deviation), cell.marks) for cell in scores}) > 1:
            ragged.add(column.group)
    columns = [column._replace(align="left") if column.group in ragged else column for column in table.columns]
    return replace(table, columns=columns)


def _with_title_broken(column: Column, cells_width: float) -> Column:
    """A title that is much wider than its cells takes two lines, of about one length."""
    words = column.title.split(" ")
    if len(words) == 1 or column.shared_title or text_width(column.title, FULL_SIZE) < cells_width + _WIDEST_GAP / 2:
        return column
    breaks = [(" ".join(words[:count]), " ".join(words[count:])) for count in range(1, len(words))]
    above, below = min(breaks, key=lambda lines: max(text_width(line, FULL_SIZE) for line in lines))
    return column._replace(title=below, title_above=above)


def _aside_size(size: float) -> int:
    return next(aside for aside in _ASIDE_SIZES if aside * size / FULL_SIZE >= _SMALLEST - 0.01)


def _gap(size: float) -> float:
    return _USUAL_GAP if size >= _COMFORTABLE else _TIGHT_GAP


def _ways_to_stack(columns: Sequence[Column]) -> Iterator[Blocks]:
    """In ever more blocks: first of whole datasets, then of parts of one. Each begins with the names and tags."""
    front = [index for index, column in enumerate(columns) if not column.group]
    datasets = [list(own) for _, own in groupby(range(len(front), len(columns)), lambda index: columns[index].group)]
    for abreast in _even_shares(len(datasets)):
        runs = [datasets[first : first + abreast] for first in range(0, len(datasets), abreast)]
        yield [[*front, *(index for dataset in run for index in dataset)] for run in runs]
    for abreast in _even_shares(len(datasets[0]))[1:]:
        yield [[*front, *own[first : first + abreast]] for own in datasets for first in range(0, len(own), abreast)]


def _even_shares(count: int) -> list[int]:
    """How many go in a block, for one block, two, and so on."""
    return list(dict.fromkeys(math.ceil(count / blocks) for blocks in range(1, count + 1)))


def _columns_of(table: Table, block: Sequence[int]) -> list[Column]:
    """A title that several columns share is given up where the block has only some of them."""
    cut = {(column.group, column.shared_title) for index, column in enumerate(table.columns) if index not in block}
    columns = [table.columns[index] for index in block]
    return [own._replace(shared_title="") if (own.group, own.shared_title) in cut else own for own in columns]


def _block_width(table: Table, block: Sequence[int], cell_widths: Sequence[float], gap: float) -> float:
    def under(title: str, width: float) -> float:
        return max(text_width(title, FULL_SIZE) + gap, width)

    total = 0.0
    pairs = zip(_columns_of(table, block), (cell_widths[index] + gap for index in block), strict=True)
    for group, in_group in groupby(pairs, lambda pair: pair[0].group):
        widths = [
            under(
                shared,
                sum(
                    width if shared else under(column.title_above, under(column.title, width)) for column, width in own
                ),
            )
            for shared, own in groupby(in_group, lambda pair: pair[0].shared_title)
        ]
        total += under(group, sum(widths))
    return max(under(group.title, total) for group in table.groups)


def _block(table: Table, block: Sequence[int]) -> Table:
    """These columns, without the lines whose scores are all in other blocks."""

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
    """Where a table has neither names nor tags, a dash may carry its row's marks."""
    return any(cell.value is not None and (cell.text != NO_VALUE or cell.marks) for cell in line.cells)
