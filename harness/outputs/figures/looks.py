"""How a row is drawn. It looks the same in all of a paper's figures, and differs from the others even in grey."""

from dataclasses import dataclass
from typing import Any

from harness.outputs.figures.colours import ink

# Dark and light take turns, and the hues stay apart for readers who confuse red with green, or blue with yellow.
_COLOURS = ("#1b4a86", "#ec9a1e", "#c2412d", "#86cdf0", "#1fa088", "#7d4bb5", "#1c1c1c", "#d9a6b8")
# These lists' lengths share no factor, so rows past their ends get new combinations.
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "*", "d", "h")
_DASHES = ((), (4, 1.5), (1, 1.2), (4.5, 1.2, 1, 1.2), (7, 1.8), (3.5, 1.2, 1, 1.2, 1, 1.2), (2, 2.2))
_HATCHES = ("", "/" * 7, "\\" * 7, "." * 6, "x" * 7, "-" * 7, "+" * 6, "|" * 8, "o" * 5, "/" * 3, "\\" * 3)
MARKER_SIZE = 3.7  # in points


@dataclass(frozen=True)
class Look:
    number: int

    @property
    def colour(self) -> str:
        return _COLOURS[self.number % len(_COLOURS)]

    @property
    def point(self) -> dict[str, Any]:
        """Keywords of a matplotlib Line2D that is only its markers."""
        marker = _MARKERS[self.number % len(_MARKERS)]
        size = MARKER_SIZE * {"*": 1.5, "s": 0.88, "D": 0.82}.get(marker, 1.1)  # so that they weigh the same
        edge = {"markeredgecolor": "#222222", "markeredgewidth": 0.3}
        return {"color": self.colour, "marker": marker, "markersize": size, "linestyle": "none"} | edge

    @property
    def line(self) -> dict[str, Any]:
        """Keywords of a matplotlib Line2D."""
        dashes = _DASHES[self.number % len(_DASHES)]
        return self.point | {"linestyle": (0, dashes) if dashes else "-", "linewidth": 1.0}

    @property
    def bar(self) -> dict[str, Any]:
        """Keywords of a matplotlib Patch. The edge's colour is the hatch's."""
        hatch = _HATCHES[self.number % len(_HATCHES)]
        return {"facecolor": self.colour, "hatch": hatch, "edgecolor": ink(self.colour), "linewidth": 0}
