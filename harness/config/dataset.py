"""Dataset files."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from harness.config import bundled
from harness.config.source import (
    InMemory,
    Layout,
    Source,
    as_layout,
    check_layout,
    check_placeholders,
    check_source,
    path_section,
)
from harness.config.validation import Count, OneOrMore, Step, Text, Texts, Written, checked, converted
from harness.config.yaml_file import Section, read_yaml
from harness.errors import Log
from harness.wording import quoted, suggestion

ONLY_SPLIT = "all"
MAPPING_ROLES = ("id", "name")
INFO_ROLES = ("video", "frames", "seconds", "fps", "start", "end")
_USUAL_TRUTH = "groundTruth/{video}.txt"
_COLUMN_ENDING = re.compile(r"(?:^|_)(sd|difference|p_holm)\Z")  # as in the column acc_class_sd


@dataclass(frozen=True)
class ListFiles:
    """The files whose videos are pooled into one split."""

    files: tuple[Layout, ...]


Listing = str | tuple[str, ...] | ListFiles  # a list file, the videos themselves, or files with their keys
Lists = dict[str, Listing]


@dataclass(frozen=True)
class _ListKeys(Layout):
    path: OneOrMore = ()  # type: ignore[assignment]


@dataclass(frozen=True)
class Expected:
    """A dataset's known size."""

    videos: Count | None = None
    frames: Count | None = None
    classes: Count | None = None
    views: Count | None = None
    seconds_a_video: Count | None = None  # roughly, on average
    splits_overlap: bool = False  # a video may be tested in several splits


@dataclass(frozen=True)
class Forgiven:
    """The predictions that a relaxed protocol forgives at a phase's ends. None stands for the neighbouring phase."""

    late: Texts | None = None
    early: Texts | None = None


def _read_source(given: str | Source) -> Source:
    return Source(given) if isinstance(given, str) else given


def _read_listing(given: str | tuple[str, ...] | _ListKeys) -> Listing:
    if isinstance(given, _ListKeys):
        return ListFiles(tuple(replace(Layout(**vars(given)), path=path) for path in given.path))
    return given


def _read_lists(given: Any) -> Lists:
    """Name a lone list, which is given without a split's name."""
    return given if isinstance(given, dict) else {ONLY_SPLIT: given}


_PATH_OR_KEYS = "a path, or a mapping of `path` and the keys that say how it is read"
File = Annotated[Text | Layout, Meta(description=_PATH_OR_KEYS)]
_Truth = Annotated[Source, Written(InMemory | Text | Source, _read_source, _PATH_OR_KEYS)]
_Listing = Annotated[Listing, Written(Text | Texts | _ListKeys, _read_listing, "a list file, or a list of videos")]
_Lists = Annotated[Lists, Written(dict[Text, _Listing] | _Listing, _read_lists, "each split's list, as in {1: a.txt}")]
_Merges = Annotated[dict[Text, Texts], Meta(description="a mapping of classes to lists, such as {coarse: [a, b]}")]
_Groups = Annotated[dict[Text, Texts], Meta(description="a mapping of names to classes, such as {tail: [a, b]}")]


@dataclass(frozen=True)
class Dataset:
    """The keys of a dataset file."""

    name: Text
    title: Text = ""
    credit: Text = ""
    licence: Text = ""
    root: Text | None = None
    folder: Text | None = None  # within the benchmark's `data`, where that is not its name
    fps: Annotated[float, Meta(gt=0, le=100_000, description="a number above 0, such as 29.97")] | None = None
    ground_truth: _Truth = field(default_factory=lambda: Source(_USUAL_TRUTH))
    mapping: File | None = None
    classes: Texts = ()
    video_info: Annotated[Layout, Written(File, as_layout, _PATH_OR_KEYS)] | None = None
    splits: _Lists = field(default_factory=dict)
    validation: _Lists = field(default_factory=dict)
    usual_folds: Texts = ()  # a digest of the videos of each split that papers use
    background: Texts | None = None  # unlike [], None may be an oversight
    padding: Texts = ()
    ignore: Texts = ()
    optional_classes: Texts = ()  # other keys name them, but a copy of the dataset may lack them
    merge: _Merges = field(default_factory=dict)
    groups: _Groups = field(default_factory=dict)
    score_every: Step = 1
    activity: Text | None = None
    boundaries: dict[str, Forgiven] = field(default_factory=dict)
    expect: Expected = field(default_factory=Expected)

    @property
    def split_names(self) -> tuple[str, ...]:
        return tuple(self.splits) or (ONLY_SPLIT,)

    @property
    def has_classes(self) -> bool:
        """Tell whether its classes are listed, rather than taken from the truth."""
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
    return PooledDataset(**vars(dataset))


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
    """Make a dataset of whichever keys are valid, and log the faults. Return None if `extends` cannot be followed."""
    section = _extended(keys, log) if "extends" in keys else keys
    if section is None:
        return None
    values = checked(section, Dataset, log=log, extends=Text)
    name = values.get("name", default_name)
    if any("\ud800" <= character <= "\udfff" for character in name):
        log.error(section.start, "its name is not UTF-8. Rename it, or give the dataset a `name`.")
    dataset = Dataset(**{"name": name, "title": name} | values)

    _check_truth(dataset, section, log)
    _check_video_info(dataset, section, log)
    _check_splits(dataset, section, log)
    check_mapping(dataset.mapping, section, log)
    check_group_names(dataset.groups, section.place("groups"), log)
    check_activity(dataset.activity, section.place("activity"), log)
    if dataset.mapping and dataset.classes:
        log.error(section.place("classes"), "`classes` stands in place of `mapping`. Keep one of them.")
    for repeated in [name for name, count in Counter(dataset.classes).items() if count > 1]:
        log.error(section.place("classes"), f"`classes` lists {quoted(repeated)} twice. Keep one.")
    return dataset


