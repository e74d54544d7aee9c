"""Fitting a table to the width of a two-column paper, with no text under 6 points.

TeX does the exact work. This only estimates, in Computer Modern, which is wider than the fonts of most papers.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, product
from typing import Literal

from harness.outputs.table import NO_VALUE, Cell, Group, Table
from harness.problems import Log

Width = Literal["column", "page", "bare"]

_POINTS = {"column": 3.25 * 72.27, "page": 6.875 * 72.27}
_TYPE = 9.0  # points, before a table is shrunk
_GAPS = (6.5, 5.0, 4.0)  # the least between columns: the widest that leaves the type large enough
_SMALLEST = 6.2
_HEIGHT = 580.0  # of a page, less a caption and the notes
_ASIDES: dict[Literal["smaller", "small", "same"], float] = {"smaller": 7.0, "small": 8.0, "same": _TYPE}


def fitted(table: Table, width: Width | None, log: Log) -> Table:
    """With its width chosen, and datasets for which there is no room set below the others."""
    table = _with_digits_in_line(table)
    if width == "bare":
        return replace(table, width=width)
    width = width or ("column" if _scale(table, "column", 7.0, _GAPS[-1]) >= 0.85 else "page")
    table = _to_width(table, width, log)
    panels = [table, *table.below]
    if sum(_height(panel) * _scale(panel, width, _ASIDES[table.asides], table.gap) for panel in panels) > _HEIGHT:
        log.warn(f"table {table.title}", "it may be taller than a page. Share its `rows` or `datasets` among several.")
    return table


def _height(table: Table) -> float:
    """In points: its head, its lines, and the rules between them."""
    groups = [group for group in table.groups if group.lines]
    lines = len(table.lines) + sum(bool(group.title) for group in groups)
    return 40 + 11 * lines + 5 * (len(groups) + sum(line.is_total for line in table.lines))


def _to_width(table: Table, width: Literal["column", "page"], log: Log) -> Table:
    blocks = [list(own) for _, own in groupby(range(len(table.columns)), lambda index: table.columns[index].group)]
    front, *datasets = blocks
    for abreast in range(len(datasets), 0, -1):
        panels = [
            _panel(table, [*front, *(index for block in datasets[first : first + abreast] for index in block)], front)
            for first in range(0, len(datasets), abreast)
        ]
        for gap, (asides, size) in product(_GAPS, _ASIDES.items()):
            if size * min(_scale(panel, width, size, gap) for panel in panels) >= _SMALLEST:
                return replace(panels[0], width=width, asides=asides, gap=gap, below=panels[1:])
    remedy = "Set `width: page`, or show" if width == "column" else "Show"
    log.warn(f"table {table.title}", f"it may shrink to under 6 points. {remedy} fewer metrics, tags or `decimals`.")
    return replace(panels[0], width=width, asides="same", below=panels[1:])


def _with_digits_in_line(table: Table) -> Table:
    """Centred, scores would shift by what follows only some of them."""
    columns = list(table.columns)
    for index, cells in enumerate(zip(*(line.cells for line in table.lines), strict=True)):
        scores = [cell for cell in cells if cell.value is not None and cell.text != NO_VALUE]
        if len({(len(cell.gain), bool(cell.deviation), cell.marks) for cell in scores}) > 1:
            columns[index] = columns[index]._replace(align="left")
    return replace(table, columns=columns)


def _panel(table: Table, kept: Sequence[int], front: Sequence[int]) -> Table:
    """These columns, and the lines that have a score in them."""
    groups = []
    for group in table.groups:
        lines = [replace(line, cells=[line.cells[index] for index in kept]) for line in group.lines]
        has_scores = [any(cell.text != NO_VALUE for cell in line.cells[len(front) :]) for line in lines]
        if any(line.is_total for line in lines):  # its first line holds the name
            has_scores = [any(has_scores) and (own or index == 0) for index, own in enumerate(has_scores)]
        groups.append(Group([line for line, own in zip(lines, has_scores, strict=True) if own], group.title))
    return replace(table, columns=[table.columns[index] for index in kept], groups=groups)


def _scale(table: Table, width: Literal["column", "page"], asides: float, gap: float) -> float:
    lines = table.lines
    widths = [
        max(
            [
                _text(column.title if not column.shared_title else ""),
                *(_cell(line.cells[index], asides) for line in lines),
            ]
        )
        + gap
        for index, column in enumerate(table.columns)
    ]
    by_group = groupby(zip(table.columns, widths, strict=True), lambda pair: pair[0].group)
    total = sum(max(_text(title) + gap, sum(width for _, width in own)) for title, own in by_group)
    return min(1.0, _POINTS[width] / max([total, *(_text(group.title) + gap for group in table.groups)]))


def _cell(cell: Cell, asides: float) -> float:
    text = _text(cell.text) * (1.15 if cell.emphasis == "best" else 1.0) + (_text(" [00]") if cell.bibkey else 0.0)
    beside = (
        "".join(cell.marks)
        + (f"+{cell.deviation}" if cell.deviation else "")
        + (f" ({cell.gain})" if cell.gain else "")
    )
    return text + _text(beside) * (asides + 1) / (_TYPE + 1)  # small type is wide for its size


def _text(text: str) -> float:
    def ems(character: str) -> float:
        if character in " .,:;()[]-'ijlfrt":
            return 0.35
        return (
            0.52 if character.isascii() and (character.isdigit() or character.islower()) and character != "m" else 0.78
        )

    return _TYPE * sum(map(ems, text))
