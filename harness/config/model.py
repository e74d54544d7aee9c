"""A model's keys, settled for each dataset that it ran on."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from harness.config.dataset import Dataset, File, check_mapping
from harness.config.source import PLACEHOLDER, InMemory, Source, as_layout, check_placeholders, check_source
from harness.config.validation import Count, Step, Text, Texts, Written, as_tuple, checked, converted, subsection
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.scoring.scorer import BEST_RULES
from harness.wording import listed, quoted, suggestion

RULES = ("last", *BEST_RULES)
PLACEHOLDERS = ("dataset", "split", "video", "view", "seed", "epoch", "model")
# The keys that apply wherever the labels come from; the others say how they are read and chosen.
COMMON_KEYS = ("title", "latex", "tags", "splits", "reproduces", "optional", "postprocess")
_MEMORY_KEYS = ("class_axis", "stride", "align", "tolerance", "mapping", "labels")
# These say how an entry's rows are found and named, so a listed row does not inherit them.
_NOT_INHERITED = ("path", "vary", "title", "latex", "datasets")

StepName = Literal["diffact-purge", "diffact-mode", "asrf-relabel"]


def _read_steps(given: Any) -> tuple[tuple[str, int], ...]:
    if any(len(step) > 1 for step in as_tuple(given)):  # a program that writes YAML may sort a mapping's keys
        raise ValueError
    return tuple(pair for step in as_tuple(given) for pair in step.items())


Steps = Annotated[
    tuple[tuple[str, int], ...],
    Written(
        dict[StepName, Step] | tuple[dict[StepName, Step], ...],
        _read_steps,
        "one name with a number of frames, or several as a list, such as [{diffact-mode: 15}, {diffact-purge: 3}]",
    ),
]
Tags = Annotated[dict[Text, Text | None], Meta(description="a mapping to single values, such as {smoothing: true}")]


@dataclass(frozen=True)
class Model(Source):
    """The keys of a model on one dataset."""

    title: Text = ""
    latex: Text = ""
    tags: Tags = field(default_factory=dict)
    mapping: File | None = None
    align: Literal["auto", "keep", "fit", "resample"] = "auto"
    tolerance: Count | None = None
    splits: Texts = ()
    select: Text = "last"
    reproduces: Text | None = None
    optional: bool = False  # it has no row where its folder does not exist
    vary: Texts = ()
    postprocess: Steps = ()

    @property
    def row_placeholders(self) -> tuple[str, ...]:
        """Return the placeholders whose values on disk each make a row."""
        return ("model", *self.vary) if "{model}" in self.path else self.vary

    @property
    def has_views(self) -> bool:
        return "{view}" in self.path


@dataclass(frozen=True)
class Entry:
    """One model on one dataset: a row of the leaderboard to be."""

    name: str
    dataset: str
    model: Model
    folder: Path = field(default_factory=Path)  # where its relative paths start
    varied_from: str = ""  # for a row that `vary` made, the name of its entry

    @property
    def scope(self) -> str:
        return f'model "{self.name}" on {self.dataset}'


def settled_keys(models: Mapping[str, Section], datasets: Collection[str], log: Log) -> dict[str, dict[str, Section]]:
    """Return the keys that hold for each model on each of its datasets.

    A model that has the name and path of a row of an entry with `vary` or {model} is that row. It inherits every key
    of the entry that it does not give itself.
    """
    keys = {name: _keys_by_dataset(section, datasets, log) for name, section in models.items()}
    for entry, entry_keys in list(keys.items()):
        patterns = {_rows_pattern(entry, section) for section in entry_keys.values()} - {""}
        for name, row_keys in keys.items() if patterns else ():
            rows = {f"{name}\n{section.get('path')}" for section in row_keys.values()}
            if name != entry and any(re.fullmatch(pattern, row) for pattern in patterns for row in rows):
                keys[name] = {
                    dataset: section.over(entry_keys.get(dataset, models[entry]).without(*_NOT_INHERITED))
                    for dataset, section in row_keys.items()
                    if dataset in entry_keys or models[name].get("datasets")
                }
    return keys


def _keys_by_dataset(section: Section, datasets: Collection[str], log: Log) -> dict[str, Section]:
    given, shared = section.get("datasets"), section.without("datasets")
    checked(shared, Model, log=log, datasets=Any, predictions=Any)  # also those that every dataset overrides
    if given is None:
        return dict.fromkeys(datasets, shared)
    if not given:
        log.error(section.place("datasets"), "`datasets` is empty. Name the model's datasets, or remove the key.")
    if not isinstance(given, Section):
        return dict.fromkeys(converted(section, "datasets", Texts, log) or (), shared)
    merged = {name: subsection(given, name, "{stride: 2}", log).over(shared) for name in given}
    for keys in merged.values():
        keys.start = section.start
    return merged


def _rows_pattern(name: str, section: Section) -> str:
    """Return a regular expression for a row's name and, on a second line, its path; "" if the entry is one row."""
    model = Model(**checked(section, Model, log=Log()))
    if not (placeholders := model.row_placeholders):
        return ""
    stem = [] if "model" in placeholders else [re.escape(name)]
    pattern = "-".join([*stem, *["(.+)"] * len(placeholders)]) + "\n"
    for at, part in enumerate(PLACEHOLDER.split(model.path)):  # text and placeholders take turns
        if at % 2 and part in placeholders:
            pattern += rf"(?:\{placeholders.index(part) + 1})"
        else:
            pattern += re.escape(f"{{{part}}}" if at % 2 else part)
    return pattern


