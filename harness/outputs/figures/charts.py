"""The charts of a diagnosis: scores by class and by length, the cost of each kind of error, and confusion."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from harness.analysis.diagnosis import ClassCounts, confusion_of, diagnose, lengths_of
from harness.config.figures import COUNTS
from harness.outputs.figures import labels
from harness.outputs.figures.colours import ink
from harness.outputs.figures.data import FigureData, Record, grouped
from harness.outputs.figures.labels import CLASS_SIZE, TEXT_SIZE, VALUE_SIZE, set_number_ticks, text_width, wrap
from harness.outputs.figures.sheet import NoRoom, Sheet, panels_across, set_titles, write_value
from harness.outputs.table import fixed
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.segments import Floats

_BARS_SHARE = 0.8  # of the room that a group of bars has
_THINNEST_BAR, _THICKEST_BAR = 3.0, 17.0
_HAIRLINE = 0.75  # where no group may be left out, bars get thinner, down to this
_Y_LABELS = 30.0  # about the room that an axis of values takes
_NAME_HEIGHT, _LONGEST_NAME = CLASS_SIZE * labels.LINE_SPACING, 110.0
_SHADES: dict[str, Any] = {"cmap": "Blues", "vmin": 0, "vmax": 100}
_DARK_FROM = 55  # percent; white numbers read better from here on
_LARGEST_CELL, _FEWEST_CELLS = 16.0, 5  # a matrix is at least as wide as five cells, which leaves room for its title
_BESIDE_NAMES, _TITLE, _FOOTER = 13.0, 17.0, 50.0  # about the room that these take around a matrix
_OTHERS = "(others)"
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


def _most_frequent_first(frames_of_models: Iterable[Mapping[str, int]]) -> list[str]:
    """Order the truth's classes by their frames. A model that lacks splits has seen fewer, so the most counts."""
    frames: Counter[str] = Counter()
    for frames_by_class in frames_of_models:
        frames |= Counter(frames_by_class)
    return [name for name, _ in frames.most_common()]


def _first_classes(sheet: Sheet, dataset: DatasetResult, records: list[Record], count: int) -> list[Record]:
    """Keep the records of the first `count` classes, and add a note if that leaves any out."""
    classes = list(grouped(records, "class"))
    if count < len(classes):
        total = max(len(classes), dataset.size.classes)
        sheet.notes.append(f"{dataset.title}: the {count} most frequent of {total:,} classes.")
    shown = set(classes[:count])
    return [record for record in records if record["class"] in shown]


def class_values(data: FigureData) -> list[Record]:
    """Leave out a class for which no row has a value, such as the background in scores of segments."""
    records = []
    for dataset in data.datasets:
        scores = {model.name: ClassCounts(dataset, model).scores() for model in dataset.models}
        order = _most_frequent_first({name: row[name].frames for name in row} for row in scores.values())
        for metric in data.spec.metrics:
            for name in order:
                values = {model: getattr(row[name], metric) for model, row in scores.items() if name in row}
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
        values = _first_classes(sheet, dataset, values, int(width / _least_pitch(len(dataset.models))))
        groups = grouped(values, "class")
        names = labels.shorten(list(groups), CLASS_SIZE, _LONGEST_NAME * max(sheet.squeeze, 0.7))
        _draw_groups(sheet, axes, data, list(groups.values()), names, width)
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
        _draw_groups(sheet, axes, data, groups, [_range_name(group) for group in groups], width)
        set_titles(axes, dataset.title, f"Segment length ({dataset.length_unit})", width)
    return records


def _range_name(records: list[Record]) -> str:
    """Name a range of lengths, with its number of true segments, unless rows that lack splits have other numbers."""
    shortest, longest, counts = records[0]["shortest"], records[0]["longest"], list(grouped(records, "segments"))
    if longest is None:
        name = f"\N{GREATER-THAN OR EQUAL TO}{shortest:.10g}"
    else:
        name = f"{shortest:.10g}\N{EN DASH}{longest:.10g}" if shortest else f"<{longest:.10g}"
    return f"{name}\nn={counts[0]:,}" if len(counts) == 1 else name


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
        top = highest * height / (height - _NAME_HEIGHT)  # with room for a number above the highest bar
        axes.set_ylim(0, top if metric in COUNTS else max(top, 100))
        title = metric.removesuffix("_percent").replace("_", " ").capitalize().replace("f1", "F1")
        axes.set_ylabel(wrap(title if metric in COUNTS else f"{title} (%)", TEXT_SIZE, height))
        set_number_ticks(axes.yaxis, height, whole=True)
    sheet.add_legend([(data.marked_title(name), Patch(**data.style(name).bar)) for name in data.rows], 12)
    return panels, sheet.measure()