def _extended(section: Section, log: Log) -> Section | None:
    """Lay the section over the bundled dataset that it `extends`."""
    name, names = converted(section, "extends", Text, log), bundled.names("dataset")
    if name is not None and name not in names:
        text = f"`extends` names {quoted(name)}, which is not a bundled dataset. {suggestion(name, names)}"
        log.error(section.place("extends"), text)
    if name not in names or (inherited := read_yaml(bundled.path("dataset", name), log)) is None:
        return None
    inherited.setdefault("name", name)
    if section.keys() & {"mapping", "classes"}:  # each stands in place of the other
        inherited = inherited.without("mapping", "classes")
    return section.without("extends").over(inherited)


def _check_truth(dataset: Dataset, section: Section, log: Log) -> None:
    source, keys = dataset.ground_truth, path_section(section.get("ground_truth") or "", section.place("ground_truth"))
    has_fps = dataset.has_fps or section.get("fps") is not None  # a faulty `fps` has been reported
    check_source(source, keys, log, has_fps=has_fps, has_lengths=dataset.video_info is not None)
    allowed = ["video", "dataset", *(["split"] if dataset.splits else [])]
    check_placeholders(source.path, allowed, keys.place("path"), log)
    if source.extent and dataset.video_info and dataset.video_info.roles & {"start", "end"}:
        text = "`start` and `end` in `video_info` already say what is scored. Remove `extent`."
        log.error(keys.place("extent"), text)


def _check_video_info(dataset: Dataset, section: Section, log: Log) -> None:
    info, place = dataset.video_info, section.place("video_info")
    if info is None or not check_layout(info, INFO_ROLES, path_section(section["video_info"], place), log):
        return
    facts, has_video = info.roles - {"video"}, "video" in info.roles or "{video}" in info.path
    if info.columns and not (has_video and facts):
        log.error(place, "`video_info` needs the column `video` or {video} in its path, and a length, `fps` or `end`.")
    elif facts >= {"frames", "seconds"} or ("start" in facts and not facts & {"end", "frames", "seconds"}):
        log.error(place, "`video_info` must say where a video ends: by one of `frames` and `seconds`, or by `end`.")


def _check_splits(dataset: Dataset, section: Section, log: Log) -> None:
    for key, lists in (("splits", dataset.splits), ("validation", dataset.validation)):
        for split, listing in lists.items():
            place = section[key].place(split) if isinstance(section[key], Section) else section.place(key)
            if not listing:
                log.error(place, f"split {split} has no videos. Give a list file, or a list of videos.")
            elif isinstance(listing, ListFiles):
                layout = listing.files[0] if listing.files else Layout()
                if check_layout(layout, ["video"], section[key][split], log) and set(layout.columns) == {"_"}:
                    log.error(place, "a split's `columns` must name `video`.")
            if split not in dataset.split_names:
                remedy = suggestion(split, dataset.split_names)
                log.error(place, f"`validation` names {split}, which is not a split. {remedy}")


def check_mapping(mapping: str | Layout | None, parent: Section, log: Log) -> None:
    """Check the keys of a dataset's or a model's `mapping`."""
    if not isinstance(mapping, Layout):
        return
    keys = path_section(parent["mapping"] or None, parent.place("mapping"))
    if check_layout(mapping, MAPPING_ROLES, keys, log) and mapping.columns and "name" not in mapping.columns:
        log.error(keys.place("columns"), "a mapping's `columns` must name [id, name] or [name], in any order.")


def check_group_names(groups: Mapping[str, Collection[object]], place: str, log: Log) -> None:
    for name, classes in groups.items():
        if found := _COLUMN_ENDING.search(name):
            text = f"the group {quoted(name)} would share its columns with each score's own `_{found[1]}`."
            log.error(place, f"{text} Rename it.")
        if not classes:
            log.error(place, f"the group {quoted(name)} has no class. List its classes, or remove it.")


def check_activity(pattern: str | None, place: str, log: Log) -> None:
    try:
        if pattern is not None and not re.compile(pattern).groups:
            log.error(place, "`activity` needs a group, in ( ), round the activity's name, as in '_([^_]+)$'.")
    except (re.error, OverflowError, RecursionError) as error:
        log.error(place, f"`activity` is not a regular expression: {error}. Write one such as '_([^_]+)$'.")
