"""The keys that say where a file is and how it is read.

Every table has a `Layout`: labels, mappings, split lists and `video_info`. A `Source` adds the keys of labels, which
the truth and the models share.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

from harness.config.validation import Cells, Step, Text, Texts, Written
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import suggestion

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
LABEL_ROLES = ("video", "start", "end", "range", "frame", "label", "scores", "confidence")
MAY_REPEAT = ("label", "name", "scores")
_TIME_ROLES: tuple[set[str], ...] = ({"start", "end"}, {"range"}, {"frame"}, set())
_ARRAY_ENDINGS = (".npy", ".npz", ".mat", ".json")


def _read_separator(written: str) -> str:
    separator = {"tab": "\t", "space": " "}.get(written, written)
    if len(separator) != 1 or separator.isalnum() or separator in '"\r\n\0':
        raise ValueError
    return separator


Separator = Annotated[str, Written(str, _read_separator, "`tab`, `space` or one mark in quotes, such as ','")]
ColumnRoles = Annotated[
    Texts | dict[str, Cells],
    Meta(description="a list of roles, such as [frame, label], or each role's heading, such as {label: action}"),
]
Where = Annotated[dict[str, Cells], Meta(description="a mapping of columns to values, such as {annotator: r1}")]


class InMemory(str):
    """Labels that a Python caller gives in place of a path. Its text names them in messages and in a run's record."""

    labels: Any  # a mapping from video to labels, or a function (dataset, split, video) that returns them

    def __new__(cls, key: str, labels: Any) -> "InMemory":
        self = super().__new__(cls, f"{key} (in memory)")
        self.labels = labels
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """Copy only the text, so that the labels reach neither a worker process nor run.json."""
        return str, (str(self),)


@dataclass(frozen=True)
class Layout:
    """How a file is cut into rows and columns."""

    path: Text = ""
    columns: ColumnRoles = ()
    header: bool | None = None
    separator: Separator | None = None
    where: Where = field(default_factory=dict)
    rows: Text | None = None
    sheet: Text | None = None

    @property
    def roles(self) -> set[str]:
        """Return the roles of its columns, with `video` where the path to a JSON file's rows names it."""
        return set(self.columns) - {"_"} | ({"video"} if "{video}" in (self.rows or "") else set())


@dataclass(frozen=True)
class Source(Layout):
    """How a file's rows or arrays become a label for each frame."""

    labels: Literal["names", "ids"] | None = None
    key: Text | None = None
    class_axis: Annotated[int, Meta(ge=-32, le=32, description="the number of an axis, such as 0")] | None = None
    first_frame: Annotated[int, Meta(ge=0, le=1, description="0 or 1")] | None = None
    end: Literal["inclusive", "exclusive"] | None = None
    unit: Literal["frames", "seconds", "milliseconds"] = "frames"
    gaps: Text | None = None
    overlap: Literal["earlier", "later", "confident"] | None = None
    stride: Step = 1
    lasts: Annotated[Step | Literal["next"], Meta(description="a number of frames, or `next`")] | None = None
    extent: Literal["annotated"] | None = None
    round: Literal["nearest", "down", "outward"] = "nearest"

    @property
    def row_frames(self) -> int:
        """Return how many frames a row with one time covers, or 0 if it lasts until the next."""
        return self.lasts if isinstance(self.lasts, int) else 0

    @property
    def has_intervals(self) -> bool:
        return "start" in self.columns or "range" in self.columns

    @property
    def has_times(self) -> bool:
        return self.has_intervals or "frame" in self.columns


def as_layout(given: str | Layout) -> Layout:
    return Layout(given) if isinstance(given, str) else given


def fill(pattern: str, values: dict[str, str]) -> str:
    """Put values in place of their placeholders, and leave the others as they are."""
    return PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), pattern)


def path_section(value: object, place: str) -> Section:
    """Return a value as a mapping: a bare path is short for `path: ...`."""
    if isinstance(value, Section):
        return value
    section = Section(place)
    section.put("path", value, place)
    return section


