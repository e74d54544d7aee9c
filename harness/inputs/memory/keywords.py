"""An evaluator's keywords: checked, and completed from a bundled dataset."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.config import bundled
from harness.config.dataset import Dataset, Forgiven, bundled_dataset, check_activity, read_boundaries
from harness.config.groups import check_group_names, check_named_groups, named_groups
from harness.config.protocol import check_metrics, load_protocol
from harness.config.python_values import section_of
from harness.config.validation import Nested, checked
from harness.config.yaml_file import read_yaml
from harness.errors import BadFile, InputError, Log
from harness.inputs.memory.values import Label, are_ids, items_of, plain_label
from harness.scoring.protocol import Protocol
from harness.wording import listed, nearest, quoted, suggestion

DEFAULT_BACKGROUND = frozenset(["background"])
_USUAL_PADDING = {"SIL": "breakfast", "action_start": "50salads", "action_end": "50salads"}


@dataclass(frozen=True)
class Keywords:
    """Each field that is compared has the name of its keyword."""

    protocol: Protocol
    dataset: str
    background: frozenset[Label]
    padding: frozenset[Label]
    ignore: frozenset[Label]
    merge: dict[Label, frozenset[Label]]
    groups: dict[str, frozenset[Label]]  # of a bundled dataset's, only those that a metric names
    metrics: tuple[str, ...]
    classes: tuple[str, ...]
    fps: float | None
    boundaries: dict[str, Forgiven]
    activity: str | None
    left_out: frozenset[str] = field(compare=False)  # the keywords that a bundled dataset may give
    bundled: Dataset | None = field(compare=False)
    class_order: tuple[str, ...] = field(compare=False)  # the bundled dataset's, where clusters are matched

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

    @property
    def merged(self) -> frozenset[Label]:
        """The coarse classes and their members."""
        return self.named["merge"].union(self.merge)

    def differences(self, other: "Keywords") -> list[str]:
        keys = [each.name for each in fields(self) if each.compare]
        # Left out, these two come from the dataset; given as empty, they do not.
        filled = {key for key in ("padding", "merge") if getattr(self.bundled, key, None)}
        unlike = filled & (self.left_out ^ other.left_out)
        return [key for key in keys if key in unlike or getattr(self, key) != getattr(other, key)]

    def completed(self, true_labels: Collection[Label], log: Log) -> "Keywords":
        """With what the bundled dataset says in place of those left out. Its names are of no use among bare ids."""
        labels, usual = set(true_labels) - self.cut, self.bundled
        needs_padding = "padding" in self.left_out and _drops_padding(self.protocol)
        if usual is None or not labels:
            if needs_padding and (found := [name for name in _USUAL_PADDING if name in {*labels, *self.classes}]):
                remedy = f'Give `dataset="{_USUAL_PADDING[found[0]]}"`, or `padding=[]` to keep it.'
                log.warn("padding", f"{self.protocol.name} drops padding, but {found[0]} was scored. {remedy}")
            return self
        given: dict[str, Any] = {}
        if not are_ids(self.classes or labels):
            if self.classes and usual.background and are_ids(usual.background):
                given["background"] = frozenset(map(int, usual.background))
            given["padding"] = frozenset(usual.padding if needs_padding else ())
            given["merge"] = {coarse: frozenset(members) for coarse, members in usual.merge.items()}
        else:
            if are_ids(usual.background or ()):
                is_text = any(isinstance(label, str) for label in labels)
                given["background"] = frozenset(map(str if is_text else int, usual.background or ()))
            if needs_padding and usual.padding:
                text = f"{self.protocol.name} drops {listed(usual.padding)} on {usual.name}, but the labels are ids."
                log.error("padding", f"{text} Give those classes' ids as `padding=`, or all names as `classes=`.")
            if usual.merge and "merge" in self.left_out:
                remedy = "Pass ids of its coarse classes, or give all names as `classes=`."
                log.warn("dataset", f"{usual.name} merges classes, but ids cannot be merged by name. {remedy}")
        given = {key: value for key, value in given.items() if key in self.left_out}
        has_order = not self.classes and labels <= set(self.class_order)
        classes = self.class_order if has_order else self.classes
        return replace(self, **given, classes=classes, left_out=self.left_out.difference(given))


def read_keywords(
    *, protocol: Any, dataset: Any, metrics: Any, roles: dict[str, Any], facts: dict[str, Any], log: Log
) -> Keywords:
    """`roles` holds the keywords that name labels. `facts` holds those that are checked as a dataset file's keys."""
    if not isinstance(protocol, str | os.PathLike):
        raise InputError('protocol must be a bundled name, such as "mstcn", or the path of a file.')
    if not isinstance(dataset, str | None):
        raise InputError('dataset must be a name, such as "50salads".')
    if not isinstance(roles["merge"], Mapping | None):
        raise InputError('merge must be a mapping of classes to lists, such as {"coarse": [1, 2]}.')
    rules = load_protocol(os.fspath(protocol), Path(), "protocol", log)
    further = tuple(map(str, items_of(() if metrics is None else metrics)))
    merge: dict[Label, frozenset[Label]] = {}
    for key, members in (roles["merge"] or {}).items():
        for coarse in _labels("merge", [key], log):
            merge[coarse] = _labels("merge", members, log).union(merge.get(coarse, ()))
    left_out, name = frozenset(key for key, value in roles.items() if value is None), (dataset or "").casefold()
    facts = {key: value for key, value in facts.items() if value is not None}
    usual = bundled_dataset(name) if name in bundled.names("dataset") else None
    groups = _groups(roles["groups"], usual, (*rules.scores, *further), log)
    check_metrics(further, "metrics", log, rules, groups or (usual.groups if usual else ()))
    _warn_of_dataset(name, usual, rules, log, is_told=bool(facts) if _needs_facts(rules) else "padding" not in left_out)
    known = _dataset_facts(facts, usual if usual and _needs_facts(rules) else Dataset(name), log)
    orders = read_yaml(bundled.FOLDER / "class_order.yaml", log) if usual and rules.has_clusters else None
    return Keywords(
        protocol=replace(rules, score_every={name.casefold(): step for name, step in rules.score_every.items()}),
        dataset=name,
        background=DEFAULT_BACKGROUND if "background" in left_out else _labels("background", roles["background"], log),
        padding=_labels("padding", roles["padding"], log),
        ignore=_labels("ignore", roles["ignore"], log),
        merge=merge,
        groups=groups,
        metrics=further,
        classes=known.classes,
        fps=known.fps,
        boundaries=known.boundaries,
        activity=known.activity,
        left_out=left_out,
        bundled=usual,
        class_order=tuple(orders.get(name, ()) if orders else ()),
    )


