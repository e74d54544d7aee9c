"""Dataset files."""

import re
from collections import Counter
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from harness.config import bundled
from harness.config.groups import ClassGroups, check_group_names
from harness.config.in_memory import InMemory
from harness.config.layout import NESTED, Layout, as_layout, layout_values, read_layout
from harness.config.source import LABEL_ROLES, Source, check_placeholders, check_source, path_section
from harness.config.validation import Count, Nested, Step, Text, Texts, checked, converted, is_name, subsection
from harness.config.yaml_file import Section, read_yaml
from harness.errors import Log
from harness.wording import quoted, suggestion

ONLY_SPLIT = "all"
_USUAL_TRUTH = "groundTruth/{video}.txt"
MAPPING_ROLES = ("id", "name")
INFO_ROLES = ("video", "frames", "seconds", "fps", "start", "end")
Merges = Annotated[dict[Text, Texts], Meta(description="a mapping of classes to lists, such as {coarse: [a, b]}")]


@dataclass(frozen=True)
class ListFiles:
    """The files whose videos are pooled into one split."""

    files: tuple[Layout, ...]


Listing = str | tuple[str, ...] | ListFiles  # a list file, the videos themselves, or files with their keys
Lists = dict[str, Listing]


@dataclass(frozen=True)
class Expected:
    videos: Count | None = None
    frames: Count | None = None
    classes: Count | None = None
    views: Count | None = None
    seconds_a_video: Count | None = None  # roughly, on average
    splits_overlap: bool = False  # a video may be tested in several splits


@dataclass(frozen=True)
class Forgiven:
    """None stands for the neighbouring phase."""

    late: Texts | None = None
    early: Texts | None = None


@dataclass(frozen=True)
class Dataset:
    name: Text
    title: Text = ""
    credit: Text = ""
    licence: Text = ""
    root: Text | None = None
    folder: Text | None = None  # within the benchmark's `data`, where that is not its name
    fps: Annotated[float, Meta(gt=0, le=100_000, description="a number above 0, such as 29.97")] | None = None
    ground_truth: Source = field(default_factory=lambda: Source(_USUAL_TRUTH))
    mapping: str | Layout | None = None
    classes: Texts = ()
    video_info: Layout | None = None
    splits: Lists = field(default_factory=dict)
    validation: Lists = field(default_factory=dict)
    background: Texts | None = None  # unlike [], None may be an oversight
    padding: Texts = ()
    ignore: Texts = ()
    optional_classes: Texts = ()  # other keys name them, but a copy of the dataset may lack them
    merge: Merges = field(default_factory=dict)
    groups: ClassGroups = field(default_factory=dict)
    score_every: Step = 1
    activity: Text | None = None
    boundaries: dict[str, Forgiven] = field(default_factory=dict)
    expect: Expected = field(default_factory=Expected)

    @property
    def split_names(self) -> tuple[str, ...]:
        return tuple(self.splits) or (ONLY_SPLIT,)

    @property
    def has_classes(self) -> bool:
        """Whether its classes are listed, rather than taken from the truth."""
        return bool(self.mapping or self.classes)

    @property
    def has_fps(self) -> bool:
        info = self.video_info
        return self.fps is not None or (info is not None and (not info.columns or "fps" in info.columns))


class PooledDataset(Dataset):
    """All of its splits' videos as one split, as the unsupervised protocols score them."""

    @property
    def split_names(self) -> tuple[str, ...]:
        return (ONLY_SPLIT,)


def pooled(dataset: Dataset) -> PooledDataset:
    return PooledDataset(**{each.name: getattr(dataset, each.name) for each in fields(dataset)})


def bundled_dataset(name: str) -> Dataset:
    log = Log()
    dataset = read_dataset(bundled.path("dataset", name), log)
    log.raise_problems()
    assert dataset is not None
    return dataset


def read_dataset(file: Path, log: Log) -> Dataset | None:
    section = read_yaml(file, log)
    return None if section is None else dataset_from(section, file.stem, log)


def dataset_from(keys: Section, default_name: str, log: Log) -> Dataset | None:
    section = _extended(keys, log)
    if section is None:
        return None
    nested = ("extends", "ground_truth", "mapping", "video_info", "splits", "validation", "expect", "boundaries")
    values = checked(section, Dataset, log=log, **dict.fromkeys(nested, Nested))
    values.setdefault("name", default_name)
    if any("\ud800" <= character <= "\udfff" for character in values["name"]):
        log.error(section.start, "its name is not UTF-8. Rename it, or give the dataset a `name`.")
    values.setdefault("title", values["name"])
    values["splits"], values["validation"] = _lists(section, "splits", log), _lists(section, "validation", log)
    values["expect"] = Expected(**checked(subsection(section, "expect", "{videos: 50}", log), Expected, log=log))
    values["boundaries"] = read_boundaries(section, log)
    check_group_names(values.get("groups", {}), section.place("groups"), log)
    check_activity(values.get("activity"), section.place("activity"), log)
    if "mapping" in values:
        values["mapping"] = read_mapping_keys(section, log)
    if "video_info" in values:
        values["video_info"] = _video_info(section, log)
    given = values.pop("ground_truth", _USUAL_TRUTH)
    truth = path_section(given, section.place("ground_truth"))
    if isinstance(given, InMemory):
        source = Source(given)
    else:
        source = Source(**checked(truth, Source, log=log, **NESTED) | layout_values(truth, LABEL_ROLES, log))
    dataset = Dataset(**values, ground_truth=source)

    has_fps = dataset.has_fps or section.get("fps") is not None
    check_source(source, truth, log, has_fps=has_fps, has_lengths=dataset.video_info is not None)
    allowed = ["video", "dataset", *(["split"] if dataset.splits else [])]
    check_placeholders(source.path, allowed, truth.place("path"), log)
    if source.extent and dataset.video_info and dataset.video_info.roles & {"start", "end"}:
        log.error(
            truth.place("extent"), "`start` and `end` in `video_info` already say what is scored. Remove `extent`."
        )
    if dataset.mapping and dataset.classes:
        log.error(section.place("classes"), "`classes` stands in place of `mapping`. Keep one of them.")
    for name in [name for name, count in Counter(dataset.classes).items() if count > 1]:
        log.error(section.place("classes"), f"`classes` lists {quoted(name)} twice. Keep one.")
    for split in dataset.validation:
        if split not in dataset.split_names:
            remedy = suggestion(split, dataset.split_names)
            log.error(section.place("validation"), f"`validation` names {split}, which is not a split. {remedy}")
    return dataset


