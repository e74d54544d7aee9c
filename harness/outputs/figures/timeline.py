"""Timelines: a video's truth, and under it each prediction. A panel's y counts points down from its first bar."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.text import Text

from harness.outputs.figures.colours import ClassColours, colours_of, ink
from harness.outputs.figures.data import FigureData, Record, grouped
from harness.outputs.figures.labels import (
    CLASS_SIZE,
    TEXT_SIZE,
    TITLE_SIZE,
    set_number_ticks,
    text_height,
    text_width,
    wrap,
)
from harness.outputs.figures.sheet import GAP, Sheet
from harness.outputs.figures.tracks import Bar, Timeline, timeline_of, typical_videos, videos_of
from harness.outputs.table import fixed
from harness.wording import listed, printable

BAR, _BETWEEN_BARS = 10.5, 3.0  # their heights, unless the figure is squeezed
BESIDE_BARS = 5.5  # the gap to a name or a score
_NAMES_SHARE, _BARS_SHARE = 0.24, 0.55  # of the width: the most for names beside the bars, and the least for the bars

Cells = Sequence[Sequence[str]]  # each bar's scores; the truth has their headings


def segment_values(data: FigureData) -> list[Record]:
    """Return a record for each segment, in frames, with an exclusive end. The truth's have no model."""
    spec, records = data.spec, []
    for dataset in data.datasets:
        scored = videos_of(dataset, spec.split)
        for video in spec.video or typical_videos(dataset, spec.split)[1:2]:
            for bar in timeline_of(dataset, video, spec.split).bars if video in scored else ():
                ends = bar.ends.tolist()
                records += [
                    {"dataset": dataset.name, "model": bar.model, "video": video}
                    | {"start": start, "end": end, "label": name}
                    | ({"view": bar.view} if bar.view else {})
                    for start, end, name in zip([0, *ends], ends, bar.classes, strict=False)
                ]
    if records and (lacking := [video for video in spec.video if video not in grouped(records, "video")]):
        data.log.warn(data.place, f"none of its rows was scored on {listed(lacking)}, which was left out.")
    return records


def timelines_in(data: FigureData, records: list[Record]) -> list[Timeline]:
    return [timeline_of(dataset, video, data.spec.split) for dataset, video, _ in data.panels(records, "video")]


def draw_timelines(sheet: Sheet, data: FigureData, records: list[Record]) -> list[Record]:
    timelines = timelines_in(data, records)
    names = [bar_names(data, timeline) for timeline in timelines]
    cells = [_score_cells(data, timeline, sheet.width) for timeline in timelines]
    every_line = [line for lines in cells for line in lines]
    columns = [
        BESIDE_BARS + max(text_width(cell, TEXT_SIZE) for cell in column) for column in zip(*every_line, strict=True)
    ]
    is_beside = _fit_beside(sheet, [name for of_video in names for name in of_video], sum(columns))

    panels = sheet.add_panels(len(timelines), 1, BAR * sheet.squeeze * min(map(len, names)))
    tops = [
        name_bars_beside(sheet, axes, of_video, lines, columns)
        if is_beside
        else _name_bars_above(sheet, axes, of_video, lines, columns)
        for axes, of_video, lines in zip(panels, names, cells, strict=True)
    ]
    sheet.heights = [axes.get_ylim()[0] for axes in panels]
    draw_panels(sheet, data, panels, timelines, tops, sum(columns) if is_beside else 0)
    return records


def draw_panels(
    sheet: Sheet, data: FigureData, panels: list[Axes], timelines: list[Timeline], tops: list[list[float]], right: float
) -> None:
    """Draw the bars, titles and legends in panels that have their names. `right` is the room at their right."""
    width = sheet.measure()
    for dataset in data.datasets:
        colours, classes = colours_of(dataset), dict[str, None]()
        for axes, timeline, bar_tops in zip(panels, timelines, tops, strict=True):
            if timeline.dataset is dataset:
                _draw_bars(axes, timeline, bar_tops, BAR * sheet.squeeze, colours, width)
                _draw_time_axis(sheet, axes, timeline, width)
                if data.spec.title:
                    where = f"{dataset.title}, split {timeline.split}, protocol {dataset.scorer.protocol.name}"
                    axes.set_title(wrap(f"{timeline.video} ({where})", TITLE_SIZE, width + right), loc="left")
                classes |= dict.fromkeys(name for bar in timeline.bars for name in bar.classes)
                last_panel = axes
        if data.spec.legend:
            edge: dict[str, Any] = {"edgecolor": "#777777", "linewidth": 0.25}
            sheet.add_legend([(name, Patch(facecolor=colours.of(name), **edge)) for name in classes], 5.5, last_panel)


def bar_names(data: FigureData, timeline: Timeline) -> list[str]:
    def name_of(bar: Bar) -> str:
        return bar.title + (data.marks([bar.model]) if bar.model else "") + (f" ({bar.view})" if bar.view else "")

    return [name_of(bar) for bar in timeline.bars]


def _score_cells(data: FigureData, timeline: Timeline, width: float) -> Cells:
    scorer, decimals = timeline.dataset.scorer, data.results.decimals
    metrics = scorer.protocol.scores if data.spec.scores else ()
    headings = [wrap(scorer.title(metric), TEXT_SIZE, width - BESIDE_BARS) for metric in metrics]
    return [headings, *([fixed(bar.scores[metric], decimals) for metric in metrics] for bar in timeline.bars[1:])]


