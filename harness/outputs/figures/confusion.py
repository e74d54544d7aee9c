"""Confusion matrices: for each true class, the percentage of its frames that went to each class."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from harness.analysis.classes import confusion_of
from harness.outputs.figures.data import FigureData, Record, first_classes, grouped, most_frequent_first
from harness.outputs.figures.labels import (
    CLASS_SIZE,
    LINE_SPACING,
    TEXT_SIZE,
    VALUE_SIZE,
    shorten,
    text_height,
    text_width,
    wrap,
)
from harness.outputs.figures.sheet import NoRoom, Sheet, panels_across, set_titles, write_value
from harness.outputs.table import fixed
from harness.scoring.segments import Floats

_SHADES: dict[str, Any] = {"cmap": "Blues", "vmin": 0, "vmax": 100}
_DARK_FROM = 55  # percent; white numbers read better from here on
_SMALLEST_CELL, _LARGEST_CELL = CLASS_SIZE * LINE_SPACING, 16.0
_FEWEST_CELLS = 5  # a matrix of fewer classes is as large as this one, which leaves room for its title
_BESIDE_NAMES, _TITLE, _FOOTER = 13.0, 17.0, 50.0  # about the room that these take
_OTHERS = "(others)"


def confusion_values(data: FigureData) -> list[Record]:
    records = []
    for dataset in data.datasets:
        confusions = {model.name: confusion_of(model) for model in dataset.models}
        order = most_frequent_first(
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
    by_dataset, count = grouped(records, "dataset"), sum(len(dataset.models) for dataset in data.datasets)
    longest = min(110, 0.36 * sheet.width)
    most = int(sheet.width / _SMALLEST_CELL)
    names = [shorten(list(grouped(values, "class"))[:most], CLASS_SIZE, longest) for values in by_dataset.values()]
    classes_shown, across, largest = _choose_grid(sheet, count, names)

    panels = sheet.add_panels(count, across, _SMALLEST_CELL)
    matrices: list[tuple[str, Floats]] = []
    drawn: list[Record] = []
    for dataset, class_names in zip(data.datasets, names, strict=True):
        values = first_classes(dataset, by_dataset[dataset.name], classes_shown, sheet.notes)
        classes, by_model = list(grouped(values, "class")), grouped(values, "model")
        for model in dataset.models:
            axes, shares = panels[len(matrices)], _shares(by_model.get(model.name, []), classes)
            has_names = len(names) > 1 or len(matrices) % across == 0
            _name_cells(axes, class_names[:classes_shown], shares, has_true_names=has_names)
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
        labels = _BESIDE_NAMES + max(text_width(name, CLASS_SIZE) for name in shown)
        for most in range(panels, 0, -1):
            across = panels_across(panels, most)
            width = (sheet.width - labels * (across if len(names) > 1 else 1) - 7 * (across - 1)) / across
            height = (sheet.tallest - _FOOTER) * sheet.squeeze / math.ceil(panels / across) - labels - _TITLE
            if min(width, height) >= max(classes + 1, _FEWEST_CELLS) * _SMALLEST_CELL:
                return classes, across, height
    raise NoRoom


def _shares(records: list[Record], classes: Sequence[str]) -> Floats:
    """Make the matrix. Where its classes are also taken for others, one more column holds all of those."""
    places = {name: place for place, name in enumerate(classes)}
    shares = np.zeros((len(classes), len(classes) + 1))
    for record in records:
        shares[places[record["class"]], places.get(record["predicted"], -1)] += record["value"]
    return shares if shares[:, -1].any() else shares[:, :-1]


def _name_cells(axes: Axes, names: list[str], shares: Floats, *, has_true_names: bool) -> None:
    rows, columns = shares.shape
    axes.set_xticks(range(columns), [*names, _OTHERS][:columns], size=CLASS_SIZE, rotation=90)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), yticks=[])
    if has_true_names:
        axes.set_yticks(range(rows), names, size=CLASS_SIZE)
        axes.set_ylabel("True")
    axes.tick_params(length=0, pad=3)
    axes.spines[:].set_visible(True)
    axes.spines[:].set_color("#888888")


def _draw_cells(axes: Axes, shares: Floats, width: float) -> None:
    """Shade the cells, and write their values in them if all have room."""
    rows, columns = shares.shape
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    axes.pcolormesh(*edges, np.ma.masked_equal(shares, 0), edgecolors="white", linewidth=0.25, **_SHADES)
    numbers = {cell: fixed(share, 0) for cell, share in np.ndenumerate(shares) if share >= 1}
    if all(text_width(text, VALUE_SIZE) + 0.5 <= width / columns for text in numbers.values()):
        for (row, column), text in numbers.items():
            write_value(axes, text, column, row, color="white" if shares[row, column] >= _DARK_FROM else "black")


def _add_key(sheet: Sheet, panel: Axes) -> None:
    """Put the shades in the footer, with their meaning at their left."""
    width = min(90, sheet.width / 2)
    title = wrap("Frames of the true class (%)", TEXT_SIZE, sheet.width - width - 12)
    top = sheet.add_to_footer(max(18, text_height(title, TEXT_SIZE)))
    left = (text_width(title, TEXT_SIZE) - width) / 2
    sheet.figure.text(left - 5, top, title, transform=sheet.footer, ha="right", va="top")
    key = panel.inset_axes((left, top - 6, width, 4.5), transform=sheet.footer, xticks=[0, 50, 100], yticks=[])
    key.pcolormesh(np.arange(0, 101, 5), [0, 1], [np.arange(2.5, 100, 5)], edgecolors="face", linewidth=0.1, **_SHADES)
    key.spines[:].set_visible(True)
    key.set_in_layout(False)
