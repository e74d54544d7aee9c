"""Check an evaluator's keywords, and fill in those that a bundled dataset gives."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from harness.config import bundled
from harness.config.dataset import Dataset, Forgiven, bundled_dataset, check_activity, check_group_names
from harness.config.protocol import check_metrics, check_named_groups, load_protocol, named_groups
from harness.config.python_values import section_of
from harness.config.validation import checked
from harness.config.yaml_file import read_yaml
from harness.errors import BadFile, InputError, Log
from harness.inputs.memory.videos import Label, items_of, plain_label
from harness.scoring.protocol import Protocol
from harness.wording import nearest, quoted, suggestion

BATCH_PADDING = -100  # what PyTorch's losses ignore
LabelSet = frozenset[Label]


@dataclass
class Keywords:
    """Each field that is compared has the name of its keyword."""

    protocol: Protocol
    dataset: str
    background: LabelSet
    padding: LabelSet
    ignore: LabelSet
    merge: dict[Label, LabelSet]
    groups: dict[str, LabelSet]  # of a bundled dataset's, only those that a metric names
    metrics: tuple[str, ...]
    classes: tuple[str, ...]
    fps: float | None
    boundaries: dict[str, Forgiven]
    activity: str | None
    left_out: frozenset[str] = field(compare=False)  # the keywords that have their default, or the dataset's value
    bundled: Dataset | None = field(compare=False)
    class_order: tuple[str, ...] = field(compare=False)  # the bundled dataset's, where clusters are matched

    def __post_init__(self) -> None:
        self.ids: dict[Label, int] = {name: number for number, name in enumerate(self.classes)}
        self.members = LabelSet().union(*self.merge.values())  # of the coarse classes
        # Ignoring a class ignores its members, and both its name and its id.
        ignored = self.ignore.union(*(self.merge.get(label, ()) for label in self.ignore))
        self.ignored = ignored.union(*(pair for pair in self.ids.items() if not ignored.isdisjoint(pair)))

    @property
    def named(self) -> dict[str, LabelSet]:
        """The labels that each keyword names, but for the coarse classes of `merge`, which no frame need have."""
        roles = {"background": self.background, "padding": self.padding, "ignore": self.ignore}
        return {key: labels.difference(self.merge) for key, labels in roles.items()} | {"merge": self.members}

    def differences(self, other: "Keywords") -> list[str]:
        """Return the keywords that the other has another value for."""
        keys = [each.name for each in fields(self) if each.compare]
        return [key for key in keys if getattr(self, key) != getattr(other, key)]

    def for_labels(self, true_labels: LabelSet) -> "Keywords":
        """Keep what the bundled dataset gives only where it applies to this protocol, and to ids or names."""
        if self.bundled is None:
            return self
        are_bare_ids = not self.classes and all(isinstance(label, int) for label in true_labels)
        background = frozenset(map(plain_label, self.bundled.background or ()))
        defaults: dict[str, Any] = {}
        is_needed = are_bare_ids or (background and (self.classes or "background" not in true_labels))
        if is_needed and all(isinstance(label, int) for label in background):
            defaults["background"] = background
        if not drops_padding(self.protocol):
            defaults["padding"] = LabelSet()
        if are_bare_ids:
            defaults["merge"] = {}  # the ids must then be those of the coarse classes
        has_order = not self.classes and true_labels and true_labels <= set(self.class_order)
        defaults = {key: value for key, value in defaults.items() if key in self.left_out}
        return replace(self, **defaults, classes=self.class_order if has_order else self.classes)


def drops_padding(protocol: Protocol) -> bool:
    return protocol.has_background and "padding" in protocol.drop


def read_keywords(
    *, protocol: Any, dataset: Any, metrics: Any, roles: dict[str, Any], facts: dict[str, Any], log: Log
) -> Keywords:
    """Check the keywords. `roles` holds those that name labels, and `facts` those that are a dataset file's keys."""
    if not isinstance(protocol, str | os.PathLike):
        raise InputError('protocol must be a bundled name, such as "mstcn", or the path of a file.')
    if not isinstance(dataset, str | None):
        raise InputError('dataset must be a name, such as "50salads".')
    for key, example in (("merge", '{"coarse": [1, 2]}'), ("groups", '{"tail": [1, 2]}')):
        if not isinstance(roles[key], Mapping | None):
            raise InputError(f"{key} must be a mapping of names to lists of classes, such as {example}.")
    rules = load_protocol(os.fspath(protocol), Path(), "protocol", log)
    rules = replace(rules, score_every={name.casefold(): step for name, step in rules.score_every.items()})
    extra_metrics = tuple(map(str, items_of(() if metrics is None else metrics)))
    facts = {key: value for key, value in facts.items() if value is not None}
    left_out = frozenset(key for key, value in roles.items() if value is None)
    name = (dataset or "").casefold()
    usual = bundled_dataset(name) if name in bundled.names("dataset") else Dataset(name)
    is_bundled = name in bundled.names("dataset")
    needs_facts = rules.has_clusters or rules.has_phases
    if name and not is_bundled and name not in rules.score_every:
        _check_unknown_dataset(name, rules, left_out, lacks_facts=needs_facts and not facts)
    if usual.score_every > 1 and not rules.has_phases:
        text = f"`run` scores one frame in {usual.score_every} of {name}, but here every frame that is given counts."
        log.warn("dataset", f"{text} If yours are at the full rate, pass labels[::{usual.score_every}].")

    defaults = {"background": ["background"], "padding": usual.padding, "ignore": (), "merge": usual.merge}
    given: dict[str, Any] = defaults | {key: value for key, value in roles.items() if key not in left_out}
    merge: dict[Label, LabelSet] = {}
    for key, members in given["merge"].items():
        (coarse,) = _labels("merge", [key])
        merge[coarse] = _labels("merge", members).union(merge.get(coarse, ()))
    groups = _groups(roles["groups"], usual, (*rules.scores, *extra_metrics), log)
    check_metrics(extra_metrics, "metrics", log, rules, groups or usual.groups)
    known = _dataset_facts(facts, usual if needs_facts else Dataset(name), log)
    orders = read_yaml(bundled.FOLDER / "class_order.yaml", log) if is_bundled and rules.has_clusters else None
    return Keywords(
        protocol=rules,
        dataset=name,
        background=_labels("background", given["background"]),
        padding=_labels("padding", given["padding"]),
        ignore=_labels("ignore", given["ignore"]),
        merge=merge,
        groups=groups,
        metrics=extra_metrics,
        classes=known.classes,
        fps=known.fps,
        boundaries=known.boundaries,
        activity=known.activity,
        left_out=left_out,
        bundled=usual if is_bundled else None,
        class_order=tuple(orders.get(name, ()) if orders else ()),
    )


