"""What a benchmark asks of one figure, and the kinds of figure that there are."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from harness.config.table_spec import TableSpec
from harness.config.validation import Text, Texts, Written, as_tuple
from harness.config.venues import Page
from harness.errors import InputError
from harness.wording import quoted

EPOCH, IOU = "epoch", "iou"  # the values of `x` that name no tag
COMMON_KEYS = ("kind", "rows", "datasets", "width", "format", "hide")
NARROWEST, WIDEST = 1, 50  # in inches
MULTIPLIERS = {"k": 10**3, "K": 10**3, "M": 10**6, "G": 10**9, "B": 10**9, "T": 10**12}
COUNTS = ("frames", "segments")  # the columns that are no percentages
_NUMBER = re.compile(rf"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{{1,3}})?) ?([{''.join(MULTIPLIERS)}%]?)", re.ASCII)


_MOST_STILLS = 50


def _at_most_stills(frames: int | tuple[float, ...]) -> int | tuple[float, ...]:
    if not 1 <= (frames if isinstance(frames, int) else len(frames)) <= _MOST_STILLS:
        raise ValueError
    return frames


Stills = Annotated[
    int | tuple[float, ...],
    Written(
        int | tuple[Annotated[float, Meta(ge=0)], ...],
        _at_most_stills,
        f"the number of stills, from 1 to {_MOST_STILLS}, or a list of their times, such as [2, 10.5]",
    ),
]


@dataclass(frozen=True)
class Kind:
    """What must be known of a kind of figure before it is drawn."""

    keys: tuple[str, ...] = ()  # beside COMMON_KEYS
    columns: tuple[str, ...] = ()  # what `metrics` may name in place of scores; the first is the default
    needs_labels: bool = True  # so it cannot show a published row
    has_styles: bool = False  # it tells rows apart by their colours, markers and hatching


KINDS = {
    "timeline": Kind(("video", "split", "title", "scores", "legend", "video_file", "frames")),
    "curve": Kind(("x", "x_title", "log", "metrics"), needs_labels=False, has_styles=True),
    "classes": Kind(
        ("metrics",),
        ("frame_recall", "segment_precision", "segment_recall", "segment_f1", "taken_for_percent", *COUNTS),
        has_styles=True,
    ),
    "confusion": Kind(),
    "lengths": Kind(("metrics",), ("segment_recall", "frame_recall", *COUNTS), has_styles=True),
    "errors": Kind(("metrics",)),
}


@dataclass(frozen=True)
class FigureSpec:
    kind: Text
    rows: dict[str, tuple[str, ...]] = field(default_factory=dict)  # as a table's; none means all, by rank
    datasets: Texts = ()
    metrics: Texts = ()
    width: Text = "page"  # or "column", or a number of inches
    format: Literal["pdf", "svg", "png", "mp4"] = "pdf"
    hide: tuple[Literal["deviations", "marks"], ...] = ()

    video: Annotated[tuple[str, ...], Written(Text | Texts, as_tuple, "a name, or a list of names")] = ()
    split: Text = ""
    title: bool = True
    scores: bool = True
    legend: bool = True
    video_file: Text = ""
    frames: Stills = ()

    x: Text = ""
    x_title: Text = ""
    log: bool = False

    @property
    def row_names(self) -> list[str]:
        return self.table.row_names

    @property
    def table(self) -> TableSpec:
        """The table that has the same rows."""
        return TableSpec(rows=self.rows, datasets=self.datasets, metrics=self.scored_metrics, hide=self.hide)

    @property
    def scored_metrics(self) -> tuple[str, ...]:
        """Those of `metrics` that the run must score."""
        return () if KINDS[self.kind].columns or self.x == IOU else self.metrics

    @property
    def needs_overlays(self) -> bool:
        return KINDS[self.kind].needs_labels or self.x == IOU

    @property
    def x_tag(self) -> str:
        return "" if self.x in (EPOCH, IOU) else self.x


class VariedEntry(NamedTuple):
    """An entry with `vary`, whose rows a curve joins."""

    title: str
    placeholders: tuple[str, ...]


def inches_of(width: str | float, page: Page) -> float:
    with suppress(TypeError, ValueError):
        if width in ("column", "page"):
            return page.column if width == "column" else page.width
        if NARROWEST <= float(width) <= WIDEST:
            return float(width)
    raise InputError(
        f"{quoted(width)} is not a figure's width. Give `column`, `page`, or a number of inches from {NARROWEST} to "
        f"{WIDEST}, such as 5.5."
    )


def number_in(tag: str) -> tuple[float, str] | None:
    """Return a tag's number and the sign after it: 0.8M gives 800,000 and "M", and 10% gives 10 and "%"."""
    if not (found := _NUMBER.fullmatch(tag.strip())):
        return None
    number = float(Decimal(found[1]) * MULTIPLIERS.get(found[2], 1))
    return (number, found[2]) if number == 0 or 1e-100 < abs(number) < 1e100 else None  # an axis cannot span more