def read_mapping_keys(parent: Section, log: Log) -> str | Layout | None:
    mapping = read_layout(parent, "mapping", MAPPING_ROLES, log)
    if isinstance(mapping, Layout) and mapping.columns and "name" not in mapping.columns:
        log.error(parent.place("mapping"), "a mapping's `columns` must name [id, name] or [name], in any order.")
    return mapping


def read_boundaries(parent: Section, log: Log) -> dict[str, Forgiven]:
    phases = subsection(parent, "boundaries", "{b: {late: [a], early: [c]}}", log)
    lists = {phase: subsection(phases, phase, "{late: [a], early: [c]}", log) for phase in phases}
    return {phase: Forgiven(**checked(own, Forgiven, log=log)) for phase, own in lists.items()}


def check_activity(pattern: str | None, place: str, log: Log) -> None:
    try:
        if pattern is not None and not re.compile(pattern).groups:
            log.error(place, "`activity` needs a group, in ( ), round the activity's name, as in '_([^_]+)$'.")
    except (re.error, OverflowError, RecursionError) as error:
        log.error(place, f"`activity` is not a regular expression: {error}. Write one such as '_([^_]+)$'.")


def _extended(section: Section, log: Log) -> Section | None:
    if "extends" not in section:
        return section
    name, names = converted(section, "extends", Text, log), bundled.names("dataset")
    if name is None:
        return None
    if name not in names:
        text = f"`extends` names {quoted(name)}, which is not a bundled dataset. {suggestion(name, names)}"
        log.error(section.place("extends"), text)
        return None
    inherited = read_yaml(bundled.path("dataset", name), log)
    if inherited is None:
        return None
    inherited.setdefault("name", name)
    del section["extends"]
    if section.keys() & {"mapping", "classes"}:  # each stands in place of the other
        inherited.pop("mapping", None)
        inherited.pop("classes", None)
    return section.over(inherited)


def _video_info(section: Section, log: Log) -> Layout | None:
    given = read_layout(section, "video_info", INFO_ROLES, log)
    if given is None:
        return None
    info = as_layout(given)
    facts = info.roles - {"video"}
    place, has_video = section.place("video_info"), "video" in info.roles or "{video}" in info.path
    if info.columns and not (has_video and facts):
        log.error(place, "`video_info` needs the column `video` or {video} in its path, and a length, `fps` or `end`.")
    elif facts >= {"frames", "seconds"} or ("start" in facts and not facts & {"end", "frames", "seconds"}):
        log.error(place, "`video_info` must say where a video ends: by one of `frames` and `seconds`, or by `end`.")
    return info


def _lists(parent: Section, key: str, log: Log) -> Lists:
    section = parent.get(key) or Section(parent.place(key))
    if not isinstance(section, Section):  # one list, given without a split's name
        section = Section(parent.place(key))
        section.put(ONLY_SPLIT, parent[key], section.start)
    lists: Lists = {}
    for split, videos in section.items():
        if not videos:
            log.error(section.place(split), f"split {split} has no videos. Give a list file, or a list of videos.")
        elif not is_name(split, section.place(split), log):
            continue
        elif isinstance(videos, Section):
            lists[split] = _list_files(videos, log)
        else:
            # Not a union of the two, on which msgspec 0.18 crashes.
            lists[split] = converted(section, split, Text if isinstance(videos, str) else Texts, log)
    return lists


def _list_files(section: Section, log: Log) -> ListFiles:
    keys = checked(section, Layout, log=log, path=Nested, **NESTED) | layout_values(section, ["video"], log)
    given = keys.pop("path", None)
    if not given:
        log.error(section.start, "`path` is missing. Give the split's list file, or a list of them.")
        return ListFiles(())
    if keys["columns"] and "video" not in keys["columns"]:
        log.error(section.place("columns"), "a split's `columns` must name `video`.")
    paths = (
        [converted(section, "path", Text, log)] if isinstance(given, str) else converted(section, "path", Texts, log)
    )
    return ListFiles(tuple(Layout(path, **keys) for path in paths or ()))
