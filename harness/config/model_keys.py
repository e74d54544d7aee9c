"""Which keys hold for a model on each dataset: its own, and those of the entry of which it is one row."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from harness.config.source import PLACEHOLDER
from harness.config.validation import Texts, converted, subsection
from harness.config.yaml_file import Section
from harness.errors import Log

# These say how an entry's rows are found and named, so a row does not take them over as they stand.
_OF_ALL_ROWS = ("path", "vary", "title", "latex", "datasets")


class Parent(NamedTuple):
    """An entry with `vary` or {model}, as a listed model that is one of its rows sees it."""

    name: str
    section: Section
    by_dataset: Mapping[str, Section]
    has_vary: bool

    def keys_on(self, dataset: str) -> Section:
        keys = self.by_dataset.get(dataset, self.section)
        return _only(keys, keys.keys() - _OF_ALL_ROWS)

    def passed_on(self, dataset: str) -> Section:
        """In 0.2.0, which had no `postprocess`, a row of {model} had only its own keys. Its scores must not change."""
        keys = self.keys_on(dataset)
        return keys if self.has_vary else _only(keys, keys.keys() & {"postprocess"})


def keys_by_dataset(section: Section, datasets: Collection[str], log: Log) -> dict[str, Section]:
    """`datasets` are those of a model that names none."""
    given = section.get("datasets")
    if given is not None and not given:
        log.error(section.place("datasets"), "`datasets` is empty. Name the model's datasets, or remove the key.")
    shared = _only(section, [key for key in section if key != "datasets"])
    if not isinstance(given, Section):
        return dict.fromkeys(datasets if given is None else converted(section, "datasets", Texts, log) or (), shared)
    merged = {name: subsection(given, name, "{stride: 2}", log).over(shared) for name in given}
    for keys in merged.values():
        keys.start = section.start
    return merged


def parents_of(models: Mapping[str, Section], datasets: Collection[str]) -> dict[str, Parent]:
    """For each listed model, the entry that would make a row with its name and path, where there is one."""
    unheard = Log()  # each model's faults are told when it is read
    keys = {name: keys_by_dataset(section, datasets, unheard) for name, section in models.items()}
    paths = [(name, own["path"]) for name in keys for own in keys[name].values() if isinstance(own.get("path"), str)]
    parents: dict[str, Parent] = {}
    for entry, by_dataset in keys.items():
        for own in by_dataset.values():
            vary = converted(own, "vary", Texts, unheard) if own.get("vary") else None
            if pattern := _rows_pattern(entry, own.get("path"), vary or ()):
                rows = (name for name, path in paths if name != entry and re.fullmatch(pattern, f"{name}\n{path}"))
                parents |= dict.fromkeys(rows, Parent(entry, models[entry], by_dataset, bool(vary)))
    return parents


def _rows_pattern(name: str, path: object, vary: Collection[str]) -> str:
    """Fits the name of a row and, on a second line, its path. Empty for an entry that is a single row."""
    if not isinstance(path, str) or not (vary or "{model}" in path):
        return ""
    placeholders = ["model", *vary] if "{model}" in path else list(vary)
    stem = [] if "{model}" in path else [re.escape(name)]
    pattern = "-".join([*stem, *["(.+)"] * len(placeholders)]) + "\n"
    for at, part in enumerate(PLACEHOLDER.split(path)):
        if at % 2 and part in placeholders:
            pattern += rf"(?:\{placeholders.index(part) + 1})"
        else:
            pattern += re.escape(f"{{{part}}}" if at % 2 else part)
    return pattern


def _only(section: Section, keys: Collection[str]) -> Section:
    kept = section.over(Section(section.start))
    for key in section.keys() - keys:
        del kept[key]
    return kept
