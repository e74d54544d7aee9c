"""The timeline figure that papers print, drawn at the size at which they print it. Lengths are in points."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import blended_transform_factory

from harness.config.figure_spec import inches_of
from harness.config.venues import Page
from harness.errors import InputError
from harness.outputs.figures.bars import Bar, bars_of
from harness.outputs.figures.canvas import GAP, MARGIN, Canvas, NoRoom, fitted
from harness.outputs.figures.colours import ClassColours, ink
from harness.outputs.figures.layout import BarLayout, lay_out
from harness.outputs.figures.legend import add_legend
from harness.outputs.figures.lettering import CLASS_SIZE, NAME_SIZE, SMALL_SIZE, Block, style, width_of, wrapped
from harness.outputs.figures.options import TimelineOptions
from harness.outputs.table import ON_TEST, fixed
from harness.results.tree import DatasetResult
from harness.wording import printable

_TALLEST = 150  # inches; a PNG or a PDF cannot be much taller
_AXIS, _TICK, _PER_TICK, _SWATCH = 12.0, 2.0, 30.0, 5.5


def timeline(
    dataset: DatasetResult, video: str, colours: ClassColours, decimals: int, options: TimelineOptions, page: Page
) -> Figure:
    """What `plot` draws. It shows every model, so it grows past the page's height where it must."""
    split, bars = bars_of(dataset, video)

    def draw(canvas: Canvas) -> None:
        left = add_timeline(canvas, dataset, video, split, bars, colours, decimals, options)
        if options.legend:
            add_class_legend(canvas, bars, colours, left)
        if any(bar.marks for bar in bars):
            canvas.notes.append(f"{ON_TEST} epoch chosen on test videos")

    for height in (page.height, _TALLEST):
        with suppress(NoRoom):
            return fitted(draw, inches_of(options.width, page), height)[0]
    raise InputError(
        f"the figure of {printable(video)} would be over {_TALLEST} inches tall. Draw fewer models, leave out "
        "the legend, or choose a greater width."
    )


def add_timeline(
    canvas: Canvas,
    dataset: DatasetResult,
    video: str,
    split: str,
    bars: Sequence[Bar],
    colours: ClassColours,
    decimals: int,
    options: TimelineOptions,
) -> float:
    """Returns where its bars begin."""
    protocol, fps = dataset.scorer.protocol, dataset.fps_of(video)
    shown = protocol.scores if options.scores else ()
    scores = [[fixed(bar.scores[name], decimals) for name in shown] for bar in bars[1:]]
    headings = list(map(dataset.scorer.title, shown))
    layout = lay_out([bar.title for bar in bars], [headings, *scores], canvas.width, canvas.squeeze)
    room = canvas.width - MARGIN - layout.left
    title = wrapped(f"{video} ({dataset.title}, split {split}, protocol {protocol.name})", NAME_SIZE, room)
    top = canvas.top + (2 * GAP if canvas.top > MARGIN else 0) + (title.height + GAP if options.title else 0)
    canvas.advance(top + layout.height + _AXIS - canvas.top)

    axes = canvas.add_panel(layout.left, top, layout.right - layout.left, layout.height).axes
    _draw_bars(axes, bars, layout, colours, fps)
    _draw_axis(axes, "Time (s)" if fps else "Frame", layout)
    across_figure = blended_transform_factory(canvas.figure.transFigure, axes.transData)
    for block, x, middle, align in layout.texts:
        place = x / canvas.width, block.baseline(middle)
        axes.text(*place, block.text, transform=across_figure, ha=align, **block.style)
    if options.title:
        axes.set_title(title.text, loc="left", y=1, pad=GAP, va="bottom", **title.style)
    return layout.left


def add_class_legend(canvas: Canvas, bars: Sequence[Bar], colours: ClassColours, left: float) -> None:
    present = dict.fromkeys(name for bar in bars for name in bar.names)
    swatches = [(name, Patch(facecolor=colours.of(name), edgecolor="#777777", linewidth=0.25)) for name in present]
    add_legend(canvas, swatches, _SWATCH, size=CLASS_SIZE, left=left)


def _draw_bars(axes: Axes, bars: Sequence[Bar], layout: BarLayout, colours: ClassColours, fps: float | None) -> None:
    scale = 1 / fps if fps else 1.0
    longest = max(bar.segments.frames for bar in bars)
    for bar, top in zip(bars, layout.tops, strict=True):
        ends = bar.segments.ends
        lengths = np.diff(ends, prepend=0)
        spans = list(zip(((ends - lengths) * scale).tolist(), (lengths * scale).tolist(), strict=True))
        fills = [colours.of(name) for name in bar.names]
        axes.broken_barh(spans, (top, layout.bar), facecolors=fills, linewidth=0)
        rooms = lengths / longest * (layout.right - layout.left)
        # A seam parts neighbours whatever their colours, but must not hide a sliver.
        seams = ends[:-1][(rooms[:-1] > 1.5) & (rooms[1:] > 1.5)]
        axes.vlines(seams * scale, top, top + layout.bar, color="white", linewidth=0.3)
        if layout.bar < CLASS_SIZE + 1:
            continue
        for (start, length), room, name, fill in zip(spans, rooms.tolist(), bar.names, fills, strict=True):
            if room > GAP and room > GAP + (label := Block((printable(name),), CLASS_SIZE)).width:
                place = start + length / 2, label.baseline(top + layout.bar / 2)
                axes.text(*place, label.text, ha="center", color=ink(fill), **label.style)
    axes.set(xlim=(0, longest * scale), ylim=(layout.height, 0), yticks=[])


def _draw_axis(axes: Axes, unit: str, layout: BarLayout) -> None:
    """The unit ends the line of numbers, which saves a line."""
    length, end = layout.right - layout.left, axes.get_xlim()[1]
    free = length - width_of(unit, SMALL_SIZE) - GAP
    pitch = max(_PER_TICK, 2 * width_of(f"{end:.0f}", SMALL_SIZE))
    locator = MaxNLocator(max(1, int(length / pitch)), steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    numbers = {float(tick): f"{tick:.0f}" for tick in locator.tick_values(0, end)}
    ticks = [tick for tick, text in numbers.items() if tick / end * length + width_of(text, SMALL_SIZE) / 2 < free]
    axes.tick_params(length=_TICK, width=0.5, pad=1.5)
    axes.set_xticks(ticks, [numbers[tick] for tick in ticks], **style(SMALL_SIZE))
    if layout.left == MARGIN:
        axes.get_xticklabels()[0].set_horizontalalignment("left")
    axes.set_xlabel(unit, ha="right", va="top", **style(SMALL_SIZE))
    axes.xaxis.set_label_coords(1, -(_TICK + 1.5) / layout.height)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.spines["bottom"].set_linewidth(0.5)