def _fit_beside(sheet: Sheet, names: Sequence[str], scores_width: float) -> bool:
    """Tell whether names and scores beside the bars leave those enough width. In a squeezed figure, less is enough."""
    names = [wrap(name, TITLE_SIZE, _NAMES_SHARE * sheet.width) for name in names]
    left_over = sheet.width - max(text_width(name, TITLE_SIZE) for name in names) - BESIDE_BARS - scores_width
    return left_over >= _BARS_SHARE * sheet.width * max(sheet.squeeze, 0.5) and all(
        name.count("\n") < 2 for name in names
    )


def name_bars_beside(sheet: Sheet, axes: Axes, names: Sequence[str], cells: Cells, columns: list[float]) -> list[float]:
    """Write names at the left of the bars and scores at their right. Return the y of each bar's top."""
    names = [wrap(name, TITLE_SIZE, _NAMES_SHARE * sheet.width) for name in names]
    pitch = max((BAR + _BETWEEN_BARS) * sheet.squeeze, *(text_height(name, TITLE_SIZE) + 1 for name in names))
    middles = [(index + 0.5) * pitch for index in range(len(names))]
    for name, line, middle in zip(names, cells, middles, strict=True):
        write_at_edge(axes, name, 0, -BESIDE_BARS, middle, size=TITLE_SIZE)
        for cell, end in zip(line, accumulate(columns), strict=True):
            write_at_edge(axes, cell, 1, end, middle)
    axes.set(ylim=(len(names) * pitch, 0), xticks=[], yticks=[])
    return [middle - BAR * sheet.squeeze / 2 for middle in middles]


def _name_bars_above(sheet: Sheet, axes: Axes, names: Sequence[str], cells: Cells, columns: list[float]) -> list[float]:
    """Write each name and its scores above the bar, on one line if they fit. Return the y of each bar's top."""
    shares_line = sum(columns) <= 0.7 * sheet.width
    across = len(columns) if sum(columns) <= sheet.width else max(1, int(sheet.width / max(columns)))
    widths = [max(columns[first::across]) for first in range(across)]
    offsets = [end - sum(widths) for end in accumulate(widths)]  # of each column, from the right edge
    tops, y = [], 0.0
    for name, scores in zip(names, cells, strict=True):
        name = wrap(name, TITLE_SIZE, sheet.width - (sum(columns) if shares_line else 0))
        y += text_height(name, TITLE_SIZE)
        write_at_edge(axes, name, 0, 0, y, size=TITLE_SIZE, ha="left", va="bottom", in_layout=False)
        for first in range(0, len(scores), across or 1):
            line = scores[first : first + across]
            if not shares_line:
                y += max(text_height(cell, TEXT_SIZE) for cell in line)
            for cell, offset in zip(line, offsets, strict=False):
                write_at_edge(axes, cell, 1, offset, y, va="bottom", in_layout=False)
        tops.append(y + 0.5)
        y += 0.5 + (BAR + _BETWEEN_BARS) * sheet.squeeze
    axes.set(ylim=(y - _BETWEEN_BARS * sheet.squeeze / 2, 0), xticks=[], yticks=[])
    return tops


def write_at_edge(axes: Axes, text: str, edge: int, offset: float, y: float, **style: Any) -> Text:
    """Write `offset` points to the right of the panel's left edge (0) or its right edge (1)."""
    style = {"ha": "right", "va": "center"} | style
    return axes.annotate(text, (edge, y), (offset, 0), axes.get_yaxis_transform(), "offset points", **style)


def _draw_bars(
    axes: Axes, timeline: Timeline, tops: Sequence[float], height: float, colours: ClassColours, width: float
) -> None:
    fps = timeline.fps or 1
    duration = max(bar.ends[-1] for bar in timeline.bars) / fps
    axes.set_xlim(0, duration)
    for bar, top in zip(timeline.bars, tops, strict=True):
        edges = np.append(0, bar.ends) / fps
        starts, lengths = edges[:-1], np.diff(edges)
        fills = [colours.of(name) for name in bar.classes]
        axes.broken_barh(list(zip(starts, lengths, strict=True)), (top, height), facecolors=fills, linewidth=0)
        rooms = lengths / duration * width
        # A seam parts neighbours whatever their colours, but must not hide a sliver.
        seams = starts[1:][(rooms[:-1] > 1.5) & (rooms[1:] > 1.5)]
        axes.vlines(seams, top, top + height, color="white", linewidth=0.3)
        for index in np.flatnonzero(rooms > GAP).tolist() if height > CLASS_SIZE + 1 else ():
            name, middle = printable(bar.classes[index]), starts[index] + lengths[index] / 2
            if text_width(name, CLASS_SIZE) + GAP < rooms[index]:
                style: dict[str, Any] = {"color": ink(fills[index]), "size": CLASS_SIZE, "in_layout": False}
                axes.text(middle, top + height / 2, name, ha="center", va="center", **style)


def _draw_time_axis(sheet: Sheet, axes: Axes, timeline: Timeline, width: float) -> None:
    """Number the axis. Its unit takes the place of the last numbers, which saves a line."""
    unit = "Time (s)" if timeline.fps else "Frame"
    set_number_ticks(axes.xaxis, width, whole=True)
    free = width - text_width(unit, TEXT_SIZE) - GAP
    ticks = {
        tick: label.get_text()
        for tick, label in zip(axes.get_xticks(), axes.get_xticklabels(), strict=True)
        if tick / axes.get_xlim()[1] * width + text_width(label.get_text(), TEXT_SIZE) / 2 < free
    }
    axes.set_xticks(list(ticks), list(ticks.values()))
    for first in axes.get_xticklabels()[:1]:
        first.set_horizontalalignment("left")  # or it would push the bars in from the figure's edge
    axes.set_xlabel(unit, ha="right", va="top")
    axes.xaxis.set_label_coords(1, 0, sheet.under(axes, 3.5))
    axes.spines["left"].set_visible(False)
