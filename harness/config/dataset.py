"""Dataset files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from harness.config import bundled
from harness.config.source import Source, check_placeholders, check_source, path_section
from harness.config.validation import Count, Nested, Step, Text, Texts, checked, converted, is_name, subsection
from harness.config.yaml_file import Section, read_yaml
from harness.problems import Log, suggestion

ONLY_SPLIT = "all"
Lists = dict[str, str | tuple[str, ...]]
Groups = Annotated[dict[Text, Texts], Meta(description="a mapping of classes to lists, such as {coarse: [a, b]}")]


@dataclass(frozen=True)
class Expected:
    videos: Count | None = None
    frames: Count | None = None
    classes: Count | None = None


@dataclass(frozen=True)
class Dataset:
    name: Text
    title: Text = ""
    credit: Text = ""
    licence: Text = ""
    root: Text | None = None
    fps: Annotated[float, Meta(gt=0, le=100_000, description="a number above 0, such as 29.97")] | None = None
    ground_truth: Source = field(default_factory=lambda: Source("groundTruth/{video}.txt"))
    mapping: Text | None = None
    splits: Lists = field(default_factory=dict)
    validation: Lists = field(default_factory=dict)
    background: Texts | None = None  # unlike [], None may be an oversight
    padding: Texts = ()
    ignore: Texts = ()
    merge: Groups = field(default_factory=dict)
    score_every: Step = 1
    expect: Expected = field(default_factory=Expected)

    @property
    def split_names(self) -> tuple[str, ...]:
        return tuple(self.splits) or (ONLY_SPLIT,)


def bundled_dataset(name: str) -> Dataset:
    log = Log()
    dataset = read_dataset(bundled.path("dataset", name), log)
    log.raise_problems()
    assert dataset is not None
    return dataset


def read_dataset(file: Path, log: Log) -> Dataset | None:
    section = read_yaml(file, log)
    if section is None:
        return None
    values = checked(section, Dataset, log=log, ground_truth=Nested, splits=Nested, validation=Nested, expect=Nested)
    values.setdefault("name", file.stem)
    values.setdefault("title", values["name"])
    values["splits"], values["validation"] = _lists(section, "splits", log), _lists(section, "validation", log)
    values["expect"] = Expected(**checked(subsection(section, "expect", "{videos: 50}", log), Expected, log=log))
    if "ground_truth" in values:
        truth = path_section(section["ground_truth"], section.place("ground_truth"))
        values["ground_truth"] = source = Source(**checked(truth, Source, log=log))
        check_source(source, truth, "fps" in section, log)
        allowed = ["video", "dataset", *(["split"] if values["splits"] else [])]
        check_placeholders(source.path, allowed, truth.place("path"), log)
    dataset = Dataset(**values)
    for split in dataset.validation:
        if split not in dataset.split_names:
            remedy = suggestion(split, dataset.split_names)
            log.error(section.place("validation"), f"`validation` names {split}, which is not a split. {remedy}")
    return dataset


def _lists(parent: Section, key: str, log: Log) -> Lists:
    section = parent.get(key) or Section(parent.place(key))
    if not isinstance(section, Section):  # one list, given without a split's name
        section = Section(parent.place(key))
        section.put(ONLY_SPLIT, parent[key], section.start)
    lists = {}
    for split, videos in section.items():
        if not videos:
            log.error(section.place(split), f"split {split} has no videos. Give a list file, or a list of videos.")
        elif is_name(split, section.place(split), log):
            # Not a union of the two, on which msgspec 0.18 crashes.
            lists[split] = converted(section, split, Text if isinstance(videos, str) else Texts, log)
    return lists