def _draw_groups(
    sheet: Sheet, axes: Axes, data: FigureData, groups: Sequence[list[Record]], names: list[str], width: float
) -> None:
    """Draw a bar for each row in each group, with their values above them if all have room, and name the groups."""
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
            sheet.notes.append("\N{MULTIPLICATION SIGN}\N{NO-BREAK SPACE}No value.")
    axes.set_xlim(-0.5, len(groups) - 0.5)
    if all(text_width(text, VALUE_SIZE) + 1.5 <= thickness * pitch for text, _, _ in numbers):
        for text, x, y in numbers:
            write_value(axes, text, x, y, (0, 1.2), va="baseline")
    else:
        axes.grid(axis="y")
    if all(text_width(name, CLASS_SIZE) + 3 <= pitch for name in names):
        axes.set_xticks(range(len(names)), names, size=CLASS_SIZE)
    else:
        axes.set_xticks(range(len(names)), [name.replace("\n", ", ") for name in names], size=CLASS_SIZE, rotation=90)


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
    titles = [wrap(data.marked_title(name), TEXT_SIZE, 0.36 * sheet.width) for name in data.rows]
    pitch = max(14 * sheet.squeeze, *(labels.text_height(title, TEXT_SIZE) + 0.5 for title in titles))
    room = sheet.width - max(text_width(title, TEXT_SIZE) for title in titles)
    across = panels_across(len(charts), room / (77 * max(sheet.squeeze, 0.7)), len(grouped(records, "metric")))
    panels = sheet.add_panels(len(charts), across, pitch * len(titles))
    for axes in panels[::across]:  # panels that stand side by side share the names at their left
        axes.set_yticks(range(len(titles)), titles)
        axes.tick_params(axis="y", length=0, pad=3.5)

    width, decimals = sheet.measure(), min(data.results.decimals, 1)
    for axes, (dataset, metric, values) in zip(panels, charts, strict=True):
        _draw_stacks(axes, list(data.rows), values, decimals, width, pitch)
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
    axes.set(xlim=(lefts.min(), lefts.min() + width / points_per_unit), ylim=(len(names) - 0.5, -0.5))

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


