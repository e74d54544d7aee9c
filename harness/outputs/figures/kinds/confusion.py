"""For each true class, the percentage of its frames that was given each class. Each row has a panel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.analysis.confusion import confusion_of
from harness.outputs.figures.canvas import GAP, MARGIN, Canvas, NoRoom, Panel
from harness.outputs.figures.frequent import most_frequent, note_of_cut
from harness.outputs.figures.lettering import (
    CLASS_SIZE,
    NAME_SIZE,
    SMALL_SIZE,
    SMALLEST_SIZE,
    Block,
    line_height,
    shortened,
    style,
    width_of,
    wrapped,
)
from harness.outputs.figures.panels import (
    NUMBERS_BELOW,
    TO_LABELS,
    Grid,
    set_x_names,
    set_x_title,
    set_y_names,
    set_y_title,
    write_value,
)
from harness.outputs.figures.subject import Record, Subject, distinct, of_dataset
from harness.outputs.table import fixed
from harness.results.tree import DatasetResult
from harness.scoring.segments import Floats

_SHADES: dict[str, Any] = {"cmap": "Blues", "vmin": 0, "vmax": 100}
_DARK_FROM = 55  # percent; white numbers read better from here on
_SMALLEST_CELL, _LARGEST_CELL = line_height(CLASS_SIZE), 16.0
_FEWEST_CELLS = 5  # a matrix of fewer classes is as large as this one, which leaves room for its title
_LONGEST_NAME, _NAMES_SHARE = 110.0, 0.36
_AXIS_TITLE = line_height(SMALL_SIZE) + GAP / 2
_KEY_WIDTH, _KEY_HEIGHT = 90.0, 4.5
_FOOT = 50.0  # the room that is kept for the key and the notes
_OTHERS = "(others)"


@dataclass(frozen=True)
class _Matrix:
    dataset: DatasetResult
    row: str
    classes: Sequence[str]  # the truth's, the most frequent first
    records: Sequence[Record]

    def shares(self, count: int) -> Floats:
        """Of the first classes. Where they are also taken for others, one more column holds all of those."""
        places = {name: place for place, name in enumerate(self.classes[:count])}
        shares = np.zeros((len(places), len(places) + 1))
        for record in self.records:
            if record["class"] in places:
                shares[places[record["class"]], places.get(record["predicted"], -1)] += record["value"]
        return shares if shares[:, -1].any() else shares[:, :-1]


def values(subject: Subject) -> list[Record]:
    records = []
    for dataset in subject.datasets:
        frames = {model.name: confusion_of(model) for model in dataset.models}
        order = most_frequent(
            {name: own.total() // len(model.seeds) for name, own in frames[model.name].items()}
            for model in dataset.models
        )
        records += [
            {
                "dataset": dataset.name,
                "model": model,
                "class": name,
                "predicted": predicted,
                "value": 100 * count / total,
            }
            for name in order
            for model, own in frames.items()
            if name in own and (total := own[name].total())
            for predicted, count in own[name].items()
        ]
    return records


def draw(canvas: Canvas, subject: Subject, records: Sequence[Record]) -> list[Record]:
    matrices = []
    for dataset in subject.datasets:
        own = of_dataset(records, dataset)
        by_row: dict[str, list[Record]] = {model.name: [] for model in dataset.models}
        for record in own:
            by_row[record["model"]].append(record)
        classes = distinct(own, "class")
        matrices += [_Matrix(dataset, row, classes, found) for row, found in by_row.items() if found]
    grid, count, side = _arrangement(canvas, matrices)
    for line in grid.lines(len(matrices)):
        _add_line(grid, subject, [matrices[index] for index in line], count, side)
    _add_key(canvas)
    drawn = []
    for matrix in matrices:
        shown = set(matrix.classes[:count])
        drawn += [record for record in matrix.records if record["class"] in shown]
        canvas.notes += note_of_cut(matrix.dataset, len(shown), len(matrix.classes))
    return drawn


def _add_line(grid: Grid, subject: Subject, matrices: Sequence[_Matrix], count: int, side: float) -> None:
    """Panels side by side, each of the `count` most frequent classes, and at most `side` wide."""
    shares = [matrix.shares(count) for matrix in matrices]
    names = [
        _names(grid.canvas, [*matrix.classes[:count], _OTHERS][: own.shape[1]])
        for matrix, own in zip(matrices, shares, strict=True)
    ]
    depth = TO_LABELS + max(name.width for own in names for name in own)
    width = min(side, _LARGEST_CELL * max(_FEWEST_CELLS, *map(len, names)))
    height = width * max(own.shape[0] / own.shape[1] for own in shares)
    titles = [f"{matrix.dataset.title}: {subject.title(matrix.row)}" for matrix in matrices]
    panels = grid.add_line(titles, height, depth + _AXIS_TITLE, width)
    for panel, own, predicted in zip(panels, shares, names, strict=True):
        true, has_labels = predicted[: len(own)], panel is panels[0] or not grid.shares_labels
        _draw_cells(panel, own)
        set_x_names(panel, predicted, upright=True)
        set_x_title(panel, Block(("Predicted",), SMALL_SIZE), depth + GAP / 2)
        set_y_names(panel, true, shown=has_labels)
        if has_labels:
            set_y_title(panel, Block(("True",), SMALL_SIZE), TO_LABELS + max(name.width for name in true) + _AXIS_TITLE)


def _names(canvas: Canvas, classes: Sequence[str]) -> list[Block]:
    return [shortened(name, CLASS_SIZE, min(_LONGEST_NAME, _NAMES_SHARE * canvas.width)) for name in classes]


def _arrangement(canvas: Canvas, matrices: Sequence[_Matrix]) -> tuple[Grid, int, float]:
    """The grid that shows most classes, how many, and a panel's greatest side. Of equals, the least tall."""
    classes = {matrix.dataset.name: matrix.classes for matrix in matrices}
    most = min(max(map(len, classes.values())), int(canvas.room / _SMALLEST_CELL))
    widths = [[name.width for name in _names(canvas, own[:most])] for own in classes.values()]
    for count in range(most, 0, -1):
        labels = _AXIS_TITLE + TO_LABELS + max(width_of(_OTHERS, CLASS_SIZE), *(max(own[:count]) for own in widths))
        for across in range(len(matrices), 0, -1):
            lines = math.ceil(len(matrices) / across)
            grid = Grid(canvas, math.ceil(len(matrices) / lines), labels, shares_labels=len(classes) == 1)
            free = (canvas.tallest - _FOOT) * canvas.squeeze / lines - labels - line_height(NAME_SIZE) - 3 * GAP
            if (side := min(grid.width, free)) >= max(count + 1, _FEWEST_CELLS) * _SMALLEST_CELL:
                return grid, count, side
    raise NoRoom


