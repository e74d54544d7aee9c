"""The bar charts: scores by class, scores by the length of segments, and the points lost to each kind of error."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from harness.analysis.classes import ClassCounts
from harness.analysis.diagnosis import diagnose, lengths_of
from harness.config.figures import COUNTS
from harness.outputs.figures.colours import ink
from harness.outputs.figures.data import FigureData, Record, first_classes, grouped, most_frequent_first
from harness.outputs.figures.labels import (
    CLASS_SIZE,
    LINE_SPACING,
    NO_BREAK,
    TEXT_SIZE,
    VALUE_SIZE,
    set_number_ticks,
    shorten,
    text_height,
    text_width,
    wrap,
)
from harness.outputs.figures.sheet import NoRoom, Sheet, panels_across, set_titles, write_value
from harness.outputs.table import fixed
from harness.results.tree import ModelResult

_BARS_SHARE = 0.8  # of the room that a group of bars has
_THINNEST_BAR, _THICKEST_BAR = 3.0, 17.0
_HAIRLINE = 0.75  # where no group may be left out, bars get thinner, down to this
_Y_LABELS = 30.0  # about the room that an axis of values takes
_NAME_HEIGHT, _BETWEEN_NAMES = CLASS_SIZE * LINE_SPACING, 3.0
# From dark to light in the order of the stack, which is what tells them apart in grey.
_ERROR_COLOURS = {
    "boundary": "#4a3570",
    "spurious": "#a84c85",
    "missed": "#ee8a6b",
    "confused": "#f5d68a",
    "rest": "#f2f2f2",
    "surplus": "#111111",
}
_OUTLINE: dict[str, Any] = {"edgecolor": "#333333", "linewidth": 0.25}


def class_values(data: FigureData) -> list[Record]:
    """Leave out a class for which no row has a value, such as the background in scores of segments."""
    records = []
    for dataset in data.datasets:
        scores = {model.name: ClassCounts(dataset, model).scores() for model in dataset.models}
        order = most_frequent_first({name: each[name].frames for name in each} for each in scores.values())
        for metric in data.spec.metrics:
            for name in order:
                values = {model: getattr(each[name], metric) for model, each in scores.items() if name in each}
                if not all(map(math.isnan, values.values())):
                    records += [
                        {"dataset": dataset.name, "model": model, "class": name, "metric": metric, "value": value}
                        for model, value in values.items()
                    ]
    return records


def draw_classes(sheet: Sheet, data: FigureData, records: list[Record]) -> list[Record]:
    panels, width = _add_bar_panels(sheet, data, records, "class")
    drawn = []
    for axes, (dataset, _, values) in zip(panels, data.panels(records, "metric"), strict=True):
        values = first_classes(dataset, values, int(width / _least_pitch(len(dataset.models))), sheet.notes)
        groups = grouped(values, "class")
        _draw_groups(sheet, axes, data, list(groups.values()), width)
        _name_groups(sheet, axes, list(groups), width)
        set_titles(axes, dataset.title, "", width)
        drawn += values
    return drawn


def length_values(data: FigureData) -> list[Record]:
    return [
        {"dataset": dataset.name, "model": model.name, "shortest": length.shortest, "longest": length.longest}
        | {"segments": length.segments, "metric": metric, "value": getattr(length, metric)}
        for dataset in data.datasets
        for model in dataset.models
        for length in lengths_of(dataset, model)
        for metric in data.spec.metrics
    ]


def draw_lengths(sheet: Sheet, data: FigureData, records: list[Record]) -> list[Record]:
    panels, width = _add_bar_panels(sheet, data, records, "shortest")
    for axes, (dataset, _, values) in zip(panels, data.panels(records, "metric"), strict=True):
        groups = [group for _, group in sorted(grouped(values, "shortest").items())]
        _draw_groups(sheet, axes, data, groups, width)
        names = [_range_name(group[0]["shortest"], group[0]["longest"]) for group in groups]
        # A recall of one segment says little. Rows that lack splits have other counts, and then none is shown.
        counts = [count for group in groups for count in grouped(group, "segments")]
        _name_groups(sheet, axes, names, width, counts if len(counts) == len(groups) else ())
        set_titles(axes, dataset.title, f"Segment length ({dataset.length_unit})", width)
    return records


def _range_name(shortest: float, longest: float | None) -> str:
    if longest is None:
        return f"\N{GREATER-THAN OR EQUAL TO}{shortest:.10g}"
    return f"{shortest:.10g}\N{EN DASH}{longest:.10g}" if shortest else f"<{longest:.10g}"


def _least_pitch(rows: int) -> float:
    """Return the room that one group needs for its bars, and for its name standing upright."""
    return max(_NAME_HEIGHT + 0.3, rows * _THINNEST_BAR / _BARS_SHARE)


def _add_bar_panels(sheet: Sheet, data: FigureData, records: list[Record], key: str) -> tuple[list[Axes], float]:
    """Add the legend, and a panel with its axis of values for each dataset and metric. Return them and their width."""
    charts, height = data.panels(records, "metric"), max(38, 80 * sheet.squeeze)
    needed = max(len(grouped(values, key)) * _least_pitch(len(dataset.models)) for dataset, _, values in charts)
    most = sheet.width / (max(needed, 95 * sheet.squeeze) + _Y_LABELS)
    # Panels stand side by side only where that costs no group its place, unless the figure would else be too tall.
    panels = sheet.add_panels(len(charts), panels_across(len(charts), max(most, 2 * (sheet.squeeze < 0.5))), height)
    for axes, (_, metric, values) in zip(panels, charts, strict=True):
        highest = max(1.0, np.nanmax([record["value"] for record in values]))
        top = highest * height / (height - VALUE_SIZE * LINE_SPACING)  # with room for a number above the highest bar
        axes.set(ylim=(0, top if metric in COUNTS else max(top, 100)), xticks=[])
        title = metric.removesuffix("_percent").replace("_", " ").capitalize().replace("f1", "F1")
        axes.set_ylabel(wrap(title if metric in COUNTS else f"{title} (%)", TEXT_SIZE, height))
        set_number_ticks(axes.yaxis, height, whole=True)
    sheet.add_legend([(data.marked_title(name), Patch(**data.style(name).bar)) for name in data.rows], 12)
    return panels, sheet.measure()


def _draw_groups(sheet: Sheet, axes: Axes, data: FigureData, groups: Sequence[list[Record]], width: float) -> None:
    """Draw a bar for each row in each group. Their values stand above them if all have room."""
    rows = data.rows_on(groups[0][0]["dataset"]) if groups else []
    if not groups or (pitch := width / len(groups)) < max(_NAME_HEIGHT, len(rows) * _HAIRLINE):
        raise NoRoom
    thickness = min(_BARS_SHARE / len(rows), _THICKEST_BAR / pitch)  # as a share of the pitch
    by_model = [{record["model"]: record["value"] for record in group} for group in groups]
    numbers = []
    for index, row in enumerate(rows):
        style = data.style(row.name)
        xs = np.arange(len(groups)) + (index - (len(rows) - 1) / 2) * thickness
        ys = np.array([values.get(row.name, math.nan) for values in by_model], float)
        known = ~np.isnan(ys)
        axes.bar(xs[known], ys[known], thickness, label=row.title, **style.bar)
        numbers += [(fixed(y, 0), x, y) for x, y in zip(xs[known], ys[known], strict=True)]
        if not known.all():  # a gap would look like 0
            crosses = xs[~known], np.full((~known).sum(), 0.035 * axes.get_ylim()[1])
            axes.plot(*crosses, "x", color=style.colour, markersize=2.2, markeredgewidth=0.6)
            sheet.notes.append(f"\N{MULTIPLICATION SIGN}{NO_BREAK}No value.")
    axes.set_xlim(-0.5, len(groups) - 0.5)
    if all(text_width(text, VALUE_SIZE) + 1.5 <= thickness * pitch for text, _, _ in numbers):
        for text, x, y in numbers:
            write_value(axes, text, x, y, (0, 1.2), va="baseline")
    else:
        axes.grid(axis="y")


def _name_groups(sheet: Sheet, axes: Axes, names: Sequence[str], width: float, counts: Sequence[int] = ()) -> None:
    """Write each group's name, and its count if there is room. Names stand upright rather than break within a word."""
    room = width / len(names) - _BETWEEN_NAMES

    def fit(texts: Sequence[str]) -> bool:
        return all(text_width(text, CLASS_SIZE) <= room for text in texts)

    texts = [wrap(name, CLASS_SIZE, room) for name in names]
    words = [word for name in names for word in name.replace("_", "_ ").split()]
    if not fit(words) or any(text.count("\n") > 1 for text in texts):
        texts = shorten(names, CLASS_SIZE, 110 * max(sheet.squeeze, 0.7))
        axes.set_xticks(range(len(names)), texts, size=CLASS_SIZE, rotation=90)
        return
    if counts and fit(lines := [f"n={count:,}" for count in counts]):
        texts = [f"{text}\n{line}" for text, line in zip(texts, lines, strict=True)]
    elif counts and fit(lines := [f"({count})" for count in counts]):
        texts = [f"{text}\n{line}" for text, line in zip(texts, lines, strict=True)]
        sheet.notes.append("In brackets: the number of true segments.")
    axes.set_xticks(range(len(names)), texts, size=CLASS_SIZE)


