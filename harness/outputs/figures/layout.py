"""Where a timeline's bars, names and scores go at a given width. Lengths are in points, from the top left."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from harness.outputs.figures.canvas import MARGIN
from harness.outputs.figures.lettering import NAME_SIZE, SMALL_SIZE, Block, wrapped

_BAR, _BETWEEN_BARS = 10.5, 3.0  # their heights, unless the figure must be squeezed
_GAP, _ABOVE_BAR = 5.5, 0.5
# Shares of the width.
_NAMES_AT_MOST, _BARS_AT_LEAST, _NAMES_ABOVE_AT_LEAST = 0.24, 0.55, 0.3

Cells = Sequence[Block]  # a bar's scores; for the truth's bar, their headings


class Placed(NamedTuple):
    block: Block
    x: float
    middle: float
    align: Literal["left", "right"]


@dataclass
class BarLayout:
    left: float  # of the bars
    right: float
    squeeze: float
    tops: list[float] = field(default_factory=list)  # of each bar
    texts: list[Placed] = field(default_factory=list)
    height: float = 0.0

    @property
    def bar(self) -> float:
        return _BAR * self.squeeze

    @property
    def between_bars(self) -> float:
        return _BETWEEN_BARS * self.squeeze


def lay_out(names: Sequence[str], scores: Sequence[Sequence[str]], width: float, squeeze: float) -> BarLayout:
    """Names and scores stand beside the bars if that leaves the bars most of the width, and else above them.

    Beside takes less height, so the bars get less of the width in a figure that is squeezed.
    """
    cells = [[wrapped(text, SMALL_SIZE, width - 2 * MARGIN - _GAP) for text in own] for own in scores]
    columns = [_GAP + max(cell.width for cell in column) for column in zip(*cells, strict=True)]
    blocks = [wrapped(name, NAME_SIZE, _NAMES_AT_MOST * width) for name in names]
    beside = BarLayout(MARGIN + max(block.width for block in blocks) + _GAP, width - MARGIN - sum(columns), squeeze)
    if beside.right - beside.left >= _BARS_AT_LEAST * width * max(squeeze, 0.5) and all(
        len(block.lines) <= 2 for block in blocks
    ):
        return _beside(beside, blocks, cells, columns)
    return _above(BarLayout(MARGIN, width - MARGIN, squeeze), names, cells, columns)


def _beside(layout: BarLayout, names: Sequence[Block], cells: Sequence[Cells], columns: Sequence[float]) -> BarLayout:
    pitch = max(layout.bar + layout.between_bars, *(name.height + 1 for name in names))
    for name, own in zip(names, cells, strict=True):
        middle = layout.height + pitch / 2
        layout.tops.append(middle - layout.bar / 2)
        layout.texts.append(Placed(name, layout.left - _GAP, middle, "right"))
        layout.texts += _line_of(own, columns, layout.right, middle)
        layout.height += pitch
    return layout


def _above(layout: BarLayout, names: Sequence[str], cells: Sequence[Cells], columns: Sequence[float]) -> BarLayout:
    width = layout.right - layout.left
    shares_a_line = width - sum(columns) >= _NAMES_ABOVE_AT_LEAST * width
    for name, own in zip(names, cells, strict=True):
        block = wrapped(name, NAME_SIZE, width - sum(columns) if shares_a_line else width)
        layout.texts.append(Placed(block, layout.left, layout.height + block.height / 2, "left"))
        layout.height += block.height
        if shares_a_line:
            last_line = layout.height - block.height / len(block.lines) / 2
            layout.texts += _line_of(own, columns, layout.right - sum(columns), last_line)
        else:
            _add_grid(layout, own, columns)
        layout.tops.append(layout.height + _ABOVE_BAR)
        layout.height += _ABOVE_BAR + layout.bar + layout.between_bars
    layout.height -= layout.between_bars / 2
    return layout


def _add_grid(layout: BarLayout, cells: Cells, columns: Sequence[float]) -> None:
    """Scores on lines of their own, each in the place that its heading has above the truth."""
    width = layout.right - layout.left
    across = len(columns) if sum(columns) <= width else max(1, int(width / max(columns)))
    widths = [max(columns[first::across]) for first in range(across)]
    for first in range(0, len(cells), across):
        line = cells[first : first + across]
        height = max(cell.height for cell in line)
        layout.texts += _line_of(line, widths[: len(line)], layout.right - sum(widths), layout.height + height / 2)
        layout.height += height


def _line_of(cells: Cells, columns: Sequence[float], left: float, middle: float) -> list[Placed]:
    return [Placed(cell, left + end, middle, "right") for cell, end in zip(cells, accumulate(columns), strict=True)]
