"""A figure of a fixed width, which is filled from the top down. Lengths are in points, from its top left corner."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, ScaledTranslation

from harness.outputs.figures.lettering import CLASS_SIZE, Block, wrapped
from harness.outputs.figures.saving import PaperFigure, own_settings

INCH = 72
MARGIN = 1.0  # keeps ink that overhangs its letter on the page
GAP = 2.5
_SHARE_OF_PAGE = 0.9  # the rest of its height is for the caption
_SQUEEZES = (1.0, 0.8, 0.6, 0.4)

Drawn = TypeVar("Drawn")


class NoRoom(Exception):
    """The figure cannot be drawn legibly at its width, within the page's height."""


class Panel(NamedTuple):
    axes: Axes
    left: float
    top: float
    width: float
    height: float


class Canvas:
    def __init__(self, inches: float, tallest: float, squeeze: float) -> None:
        self.figure = PaperFigure(figsize=(inches, 1))
        self.width, self.tallest = inches * INCH, tallest
        self.squeeze = squeeze  # below 1 where the figure was too tall: by how much its panels should give way
        self.top = MARGIN  # of the room that is still free
        # It hangs from the top edge, so what is placed with it stays put when the height is settled.
        self.points = (
            Affine2D().scale(1 / INCH, -1 / INCH)
            + self.figure.dpi_scale_trans
            + ScaledTranslation(0, 1, self.figure.transFigure)  # type: ignore[arg-type]
        )
        self.notes: list[str] = []  # sentences of small print, which go below all else
        self._panels: list[Panel] = []

    @property
    def room(self) -> float:
        return self.width - 2 * MARGIN

    @property
    def is_last_try(self) -> bool:
        return self.squeeze == _SQUEEZES[-1]

    def advance(self, height: float) -> None:
        """Call it before drawing what is costly: a figure that is too tall is given up at once."""
        self.top += height
        if self.top + MARGIN > self.tallest:
            raise NoRoom

    def add_panel(self, left: float, top: float, width: float, height: float) -> Panel:
        self._panels.append(Panel(self.figure.add_axes((0, 0, 1, 1)), left, top, width, height))
        return self._panels[-1]

    def write(self, block: Block, x: float, middle: float, align: Literal["left", "center", "right"] = "left") -> None:
        self.figure.text(x, block.baseline(middle), block.text, transform=self.points, ha=align, **block.style)

    def finish(self) -> Figure:
        if self.notes:
            block = wrapped("  ".join(dict.fromkeys(self.notes)), CLASS_SIZE, self.room)
            self.advance(block.height + GAP)
            self.write(block, MARGIN, self.top - block.height / 2)
        height = self.top + MARGIN
        self.figure.set_figheight(height / INCH)
        for axes, left, top, width, tall in self._panels:
            axes.set_position((left / self.width, 1 - (top + tall) / height, width / self.width, tall / height))
        return self.figure


def fitted(draw: Callable[[Canvas], Drawn], inches: float, page_height: float) -> tuple[Figure, Drawn]:
    """Drawn ever more tightly, until it fits on a page of that many inches. Raises NoRoom if it never does."""
    for squeeze in _SQUEEZES:
        with own_settings(), suppress(NoRoom):
            canvas = Canvas(inches, _SHARE_OF_PAGE * page_height * INCH, squeeze)
            drawn = draw(canvas)
            return canvas.finish(), drawn
    raise NoRoom
