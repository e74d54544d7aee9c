"""The timeline figure that papers print, drawn at the size at which they print it. Lengths are in points."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import blended_transform_factory

from harness.outputs.figures.bars import Bar, bars_of
from harness.outputs.figures.colours import Colours, ink
from harness.outputs.figures.layout import BAR, MARGIN, Layout, lay_out
from harness.outputs.figures.legend import add_legend
from harness.outputs.figures.lettering import CLASS_SIZE, NAME_SIZE, SMALL_SIZE, Block, style, width_of, wrapped
from harness.outputs.figures.options import FigureOptions
from harness.outputs.figures.saving import PaperFigure, own_settings
from harness.outputs.table import ON_TEST, fixed
from harness.problems import InputError, printable
from harness.results.tree import DatasetResult

_INCH = 72
_TALLEST = 150  # inches; a PNG or a PDF cannot be much taller
_AXIS, _TICK, _PER_TICK, _GAP = 12.0, 2.0, 30.0, 2.5


def timeline(dataset: DatasetResult, video: str, colours: Colours, decimals: int, options: FigureOptions) -> Figure:
    split, bars = bars_of(dataset, video)
    protocol, width = dataset.scorer.protocol, options.inches * _INCH
    shown = protocol.scores if options.scores else ()
    scores = [[fixed(bar.scores[name], decimals) for name in shown] for bar in bars[1:]]
    layout = lay_out([bar.title for bar in bars], [list(map(dataset.scorer.title, shown)), *scores], width)
    room = width - MARGIN - layout.left
    title = wrapped(f"{video} ({dataset.title}, split {split}, protocol {protocol.name})", NAME_SIZE, room)
    # It stays without the title, or the mark beside a name would mean nothing.
    note = wrapped(f"{ON_TEST} epoch chosen on test videos", SMALL_SIZE, room)
    has_note = any(bar.chosen_on_test for bar in bars)

    with own_settings():
        figure = PaperFigure(figsize=(options.inches, 1))
        top = MARGIN + (title.height + _GAP if options.title else 0)
        legend_top = note_top = top + layout.height + _AXIS
        if options.legend:
            present = {name: colours.of(name) for bar in bars for name in bar.names}
            legend, legend_height = add_legend(figure, present, room)
            note_top += legend_height + 2 * _GAP
        height = note_top + (note.height if has_note else 0) + MARGIN
        if height > _TALLEST * _INCH:
            raise InputError(
                f"the figure of {printable(video)} would be over {_TALLEST} inches tall. Draw fewer models, leave out "
                "the legend, or choose a greater width."
            )
        figure.set_figheight(height / _INCH)

        left, bottom = layout.left / width, 1 - (top + layout.height) / height
        axes = figure.add_axes((left, bottom, layout.right / width - left, layout.height / height))
        _draw_bars(axes, bars, layout, colours, dataset.fps)
        _draw_axis(axes, "Time (s)" if dataset.fps else "Frame", layout)
        across_figure = blended_transform_factory(figure.transFigure, axes.transData)
        for block, x, middle, align in layout.texts:
            place = x / width, block.baseline(middle)
            axes.text(*place, block.text, transform=across_figure, ha=align, **block.style)
        if options.title:
            axes.set_title(title.text, loc="left", y=1, pad=_GAP, va="bottom", **title.style)
        if options.legend:
            legend.set_bbox_to_anchor((left, 1 - (legend_top + _GAP) / height))
        if has_note:
            figure.text(left, 1 - note_top / height, note.text, va="top", **note.style)
    return figure


def _draw_bars(axes: Axes, bars: Sequence[Bar], layout: Layout, colours: Colours, fps: float | None) -> None:
    scale = 1 / fps if fps else 1.0
    longest = max(bar.segments.frames for bar in bars)
    for bar, top in zip(bars, layout.tops, strict=True):
        ends = bar.segments.ends
        lengths = np.diff(ends, prepend=0)
        spans = list(zip(((ends - lengths) * scale).tolist(), (lengths * scale).tolist(), strict=True))
        fills = [colours.of(name) for name in bar.names]
        axes.broken_barh(spans, (top, BAR), facecolors=fills, linewidth=0)
        rooms = lengths / longest * (layout.right - layout.left)
        # A seam parts neighbours whatever their colours, but must not hide a sliver.
        seams = ends[:-1][(rooms[:-1] > 1.5) & (rooms[1:] > 1.5)]
        axes.vlines(seams * scale, top, top + BAR, color="white", linewidth=0.3)
        for (start, length), room, name, fill in zip(spans, rooms.tolist(), bar.names, fills, strict=True):
            if room > _GAP and room > _GAP + (label := Block((printable(name),), CLASS_SIZE)).width:
                place = start + length / 2, label.baseline(top + BAR / 2)
                axes.text(*place, label.text, ha="center", color=ink(fill), **label.style)
    axes.set(xlim=(0, longest * scale), ylim=(layout.height, 0), yticks=[])


def _draw_axis(axes: Axes, unit: str, layout: Layout) -> None:
    """The unit ends the line of numbers, which saves a line."""
    length, end = layout.right - layout.left, axes.get_xlim()[1]
    free = length - width_of(unit, SMALL_SIZE) - _GAP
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
