"""Curves: scores against a numeric tag, the epoch or the IoU threshold."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

from harness.config.figures import EPOCH, IOU, MULTIPLIERS, number_in
from harness.errors import InputError
from harness.outputs.figures import labels
from harness.outputs.figures.colours import MARKER_SIZE, SeriesStyle
from harness.outputs.figures.data import FigureData, Record, grouped
from harness.outputs.figures.labels import CLASS_SIZE, TEXT_SIZE, set_number_ticks, text_height, text_width, wrap
from harness.outputs.figures.sheet import Sheet, panels_across, set_titles
from harness.results.rows import Row, seed_range
from harness.scoring.metrics.standard import DETECTION
from harness.scoring.scorer import Scorer, Scores, mean
from harness.scoring.segments import Floats
from harness.wording import in_prose, listed, quoted

_FEW_POINTS = 12  # up to this many, each x gets a marker and a tick
_PER_MARKER = 11.0
_CLEAR = MARKER_SIZE / 2 + 0.9  # from a marker's centre
_DISTANCES = (_CLEAR + 0.8, 9.0, 15.0, 23.0, 33.0, 46.0)
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])  # the best first
_NAME: dict[str, Any] = {"ha": "center", "va": "center", "size": CLASS_SIZE, "in_layout": False}
_LEADER: dict[str, Any] = {"color": "#666666", "linewidth": 0.35}


@dataclass(frozen=True)
class Line:
    """Rows that a curve joins: those of a sweep, or a single one."""

    title: str
    style: SeriesStyle
    rows: tuple[str, ...]


Series = dict[Line, list[Record]]  # one panel's points, from left to right


def curve_values(data: FigureData) -> list[Record]:
    records: list[Record] = [
        {"dataset": dataset.name, "model": row.name} | point
        for dataset in data.datasets
        for row in data.rows_on(dataset.name)
        for point in _points(data, row)
        if not math.isnan(point["value"])
    ]
    for record in records:
        if data.spec.log and record["x"] <= 0:
            text = f"{quoted(record['model'])} has {data.spec.x} {record['x']:g}, which has no place on a log axis."
            raise InputError(f"{data.place}: {text} Remove `log`.")
    return records


def _points(data: FigureData, row: Row) -> list[Record]:
    def point(scored: Row, name: str, x: float) -> Record:
        return {"metric": name, "x": x, "value": scored.scores[name], "sd": scored.deviations.get(name, math.nan)}

    metrics = data.spec.metrics or row.dataset.metrics
    if data.spec.x == EPOCH:
        return [point(scored, name, epoch) for epoch, scored in _at_each_epoch(data, row, metrics) for name in metrics]
    if data.spec.x == IOU:
        scored, parts = _at_thresholds(row, metrics), [name.rpartition("_") for name in metrics]
        return [point(scored, f"{name}_{iou}", int(iou)) | {"metric": name} for name, _, iou in parts]
    number = number_in(row.tags.get(data.spec.x) or "")
    return [point(row, name, number[0]) for name in metrics] if number else []


def _at_thresholds(row: Row, metrics: tuple[str, ...]) -> Row:
    """Count these metrics for this row alone: for every row of a run, all thresholds would take long."""
    if row.model is None:
        published = row.citation.scores if row.citation else {}
        return replace(row, seed_scores=[{name: published.get(name, math.nan) for name in metrics}])
    scorer = Scorer(row.model.scorer.protocol, row.model.scorer.roles, metrics)
    scores = [scorer.dataset_scores(scorer.count(split.overlay) for split in seed.splits) for seed in row.model.seeds]
    return replace(row, seed_scores=scores)


def _at_each_epoch(data: FigureData, row: Row, metrics: Sequence[str]) -> Iterator[tuple[int, Row]]:
    """Yield only the epochs that every split and seed has: a mean over fewer would put a false step in the curve."""
    if row.model is None:
        return
    found: dict[int, dict[str | None, list[Scores]]] = defaultdict(lambda: defaultdict(list))
    for seed in row.model.seeds:
        for split in seed.epochs:
            if unscored := [name for name in metrics if name not in split.scores]:
                text = f"the run did not score {listed(unscored)} at each epoch. Add it to the benchmark's `metrics`."
                raise InputError(f"{data.place}: {text}")
            found[split.epoch][seed.name].append(split.scores)
    for epoch, by_seed in sorted(found.items()):
        if sum(map(len, by_seed.values())) == len(row.model.splits):
            yield epoch, replace(row, seed_scores=[mean(splits) for splits in by_seed.values()])


def draw_curves(sheet: Sheet, data: FigureData, records: list[Record]) -> list[Record]:
    spec, lines = data.spec, _lines(data)
    charts = [
        (dataset, metric, _points_by_line(lines, values)) for dataset, metric, values in data.panels(records, "metric")
    ]
    is_crowded = any(_lone_points(series) > 3 for _, _, series in charts)
    most = sheet.width / max(66, (200 if is_crowded else 95) * sheet.squeeze**2)
    across = panels_across(len(charts), most, len(grouped(records, "metric")))
    height = max(38, min(150 if is_crowded else 105, 0.66 * sheet.width / across) * sheet.squeeze)
    panels = sheet.add_panels(len(charts), across, height)
    for axes, (dataset, metric, series) in zip(panels, charts, strict=True):
        for line, points in series.items():
            _draw_line(axes, line, points, sheet.width / across - 30, has_band="deviations" not in spec.hide)
        axes.set(xscale="log" if spec.log else "linear", xticks=[])
        axes.margins(*(0.12, 0.12) if _lone_points(series) else (max(0.04, 9 * across / sheet.width), 0.07))
        axes.minorticks_off()
        axes.grid()
        y_title = DETECTION[metric][0] if spec.x == IOU else dataset.scorer.title(metric)
        axes.set_ylabel(wrap(y_title, TEXT_SIZE, height))
        set_number_ticks(axes.yaxis, height)

    width = sheet.measure()
    x_title = spec.x_title or {EPOCH: "Epoch", IOU: "IoU threshold (%)"}.get(spec.x, spec.x)
    tags = [row.tags.get(spec.x_tag) or "" for rows in data.rows.values() for row in rows.values()]
    write = partial(_with_unit, {number[1] for number in map(number_in, tags) if number} or {""})
    for axes, (dataset, _, series) in zip(panels, charts, strict=True):
        xs = sorted({point["x"] for points in series.values() for point in points})
        preferred = xs if len(xs) <= _FEW_POINTS and _lone_points(series) < 2 else ()
        set_number_ticks(axes.xaxis, width, whole=all(x == int(x) for x in xs), preferred=preferred, write=write)
        set_titles(axes, dataset.title, f"{x_title} (log scale)" if spec.log else x_title, width)
    # The legend names the lines, and the lone points that have no room for a name beside them.
    samples = {line: line.style.line for _, _, series in charts for line in series if len(series[line]) > 1}
    sample_width = 20 if samples else 6
    for axes, (_, _, series) in zip(panels, charts, strict=True):
        for line in _name_points(_RoomForNames(axes, (width, height)), data, series):
            samples.setdefault(line, line.style.point)
    if samples:
        entries = [(line.title, Line2D([], [], **samples[line])) for line in lines if line in samples]
        sheet.add_legend(entries, sample_width)
    if "deviations" not in spec.hide and any(not math.isnan(record["sd"]) for record in records):
        sheet.notes.append(_note_of_seeds(data))
    return records


def _lines(data: FigureData) -> list[Line]:
    """Join the rows of each sweep. One over several placeholders has a line for each value of those that are not x."""
    x = data.spec.x_tag
    joined: dict[tuple[str, str], list[str]] = defaultdict(list)  # by entry and title
    for name in data.rows:
        row = data.first_row(name)
        if x and row.model and (entry := row.model.varied_from):
            title, placeholders = data.paper.varied[entry]
            constant = [tag for tag in placeholders if tag != x] if x in placeholders else placeholders[:-1]
            joined[entry, ", ".join([title, *(f"{tag} {row.tags[tag]}" for tag in constant)])].append(name)
        else:
            joined[name, row.title].append(name)
    lines = []
    for (entry, title), names in joined.items():
        if len(names) == 1:  # a sweep's only row is drawn as that row is elsewhere
            entry, title = names[0], data.first_row(names[0]).title
        elif title != data.paper.varied[entry].title:  # one of several lines of its sweep
            entry = names[0]
        lines.append(Line(title + data.marks(names), data.style(entry), tuple(names)))
    return lines


def _points_by_line(lines: Sequence[Line], records: list[Record]) -> Series:
    records = sorted(records, key=lambda record: record["x"])
    return {line: points for line in lines if (points := [point for point in records if point["model"] in line.rows])}


def _lone_points(series: Series) -> int:
    return sum(len(points) == 1 for points in series.values())


def _draw_line(axes: Axes, line: Line, points: list[Record], width: float, *, has_band: bool) -> None:
    xs, ys, deviations = np.array([(point["x"], point["value"], point["sd"]) for point in points], float).T
    deviations = np.nan_to_num(deviations) * has_band
    if len(points) == 1:
        axes.plot(xs, ys, label=line.title, zorder=3, **line.style.point)
        if deviations.any():
            axes.vlines(xs, ys - deviations, ys + deviations, color=line.style.colour, linewidth=0.7)
        return
    # Lines take turns, so that their markers do not cover each other.
    every = math.ceil(len(xs) * _PER_MARKER / width) if len(xs) > _FEW_POINTS else 1
    axes.plot(xs, ys, label=line.title, markevery=(line.style.number % every, every), **line.style.line)
    if deviations.any():
        axes.fill_between(xs, ys - deviations, ys + deviations, color=line.style.colour, alpha=0.2, linewidth=0)


def _with_unit(units: Collection[str], value: float) -> str:
    """Write a number with the greatest of the author's signs, such as k or M, that it reaches, or else the least."""
    ascending = sorted((MULTIPLIERS.get(unit, 1), unit) for unit in units)
    multiplier, unit = max((pair for pair in ascending if pair[0] <= abs(value)), default=ascending[0])
    return labels.plain_number(value / multiplier) + (unit if value else "")


