"""Curves: scores against a numeric tag, the epoch or the IoU threshold."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from harness.config.figures import EPOCH, IOU, MULTIPLIERS, number_in
from harness.errors import InputError
from harness.outputs.figures.colours import SeriesStyle
from harness.outputs.figures.data import FigureData, Record, grouped
from harness.outputs.figures.labels import TEXT_SIZE, plain_numbers, set_number_ticks, wrap
from harness.outputs.figures.point_names import name_points
from harness.outputs.figures.sheet import Sheet, panels_across, set_titles
from harness.outputs.selection import seed_range
from harness.results.rows import Row
from harness.scoring.metrics.standard import DETECTION
from harness.scoring.scorer import Scorer, Scores, mean
from harness.wording import in_prose, listed, quoted

_FEW_POINTS = 12  # up to this many, each x gets a marker and a tick
_PER_MARKER = 11.0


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
    write = partial(_numbers_with_units, {number[1] for number in map(number_in, tags) if number} or {""})
    for axes, (dataset, _, series) in zip(panels, charts, strict=True):
        xs = sorted({point["x"] for points in series.values() for point in points})
        preferred = xs if len(xs) <= _FEW_POINTS and _lone_points(series) < 2 else ()
        set_number_ticks(axes.xaxis, width, whole=all(x == int(x) for x in xs), preferred=preferred, write=write)
        set_titles(axes, dataset.title, f"{x_title} (log scale)" if spec.log else x_title, width)
    _name_lines(sheet, data, lines, panels, [series for _, _, series in charts])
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
            constant = [each for each in placeholders if each != x] if x in placeholders else placeholders[:-1]
            joined[entry, ", ".join([title, *(f"{each} {row.tags[each]}" for each in constant)])].append(name)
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
    return {line: points for line in lines if (points := [each for each in records if each["model"] in line.rows])}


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


def _name_lines(sheet: Sheet, data: FigureData, lines: list[Line], panels: list[Axes], charts: list[Series]) -> None:
    """Name lone points beside them, and put lines and the points that have no room for a name in the legend."""
    samples: dict[Line, Line2D] = {}
    width = 0.0
    for axes, series in zip(panels, charts, strict=True):
        lone = {line: points[0] for line, points in series.items() if len(points) == 1}
        texts = [(line.title, point) for line, point in lone.items()]
        for line in [line for line in series if line not in lone]:
            samples[line] = Line2D([], [], **line.style.line)
            marks = [(data.marks([point["model"]]), point) for point in series[line]]
            if len({mark for mark, _ in marks}) > 1:  # then each point gets its own
                texts += [(mark, point) for mark, point in marks if mark]
        if texts:
            width = width or sheet.measure()
            names = [(text, (point["x"], point["value"])) for text, point in texts]
            for line, is_named in zip(lone, name_points(axes, names, (width, sheet.heights[0])), strict=False):
                if not is_named:
                    samples.setdefault(line, Line2D([], [], **line.style.point))
    if samples:
        has_lines = any(sample.get_linestyle() != "None" for sample in samples.values())
        sheet.add_legend([(line.title, samples[line]) for line in lines if line in samples], 20 if has_lines else 6)


def _numbers_with_units(units: Collection[str], values: Sequence[float]) -> list[str]:
    """Write numbers with the signs that the author used, such as M or %. Raised digits would be too small to print."""
    ascending = sorted(units, key=lambda unit: (MULTIPLIERS.get(unit, 1), unit))
    has_tiny = any(0 < abs(value) < 1e-3 for value in values)
    texts = []
    for value in values:
        unit = next((unit for unit in reversed(ascending) if MULTIPLIERS.get(unit, 1) <= abs(value)), ascending[0])
        number = value / MULTIPLIERS.get(unit, 1)
        parts = [number]
        if (has_tiny and 0 < abs(number) < 0.01) or abs(number) >= 1e6:
            parts = [float(part) for part in f"{number:.9e}".split("e")]
        texts.append("e".join(plain_numbers(parts)) + (unit if number else ""))
    return texts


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