def error_values(data: FigureData) -> list[Record]:
    metrics = data.spec.metrics or data.datasets[0].scorer.protocol.scores

    def with_headline(model: ModelResult) -> ModelResult:
        """Make `metrics` the protocol's headline scores, since a diagnosis is of those."""
        return replace(model, scorer=replace(model.scorer, protocol=replace(model.scorer.protocol, scores=metrics)))

    datasets = [replace(dataset, models=list(map(with_headline, dataset.models))) for dataset in data.datasets]
    return [
        {"dataset": diagnosis.dataset.name, "model": model.name, "kind": cost.kind}
        | {"metric": metric, "value": cost.lost[metric]}
        for diagnosis in diagnose(datasets)
        for model, costs in diagnosis.costs
        for cost in costs
        for metric in metrics
        if not math.isnan(cost.lost[metric])
    ]


def draw_errors(sheet: Sheet, data: FigureData, records: list[Record]) -> list[Record]:
    charts = data.panels(records, "metric")
    titles = {name: wrap(data.marked_title(name), TEXT_SIZE, 0.36 * sheet.width) for name in data.rows}
    pitch = max(14 * sheet.squeeze, *(text_height(title, TEXT_SIZE) + 0.5 for title in titles.values()))
    room = sheet.width - max(text_width(title, TEXT_SIZE) for title in titles.values())
    across = panels_across(len(charts), room / (77 * max(sheet.squeeze, 0.7)), len(grouped(records, "metric")))
    panels = sheet.add_panels(len(charts), across, pitch)

    # Panels that stand side by side share the names at their left.
    names_by_line = []
    for line, first in enumerate(range(0, len(charts), across)):
        present = {record["model"] for _, _, values in charts[first : first + across] for record in values}
        names = [name for name in data.rows if name in present]
        for axes in panels[first : first + across]:
            axes.set(ylim=(len(names) - 0.5, -0.5), xticks=[], yticks=[])
        panels[first].set_yticks(range(len(names)), [titles[name] for name in names])
        panels[first].tick_params(axis="y", length=0, pad=3.5)
        sheet.heights[line] = pitch * len(names)
        names_by_line.append(names)

    width, decimals = sheet.measure(), min(data.results.decimals, 1)
    for place, (axes, (dataset, metric, values)) in enumerate(zip(panels, charts, strict=True)):
        _draw_stacks(axes, names_by_line[place // across], values, decimals, width, pitch)
        set_titles(axes, dataset.title, f"{dataset.scorer.title(metric)} points lost", width)
    kinds = [kind for kind in _ERROR_COLOURS if kind in grouped(records, "kind")]
    sheet.add_legend([(kind.capitalize(), Patch(facecolor=_ERROR_COLOURS[kind], **_OUTLINE)) for kind in kinds], 9)
    return records


def _draw_stacks(
    axes: Axes, names: list[str], records: list[Record], decimals: int, width: float, pitch: float
) -> None:
    """Stack each row's costs. Those below 0 are stacked leftwards, and the number at the right is the sum of all."""
    lost = np.zeros((len(_ERROR_COLOURS), len(names)))
    for record in records:
        lost[list(_ERROR_COLOURS).index(record["kind"]), names.index(record["model"])] = record["value"]
    rights, lefts = np.cumsum(lost.clip(min=0), axis=0), np.cumsum(lost.clip(max=0), axis=0)
    starts = np.where(lost < 0, lefts, rights) - lost
    sums = {y: fixed(lost[:, y].sum(), decimals) for y in map(names.index, grouped(records, "model"))}
    room = width - max(text_width(text, VALUE_SIZE) for text in sums.values()) - 2.5
    points_per_unit = room / (rights.max() - lefts.min() or 1)
    axes.set_xlim(lefts.min(), lefts.min() + width / points_per_unit)

    for (kind, colour), costs, xs in zip(_ERROR_COLOURS.items(), lost, starts, strict=True):
        ys = np.flatnonzero(costs)
        axes.barh(ys, costs[ys], 0.74, xs[ys], color=colour, label=kind, **_OUTLINE)
        for y in ys.tolist():
            text = fixed(costs[y], decimals)
            if text_width(text, VALUE_SIZE) + 1.5 <= abs(costs[y]) * points_per_unit and 0.74 * pitch > VALUE_SIZE + 1:
                write_value(axes, text, xs[y] + costs[y] / 2, y, color=ink(colour))
    for y, text in sums.items():
        write_value(axes, text, rights[-1, y], y, (2, 0), ha="left")
    set_number_ticks(axes.xaxis, width)
    axes.grid(axis="x")
    axes.spines["left"].set_visible(False)
    axes.axvline(0, color="black", linewidth=0.5, clip_on=False)