def read_model(name: str, section: Section, dataset: Dataset, log: Log) -> Model:
    """Make a model of whichever keys are valid, and log the faults."""
    values = checked(section, Model, log=log, predictions=Any)
    if "predictions" in values:
        _check_memory(section, log)
        given = values.pop("predictions")
        values["path"] = given if isinstance(given, InMemory) else ""
        section = section.without("predictions")
        section["path"] = values["path"]
    model = Model(**{"title": name, "splits": dataset.split_names, **values})
    check_source(model, section, log, has_fps=dataset.has_fps)
    check_mapping(model.mapping, section, log)
    check_placeholders(as_layout(model.mapping or "").path, ("dataset",), section.place("mapping"), log)
    if model.extent:
        log.error(section.place("extent"), "`extent` says what is scored. Move it to the dataset's `ground_truth`.")
    _check_vary(model, section, log)
    _check_splits(model, dataset, section.place("splits"), log)
    _check_select(model, dataset, section.place("select"), log)
    return model


def _check_memory(section: Section, log: Log) -> None:
    if not isinstance(section["predictions"], InMemory):
        log.error(section.place("predictions"), "`predictions` is for labels in Python. For files, write `path`.")
        return
    for key in vars(Model()):
        if section.get(key) is not None and key not in (*COMMON_KEYS, *_MEMORY_KEYS):
            log.error(section.place(key), f"`{key}` is for files, but `predictions` are in memory. Remove one of them.")


def _check_vary(model: Model, section: Section, log: Log) -> None:
    """Check that `vary` names exactly those placeholders of the path that have no meaning of their own."""
    free = [name for name in PLACEHOLDER.findall(model.path) if name not in PLACEHOLDERS]
    for name in free:
        if name not in model.vary:
            remedy = f"{suggestion(name, PLACEHOLDERS)} Or, for a row for each of its values, add `vary: [{name}]`."
            log.error(section.place("path"), f"{{{name}}} cannot stand in this path. {remedy}")
    for name in model.vary:
        if name not in free or model.vary.count(name) > 1:
            remedy = f"Name once each placeholder of `path` that is not one of {listed(PLACEHOLDERS, 10)}."
            log.error(section.place("vary"), f"`vary` cannot be [{listed(model.vary)}]. {remedy}")
        elif name in model.tags:
            log.error(section.place("tags"), f"`vary` gives each row the tag {quoted(name)}. Remove it from `tags`.")


def _check_splits(model: Model, dataset: Dataset, place: str, log: Log) -> None:
    if not model.splits or len(set(model.splits)) < len(model.splits):
        log.error(place, "`splits` is empty or repeats a split. List each once, or remove the key to score them all.")
    for split in model.splits:
        if split not in dataset.split_names:
            log.error(place, f"{dataset.name} has no split {split}. {suggestion(split, dataset.split_names)}")


def _check_select(model: Model, dataset: Dataset, place: str, log: Log) -> None:
    rule = model.select
    if rule not in RULES and not (rule.isdecimal() and len(rule) < 19):
        log.error(place, f"`select` is {quoted(rule)}, not an epoch's number. {suggestion(rule, RULES)}")
    elif rule != "last" and "{epoch}" not in model.path:
        log.error(place, "`select` chooses an epoch, but `path` has no {epoch}. Add it, or remove `select`.")
    elif rule == "best-validation" and not set(model.splits) <= set(dataset.validation):
        text = f"`select: best-validation` needs validation videos for each split of {dataset.name}."
        log.error(place, f"{text} List them under `validation` in a dataset file, or choose another rule.")
