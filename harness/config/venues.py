"""The size of a venue's page, to which every table and figure is fitted."""

from dataclasses import dataclass

POINTS_AN_INCH = 72.27  # TeX's points
_CENTIMETRES_AN_INCH = 2.54


@dataclass(frozen=True)
class Page:
    """The area that holds text, in inches. In a paper of one column, `column` equals `width`."""

    width: float
    column: float
    height: float

    @property
    def has_one_column(self) -> bool:
        return self.column >= self.width


CVPR = Page(6.875, 3.25, 8.875)
_LLNCS = Page(12.2 / _CENTIMETRES_AN_INCH, 12.2 / _CENTIMETRES_AN_INCH, 19.3 / _CENTIMETRES_AN_INCH)
_NEURIPS = Page(5.5, 5.5, 9)
_IEEE = Page(516 / POINTS_AN_INCH, 252 / POINTS_AN_INCH, 672 / POINTS_AN_INCH)

VENUES = {
    "cvpr": CVPR,
    "iccv": CVPR,
    "wacv": CVPR,
    "eccv": _LLNCS,
    "llncs": _LLNCS,
    "neurips": _NEURIPS,
    "iclr": _NEURIPS,
    "ieee": _IEEE,
}
