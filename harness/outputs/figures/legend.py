"""The key from colours, markers or hatches to names. Lengths are in points."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist

from harness.outputs.figures.canvas import GAP, INCH, MARGIN, Canvas
from harness.outputs.figures.lettering import SMALL_SIZE, wrapped

_AFTER_SAMPLE, _BETWEEN_LINES = 2.5, 1.5
_SQUEEZED_NAME = 100.0


def add_legend(
    canvas: Canvas,
    entries: Sequence[tuple[str, Artist]],
    sample_width: float,
    *,
    size: float = SMALL_SIZE,
    left: float | None = None,
) -> None:
    """Below all that is there, in as few lines as fit. Without `left`, it is centred."""
    room = canvas.room if left is None else canvas.width - MARGIN - left
    before, between = sample_width + _AFTER_SAMPLE, min(sample_width, 9.0)
    # One long name can leave room for only one column.
    longest = room - before if canvas.squeeze == 1 else min(room - before, _SQUEEZED_NAME)
    names = [wrapped(name, size, longest) for name, _ in entries]
    # The names go in afterwards: a legend drops those that start with an underscore.
    legend = canvas.figure.legend(
        [sample for _, sample in entries],
        ["-"] * len(names),
        loc="upper center" if left is None else "upper left",
        bbox_to_anchor=(canvas.width / 2 if left is None else left, canvas.top + GAP),
        bbox_transform=canvas.points,
        frameon=False,
        ncols=_columns([before + name.width + between for name in names], room + between),
        fontsize=size,
        borderpad=0,
        borderaxespad=0,
        handlelength=sample_width / size,
        handleheight=0.8,
        handletextpad=_AFTER_SAMPLE / size,
        columnspacing=between / size,
        labelspacing=_BETWEEN_LINES / size,
    )
    for entry, name in zip(legend.get_texts(), names, strict=True):
        entry.set(text=name.text, **name.style)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # characters that the font lacks are told of on saving
        canvas.advance(GAP + legend.get_window_extent().height * INCH / canvas.figure.dpi)


def _columns(widths: Sequence[float], room: float) -> int:
    most = min(len(widths), int(room / min(widths)))
    fitting = [
        columns for columns in range(2, most + 1) if sum(own.max() for own in np.array_split(widths, columns)) <= room
    ]
    return min(fitting, key=lambda columns: math.ceil(len(widths) / columns), default=1)
