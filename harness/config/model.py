"""A model's keys, settled for each dataset that it ran on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from harness.config.dataset import Dataset, read_mapping_keys
from harness.config.in_memory import InMemory
from harness.config.layout import NESTED, Layout, as_layout, layout_values
from harness.config.model_keys import Parent, keys_by_dataset
from harness.config.postprocess import Steps, read_steps
from harness.config.source import LABEL_ROLES, PLACEHOLDER, Source, check_placeholders, check_source
from harness.config.validation import Count, Nested, Text, Texts, checked
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.scoring.selection import BEST_RULES
from harness.wording import in_prose, nearest, quoted, suggestion

RULES = ("last", *BEST_RULES)
PLACEHOLDERS = ("dataset", "split", "video", "view", "seed", "epoch", "model")
# The keys that apply wherever the labels come from; the others say how they are read and chosen.
COMMON_KEYS = ("title", "latex", "tags", "splits", "reproduces", "optional", "postprocess")
_MEMORY_KEYS = ("class_axis", "stride", "align", "tolerance", "mapping", "labels")
_NESTED = {"mapping": Nested, "postprocess": Nested, "predictions": Nested, **NESTED}
Tags = Annotated[dict[Text, Text | None], Meta(description="a mapping to single values, such as {smoothing: true}")]


@dataclass(frozen=True)
class Model(Source):
    title: Text = ""
    latex: Text = ""
    tags: Tags = field(default_factory=dict)
    mapping: str | Layout | None = None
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
        """Those of its path whose values on disk each make a row."""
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


def read_entries(
    name: str, section: Section, parent: Parent | None, datasets: Mapping[str, Dataset], folder: Path, log: Log
) -> list[Entry]:
    checked(section, Model, log=log, datasets=Nested, **_NESTED)  # also the keys that every dataset overrides
    usual = [each for each in datasets if not (parent and parent.has_vary) or each in parent.by_dataset]
    entries = []
    for dataset, own_keys in keys_by_dataset(section, usual, log).items():
        if dataset not in datasets:
            remedy = f"Add it to the benchmark's `datasets`. {suggestion(dataset, datasets)}"
            log.error(section.place("datasets"), f"model {quoted(name)} names the dataset {dataset}. {remedy}")
            continue
        merged = own_keys.over(parent.passed_on(dataset) if parent else Section(section.start))
        values = checked(merged, Model, log=log, **_NESTED) | layout_values(merged, LABEL_ROLES, log)
        values["postprocess"] = read_steps(merged, log)
        if "predictions" in values:
            _check_memory(merged, log)
            given = values.pop("predictions")
            merged["path"] = values["path"] = given if isinstance(given, InMemory) else ""
        if "mapping" in values:
            values["mapping"] = read_mapping_keys(merged, log)
        model = Model(**{"title": name, "splits": datasets[dataset].split_names, **values})
        _check(model, merged, datasets[dataset], log)
        if parent and (lost := _lost_keys(model, merged, parent.keys_on(dataset))):
            text = f"{quoted(name)} is also a row of {quoted(parent.name)}, but is scored without that entry's {lost}."
            log.warn(section.start, f"{text} A listed row of {{model}} needs its own. Give it the value that you mean.")
        entries.append(Entry(name, dataset, model, folder))
    return entries


def _lost_keys(model: Model, own: Section, of_entry: Section) -> str:
    """Those in which a listed row differs from its entry's other rows without saying so."""
    values = checked(of_entry, Model, log=Log(), **_NESTED)
    return in_prose([f"`{key}`" for key, value in values.items() if key not in own and value != getattr(model, key)])


def _check_memory(section: Section, log: Log) -> None:
    if not isinstance(section["predictions"], InMemory):
        log.error(section.place("predictions"), "`predictions` is for labels in Python. For files, write `path`.")
        return
    for key in (each.name for each in fields(Model)):
        if section.get(key) is not None and key not in (*COMMON_KEYS, *_MEMORY_KEYS):
            log.error(section.place(key), f"`{key}` is for files, but `predictions` are in memory. Remove one of them.")


def _check_vary(model: Model, section: Section, log: Log) -> None:
    used, place = PLACEHOLDER.findall(model.path), section.place("vary")
    unknown = [name for name in dict.fromkeys(used) if name not in (*PLACEHOLDERS, *model.vary)]
    meant = {name: nearest(name, unknown) for name in model.vary if name not in (*PLACEHOLDERS, *used)}
    for name in unknown:
        if [name] not in meant.values():
            hint = f"Did you mean `{{{close[0]}}}`? " if (close := nearest(name, PLACEHOLDERS)) else ""
            remedy = f"{hint}For a row for each of its values, add `vary: [{name}]`."
            log.error(section.place("path"), f"{{{name}}} cannot stand in this path. {remedy}")
    for name in model.vary:
        if name in PLACEHOLDERS:
            log.error(place, f"{{{name}}} has a meaning of its own. To vary it, give it another name in the path too.")
        elif name not in used:
            remedy = suggestion(name, meant[name]) if meant[name] else "Add it there."
            log.error(place, f"`vary` names {quoted(name)}, but `path` has no {{{name}}}. {remedy}")
        elif model.vary.count(name) > 1:
            log.error(place, f"`vary` names {quoted(name)} twice. Keep one.")
        elif name in model.tags:
            log.error(section.place("tags"), f"`vary` gives each row the tag {quoted(name)}. Remove it from `tags`.")


def _check(model: Model, section: Section, dataset: Dataset, log: Log) -> None:
    check_source(model, section, log, has_fps=dataset.has_fps)
    _check_vary(model, section, log)
    check_placeholders(as_layout(model.mapping or "").path, ("dataset",), section.place("mapping"), log)
    if model.extent:
        log.error(section.place("extent"), "`extent` says what is scored. Move it to the dataset's `ground_truth`.")

    place = section.place("splits")
    if not model.splits or len(set(model.splits)) < len(model.splits):
        log.error(place, "`splits` is empty or repeats a split. List each once, or remove the key to score them all.")
    for split in model.splits:
        if split not in dataset.split_names:
            log.error(place, f"{dataset.name} has no split {split}. {suggestion(split, dataset.split_names)}")

    place = section.place("select")
    if model.select not in RULES and not (model.select.isdecimal() and len(model.select) < 19):
        log.error(
            place, f"`select` is {quoted(model.select)}, not an epoch's number. {suggestion(model.select, RULES)}"
        )
    elif model.select != "last" and "{epoch}" not in model.path:
        log.error(place, "`select` chooses an epoch, but `path` has no {epoch}. Add it, or remove `select`.")
    elif model.select == "best-validation" and not set(model.splits) <= set(dataset.validation):
        log.error(
            place,
            f"`select: best-validation` needs validation videos for each split of {dataset.name}. "
            "List them under `validation` in a dataset file, or choose another rule.",
        )
