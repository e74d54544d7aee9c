"""Where label files are and how they are read: the keys that the truth and the models share."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from harness.config.layout import Layout
from harness.config.validation import Step, Text
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import suggestion

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
LABEL_ROLES = ("video", "start", "end", "range", "frame", "label", "scores", "confidence")
Lasts = Annotated[Step | Literal["next"], Meta(description="a number of frames, or `next`")]
_TIMES: tuple[set[str], ...] = ({"start", "end"}, {"range"}, {"frame"}, set())


@dataclass(frozen=True)
class Source(Layout):
    labels: Literal["names", "ids"] | None = None
    key: Text | None = None
    class_axis: Annotated[int, Meta(ge=-32, le=32, description="the number of an axis, such as 0")] | None = None
    first_frame: Annotated[int, Meta(ge=0, le=1, description="0 or 1")] | None = None
    end: Literal["inclusive", "exclusive"] | None = None
    unit: Literal["frames", "seconds", "milliseconds"] = "frames"
    gaps: Text | None = None
    overlap: Literal["earlier", "later", "confident"] | None = None
    stride: Step = 1
    lasts: Lasts | None = None
    extent: Literal["annotated"] | None = None
    round: Literal["nearest", "down", "outward"] = "nearest"

    @property
    def row_frames(self) -> int:
        """How many frames a row with one time covers; 0 if it lasts until the next."""
        return self.lasts if isinstance(self.lasts, int) else 0

    @property
    def has_intervals(self) -> bool:
        return "start" in self.columns or "range" in self.columns

    @property
    def has_times(self) -> bool:
        return self.has_intervals or "frame" in self.columns


def fill(pattern: str, values: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), pattern)


def path_section(value: object, place: str) -> Section:
    """A bare path is short for `path: ...`."""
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


def check_source(source: Source, section: Section, log: Log, *, has_fps: bool, has_lengths: bool = False) -> None:
    """Refuse keys that contradict each other, or that would be passed over in silence."""

    def refuse(key: str, text: str) -> None:
        log.error(section.place(key), text)

    if section.get("path") is None:
        refuse("path", "`path` is missing. Say where the files are, such as `path: results/{dataset}/split_{split}`.")
    check_placeholders(source.rows or "", ("video", "dataset", "split"), section.place("rows"), log)
    if section.get("columns") and not source.columns:
        return  # already reported, and the other keys depend on it
    roles = set(source.columns) - {"_", "video", "confidence"}
    if source.columns and (roles - {"label", "scores"} not in _TIMES or len(roles & {"label", "scores"}) != 1):
        layouts = "[start, end, label], [range, label], [frame, label] or [label], in any order"
        refuse("columns", f"`columns` must name {layouts}. `scores` may stand for `label`, and `video` be added.")
        return
    if source.has_times and source.gaps is None and section.nulls.get("gaps") == "null":
        log.warn(section.place("gaps"), '`gaps: null` names no class. For the class null, write `gaps: "null"`.')
    if source.where and not source.columns:
        refuse("where", "`where` chooses among a table's rows. Add `columns`, or remove it.")
    for key in ("end", "overlap"):
        if getattr(source, key) and not source.has_intervals:
            refuse(key, f"`{key}` is for intervals. Add `columns: [start, end, label]`, or remove it.")
    if (source.overlap == "confident") != ("confidence" in source.columns):
        refuse(
            "overlap", "`overlap: confident` and the role `confidence` in `columns` go together. Give both, or neither."
        )
    if source.round != "nearest" and source.unit == "frames":
        refuse("round", "`round` turns times into frames. Add `unit: seconds`, or remove it.")
    if source.lasts and "frame" not in roles:
        refuse("lasts", "`lasts` is for rows with one time. Add `columns: [frame, label]`, or remove it.")
    may_have_gaps = has_lengths or "scores" in roles or source.path.lower().endswith((".npy", ".npz", ".mat", ".json"))
    for key in ("first_frame", "unit", "extent", *([] if may_have_gaps else ["gaps"])):
        if getattr(source, key) != getattr(Source, key) and not source.has_times:
            refuse(key, f"`{key}` is for tables with times. Add `columns: [start, end, label]`, or remove it.")
    if source.unit != "frames":
        if not has_fps:
            refuse("unit", f"`unit: {source.unit}` needs the frame rate. Give the dataset's `fps`.")
        if source.end == "inclusive" or source.first_frame:
            refuse("unit", f"{source.unit} count from 0 and exclude their end. Remove `end` and `first_frame`.")
    elif source.has_intervals and section.get("end") is None:
        text = "say whether an interval holds its end frame: `end: inclusive` or `end: exclusive`."
        refuse("columns", f"{text} For times, such as 4.8 or 1:10, set `unit: seconds` instead.")
