"""A figure of a fixed width. matplotlib's constrained layout places the panels, and only the height is found here."""

import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform, offset_copy

from harness.errors import InputError
from harness.outputs.figures import labels
from harness.outputs.figures.labels import CLASS_SIZE, TEXT_SIZE, VALUE_SIZE, text_width, wrap

INCH = 72
GAP = 2.5
_MARGIN = 1.0  # keeps ink that overhangs its letter on the page
_PAD = 3.5  # around each panel and its labels
_NARROWEST_PANEL = 24.0
_SPARE_HEIGHT = 200.0  # for the labels of each row of panels, until they are measured
_SQUEEZES = (1.0, 0.8, 0.6, 0.4)
_STYLE: dict[str, Any] = {
    "font.family": [labels.FONT, "serif", labels.SPARE_FONT],
    "font.serif": [labels.FONT, "Times New Roman", "Times", "Liberation Serif"],  # an SVG's viewer may take any
    "font.size": TEXT_SIZE,
    "text.parse_math": False,  # names are text, even $x_1$
    "text.hinting": "no_hinting",  # so that text is as wide in a PNG as in a PDF
    "axes.titlesize": labels.TITLE_SIZE,
    "axes.titlepad": 3.5,
    "axes.titley": 1,
    "axes.labelpad": 1.5,
    "axes.linewidth": 0.5,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    **{f"{axis}.major.size": 2 for axis in ("xtick", "ytick")},
    **{f"{axis}.major.width": 0.5 for axis in ("xtick", "ytick")},
    **{f"{axis}.major.pad": 1.5 for axis in ("xtick", "ytick")},
    "grid.color": "#dddddd",
    "grid.linewidth": 0.4,
    "hatch.linewidth": 0.4,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.handleheight": 0.8,
    "legend.labelspacing": 0.2,
    "figure.dpi": 200,
    "savefig.dpi": 400,
    "pdf.fonttype": 42,  # TrueType: conferences reject Type 3
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "tas-harness",
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}

Drawn = TypeVar("Drawn")


class NotDrawn(InputError):
    """The figure has nothing to show, or no room for it. That costs a run this figure, and no more."""


class NoRoom(Exception):
    """The figure cannot be drawn legibly at its width, within the height that it may take."""


@contextmanager
def paper_style() -> Iterator[None]:
    """Put our settings in the place of the user's for a while."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # said once, by us
        yield


class PaperFigure(Figure):
    """A figure that is saved as publishers want it, whatever its user's matplotlib settings are."""

    def savefig(self, fname: Any, **options: Any) -> None:
        # PdfPages embeds its fonts when it is closed, by the user's setting, and the page must agree with that.
        shared: dict[Any, Any] = {}
        if isinstance(fname, PdfPages):
            shared = {name: matplotlib.rcParams[name] for name in ("pdf.fonttype", "pdf.use14corefonts")}
        with paper_style(), matplotlib.rc_context(shared):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        """Give a notebook its picture. A plain Figure shows only once pyplot has been used."""
        return file_content(self, "png", dpi=160)


def file_content(figure: Figure, format: str, **options: Any) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format=format, metadata=_UNDATED[format], **options)
    return stream.getvalue()


