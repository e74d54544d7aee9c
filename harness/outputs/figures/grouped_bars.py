"""Panels of bars, with a bar for each row in each group. Lengths are in points."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.patches import Patch

from harness.config.figure_spec import COUNTS
from harness.outputs.figures.canvas import Canvas, NoRoom, Panel
from harness.outputs.figures.legend import add_legend
from harness.outputs.figures.lettering import (
    CLASS_SIZE,
    SMALL_SIZE,
    SMALLEST_SIZE,
    Block,
    line_height,
    shortened,
    width_of,
    wrapped,
)
from harness.outputs.figures.panels import TO_LABELS, Grid, ValueAxis, set_x_names, set_x_title, write_value
from harness.outputs.figures.scales import Scale
from harness.outputs.figures.subject import Record, Subject
from harness.outputs.table import fixed
from harness.results.tree import DatasetResult

_HEIGHT, _LOWEST = 80.0, 38.0  # of a panel
_NARROWEST_PANEL = 95.0
_THINNEST_BAR, _THICKEST_BAR, _BARS_SHARE = 3.0, 17.0, 0.8
_HAIRLINE = 0.75  # where no group may be cut, bars get thinner, down to this
_LONGEST_NAME, _BETWEEN_NAMES = 110.0, 3.0
_COUNT, _SHORT_COUNT = "n={:,}", "({})"
_NO_VALUE = "\N{MULTIPLICATION SIGN}"


@dataclass(frozen=True)
class BarChart:
    title: str
    metric: str
    groups: Sequence[str]  # their names
    values: Mapping[str, Sequence[float]]  # by row, one for each group; NaN where it has none
    x_title: str = ""
    segments: Sequence[int] = ()  # how many each group has; written under its name where there is room

    @property
    def least_pitch(self) -> float:
        return max(line_height(CLASS_SIZE) + 0.3, len(self.values) * _THINNEST_BAR / _BARS_SHARE)


def bar_chart(
    dataset: DatasetResult, records: Sequence[Record], key: str, groups: Mapping[Any, str], x_title: str = ""
) -> BarChart:
    """From one metric's records. `groups` names the values of the records' `key`, in their order."""
    found = {(record["model"], record[key]): record["value"] for record in records}
    values = {model.name: [found.get((model.name, group), math.nan) for group in groups] for model in dataset.models}
    return BarChart(dataset.title, records[0]["metric"], list(groups.values()), values, x_title)


def draw_bar_charts(canvas: Canvas, subject: Subject, charts: Sequence[BarChart], *, may_cut: bool) -> list[int]:
    """Returns how many of each chart's groups were drawn: the first ones, and all unless `may_cut`."""
    height = max(_LOWEST, _HEIGHT * canvas.squeeze)
    axes = [ValueAxis(_metric_title(chart.metric), _scale(chart, height), height) for chart in charts]
    grid = _grid(canvas, charts, max(axis.room for axis in axes))
    counts = [len(chart.groups) for chart in charts]
    if may_cut:
        counts = [min(len(chart.groups), int(grid.width / chart.least_pitch)) for chart in charts]
    for chart, count in zip(charts, counts, strict=True):
        if not count or grid.width / count < max(line_height(CLASS_SIZE), len(chart.values) * _HAIRLINE):
            raise NoRoom

    lacks_values, form = False, _count_form(charts, grid.width)
    for line in grid.lines(len(charts)):
        names = {index: _names(charts[index], counts[index], form, grid.width, canvas.squeeze) for index in line}
        depth = (
            TO_LABELS
            + 1
            + max(name.width if upright else name.height for own, upright in names.values() for name in own)
        )
        x_titles = {index: wrapped(charts[index].x_title, SMALL_SIZE, grid.width) for index in line}
        below = depth + max(title.height if title.text else 0 for title in x_titles.values())
        for index, panel in zip(
            line, grid.add_line([charts[index].title for index in line], height, below), strict=True
        ):
            axes[index].draw(panel, grid.left)
            lacks_values |= _draw_bars(panel, subject, charts[index], counts[index], axes[index].scale)
            set_x_names(panel, names[index][0], upright=names[index][1])
            set_x_title(panel, x_titles[index], depth)
    rows = [row for row in subject.rows if any(row in chart.values for chart in charts)]
    add_legend(canvas, [(subject.title(row), Patch(**subject.look(row).bar)) for row in rows], 12.0)
    if form == _SHORT_COUNT:
        canvas.notes.append("In brackets: the number of true segments.")
    if lacks_values:
        canvas.notes.append(f"{_NO_VALUE}\N{NO-BREAK SPACE}No value.")
    return counts