def _draw_cells(panel: Panel, shares: Floats) -> None:
    rows, columns = shares.shape
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    panel.axes.pcolormesh(*edges, np.ma.masked_equal(shares, 0), edgecolors="white", linewidth=0.25, **_SHADES)
    for spine in panel.axes.spines.values():
        spine.set(visible=True, color="#888888")
    panel.axes.tick_params(length=0, pad=TO_LABELS)
    numbers = {place: fixed(share, 0) for place, share in np.ndenumerate(shares) if share >= 1}
    if all(width_of(text, SMALLEST_SIZE) + 0.5 <= panel.width / columns for text in numbers.values()):
        for (row, column), text in numbers.items():
            write_value(panel, text, (column, row), "on", "white" if shares[row, column] >= _DARK_FROM else "black")


def _add_key(canvas: Canvas) -> None:
    """The shades, with their meaning at their left."""
    width, after = min(_KEY_WIDTH, canvas.room / 2), width_of("100", SMALL_SIZE) / 2
    title = wrapped("Frames of the true class (%)", SMALL_SIZE, canvas.room - width - after - 2 * GAP)
    left, top = MARGIN + (canvas.room - width - after + title.width + 2 * GAP) / 2, canvas.top + 2 * GAP
    canvas.advance(2 * GAP + max(_KEY_HEIGHT + NUMBERS_BELOW, title.height))
    canvas.write(title, left - 2 * GAP, top - GAP + title.height / 2, "right")
    axes = canvas.add_panel(left, top, width, _KEY_HEIGHT).axes
    axes.pcolormesh(np.arange(0, 101, 5), [0, 1], [np.arange(2.5, 100, 5)], edgecolors="face", linewidth=0.1, **_SHADES)
    axes.set_xticks([0, 50, 100], ["0", "50", "100"], **style(SMALL_SIZE))
    axes.set_yticks([])
    axes.tick_params(length=2, width=0.5, pad=1.5)