def confusion_values(data: FigureData) -> list[Record]:
    records = []
    for dataset in data.datasets:
        confusions = {model.name: confusion_of(model) for model in dataset.models}
        order = _most_frequent_first(
            {name: frames.total() // len(model.seeds) for name, frames in confusions[model.name].items()}
            for model in dataset.models
        )
        records += [
            {"dataset": dataset.name, "model": model, "class": name}
            | {"predicted": predicted, "value": 100 * frames / total}
            for name in order
            for model, confusion in confusions.items()
            if name in confusion and (total := confusion[name].total())
            for predicted, frames in confusion[name].items()
        ]
    return records


def draw_matrices(sheet: Sheet, data: FigureData, records: list[Record]) -> list[Record]:
    """Draw for each true class the percentage of its frames that went to each class."""
    by_dataset, count = grouped(records, "dataset"), sum(len(dataset.models) for dataset in data.datasets)
    longest, most = min(_LONGEST_NAME, 0.36 * sheet.width), int(sheet.width / _NAME_HEIGHT)
    names = [labels.shorten(list(grouped(part, "class"))[:most], CLASS_SIZE, longest) for part in by_dataset.values()]
    classes_shown, across, largest = _choose_grid(sheet, count, names)

    panels = sheet.add_panels(count, across, _NAME_HEIGHT)
    matrices: list[tuple[str, Floats]] = []
    drawn: list[Record] = []
    for dataset, class_names in zip(data.datasets, names, strict=True):
        values = _first_classes(sheet, dataset, by_dataset[dataset.name], classes_shown)
        classes, by_model = list(grouped(values, "class")), grouped(values, "model")
        for model in dataset.models:
            axes, shares = panels[len(matrices)], _shares(by_model.get(model.name, []), classes)
            rows, columns = shares.shape
            axes.set_xticks(range(columns), [*class_names[:rows], _OTHERS][:columns], size=CLASS_SIZE, rotation=90)
            if len(names) > 1 or len(matrices) % across == 0:  # else it shares the names of the panel at its left
                axes.set_yticks(range(rows), class_names[:rows], size=CLASS_SIZE)
                axes.set_ylabel("True")
            axes.tick_params(length=0, pad=3)
            matrices.append((f"{dataset.title}: {data.marked_title(model.name)}", shares))
            drawn += by_model.get(model.name, [])

    width = sheet.measure()
    side = min(width, largest, _LARGEST_CELL * max(_FEWEST_CELLS, *(shares.shape[1] for _, shares in matrices)))
    sheet.indent = (width - side) * across / 2
    sheet.heights = [side * max(len(shares) / shares.shape[1] for _, shares in matrices)] * len(sheet.heights)
    for axes, (title, shares) in zip(panels, matrices, strict=True):
        _draw_cells(axes, shares, side)
        set_titles(axes, title, "Predicted", side)
    _add_key(sheet, panels[0])
    return drawn


def _choose_grid(sheet: Sheet, panels: int, names: Sequence[Sequence[str]]) -> tuple[int, int, float]:
    """Find the most classes that fit, how many panels then stand side by side, and the largest side of a panel."""
    for classes in range(max(map(len, names)), 0, -1):
        shown = [_OTHERS, *(name for of_dataset in names for name in of_dataset[:classes])]
        margin = _BESIDE_NAMES + max(text_width(name, CLASS_SIZE) for name in shown)
        for most in range(panels, 0, -1):
            across = panels_across(panels, most)
            width = (sheet.width - margin * (across if len(names) > 1 else 1) - 7 * (across - 1)) / across
            height = (sheet.tallest - _FOOTER) * sheet.squeeze / math.ceil(panels / across) - margin - _TITLE
            if min(width, height) >= max(classes + 1, _FEWEST_CELLS) * _NAME_HEIGHT:
                return classes, across, height
    raise NoRoom


def _shares(records: list[Record], classes: Sequence[str]) -> Floats:
    """Make the matrix. Where its classes are also taken for others, one more column holds all of those."""
    places = {name: place for place, name in enumerate(classes)}
    shares = np.zeros((len(classes), len(classes) + 1))
    for record in records:
        shares[places[record["class"]], places.get(record["predicted"], -1)] += record["value"]
    return shares if shares[:, -1].any() else shares[:, :-1]


def _draw_cells(axes: Axes, shares: Floats, width: float) -> None:
    """Shade the cells, and write their values in them if all have room."""
    rows, columns = shares.shape
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    axes.pcolormesh(*edges, np.ma.masked_equal(shares, 0), edgecolors="white", linewidth=0.25, **_SHADES)
    axes.invert_yaxis()
    axes.spines[:].set_visible(True)
    axes.spines[:].set_color("#888888")
    numbers = {cell: fixed(share, 0) for cell, share in np.ndenumerate(shares) if share >= 1}
    if all(text_width(text, VALUE_SIZE) + 0.5 <= width / columns for text in numbers.values()):
        for (row, column), text in numbers.items():
            write_value(axes, text, column, row, color="white" if shares[row, column] >= _DARK_FROM else "black")


def _add_key(sheet: Sheet, panel: Axes) -> None:
    """Put the shades in the footer, with their meaning at their left."""
    width = min(90, sheet.width / 2)
    title = wrap("Frames of the true class (%)", TEXT_SIZE, sheet.width - width - 12)
    top = sheet.add_to_footer(max(18, labels.text_height(title, TEXT_SIZE)))
    left = (text_width(title, TEXT_SIZE) - width) / 2
    sheet.figure.text(left - 5, top, title, transform=sheet.footer, ha="right", va="top")
    key = panel.inset_axes((left, top - 6, width, 4.5), transform=sheet.footer, xticks=[0, 50, 100], yticks=[])
    key.pcolormesh(np.arange(0, 101, 5), [0, 1], [np.arange(2.5, 100, 5)], edgecolors="face", linewidth=0.1, **_SHADES)
    key.spines[:].set_visible(True)
    key.set_in_layout(False)
