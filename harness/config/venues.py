"""A benchmark's `paper`: the page to which every table and figure is fitted, by its venue or its sizes."""

from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta

from harness.config.validation import checked
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import quoted, suggestion

POINTS_AN_INCH = 72.27  # TeX's points
_CENTIMETRES_AN_INCH = 2.54
_EXAMPLE = "{width: 6.5, column: 3.1, height: 9}"
_WIDEST_SHEET, _TALLEST_SHEET = 8.5, 11.7  # US Letter's width, and A4's height

Inches = Annotated[float, Meta(ge=2, le=50, description="a number of inches, from 2 to 50")]


@dataclass(frozen=True)
class Page:
    """The area that holds text, in inches. In a paper of one column, `column` equals `width`."""

    width: float
    column: float
    height: float
    cites_by_author: bool = False  # such citations take more room in a table than numbers do

    @property
    def has_one_column(self) -> bool:
        return self.column >= self.width


CVPR = Page(6.875, 3.25, 8.875)
_LLNCS = Page(12.2 / _CENTIMETRES_AN_INCH, 12.2 / _CENTIMETRES_AN_INCH, 19.3 / _CENTIMETRES_AN_INCH)
_NEURIPS = Page(5.5, 5.5, 9)

VENUES = {
    "cvpr": CVPR,
    "iccv": CVPR,
    "wacv": CVPR,
    "eccv": _LLNCS,
    "llncs": _LLNCS,
    "neurips": _NEURIPS,
    "iclr": replace(_NEURIPS, cites_by_author=True),
    "icml": Page(6.75, 3.25, 9, cites_by_author=True),
    "ieee": Page(516 / POINTS_AN_INCH, 252 / POINTS_AN_INCH, 672 / POINTS_AN_INCH),
}


@dataclass(frozen=True)
class _Sizes:
    width: Inches
    height: Inches
    column: Inches | None = None


def read_page(benchmark: Section, log: Log) -> Page:
    given, place = benchmark.get("paper"), benchmark.place("paper")
    if given is None:
        return CVPR
    if isinstance(given, Section):
        return _page_of_sizes(given, place, log)
    if str(given).casefold() not in VENUES:
        remedy = f"{suggestion(str(given), VENUES)} For another venue, give its sizes in inches, such as {_EXAMPLE}."
        log.error(place, f"`paper` names no known venue: {quoted(given)}. {remedy}")
    return VENUES.get(str(given).casefold(), CVPR)


def _page_of_sizes(section: Section, place: str, log: Log) -> Page:
    sizes = checked(section, _Sizes, log=log)
    if lacking := [f"`{key}`" for key in ("width", "height") if section.get(key) is None]:
        log.error(place, f"`paper` lacks {' and '.join(lacking)}. Give the text's sizes in inches, such as {_EXAMPLE}.")
    if not {"width", "height"} <= sizes.keys():
        return CVPR
    page = Page(sizes["width"], sizes.get("column", sizes["width"]), sizes["height"])
    if page.column > page.width:
        log.error(section.place("column"), "`column` is wider than `width`. For one column, leave `column` out.")
    elif page.width > _WIDEST_SHEET or page.height > _TALLEST_SHEET:
        size = f"{page.width:g} by {page.height:g} inches"
        log.warn(place, f"`paper` is {size}, larger than A4 or US Letter. If these are centimetres, divide by 2.54.")
    return page
