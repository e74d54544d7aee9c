"""From the labels that an evaluator has seen to numbered classes and their roles."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from harness import limits
from harness.config.dataset import Dataset
from harness.inputs.cells import parse_whole_number
from harness.inputs.clusters import id_order
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.dataset.groups import check_groups_fit
from harness.inputs.dataset.roles import roles_of
from harness.inputs.labels import Labels
from harness.inputs.memory.groups import groups_among
from harness.inputs.memory.keywords import DEFAULT_BACKGROUND, Keywords
from harness.inputs.memory.values import BATCH_PADDING, TOO_MANY_LABELS, Label, are_ids
from harness.problems import BadFile, InputError, Log, listed, nearest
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
    ids = ClassMap("`classes`", dict(enumerate(keywords.classes))) if keywords.classes else None

    def resolver(classes: Sequence[str], *, is_truth: bool) -> Labels:
        return Labels(classes, ids, is_open=True, written_as=None, is_truth=is_truth)

    def number(labels: Labels, label: Label) -> int:
        return labels.named(str(label)) if label in keywords.cut else labels.index(str(label))

    has_clusters = keywords.protocol.has_clusters
    if has_clusters:
        # The classes' order breaks ties, so what is no class of the dataset must not have a say in it.
        fillers = {label: frozenset([label]) for label in keywords.ignore if keywords.merge and _is_negative(label)}
        keywords = replace(keywords, background=frozenset(), padding=frozenset(), merge=keywords.merge | fillers)
    try:
        true_labels = resolver(keywords.classes, is_truth=True)
        true = {label: number(true_labels, label) for label in in_order(seen.true)}
        predicted_labels = resolver(true_labels.classes, is_truth=False)
        predicted = (
            {} if has_clusters else {label: number(predicted_labels, label) for label in in_order(seen.predicted)}
        )
        # Unlike a dataset, the videos at hand may lack a class that a keyword names.
        labels = resolver(predicted_labels.classes, is_truth=True)
        for label in in_order(set(keywords.merge).union(*keywords.named.values())):
            labels.named(str(label))
    except BadFile as fault:
        raise InputError(TOO_MANY_LABELS if fault.kind == "size" else fault.text) from None
    dataset = Dataset(
        keywords.dataset,
        background=_texts(keywords.background),
        padding=_texts(keywords.padding),
        ignore=_texts(keywords.ignore),
        merge={str(coarse): _texts(members) for coarse, members in keywords.merge.items()},
        groups=groups_among(labels, keywords),
        fps=keywords.fps,
        boundaries=keywords.boundaries,
    )
    roles = roles_of(dataset, labels, "", log)
    check_groups_fit(keywords.protocol.scores + keywords.metrics, roles, log)
    if has_clusters:
        clusters = sorted(seen.predicted, key=lambda label: id_order(str(label)))
        if max(len(clusters), roles.classes) > limits.CLUSTERS:
            raise InputError(
                f"the labels pass the limit of {limits.CLUSTERS:,} for a matching. Are they frame numbers?"
            )
        predicted = {label: number for number, label in enumerate(clusters, roles.classes)}
    return Classes(true, predicted, predicted_labels.classes, roles, labels.classes)


def check_kinds(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    """Names are compared with names, and ids with ids."""
    filler = {label for label in keywords.ignore if _is_negative(label)}  # may pad names too
    true, predicted = seen.true - filler, seen.predicted - filler
    if keywords.protocol.has_clusters:
        predicted = frozenset()  # their ids are compared with nothing
    if not true or keywords.classes:  # with `classes`, a name and its id are one label
        return
    is_name = {isinstance(label, str) for label in true | predicted}
    one_side_is_ids = bool(predicted) and are_ids(true) != are_ids(predicted) and not true & predicted
    if len(is_name) > 1 or one_side_is_ids:
        ours, theirs = (listed(map(repr, in_order(side)), 3) for side in (true, predicted))
        sides = f"the truths hold {ours}, and the predictions {theirs}"
        log.error("", f"names and ids are mixed: {sides}. Use the same kind on both sides.")
        return
    uses_names, has_background = is_name == {True}, keywords.protocol.has_background
    if not uses_names and has_background and "background" in keywords.left_out:
        log.error("background", "with ids, say which are background, such as `background=[10]`, or `[]` for none.")
        return
    for key, labels in keywords.named.items():
        for label in in_order(labels - filler):
            if isinstance(label, str) != uses_names and (key != "background" or has_background):
                kind = "names" if uses_names else "ids"
                log.error(key, f"holds {label!r}, but the labels are {kind}. Use the same kind.")
    if uses_names and has_background and keywords.background == DEFAULT_BACKGROUND and are_ids(true | predicted):
        remedy = "Say which are background, such as ['10'], or [] for none."
        log.error("background", f"the labels are ids written as text. {remedy}")


def warn_of_filler(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    """A negative id usually pads a batch, though -1 is some datasets' background."""
    classes = seen.true if keywords.protocol.has_clusters else seen.true | seen.predicted
    for label in in_order(filter(_is_negative, classes - keywords.cut)):
        remedy = f"If it pads a batch, pass `ignore=[{label!r}]`, or a `mask`."
        if label in keywords.padding or (label in keywords.background and str(label) != "-1"):
            key = "padding" if label in keywords.padding else "background"
            log.warn(key, f"it names a class of the dataset, so the frames of {label} are still scored. {remedy}", key)
        elif label not in keywords.background and label not in keywords.named["merge"]:
            log.warn("", f"the id {label} is scored as a class. {remedy}", "negative")
    if BATCH_PADDING in seen.predicted & keywords.cut:
        text = f"{BATCH_PADDING} stands where the truth has a label, and counts as wrong."
        log.warn("predictions", f"{text} Predict every frame of the truth.", "short")


def warn_of_spellings(seen: SeenLabels, classes: Classes, keywords: Keywords, log: Log) -> None:
    """These show only once every batch is in."""
    if not any(isinstance(label, str) for label in seen.true):
        return
    named = set(keywords.merge).union(*keywords.named.values())
    actions = [name for name in classes.names if name not in named]
    for key, labels in keywords.named.items():
        for label in _texts(labels):
            if label not in classes.names and (close := nearest(label, actions, cutoff=0.85)):
                log.warn(key, f"no frame is {label!r}, but some are {close[0]!r}, and are scored as an action.")
    spellings = Counter(name.casefold() for name in classes.names)
    twins = [name for name in classes.names if spellings[name.casefold()] > 1]
    if not keywords.named["merge"].union(keywords.merge).issuperset(twins):
        log.warn("", f"{listed(map(repr, twins))} differ only in letter case, and count as different classes.", "case")


def warn_of_unknown_order(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    true, protocol = seen.true - keywords.cut, keywords.protocol
    has_order = keywords.classes or are_ids(true) or true <= keywords.named["merge"].union(keywords.merge)
    if protocol.has_clusters and protocol.cluster_scores == "tw-finch" and not has_order:
        text = f"under {protocol.name}, the classes' ids break ties, and the names were taken in alphabetical order."
        log.warn("classes", f"{text} Give them in the order of the dataset's mapping as `classes=`.")


def in_order(labels: Iterable[Label]) -> list[Label]:
    return sorted(labels, key=lambda label: (isinstance(label, str), label))


def _texts(labels: Iterable[Label]) -> tuple[str, ...]:
    return tuple(map(str, in_order(labels)))


def _is_negative(label: Label) -> bool:
    return (label if isinstance(label, int) else parse_whole_number(label) or 0) < 0
