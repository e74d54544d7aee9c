"""Where label files are and how they are read: the keys that the truth and the models share."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from harness.config.validation import Step, Text
from harness.config.yaml_file import Section
from harness.problems import Log, suggestion

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
LAYOUTS = (["end", "label", "start"], ["frame", "label"], ["label"])


@dataclass(frozen=True)
class Source:
    path: Text = ""
    labels: Literal["names", "ids"] | None = None
    key: Text | None = None
    class_axis: Annotated[int, Meta(ge=-32, le=32, description="the number of an axis, such as 0")] | None = None
    columns: tuple[Literal["start", "end", "frame", "label", "_"], ...] = ()
    first_frame: Annotated[int, Meta(ge=0, le=1, description="0 or 1")] = 0
    end: Literal["inclusive", "exclusive"] | None = None
    unit: Literal["frames", "seconds"] = "frames"
    gaps: Text | None = None
    overlap: Literal["earlier", "later"] | None = None
    stride: Step = 1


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


def check_source(source: Source, section: Section, has_fps: bool, log: Log) -> None:
    """Refuse keys that contradict each other, or that would be passed over in silence."""

    def refuse(key: str, text: str) -> None:
        log.error(section.place(key), text)

    if section.get("path") is None:
        refuse("path", "`path` is missing. Say where the files are, such as `path: results/{dataset}/split_{split}`.")
    if section.get("columns") and not source.columns:
        return  # already reported, and the other keys depend on it
    roles = sorted(column for column in source.columns if column != "_")
    if source.columns and roles not in LAYOUTS:
        refuse("columns", "`columns` must name [start, end, label], [frame, label] or [label], in any order.")
        return
    for key in ("end", "overlap"):
        if getattr(source, key) and "start" not in roles:
            refuse(key, f"`{key}` is for intervals. Add `columns: [start, end, label]`, or remove it.")
    for key in ("first_frame", "unit", "gaps"):
        if getattr(source, key) != getattr(Source, key) and len(roles) < 2:
            refuse(key, f"`{key}` is for tables with times. Add `columns: [start, end, label]`, or remove it.")
    if source.unit == "seconds":
        if not has_fps:
            refuse("unit", "`unit: seconds` needs the frame rate. Give the dataset's `fps`.")
        if source.end == "inclusive" or source.first_frame:
            refuse("unit", "seconds count from 0 and exclude their end. Remove `end` and `first_frame`.")
    elif "start" in roles and section.get("end") is None:
        refuse("columns", "say whether an interval holds its end frame: `end: inclusive` or `end: exclusive`.")