def _note_of_seeds(data: FigureData) -> str:
    """Explain the bands, and name the rows with one seed, whose points would look like those of seeds that agree."""
    counts, single = set(), []
    for name, rows in data.rows.items():
        counts |= {len(row.seed_scores) for row in rows.values()} - {1}
        if datasets := [row.dataset.title for row in rows.values() if row.model and len(row.seed_scores) == 1]:
            where = f" on {in_prose(datasets)}" if len(datasets) < len(rows) else ""
            single.append(data.first_row(name).title + where)
    note = f"Mean \N{PLUS-MINUS SIGN} standard deviation over {seed_range(counts)}."
    return f"{note} One seed only: {'; '.join(single)}." if single else note


class _RoomForNames:
    """What is still free in a panel, in points from its lower left corner. A box is its left, bottom, right and top."""

    def __init__(self, axes: Axes, size: tuple[float, float]) -> None:
        self._axes, self._size = axes, size
        self._from_points = Affine2D().scale(1 / size[0], 1 / size[1]) + axes.transAxes
        self._to_points = (axes.transData + self._from_points.inverted()).transform
        lines = [self._to_points(line.get_xydata()) for line in axes.get_lines()]
        whiskers = [self._to_points(ends) for bars in axes.findobj(LineCollection) for ends in bars.get_segments()]
        self._markers = np.concatenate(lines)
        self._dots = np.concatenate([_dots(line) for line in (*lines, *whiskers)])
        self._boxes = np.empty((0, 4))  # of the names so far

    def place_of(self, record: Record) -> Floats:
        return self._to_points((record["x"], record["value"]))

    def neighbours(self, point: Floats) -> int:
        return int((np.hypot(*(self._markers - point).T) < 25).sum())

    def write(self, name: str, point: Floats) -> bool:
        """Write a point's name in the nearest free place, clear of all that is drawn. Return whether there was one."""
        text, distances = wrap(name, CLASS_SIZE, 0.45 * self._size[0]), np.hypot(*(self._markers - point).T)
        others, is_shared = self._markers[distances > 1e-6], (distances <= 1e-6).sum() > 1
        boxes, anchors = _candidates(text, point)
        crossing = (boxes[:, None, :2] < self._boxes[:, 2:]) & (self._boxes[:, :2] < boxes[:, None, 2:])
        is_free = ((boxes[:, :2] >= 1) & (boxes[:, 2:] <= self._size)).all(axis=1)
        is_free &= ~(crossing[..., 0] & crossing[..., 1]).any(axis=1)
        for choice in np.flatnonzero(is_free).tolist():
            box, anchor = boxes[choice : choice + 1], anchors[choice]
            if _is_near(box, self._markers, _CLEAR) or _is_near(box, self._dots, 1):
                continue
            if choice < len(_ANGLES):  # right beside its point, so no other point may be about as near
                if is_shared or _is_near(box, others, _DISTANCES[0] + 3):
                    continue
            else:  # a thin line leads to it, past no other name or marker
                leader = np.array([point + (anchor - point) * (_CLEAR - 0.5) / np.hypot(*(anchor - point)), anchor])
                dots, avoidable = _dots(leader), self._markers[distances > _CLEAR]
                if _is_near(self._boxes, dots, 0.5) or _is_near(np.tile(dots, 2), avoidable, _CLEAR - 0.5):
                    continue
                self._axes.add_collection(LineCollection([leader], transform=self._from_points, **_LEADER), False)
                self._dots = np.concatenate([self._dots, dots])
            self._boxes = np.concatenate([self._boxes, box])
            x, y = (box[0, :2] + box[0, 2:]) / 2
            self._axes.text(x, y, text, transform=self._from_points, **_NAME)
            return True
        return False