def _metric_title(metric: str) -> str:
    words = metric.removesuffix("_percent").replace("_", " ").capitalize().replace("f1", "F1")
    return words if metric in COUNTS else f"{words} (%)"


def _scale(chart: BarChart, height: float) -> Scale:
    """With room for a value above the highest bar."""
    highest = max(1.0, np.nanmax(list(chart.values.values())))
    top = highest * height / (height - line_height(SMALLEST_SIZE))
    return Scale(0, top if chart.metric in COUNTS else max(top, 100), is_whole=True)


def _grid(canvas: Canvas, charts: Sequence[BarChart], left: float) -> Grid:
    """Side by side only as far as that costs no group its place, unless the figure would else be too tall."""
    needed = max(_NARROWEST_PANEL * canvas.squeeze, *(len(chart.groups) * chart.least_pitch for chart in charts))
    grids = [Grid(canvas, across, left) for across in range(1, len(charts) + 1)]
    fitting = [grid for grid in grids if grid.width >= needed] + grids[: 2 if canvas.is_last_try else 1]
    return min(fitting, key=lambda grid: len(grid.lines(len(charts))))


def _count_form(charts: Sequence[BarChart], width: float) -> str:
    """How the numbers of segments are written: in all panels alike, or (where this is empty) in none."""

    def fits(chart: BarChart, form: str) -> bool:
        texts, room = [*chart.groups, *map(form.format, chart.segments)], width / len(chart.groups) - _BETWEEN_NAMES
        return bool(chart.segments) and all(width_of(text, CLASS_SIZE) <= room for text in texts)

    return next((form for form in (_COUNT, _SHORT_COUNT) if all(fits(chart, form) for chart in charts)), "")


def _names(chart: BarChart, count: int, form: str, width: float, squeeze: float) -> tuple[list[Block], bool]:
    """And whether they stand upright, which they do where lying down would break a word or take many lines."""
    groups, room = chart.groups[:count], width / count - _BETWEEN_NAMES
    words = (word for name in groups for word in name.replace("_", "_ ").split())
    if all(width_of(word, CLASS_SIZE) <= room for word in words):
        blocks = [wrapped(name, CLASS_SIZE, room) for name in groups]
        if form:
            pairs = zip(blocks, chart.segments, strict=True)
            return [Block((*block.lines, form.format(number)), CLASS_SIZE) for block, number in pairs], False
        if all(len(block.lines) <= 2 for block in blocks):
            return blocks, False
    return [shortened(name, CLASS_SIZE, _LONGEST_NAME * max(squeeze, 0.7)) for name in groups], True


def _draw_bars(panel: Panel, subject: Subject, chart: BarChart, count: int, scale: Scale) -> bool:
    """Returns whether a value is missing. That gets a cross, or it would look like 0."""
    pitch, rows = panel.width / count, len(chart.values)
    thickness = min(_BARS_SHARE / rows, _THICKEST_BAR / pitch)  # as a share of the pitch
    lacks_values = False
    for index, (row, own) in enumerate(chart.values.items()):
        places = np.arange(count) + (index - (rows - 1) / 2) * thickness
        values, look = np.array(own[:count], float), subject.look(row)
        known = ~np.isnan(values)
        panel.axes.bar(places[known], values[known], thickness, label=subject.title(row), **look.bar)
        if not known.all():
            lacks_values = True
            low = np.full((~known).sum(), scale.high * 2.5 / panel.height)
            panel.axes.plot(places[~known], low, "x", color=look.colour, markersize=2.2, markeredgewidth=0.6)
    _write_values(panel, chart, count, thickness)
    return lacks_values


def _write_values(panel: Panel, chart: BarChart, count: int, thickness: float) -> None:
    """Above the bars, if there is room for all of them."""
    shown = {
        (group + (index - (len(chart.values) - 1) / 2) * thickness, value): fixed(value, 0)
        for index, own in enumerate(chart.values.values())
        for group, value in enumerate(own[:count])
        if not math.isnan(value)
    }
    if any(width_of(text, SMALLEST_SIZE) + 1.5 > thickness * panel.width / count for text in shown.values()):
        return
    panel.axes.grid(False)  # its lines would strike through the numbers
    for place, text in shown.items():
        write_value(panel, text, place, "above")
