"""An evaluator's keywords, checked."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.config import bundled
from harness.config.dataset import Dataset, Forgiven, bundled_dataset, check_activity, read_boundaries
from harness.config.protocol import check_metrics, load_protocol
from harness.config.python_values import section_of
from harness.config.validation import Nested, checked
from harness.inputs.memory.values import Label, items_of, open_labels, plain_label
from harness.problems import BadFile, InputError, Log, quoted, suggestion
from harness.scoring.protocol import Protocol

DEFAULT_BACKGROUND = frozenset(["background"])


@dataclass(frozen=True)
class Settings:
    """Each field that is compared has the name of its keyword."""

    protocol: Protocol
    dataset: str
    background: frozenset[Label]
    padding: frozenset[Label]
    ignore: frozenset[Label]
    merge: dict[Label, frozenset[Label]]
    metrics: tuple[str, ...]
    classes: tuple[str, ...]
    fps: float | None
    boundaries: dict[str, Forgiven]
    activity: str | None
    is_background_given: bool = field(compare=False)

    @cached_property
    def cut(self) -> frozenset[Label]:
        """The true labels whose frames are cut. Ignoring a coarse class ignores its members."""
        labels = self.ignore.union(*(self.merge.get(label, ()) for label in self.ignore))
        return labels.union(map(str, labels))  # among names, -100 may have become text

    @cached_property
    def named(self) -> dict[str, frozenset[Label]]:
        """The labels that each keyword names, but for the coarse classes of `merge`, which no frame need have."""
        roles = {"background": self.background, "padding": self.padding, "ignore": self.ignore}
        members = frozenset[Label]().union(*self.merge.values())
        return {key: labels.difference(self.merge) for key, labels in roles.items()} | {"merge": members}

    def differences(self, other: "Settings") -> list[str]:
        keys = [each.name for each in fields(self) if each.compare]
        return [key for key in keys if getattr(self, key) != getattr(other, key)]


def read_settings(
    *,
    background: Any,
    padding: Any,
    ignore: Any,
    merge: Any,
    metrics: Any,
    protocol: Any,
    dataset: Any,
    facts: dict[str, Any],
    log: Log,
) -> Settings:
    """`facts` holds the keywords that are a dataset file's keys, and are checked as those."""
    if not isinstance(protocol, str | os.PathLike):
        raise InputError('protocol must be a bundled name, such as "mstcn", or the path of a file.')
    if not isinstance(dataset, str | None):
        raise InputError('dataset must be a name, such as "50salads".')
    if not isinstance(merge, Mapping | None):
        raise InputError('merge must be a mapping of classes to lists, such as {"coarse": [1, 2]}.')
    rules = load_protocol(os.fspath(protocol), Path(), "protocol", log)
    if rules.score_every and dataset is None:
        thinned = ", ".join(rules.score_every)
        log.warn(f"protocol {rules.name}", f"it thins the frames of {thinned} only. Say which this is with `dataset=`.")
    further = tuple(map(str, items_of(() if metrics is None else metrics)))
    check_metrics(further, "metrics", log, rules)
    groups: dict[Label, frozenset[Label]] = {}
    for key, members in (merge or {}).items():
        for coarse in _labels("merge", [key], log):
            groups[coarse] = _labels("merge", members, log).union(groups.get(coarse, ()))
    known = _dataset_facts(facts, (dataset or "").casefold(), rules, log)
    if known.merge and not groups:
        remedy = "Pass labels of its coarse classes, or give its groups as `merge=`."
        log.warn("dataset", f"{known.name} merges classes, but here its name does not. {remedy}")
    return Settings(
        protocol=replace(rules, score_every={name.casefold(): step for name, step in rules.score_every.items()}),
        dataset=(dataset or "").casefold(),
        background=DEFAULT_BACKGROUND if background is None else _labels("background", background, log),
        padding=_labels("padding", padding, log),
        ignore=_labels("ignore", ignore, log),
        merge=groups,
        metrics=further,
        classes=known.classes,
        fps=known.fps,
        boundaries=known.boundaries,
        activity=known.activity,
        is_background_given=background is not None,
    )


def _dataset_facts(facts: dict[str, Any], name: str, protocol: Protocol, log: Log) -> Dataset:
    """A bundled dataset gives those that are left out, but for `fps`: only the caller knows the labels' rate."""
    section = section_of({key: value for key, value in facts.items() if value is not None}, "keywords")
    values = checked(section, Dataset, log=log, boundaries=Nested)
    if "boundaries" in values:
        values["boundaries"] = read_boundaries(section, log)
    check_activity(values.get("activity"), "activity", log)
    is_needed, names = protocol.has_clusters or protocol.family == "phases", bundled.names("dataset")
    if is_needed and name and name not in names and not values:
        log.warn("dataset", f"{quoted(name)} is not a bundled dataset, so it gives nothing. {suggestion(name, names)}")
    usual = bundled_dataset(name) if name in names else Dataset(name)
    if not is_needed:
        usual = Dataset(name, merge=usual.merge)
    if "classes" in values:
        usual = replace(usual, boundaries={})
    return replace(replace(usual, fps=None), **values)


def _labels(key: str, given: Any, log: Log) -> frozenset[Label]:
    spellings = open_labels()
    try:
        return frozenset(plain_label(value, spellings) for value in items_of(() if given is None else given))
    except BadFile:
        log.error(key, f"must be a list of names or ids, but is {given!r:.60}.")
        return frozenset()