class Sheet:
    """A grid of panels, and under it a footer for the legend and the notes."""

    def __init__(self, inches: float, tallest: float, squeeze: float = 1.0) -> None:
        self.figure = PaperFigure(figsize=(inches, 1))
        FigureCanvasAgg(self.figure)  # which measures text
        self.width = inches * INCH - 2 * _MARGIN
        self.tallest = tallest * INCH
        self.squeeze = squeeze  # below 1 where the figure was too tall: the share of their height that panels get
        self.indent = 0.0  # of the grid, on each side
        self.heights: list[float] = []  # of each row of panels, without their labels
        self.notes: list[str] = []
        self._rows: list[list[Axes]] = []
        self._footer_height = 0.0
        self._footer_origin = Affine2D()
        # It counts points from the middle of the footer's top edge.
        self.footer = self._footer_origin + Affine2D().scale(1 / INCH) + self.figure.dpi_scale_trans

    def add_panels(self, count: int, across: int, height: float) -> list[Axes]:
        self.heights = [height] * math.ceil(count / across)
        if sum(self.heights) + len(self.heights) * TEXT_SIZE > self.tallest:
            raise NoRoom
        self._grid = self.figure.add_gridspec(len(self.heights), across)
        panels = [self.figure.add_subplot(self._grid[place], xticks=[], yticks=[]) for place in range(count)]
        self._rows = [panels[first : first + across] for first in range(0, count, across)]
        self.figure.set_figheight(len(self.heights) * (height + _SPARE_HEIGHT) / INCH)
        return panels

    def measure(self) -> float:
        """Lay out the panels with the labels that they have so far, and return a panel's width."""
        self._lay_out()
        width = self._points(self._rows[0][0].bbox.width)
        if width < _NARROWEST_PANEL:
            raise NoRoom
        return width

    def add_to_footer(self, height: float) -> float:
        """Reserve a strip of the footer, and return the y of its top edge."""
        self._footer_height += GAP + height
        return height - self._footer_height

    def add_legend(self, entries: Sequence[tuple[str, Artist]], sample_width: float, under: Axes | None = None) -> None:
        """Add a legend in as few lines as fit: in the footer, or under one panel's line of numbers."""
        size = CLASS_SIZE if under else TEXT_SIZE
        room = self.width + _MARGIN - self._points(under.bbox.x0) if under else self.width
        before, after = sample_width + GAP, min(sample_width, 9.0)
        longest = room - before if self.squeeze == 1 else min(room - before, 100)  # one long name costs all columns
        names = [wrap(name, size, longest) for name, _ in entries]
        legend = (under or self.figure).legend(
            [sample for _, sample in entries],
            ["-"] * len(names),  # a legend would drop names that start with an underscore
            loc="upper left" if under else "upper center",
            ncols=_legend_columns([before + text_width(name, size) + after for name in names], room + after),
            fontsize=size,
            handlelength=sample_width / size,
            handletextpad=GAP / size,
            columnspacing=after / size,
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)
        _space_lines(legend)
        height = self._points(legend.get_window_extent().height)
        if under:
            legend.set_bbox_to_anchor((0, 0), self.under(under, 14))
            self.figure.set_figheight(self.figure.get_figheight() + height / INCH)
        else:
            legend.set_bbox_to_anchor((0, self.add_to_footer(height)), self.footer)

    def under(self, axes: Axes, points: float) -> Transform:
        """Return a panel's own coordinates, moved down."""
        return offset_copy(axes.transAxes, self.figure, y=-points, units="points")

    def finish(self) -> Figure:
        """Add the notes, and make the figure just tall enough for panels of the wanted heights."""
        self._grid.set_height_ratios(self.heights)
        self._lay_out()
        if self.notes:
            notes = wrap("  ".join(dict.fromkeys(self.notes)), CLASS_SIZE, self.width)
            top = self.add_to_footer(labels.text_height(notes, CLASS_SIZE))
            self.figure.text(-self.width / 2, top, notes, transform=self.footer, va="top", size=CLASS_SIZE)
        around_panels = self._points(self.figure.bbox.height - sum(row[0].bbox.height for row in self._rows))
        height = around_panels + sum(self.heights) + self._footer_height
        if height > self.tallest:
            raise NoRoom
        self.figure.set_figheight(height / INCH)
        self._footer_origin.translate(_MARGIN + self.width / 2, _MARGIN + self._footer_height)
        self._lay_out(above=self._footer_height)
        return self.figure

    def _lay_out(self, above: float = 0.0) -> None:
        """Run the layout once. The figure keeps no layout engine, so saving it moves nothing."""
        _space_lines(self.figure)
        width, height = self.figure.get_size_inches() * INCH
        edge = _MARGIN - _PAD  # the padding at the figure's edges falls outside it
        left = (edge + self.indent) / width
        rect = (left, (edge + above) / height, 1 - 2 * left, 1 - (2 * edge + above) / height)
        engine = ConstrainedLayoutEngine(w_pad=_PAD / INCH, h_pad=_PAD / INCH, wspace=0, hspace=0, rect=rect)
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "constrained_layout not applied")
            try:
                engine.execute(self.figure)
            except UserWarning:
                raise NoRoom from None

    def _points(self, pixels: float) -> float:
        return pixels * INCH / self.figure.dpi


def draw_to_fit(draw: Callable[[Sheet], Drawn], inches: float, tallest: float, place: str) -> tuple[Figure, Drawn]:
    """Draw ever more tightly until the figure is at most `tallest` inches high."""
    for squeeze in _SQUEEZES:
        with paper_style(), suppress(NoRoom):
            sheet = Sheet(inches, tallest, squeeze)
            drawn = draw(sheet)
            return sheet.finish(), drawn
    remedy = "Show fewer rows, datasets or metrics, or give it a greater width."
    raise NotDrawn(f"{place}: it does not fit on a page, so it was not drawn. {remedy}")


def panels_across(count: int, most: float, metrics: int = 1) -> int:
    """Choose how many panels stand side by side: one for each metric if that fits, else in rows as even as can be."""
    if 1 < metrics <= most < count:
        return metrics
    return math.ceil(count / math.ceil(count / max(1, int(most))))


def set_titles(axes: Axes, title: str, x_title: str, width: float) -> None:
    axes.set_title(wrap(title, labels.TITLE_SIZE, width))
    axes.set_xlabel(wrap(x_title, TEXT_SIZE, width))


def write_value(axes: Axes, text: str, x: float, y: float, offset: tuple[float, float] = (0, 0), **style: Any) -> None:
    """Write a number in small print, `offset` points from a place in the panel."""
    usual: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": VALUE_SIZE, "in_layout": False}
    axes.annotate(text, (x, y), offset, textcoords="offset points", **usual | style)


def _space_lines(artist: Artist) -> None:
    """Give texts of several lines the spacing that `text_height` counts on. No setting of matplotlib does."""
    for text in artist.findobj(Text):
        if "\n" in text.get_text():
            text.set_linespacing(labels.LINE_SPACING)


def _legend_columns(widths: Sequence[float], room: float) -> int:
    """Find the fewest columns that give the fewest lines."""
    choices = range(2, min(len(widths), int(room / min(widths))) + 1)
    fitting = [count for count in choices if sum(column.max() for column in np.array_split(widths, count)) <= room]
    return min(fitting, key=lambda count: math.ceil(len(widths) / count), default=1)
