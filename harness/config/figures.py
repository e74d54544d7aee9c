"""A benchmark's `figures`: the kinds that there are, their keys, and how those are read."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from harness.config.protocol import check_metrics
from harness.config.table_spec import CVPR, Page, TableSpec, check_datasets, check_repeats, read_rows
from harness.config.validation import Text, Texts, Written, as_tuple, checked
from harness.config.yaml_file import Section
from harness.errors import InputError, Log
from harness.scoring.metrics.standard import DETECTION
from harness.scoring.protocol import Protocol
from harness.wording import quoted, suggestion

EPOCH, IOU = "epoch", "iou"  # the values of `x` that name no tag
COMMON_KEYS = ("kind", "rows", "datasets", "width", "format", "hide")
NARROWEST, WIDEST = 1, 50  # in inches
MULTIPLIERS = {"k": 10**3, "K": 10**3, "M": 10**6, "G": 10**9, "B": 10**9, "T": 10**12}
COUNTS = ("frames", "segments")  # the columns that are no percentages
_NUMBER = re.compile(rf"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{{1,3}})?) ?([{''.join(MULTIPLIERS)}%]?)", re.ASCII)
_THRESHOLDS = range(5, 100, 5)  # of a curve against `iou`, unless `metrics` names others

_StillCount = Annotated[int, Meta(ge=1, le=50)]
_StillTimes = Annotated[tuple[Annotated[float, Meta(ge=0)], ...], Meta(min_length=1, max_length=50)]
_STILLS = "the number of stills, from 1 to 50, or a list of their times, such as [2, 10.5]"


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
    frames: Annotated[int | tuple[float, ...], Written(_StillCount | _StillTimes, lambda frames: frames, _STILLS)] = ()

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


def read_figure(section: Section, datasets: Collection[str] | None, protocol: Protocol, log: Log) -> FigureSpec | None:
    """Read one figure, or return None if its kind is not known. `datasets` is None where some could not be read."""
    kind = str(section.get("kind") or "")
    if kind not in KINDS:
        place = section.place("kind") if kind else section.start
        log.error(place, f"a figure needs a known `kind`. {suggestion(kind, KINDS)}")
        return None
    spec = read_keys(kind, section, log)
    check_datasets(spec.datasets, datasets, section.place("datasets"), log)
    if kind == "errors" and protocol.has_clusters:
        text = "errors have no kinds under an unsupervised protocol: repairing one would change the matching."
        log.error(section.place("kind"), f"{text} Remove this figure.")
    return replace(spec, metrics=_metrics(spec, section.place("metrics"), protocol, log))


def read_keys(kind: str, section: Section, log: Log) -> FigureSpec:
    """Read a figure's keys, and check all that needs no benchmark."""
    section = _keys_of(kind, section, log)
    values = checked(section, FigureSpec, log=log, rows=Any)
    values["rows"] = read_rows(section, log)
    spec = FigureSpec(**values)
    lists = {"rows": spec.row_names, "datasets": spec.datasets, "metrics": spec.metrics, "video": spec.video}
    check_repeats(lists, section, log)
    try:
        inches_of(spec.width, CVPR)  # every page takes the same widths
    except InputError as fault:
        log.error(section.place("width"), str(fault))
    if kind == "curve" and not section.get("x"):
        log.error(section.start, "a curve needs `x`. Give a tag whose values are numbers, `epoch` or `iou`.")
    _check_video_keys(spec, section, log)
    return spec


def _check_video_keys(spec: FigureSpec, section: Section, log: Log) -> None:
    is_film = spec.format == "mp4"
    if is_film and spec.kind != "timeline":
        log.error(section.place("format"), "only a timeline can be a film. Give `pdf`, `svg` or `png`.")
    elif (is_film or spec.frames) and not section.get("video_file"):
        remedy = "Give its path as `video_file`, or with `plot` as --video-file."
        log.error(section.place("format" if is_film else "frames"), f"stills and films need the video. {remedy}")
    elif is_film and spec.frames:
        log.error(section.place("frames"), "a film has no stills. Remove `frames`, or choose another `format`.")
    if spec.video_file and "{video}" not in spec.video_file and len(spec.video) != 1:
        remedy = "Name that one video, or write {video} in the path."
        log.error(section.place("video_file"), f"{quoted(spec.video_file)} can show only one video. {remedy}")


def style_order(figures: Collection[FigureSpec], models: Collection[str]) -> tuple[str, ...]:
    """Order the rows that curves and bars show, which get the first styles since those differ most."""
    figures = [spec for spec in figures if KINDS[spec.kind].has_styles]
    named = [name for spec in figures for name in spec.row_names]
    unnamed = models if any(not spec.rows for spec in figures) else ()
    return tuple(dict.fromkeys([*(name for name in models if name in named), *unnamed, *named]))


def _keys_of(kind: str, section: Section, log: Log) -> Section:
    """Return the section, without the keys that its kind does not take."""
    kept, allowed = Section(section.start), [*COMMON_KEYS, *KINDS[kind].keys]
    for key, value in section.items():
        if key in allowed:
            kept.put(key, value, section.place(key))
        else:
            log.error(section.place(key), f"the kind `{kind}` has no key `{key}`. {suggestion(key, allowed)}")
    return kept


def _metrics(spec: FigureSpec, place: str, protocol: Protocol, log: Log) -> tuple[str, ...]:
    """Check `metrics`, and return them with the kind's default filled in."""
    if columns := KINDS[spec.kind].columns:
        for name in spec.metrics:
            if name not in columns:
                log.error(place, f"{quoted(name)} is not a score of {spec.kind}.csv. {suggestion(name, columns)}")
        return spec.metrics or columns[:1]
    if spec.x != IOU:
        check_metrics(spec.metrics, place, log, protocol)
        return spec.metrics
    metrics = []
    for name in spec.metrics or ["f1"]:
        if name in DETECTION:
            metrics += [f"{name}_{threshold}" for threshold in _THRESHOLDS]
        elif re.fullmatch(rf"({'|'.join(DETECTION)})_[0-9]+", name):
            check_metrics([name], place, log, protocol)
            metrics.append(name)
        else:
            log.error(place, f"{quoted(name)} cannot be drawn against `iou`. {suggestion(name, DETECTION)}")
    return tuple(dict.fromkeys(metrics))
