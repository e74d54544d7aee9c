"""Panels of lines and named points. Lengths are in points."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from harness.outputs.figures.canvas import Canvas, Panel
from harness.outputs.figures.colours import SeriesStyle
from harness.outputs.figures.legend import add_legend
from harness.outputs.figures.lettering import CLASS_SIZE, SMALL_SIZE, wrapped
from harness.outputs.figures.panels import NUMBERS_BELOW, Grid, ValueAxis, balanced, set_x_numbers
from harness.outputs.figures.point_names import Point, place_names
from harness.outputs.figures.scales import Scale

_NARROWEST, _NARROW, _NARROW_WITH_NAMES = 66.0, 95.0, 200.0  # a panel, with its labels
_LOWEST, _TALLEST, _TALLEST_WITH_NAMES = 38.0, 105.0, 150.0
_PER_MARKER = 11.0
_MOST_OWN_TICKS = 12


@dataclass(frozen=True)
class Series:
    title: str
    look: SeriesStyle
    place: int  # in the legend
    xs: Sequence[float]  # rising
    ys: Sequence[float]
    deviations: Sequence[float]
    marks: Sequence[str] = ()  # for each point, or none

    @property
    def is_point(self) -> bool:
        return len(self.xs) == 1


@dataclass(frozen=True)
class LineChart:
    title: str
    y_title: str
    series: Sequence[Series]

    @property
    def points(self) -> int:
        return sum(each.is_point for each in self.series)


def draw_line_charts(
    canvas: Canvas, charts: Sequence[LineChart], x_title: str, units: Collection[str], *, is_log: bool
) -> None:
    """Lines are named in the legend, and so is a point whose name has no room beside it."""
    has_crowd = any(chart.points > 3 for chart in charts)
    most = canvas.room / max(_NARROWEST, (_NARROW_WITH_NAMES if has_crowd else _NARROW) * canvas.squeeze**2)
    metrics = len({chart.y_title for chart in charts})
    across = metrics if 1 < metrics <= most < len(charts) else balanced(len(charts), most)
    tallest = _TALLEST_WITH_NAMES if has_crowd else _TALLEST
    height = max(_LOWEST, min(tallest, 0.66 * canvas.room / across) * canvas.squeeze)
    axes = [ValueAxis(chart.y_title, _y_scale(chart), height) for chart in charts]
    grid = Grid(canvas, across, max(axis.room for axis in axes))
    title = wrapped(f"{x_title} (log scale)" if is_log else x_title, SMALL_SIZE, grid.width)

    in_legend: dict[tuple[str, SeriesStyle], Series] = {}
    for line in grid.lines(len(charts)):
        panels = grid.add_line([charts[index].title for index in line], height, NUMBERS_BELOW + title.height)
        for index, panel in zip(line, panels, strict=True):
            chart = charts[index]
            xs = sorted({x for each in chart.series for x in each.xs})
            scale = Scale.around(xs, 0.12 if chart.points else max(0.04, 7 / panel.width), is_log=is_log)
            scale = replace(scale, units=units, is_whole=all(x == int(x) for x in xs))
            # A sweep's own values make the best ticks.
            set_x_numbers(panel, scale, title, xs if len(xs) <= _MOST_OWN_TICKS and chart.points < 2 else ())
            for each in chart.series:
                _draw_series(panel, each)
            axes[index].draw(panel, grid.left)
            for each in _name_points(panel, chart, scale, axes[index].scale):
                if not each.is_point or (each.title, each.look) not in in_legend:
                    in_legend[each.title, each.look] = each
    if unnamed := sorted(in_legend.values(), key=lambda series: series.place):
        samples = [(own.title, Line2D([], [], **own.look.point if own.is_point else own.look.line)) for own in unnamed]
        add_legend(canvas, samples, 6.0 if all(each.is_point for each in unnamed) else 20.0)


def _y_scale(chart: LineChart) -> Scale:
    ends = [
        y + side * sd for own in chart.series for y, sd in zip(own.ys, own.deviations, strict=True) for side in (-1, 1)
    ]
    return Scale.around(ends, 0.12 if chart.points else 0.07)


def _draw_series(panel: Panel, series: Series) -> None:
    xs, ys, deviations, look = series.xs, np.array(series.ys), np.array(series.deviations), series.look
    if series.is_point:
        panel.axes.plot(xs, ys, label=series.title, zorder=3, **look.point)
        if deviations.any():
            panel.axes.vlines(xs, ys - deviations, ys + deviations, color=look.colour, linewidth=0.7)
        return
    # Lines take turns, so that their markers do not cover each other.
    every = math.ceil(len(xs) * _PER_MARKER / panel.width) if len(xs) > _MOST_OWN_TICKS else 1
    panel.axes.plot(xs, ys, label=series.title, markevery=(look.number % every, every), **look.line)
    if deviations.any():
        panel.axes.fill_between(xs, ys - deviations, ys + deviations, color=look.colour, alpha=0.2, linewidth=0)


def _name_points(panel: Panel, chart: LineChart, across: Scale, up: Scale) -> list[Series]:
    """Returns the series that it did not name."""

    def at(x: float, y: float) -> Point:
        return across.share(x) * panel.width, up.share(y) * panel.height

    def in_axes(point: Point) -> Point:
        return point[0] / panel.width, point[1] / panel.height

    paths = [list(map(at, each.xs, each.ys)) for each in chart.series]
    lone = [(each, path[0]) for each, path in zip(chart.series, paths, strict=True) if each.is_point]
    texts = [(each.title, point) for each, point in lone]
    for each, path in zip(chart.series, paths, strict=True):
        texts += [(mark, point) for mark, point in zip(each.marks, path, strict=False) if mark and not each.is_point]
    names = [(wrapped(text, CLASS_SIZE, 0.45 * panel.width), point) for text, point in texts]
    whiskers = [[at(own.xs[0], own.ys[0] + side * own.deviations[0]) for side in (-1, 1)] for own, _ in lone]
    markers, lines = [point for path in paths for point in path], [path for path in paths if len(path) > 1]
    places = place_names(names, markers, [*lines, *whiskers], (panel.width, panel.height)) if names else []

    axes = panel.axes
    for (block, _), place in zip(names, places, strict=True):
        if place:
            x, y = place.middle
            axes.text(
                *in_axes((x, -block.baseline(-y))), block.text, transform=axes.transAxes, ha="center", **block.style
            )
    if leaders := [list(map(in_axes, place.leader)) for place in places if place and place.leader]:
        axes.add_collection(LineCollection(leaders, transform=axes.transAxes, color="#666666", linewidth=0.35), False)
    named = [each for (each, _), place in zip(lone, places, strict=False) if place]
    return [each for each in chart.series if each not in named]
