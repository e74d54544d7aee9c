"""A table's keys, some of which a figure shares, and the page to which both are fitted."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from msgspec import Meta

from harness.config.validation import SomeTexts, Text, Texts, checked, converted, is_name
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import quoted, suggestion

Decimals = Annotated[int, Meta(ge=0, le=6, description="a whole number from 0 to 6")]
Paragraph = Annotated[str, Meta(pattern=r"^[^\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]+\Z", description="text")]
# One row, which all others are set against; or several, of which each other row takes the nearest above it.
Reference = Annotated[Text | SomeTexts, Meta(description="a row's name, or a list of them")]


@dataclass(frozen=True)
class TableSpec:
    caption: Paragraph = ""
    latex_caption: Paragraph = ""
    label: Text = ""
    rows: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by their group's title; none means all, by rank
    datasets: Texts = ()
    metrics: Texts = ()
    tags: Texts = ()
    average: bool = False
    highlight: Texts = ()
    difference_from: Reference | None = None
    baseline: Reference | None = None
    best: Literal["group", "table", "none"] = "group"
    by: Literal["dataset", "split"] = "dataset"
    width: Literal["column", "page", "bare"] | None = None
    decimals: Decimals | None = None
    hide: tuple[Literal["deviations", "significance", "marks", "signature", "names"], ...] = ()
    heading: Text = ""
    latex_headings: dict[Text, Text] = field(default_factory=dict)  # by tag, metric or dataset

    @property
    def row_names(self) -> list[str]:
        return [name for names in self.rows.values() for name in names]

    @property
    def singled_out(self) -> dict[str, tuple[str, ...]]:
        """The rows that each of these keys names. They must be among the table's own."""
        given = {"highlight": self.highlight, "difference_from": self.difference_from, "baseline": self.baseline}
        return {key: (names,) if isinstance(names, str) else names or () for key, names in given.items()}


def read_table(name: str, section: Section, log: Log) -> TableSpec:
    values = checked(section, TableSpec, log=log, rows=Any)
    values |= {"rows": read_rows(section, log), "caption": " ".join(values.get("caption", "").split())}
    for key in ("difference_from", "baseline"):
        if isinstance(values.get(key), tuple) and not values["rows"]:
            if len(values[key]) > 1:
                log.error(section.place(key), f"a list in `{key}` goes by the order of the table's rows. Add `rows`.")
            values[key] = values[key][0]
    spec = TableSpec(**{"label": f"tab:{name}", **values})
    check_latex(spec.latex_caption, section.place("latex_caption"), log)
    check_latex(spec.label, section.place("label"), log)
    for heading in spec.latex_headings.values():
        check_latex(heading, section.place("latex_headings"), log)
    lists = {"rows": spec.row_names, "datasets": spec.datasets, "metrics": spec.metrics, "tags": spec.tags}
    check_repeats(lists, section, log)
    return spec


def read_rows(section: Section, log: Log) -> dict[str, tuple[str, ...]]:
    """Read `rows`, a list or titled lists, as groups by title."""
    given = section.get("rows")
    if given is None:
        return {}
    if isinstance(given, Section):
        titles = [title for title in given if not title or is_name(title, given.place(title), log)]
        groups = {title: converted(given, title, Texts, log) for title in titles}
    else:
        groups = {"": converted(section, "rows", Texts, log)}
    if not groups or () in groups.values():
        log.error(section.place("rows"), "`rows`, or one of its groups, is empty. Name its rows, or remove it.")
    return {title: names for title, names in groups.items() if names}


def check_repeats(lists: Mapping[str, Sequence[str]], section: Section, log: Log) -> None:
    for key, names in lists.items():
        if twice := [name for index, name in enumerate(names) if name in names[:index]]:
            log.error(section.place(key), f"`{key}` names {quoted(twice[0])} twice. Keep one.")


def check_datasets(names: Sequence[str], known: Collection[str] | None, place: str, log: Log) -> None:
    """Refuse unknown names. `known` is None where some datasets could not be read."""
    for name in names:
        if known is not None and name not in known:
            log.error(place, f"the benchmark has no dataset {quoted(name)}. {suggestion(name, known)}")


def check_latex(latex: str, place: str, log: Log) -> None:
    """Refuse the faults that would swallow the rest of a table, for which TeX would name another line."""
    commands_out = re.sub(r"\\.", "", latex)
    if commands_out.count("{") != commands_out.count("}") or "%" in commands_out:
        log.error(
            place, f"{quoted(latex)} goes into LaTeX as written. Pair its braces, and write a percent sign as \\%."
        )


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