def check_placeholders(pattern: str, allowed: Collection[str], place: str, log: Log) -> None:
    for name in PLACEHOLDER.findall(pattern):
        if name not in allowed:
            remedy = suggestion(f"{{{name}}}", [f"{{{known}}}" for known in allowed])
            log.error(place, f"{{{name}}} cannot stand in this path. {remedy}")


def check_layout(layout: Layout, roles: Sequence[str], section: Section, log: Log) -> bool:
    """Check that there is a path, and that the columns have only these roles. Tell whether the columns are sound."""
    if section.get("path") is None:
        log.error(section.place("path"), "`path` is missing. Say where the files are.")
    columns = layout.columns
    if isinstance(columns, dict):
        used, known = [role for role, headings in columns.items() for _ in headings], list(roles)
    else:
        used, known = list(columns), [*roles, "_"]
    faults = [f"has no role `{role}`. {suggestion(role, known)}" for role in columns if role not in known]
    repeated = [role for role in roles if role not in MAY_REPEAT and used.count(role) > 1]
    faults += [f"has `{role}` twice. Keep one, and skip others with `_`." for role in repeated]
    if isinstance(columns, tuple) and "scores" in columns[:-1]:
        faults.append("must end with `scores`, which takes all remaining columns. Or give the columns by name.")
    for fault in faults:
        log.error(section.place("columns"), f"`columns` {fault}")
    return not faults and len(columns) == len(section.get("columns") or ())


def check_source(source: Source, section: Section, log: Log, *, has_fps: bool, has_lengths: bool = False) -> None:
    """Refuse keys that contradict each other, or that would have no effect."""
    check_placeholders(source.rows or "", ("video", "dataset", "split"), section.place("rows"), log)
    if not check_layout(source, LABEL_ROLES, section, log):
        return
    roles = set(source.columns) - {"_", "video", "confidence"}
    if source.columns and (roles - {"label", "scores"} not in _TIME_ROLES or len(roles & {"label", "scores"}) != 1):
        layouts = "[start, end, label], [range, label], [frame, label] or [label], in any order"
        text = f"`columns` must name {layouts}. `scores` may stand for `label`, and `video` be added."
        log.error(section.place("columns"), text)
        return

    for key, text in _contradictions(source, section, has_fps=has_fps, has_lengths=has_lengths):
        log.error(section.place(key), f"`{key}` {text}")


def _contradictions(source: Source, section: Section, *, has_fps: bool, has_lengths: bool) -> Iterator[tuple[str, str]]:
    """Yield each key that is at fault, and the rest of the sentence that says why."""
    if source.where and not source.columns:
        yield "where", "chooses among a table's rows. Add `columns`, or remove it."
    if source.lasts and "frame" not in source.columns:
        yield "lasts", "is for rows with one time. Add `columns: [frame, label]`, or remove it."
    if (source.overlap == "confident") != ("confidence" in source.columns):
        yield "overlap", "must be `confident` exactly where `columns` has the role `confidence`. Give both, or neither."
    for key in ("end", "overlap"):
        if getattr(source, key) and not source.has_intervals:
            yield key, "is for intervals. Add `columns: [start, end, label]`, or remove it."

    if not source.has_times:
        may_have_gaps = has_lengths or "scores" in source.columns or source.path.lower().endswith(_ARRAY_ENDINGS)
        for key in ("first_frame", "unit", "extent", *([] if may_have_gaps else ["gaps"])):
            if getattr(source, key) not in (None, 0, getattr(Source, key)):
                yield key, "is for tables with times. Add `columns: [start, end, label]`, or remove it."
    elif source.gaps is None and section.nulls.get("gaps") == "null":
        yield "gaps", 'is `null`. For the class null, write `gaps: "null"`. For no class, leave it empty.'

    if source.unit == "frames":
        if source.round != "nearest":
            yield "round", "turns times into frames. Add `unit: seconds`, or remove it."
        if source.has_intervals and section.get("end") is None:
            text = "has intervals. Say whether each holds its end frame: `end: inclusive` or `end: exclusive`."
            yield "columns", f"{text} For times, such as 4.8 or 1:10, set `unit: seconds` instead."
    else:
        if not has_fps:
            yield "unit", "needs the frame rate. Give the dataset's `fps`."
        if source.first_frame:
            yield "first_frame", "is for frames: times count from 0. Remove it."