def _check_unknown_dataset(name: str, protocol: Protocol, left_out: frozenset[str], *, lacks_facts: bool) -> None:
    """Refuse a name that is not bundled, if the bundled one that it resembles would give other scores."""
    names = bundled.names("dataset")
    would_differ = lacks_facts and protocol.has_clusters
    for meant in map(bundled_dataset, nearest(name, names)):
        would_differ |= lacks_facts or meant.name in protocol.score_every or bool(meant.merge and "merge" in left_out)
        would_differ |= bool(meant.padding and "padding" in left_out and drops_padding(protocol))
    if would_differ:
        remedy = f"{suggestion(name, names)} For a dataset of your own, give another name or none."
        raise InputError(f"dataset: {quoted(name)} is not a bundled dataset. {remedy}")


def _groups(given: Any, usual: Dataset, metrics: Iterable[str], log: Log) -> dict[str, LabelSet]:
    if given is None:
        check_named_groups(metrics, {usual.name: usual.groups}, "metrics", log)
        given = {group: usual.groups[group] for group in named_groups(metrics) if group in usual.groups}
        return {group: _labels("groups", members) for group, members in given.items()}
    groups = {str(group): _labels("groups", members) for group, members in given.items()}
    check_group_names(groups, "groups", log)
    check_named_groups(metrics, {"": groups}, "metrics", log)
    return groups


def _dataset_facts(facts: dict[str, Any], usual: Dataset, log: Log) -> Dataset:
    """Check the facts as a dataset file's keys. `usual` gives the rest, but only the caller knows the labels' `fps`."""
    values = checked(section_of(facts, "keywords"), Dataset, log=log)
    check_activity(values.get("activity"), "activity", log)
    usual = replace(usual, fps=None, boundaries={} if "classes" in values else usual.boundaries)
    return replace(usual, **values)


def _labels(key: str, given: Any) -> LabelSet:
    try:
        return frozenset(map(plain_label, items_of(given)))
    except BadFile:
        raise InputError(f"{key}: must be a list of names or ids, but is {given!r:.60}.") from None
