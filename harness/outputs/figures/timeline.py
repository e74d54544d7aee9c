"""The timeline figure that papers print."""

import io
import math
import re
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from harness.outputs.figures.colours import Colours, ink
from harness.outputs.figures.tracks import tracks_of
from harness.outputs.table import ON_TEST, fixed
from harness.problems import Log, printable
from harness.results.tree import DatasetResult
from harness.scoring.overlay import SURPLUS
from harness.scoring.segments import Segments, from_runs

# In inches.
_BARS, _LINE, _SCORE, _CHARACTER, _LEGEND_LINE = 7.0, 0.34, 0.52, 0.072, 0.2
_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}  # names are text, even $x_1$
_SAVING: dict[Any, Any] = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "tas-harness"}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}

Bar = tuple[str, Segments, tuple[str, ...]]  # its title, its segments, and the names of their classes


def timeline(dataset: DatasetResult, video: str, colours: Colours, decimals: int) -> Figure:
    split = next(each.name for model in dataset.models for each in model.seeds[0].splits if video in each.videos)
    bars: list[Bar] = []
    scores = []
    for track in tracks_of(dataset, split):
        index = track.split.videos.index(video)
        pieces = track.overlay.where(track.overlay.video == index)
        if not bars:
            true = pieces.where(pieces.truth != SURPLUS)
            bars.append(("Truth", from_runs(true.truth, np.cumsum(true.length)), dataset.classes))
        bars.append((track.title, from_runs(pieces.predicted, np.cumsum(pieces.length)), track.split.classes))
        scores.append([fixed(own[index], decimals) for own in track.scores.values()])

    headings = [dataset.scorer.title(name) for name in dataset.scorer.protocol.scores]
    present = list(dict.fromkeys(names[label] for _, segments, names in bars for label in segments.labels.tolist()))
    left = 0.3 + _CHARACTER * max(len(title) for title, _, _ in bars)
    width = left + _BARS + 0.2 + _SCORE * len(headings)
    columns = max(1, int((width - left) / (0.5 + _CHARACTER * 0.9 * max(map(len, present)))))
    bottom, height = 0.7 + _LEGEND_LINE * math.ceil(len(present) / columns), _LINE * len(bars)
    figure = Figure(figsize=(width, bottom + height + 0.4))
    total = figure.get_figheight()
    axes = figure.add_axes((left / width, bottom / total, _BARS / width, height / total))
    _draw_bars(axes, bars, colours, dataset.fps)

    for line, texts in enumerate([headings, *scores]):
        for column, text in enumerate(texts, 1):
            across = 1 + (0.05 + _SCORE * column) / _BARS
            _beside(axes, across, line, text, 8, "black" if line else "#555555")
    heading = f"{video} ({dataset.title}, split {split}, protocol {dataset.scorer.protocol.name})"
    if any(model.chosen_on_test for model in dataset.models):
        heading += f"   {ON_TEST} epoch chosen on test videos"
    axes.set_title(printable(heading), loc="left", fontsize=9, **_PLAIN)

    handles = [Patch(facecolor=colours.of(name), edgecolor="#777777", linewidth=0.3) for name in present]
    corner = (left - 0.1) / width, (bottom - 0.5) / total
    layout: dict[str, Any] = {"ncols": columns, "fontsize": 8, "handlelength": 1.2, "columnspacing": 1.2}
    # The names go in afterwards: a legend drops those that start with an underscore.
    legend = figure.legend(
        handles, ["-"] * len(present), loc="upper left", bbox_to_anchor=corner, frameon=False, **layout
    )
    for entry, name in zip(legend.get_texts(), present, strict=True):
        entry.set(text=printable(name), **_PLAIN)
    return figure


def _draw_bars(axes: Axes, bars: list[Bar], colours: Colours, fps: float | None) -> None:
    scale = 1 / fps if fps else 1.0
    longest = max(segments.frames for _, segments, _ in bars)
    for line, (title, segments, names) in enumerate(bars):
        lengths = np.diff(segments.ends, prepend=0)
        starts = segments.ends - lengths
        spans = list(zip((starts * scale).tolist(), (lengths * scale).tolist(), strict=True))
        fills = [colours.of(names[label]) for label in segments.labels.tolist()]
        axes.broken_barh(spans, (line - 0.38, 0.76), facecolors=fills, linewidth=0)
        inches = lengths / longest * _BARS
        # A seam parts neighbours whatever their colours, but must not hide a sliver.
        seams = segments.ends[:-1][(inches[:-1] > 0.03) & (inches[1:] > 0.03)]
        axes.vlines(seams * scale, line - 0.38, line + 0.38, color="white", linewidth=0.5)
        for (start, length), room, label, fill in zip(spans, inches, segments.labels.tolist(), fills, strict=True):
            if room > 0.06 + 0.056 * len(names[label]):
                middle, name = start + length / 2, printable(names[label])
                axes.text(middle, line, name, fontsize=6.5, ha="center", va="center", color=ink(fill), **_PLAIN)
        _beside(axes, -0.012, line, printable(title), 8.5, "black")
    axes.set(xlim=(0, longest * scale), ylim=(len(bars) - 0.5, -0.5), yticks=[])
    axes.set_xlabel("Time (s)" if fps else "Frame", fontsize=8)
    axes.tick_params(labelsize=8)
    axes.spines[["left", "top", "right"]].set_visible(False)


def _beside(axes: Axes, across: float, line: int, text: str, size: float, colour: str) -> None:
    """Text that ends at `across`, which runs from 0 to 1 along the bars."""
    transform = axes.get_yaxis_transform()
    axes.text(across, line, text, transform=transform, fontsize=size, ha="right", va="center", color=colour, **_PLAIN)


def file_name(dataset: str, video: str, format: str) -> str:
    """Percent signs stand for what could lead out of the folder, or cannot be in a file's name."""
    folder, name = (
        re.sub(r'^\.|[/\\:*?"<>|%]', lambda found: f"%{ord(found[0]):02X}", part) for part in (dataset, video)
    )
    return f"timelines/{folder}/{name}.{format}"


def saved(figure: Figure, format: str, log: Log) -> bytes:
    stream = io.BytesIO()
    with matplotlib.rc_context(_SAVING), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(stream, format=format, dpi=200, metadata=_UNDATED[format], bbox_inches="tight")
    if format != "svg" and any("Glyph" in str(warning.message) for warning in caught):
        log.warn("", "the font lacks characters of some names, which show as boxes. Use --format svg.")
    return stream.getvalue()