def _groups(given: Any, usual: Dataset | None, metrics: Iterable[str], log: Log) -> dict[str, frozenset[Label]]:
    if given is None:
        offered = usual.groups if usual else {}
        check_named_groups(metrics, {usual.name if usual else "": offered}, "metrics", log)
        return {group: frozenset(offered[group]) for group in named_groups(metrics) if group in offered}
    if not isinstance(given, Mapping):
        raise InputError('groups must be a mapping of names to classes, such as {"tail": [1, 2]}.')
    groups = {str(group): _labels("groups", members, log) for group, members in given.items()}
    if not log.failed:
        check_group_names(groups, "groups", log)
    check_named_groups(metrics, {"": groups}, "metrics", log)
    return groups


def _needs_facts(protocol: Protocol) -> bool:
    return protocol.has_clusters or protocol.family == "phases"


def _drops_padding(protocol: Protocol) -> bool:
    return protocol.has_background and "padding" in protocol.drop


def _warn_of_dataset(name: str, usual: Dataset | None, protocol: Protocol, log: Log, *, is_told: bool) -> None:
    """`is_told` says that keywords give what the protocol would take from a bundled dataset."""
    if protocol.score_every and not name:
        text = f"it thins the frames of {listed(protocol.score_every)} only."
        log.warn(f"protocol {protocol.name}", f"{text} Say which this is with `dataset=`.")
    names = bundled.names("dataset")
    is_needed = _needs_facts(protocol) or (_drops_padding(protocol) and nearest(name, names))
    if name and not usual and not is_told and is_needed:
        remedy = suggestion(name, names)
        log.warn("dataset", f"{quoted(name)} is not a bundled dataset, so it gives nothing. {remedy}")
    if usual and usual.score_every > 1 and protocol.family != "phases":
        text = f"`run` scores one frame in {usual.score_every} of {name}, but here every frame that is given counts."
        log.warn("dataset", f"{text} If yours are at the full rate, pass labels[::{usual.score_every}].")


def _dataset_facts(facts: dict[str, Any], usual: Dataset, log: Log) -> Dataset:
    """`usual` gives those that are left out, but for `fps`: only the caller knows the labels' rate."""
    section = section_of(facts, "keywords")
    values = checked(section, Dataset, log=log, boundaries=Nested)
    if "boundaries" in values:
        values["boundaries"] = read_boundaries(section, log)
    check_activity(values.get("activity"), "activity", log)
    usual = replace(usual, fps=None, boundaries={} if "classes" in values else usual.boundaries)
    return replace(usual, **values)


def _labels(key: str, given: Iterable[Any] | None, log: Log) -> frozenset[Label]:
    try:
        return frozenset(map(plain_label, items_of(() if given is None else given)))
    except BadFile:
        log.error(key, f"must be a list of names or ids, but is {given!r:.60}.")
        return frozenset()