def _name_points(room: _RoomForNames, data: FigureData, series: Series) -> list[Line]:
    """Name a panel's lone points, and return those that had no room. Where a line's marks differ, mark each point."""
    lone = {line: room.place_of(points[0]) for line, points in series.items() if len(points) == 1}
    crowded_first = sorted(lone, key=lambda line: -room.neighbours(lone[line]))
    unnamed = [line for line in crowded_first if not room.write(line.title, lone[line])]
    for points in series.values():
        marks = [data.marks([point["model"]]) for point in points]
        for mark, point in zip(marks, points, strict=True):
            if mark and len(set(marks)) > 1:
                room.write(mark, room.place_of(point))
    return unnamed


def _candidates(text: str, point: Floats) -> tuple[Floats, Floats]:
    """Return the boxes that a name could take, from near to far, and where each is nearest to the point."""
    directions = np.tile(np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1).round(9), (len(_DISTANCES), 1))
    anchors = point + directions * np.repeat(_DISTANCES, len(_ANGLES))[:, None]
    half = np.array([text_width(text, CLASS_SIZE) / 2 + 0.7, text_height(text, CLASS_SIZE) / 2])
    middles = anchors + np.sign(directions) * half
    return np.concatenate([middles - half, middles + half], axis=1), anchors


def _dots(line: Floats) -> Floats:
    """Return dots along a line, one point apart."""
    along = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
    steps = np.append(np.arange(0, along[-1]), along[-1])
    return np.stack([np.interp(steps, along, coordinates) for coordinates in line.T], axis=1)


def _is_near(boxes: Floats, dots: Floats, distance: float) -> bool:
    outside = np.maximum(np.maximum(boxes[:, None, :2] - dots, dots - boxes[:, None, 2:]), 0)
    return bool((np.hypot(outside[..., 0], outside[..., 1]) < distance).any())
