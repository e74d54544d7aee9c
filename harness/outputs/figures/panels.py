"""Panels side by side, and their axes. Lengths are in points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from harness.outputs.figures.canvas import GAP, MARGIN, Canvas, NoRoom, Panel
from harness.outputs.figures.lettering import (
    NAME_SIZE,
    SMALL_SIZE,
    SMALLEST_SIZE,
    Block,
    line_height,
    style,
    width_of,
    wrapped,
)
from harness.outputs.figures.scales import OVERHANG, Scale, Ticks

_TICK, _AFTER_TICK = 2.0, 1.5
TO_LABELS = _TICK + _AFTER_TICK  # from an axis to its ticks' labels
NUMBERS_BELOW = TO_LABELS + line_height(SMALL_SIZE)
BETWEEN_PANELS = 7.0
_NARROWEST = 24.0
_GRID_LINES: dict[str, Any] = {"color": "#dddddd", "linewidth": 0.4}


def balanced(count: int, most: float) -> int:
    """How many panels stand side by side, in as few and as even lines as can be."""
    return math.ceil(count / math.ceil(count / max(1, int(most))))


@dataclass(frozen=True)
class Grid:
    canvas: Canvas
    across: int
    left: float  # the room for labels at the left of each panel
    shares_labels: bool = False  # then only the first panel of a line has that room

    @property
    def width(self) -> float:
        """Of one panel's axes."""
        labels = self.left * (1 if self.shares_labels else self.across)
        return (self.canvas.room - OVERHANG - labels - BETWEEN_PANELS * (self.across - 1)) / self.across

    def lines(self, count: int) -> list[range]:
        return [range(first, min(first + self.across, count)) for first in range(0, count, self.across)]

    def add_line(self, titles: Sequence[str], height: float, below: float, width: float | None = None) -> list[Panel]:
        """`below` is the room for labels under the panels. Panels that are given a smaller `width` are centred."""
        if self.width < _NARROWEST:
            raise NoRoom
        canvas, width = self.canvas, width or self.width
        blocks = [wrapped(title, NAME_SIZE, width) for title in titles]
        top = canvas.top + (2 * GAP if canvas.top > MARGIN else 0) + max(block.height for block in blocks) + GAP
        canvas.advance(top + height + below - canvas.top)
        first = MARGIN + self.left + (self.width - width) * self.across / 2
        pitch = width + BETWEEN_PANELS + (0 if self.shares_labels else self.left)
        panels = [canvas.add_panel(first + index * pitch, top, width, height) for index in range(len(titles))]
        for panel, block in zip(panels, blocks, strict=True):
            panel.axes.set_title(block.text, y=1, pad=GAP, va="bottom", **block.style)
            panel.axes.tick_params(length=_TICK, width=0.5, pad=_AFTER_TICK)
            panel.axes.spines[["top", "right"]].set_visible(False)
            panel.axes.set_axisbelow(True)
        return panels


@dataclass(frozen=True)
class ValueAxis:
    """A panel's upright axis of numbers."""

    title: str
    scale: Scale
    height: float

    @cached_property
    def _ticks(self) -> Ticks:
        return self.scale.ticks_up(self.height)

    @cached_property
    def _block(self) -> Block:
        return wrapped(self.title, SMALL_SIZE, self.height)

    @property
    def room(self) -> float:
        """That it takes at the panel's left."""
        widest = max((width_of(label, SMALL_SIZE) for label in self._ticks.values()), default=0)
        return self._block.height + GAP / 2 + widest + TO_LABELS

    def draw(self, panel: Panel, room: float) -> None:
        panel.axes.set_yticks(list(self._ticks), list(self._ticks.values()), **style(SMALL_SIZE))
        panel.axes.set_ylim(self.scale.low, self.scale.high)
        panel.axes.grid(axis="y", **_GRID_LINES)
        set_y_title(panel, self._block, room)


def set_y_title(panel: Panel, title: Block, room: float) -> None:
    """At the far side of the `room` at the panel's left."""
    panel.axes.set_ylabel(title.text, va="top", **title.style)
    panel.axes.yaxis.set_label_coords(-room / panel.width, 0.5)


def set_x_title(panel: Panel, title: Block, after: float) -> None:
    """`after` is the room that the ticks' labels take."""
    panel.axes.set_xlabel(title.text, va="top", **title.style)
    panel.axes.xaxis.set_label_coords(0.5, -after / panel.height)


def set_x_numbers(panel: Panel, scale: Scale, title: Block, preferred: Sequence[float] = ()) -> None:
    """It takes NUMBERS_BELOW and the title's height."""
    if scale.is_log:
        panel.axes.set_xscale("log")
        panel.axes.minorticks_off()
    ticks = scale.ticks_across(panel.width, preferred)
    panel.axes.set_xticks(list(ticks), list(ticks.values()), **style(SMALL_SIZE))
    panel.axes.set_xlim(scale.low, scale.high)
    panel.axes.grid(axis="x", **_GRID_LINES)
    set_x_title(panel, title, NUMBERS_BELOW)


def set_x_names(panel: Panel, names: Sequence[Block], *, upright: bool) -> None:
    """One at each whole number, from 0. `upright` names read upwards."""
    turn = {"rotation": 90, "rotation_mode": "anchor", "ha": "right", "va": "center_baseline"} if upright else {}
    panel.axes.set_xticks(range(len(names)), [name.text for name in names], **turn)  # type: ignore[arg-type]
    for label, name in zip(panel.axes.get_xticklabels(), names, strict=True):
        label.set(**name.style)
    panel.axes.set_xlim(-0.5, len(names) - 0.5)


def set_y_names(panel: Panel, names: Sequence[Block], *, shown: bool = True) -> None:
    """One at each whole number, from 0 at the top."""
    labelled = names if shown else []
    panel.axes.set_yticks(range(len(labelled)), [name.text for name in labelled], va="center")
    for label, name in zip(panel.axes.get_yticklabels(), labelled, strict=True):
        label.set(**name.style)
    panel.axes.set_ylim(len(names) - 0.5, -0.5)


def write_value(
    panel: Panel, text: str, at: tuple[float, float], side: Literal["on", "above", "after"], colour: str = "black"
) -> None:
    """A number in small print, at a point that is given in the axes' own units."""
    to_baseline = -SMALLEST_SIZE / 3
    offset = {"on": (0, to_baseline), "above": (0, 1.2), "after": (2, to_baseline)}[side]
    align = "left" if side == "after" else "center"
    panel.axes.annotate(text, at, offset, textcoords="offset points", ha=align, color=colour, **style(SMALLEST_SIZE))
