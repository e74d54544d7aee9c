"""The key from colours to class names. Lengths are in points."""

import math
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import Patch

from harness.outputs.figures.lettering import CLASS_SIZE, wrapped

_SWATCH, _AFTER_SWATCH, _BETWEEN_COLUMNS, _BETWEEN_LINES = 5.5, 2.0, 5.0, 1.5


def add_legend(figure: Figure, colours: Mapping[str, str], room: float) -> tuple[Legend, float]:
    """In as few lines as fit the room. Returns it with its height, for the caller to place by its top left corner."""
    before = _SWATCH + _AFTER_SWATCH
    names = [wrapped(name, CLASS_SIZE, room - before) for name in colours]
    handles = [Patch(facecolor=colour, edgecolor="#777777", linewidth=0.25) for colour in colours.values()]
    # The names go in afterwards: a legend drops those that start with an underscore.
    legend = figure.legend(
        handles,
        ["-"] * len(names),
        loc="upper left",
        frameon=False,
        ncols=_columns([before + name.width for name in names], room),
        fontsize=CLASS_SIZE,
        borderpad=0,
        borderaxespad=0,
        handlelength=_SWATCH / CLASS_SIZE,
        handletextpad=_AFTER_SWATCH / CLASS_SIZE,
        columnspacing=_BETWEEN_COLUMNS / CLASS_SIZE,
        labelspacing=_BETWEEN_LINES / CLASS_SIZE,
    )
    for entry, name in zip(legend.get_texts(), names, strict=True):
        entry.set(text=name.text, **name.style)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # characters that the font lacks are told of on saving
        return legend, legend.get_window_extent().height * 72 / figure.dpi


def _columns(widths: Sequence[float], room: float) -> int:
    def fits(columns: int) -> bool:
        return bool(
            sum(own.max() + _BETWEEN_COLUMNS for own in np.array_split(widths, columns)) <= room + _BETWEEN_COLUMNS
        )

    most = min(len(widths), int(room / _SWATCH))
    fitting = [columns for columns in range(2, most + 1) if fits(columns)]
    return min(fitting, key=lambda columns: math.ceil(len(widths) / columns), default=1)
