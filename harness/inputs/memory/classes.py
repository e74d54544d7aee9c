"""From the labels that an evaluator has seen to numbered classes and their roles."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from harness import limits
from harness.config.dataset import Dataset
from harness.errors import BadFile, InputError, Log
from harness.inputs.clusters import id_order
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.dataset.groups import check_groups_fit
from harness.inputs.dataset.roles import roles_of
from harness.inputs.labels import Labels
from harness.inputs.memory.keywords import Keywords
from harness.inputs.memory.values import TOO_MANY_LABELS, Label, in_order, is_negative
from harness.scoring.protocol import ClassRoles


@dataclass(frozen=True)
class SeenLabels:
    true: frozenset[Label] = frozenset()
    predicted: frozenset[Label] = frozenset()

    def __or__(self, other: "SeenLabels") -> "SeenLabels":
        return SeenLabels(self.true | other.true, self.predicted | other.predicted)


@dataclass(frozen=True)
class Classes:
    true: dict[Label, int]  # each label's number
    predicted: dict[Label, int]
    names: list[str]  # of those numbers
    roles: ClassRoles
    all_names: list[str]  # with the classes that only a keyword names


def number_classes(seen: SeenLabels, keywords: Keywords, log: Log) -> Classes:
    """Labels are numbered in sorted order, so the order of the batches makes no difference."""
    try:
        return _numbered(seen, keywords, log)
    except BadFile as fault:
        raise InputError(TOO_MANY_LABELS if fault.kind == "size" else fault.text) from None


def _numbered(seen: SeenLabels, keywords: Keywords, log: Log) -> Classes:
    def numbers(side: frozenset[Label], labels: Labels) -> dict[Label, int]:
        return {each: (labels.named if each in keywords.cut else labels.index)(str(each)) for each in in_order(side)}

    has_clusters = keywords.protocol.has_clusters
    if has_clusters:
        # The classes' order breaks ties, so what is no class of the dataset must not have a say in it.
        fillers = {label: frozenset([label]) for label in keywords.ignore if keywords.merge and is_negative(label)}
        keywords = replace(keywords, background=frozenset(), padding=frozenset(), merge=keywords.merge | fillers)
    ids = ClassMap("`classes`", dict(enumerate(keywords.classes))) if keywords.classes else None
    true_labels = Labels(keywords.classes, ids, is_truth=True)
    true = numbers(seen.true, true_labels)
    predicted_labels = Labels(true_labels.classes, ids)
    predicted = {} if has_clusters else numbers(seen.predicted, predicted_labels)
    # Unlike a dataset, the videos at hand may lack a class that a keyword names.
    labels = Labels(predicted_labels.classes, ids, is_truth=True)
    for name in _texts(frozenset[Label]().union(*keywords.named.values())):
        labels.named(name)
    roles = roles_of(_as_dataset(keywords, labels), labels, "", log)
    check_groups_fit(keywords.protocol.scores + keywords.metrics, roles, log)
    if has_clusters:
        predicted = _cluster_numbers(seen.predicted, roles.classes)
    return Classes(true, predicted, predicted_labels.classes, roles, labels.classes)


def _as_dataset(keywords: Keywords, labels: Labels) -> Dataset:
    """Unless `classes` lists all, a group keeps only the classes that are at hand."""

    def is_kept(member: Label) -> bool:
        return bool(keywords.classes) or member in keywords.merge or labels.knows(str(member))

    return Dataset(
        keywords.dataset,
        background=_texts(keywords.background),
        padding=_texts(keywords.padding),
        ignore=_texts(keywords.ignore),
        merge={str(coarse): _texts(members) for coarse, members in keywords.merge.items()},
        groups={group: _texts(filter(is_kept, members)) for group, members in keywords.groups.items()},
        fps=keywords.fps,
        boundaries=keywords.boundaries,
    )


def _cluster_numbers(clusters: frozenset[Label], classes: int) -> dict[Label, int]:
    """On from the classes, in the order of their ids."""
    if max(len(clusters), classes) > limits.CLUSTERS:
        raise InputError(f"the labels pass the limit of {limits.CLUSTERS:,} for a matching. Are they frame numbers?")
    labels, ordered = Labels([]), sorted(clusters, key=lambda cluster: id_order(str(cluster)))
    return {cluster: classes + labels.index(str(cluster)) for cluster in ordered}


def _texts(labels: Iterable[Label]) -> tuple[str, ...]:
    return tuple(map(str, in_order(labels)))
