"""A figure that is saved as publishers want it, whatever its user's matplotlib settings are."""

import io
import warnings
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.text import Text

from harness.errors import Log
from harness.outputs.figures.lettering import FACE, lacking
from harness.wording import listed

_SETTINGS: dict[str, Any] = {
    "font.serif": [FACE, "Times New Roman", "Times", "Liberation Serif"],  # what an SVG's viewer may take instead
    "figure.dpi": 200,
    "savefig.dpi": 400,
    "text.hinting": "no_hinting",  # so that text is as wide in a PNG as in a PDF
    "hatch.linewidth": 0.4,
    "axes.linewidth": 0.5,
    "pdf.fonttype": 42,  # TrueType: conferences reject Type 3
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "tas-harness",
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_NOTEBOOK_DPI = 160


def own_settings() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", _SETTINGS])


class PaperFigure(Figure):
    def savefig(self, fname: Any, **options: Any) -> None:
        # PdfPages embeds its fonts when it is closed, by the user's setting, and the page must agree with that.
        shared: dict[Any, Any] = {}
        if isinstance(fname, PdfPages):
            shared = {name: matplotlib.rcParams[name] for name in ("pdf.fonttype", "pdf.use14corefonts")}
        with own_settings(), matplotlib.rc_context(shared):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        """What a notebook shows. A plain Figure shows only once pyplot has been used."""
        stream = io.BytesIO()
        self.savefig(stream, format="png", dpi=_NOTEBOOK_DPI)
        return stream.getvalue()


def saved(figure: Figure, format: str, log: Log, place: str = "") -> bytes:
    """`place` names a benchmark's figure, whose format is a key and no flag."""
    if format != "svg" and (boxes := lacking("".join(text.get_text() for text in figure.findobj(Text)))):
        remedy = "Set `format: svg`." if place else "Use --format svg."
        log.warn(place, f"the font lacks characters of some names, which show as boxes: {listed(boxes)}. {remedy}")
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # matplotlib's, one for each such character
        figure.savefig(stream, format=format, metadata=_UNDATED[format])
    return stream.getvalue()
