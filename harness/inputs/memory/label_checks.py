"""The labels that an evaluator has seen, held against each other and against its keywords."""

from collections import Counter

from harness.config.groups import named_groups
from harness.errors import Log
from harness.inputs.dataset.groups import warn_of_ungrouped
from harness.inputs.memory.classes import SeenLabels, number_classes
from harness.inputs.memory.keywords import DEFAULT_BACKGROUND, Keywords
from harness.inputs.memory.values import BATCH_PADDING, are_ids, in_order, is_negative
from harness.wording import listed, nearest, quoted


def check_labels(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    """After a batch that brings a new label."""
    _check_kinds(seen, keywords, log)
    _check_group_kinds(seen, keywords, log)
    log.raise_problems()
    number_classes(seen, keywords, log)  # refuses now what `compute` would
    _warn_of_filler(seen, keywords, log)


def warn_of_names(seen: SeenLabels, names: list[str], keywords: Keywords, log: Log) -> None:
    """What shows only once every batch is in. `names` are those of the numbered classes."""
    _warn_of_spellings(seen, names, keywords, log)
    _warn_of_group_spellings(seen, keywords, log)
    _warn_of_unknown_order(seen, keywords, log)


def _check_kinds(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    """Names are compared with names, and ids with ids."""
    filler = {label for label in keywords.ignore if is_negative(label)}  # may pad names too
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
        text = "with ids, say which are background, such as `background=[10]`, or `[]` for none."
        if keywords.bundled and keywords.bundled.background:
            text += " The dataset knows its background by name, and ids have no names unless `classes` gives them."
        log.error("background", text)
        return
    for key, labels in keywords.named.items():
        for label in in_order(labels - filler):
            if isinstance(label, str) != uses_names and (key != "background" or has_background):
                kind = "names" if uses_names else "ids"
                log.error(key, f"holds {label!r}, but the labels are {kind}. Use the same kind.")
    if uses_names and has_background and keywords.background == DEFAULT_BACKGROUND and are_ids(true | predicted):
        remedy = "Say which are background, such as ['10'], or [] for none."
        log.error("background", f"the labels are ids written as text. {remedy}")


def _warn_of_filler(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    """A negative id usually pads a batch, though -1 is some datasets' background."""
    classes = seen.true if keywords.protocol.has_clusters else seen.true | seen.predicted
    for label in in_order(filter(is_negative, classes - keywords.cut)):
        remedy = f"If it pads a batch, pass `ignore=[{label!r}]`, or a `mask`."
        if label in keywords.padding or (label in keywords.background and str(label) != "-1"):
            key = "padding" if label in keywords.padding else "background"
            log.warn(key, f"it names a class of the dataset, so the frames of {label} are still scored. {remedy}", key)
        elif label not in keywords.background and label not in keywords.named["merge"]:
            log.warn("", f"the id {label} is scored as a class. {remedy}", "negative")
    if BATCH_PADDING in seen.predicted & keywords.cut:
        text = f"{BATCH_PADDING} stands where the truth has a label, and counts as wrong."
        log.warn("predictions", f"{text} Predict every frame of the truth.", "short")


def _warn_of_spellings(seen: SeenLabels, names: list[str], keywords: Keywords, log: Log) -> None:
    if not any(isinstance(label, str) for label in seen.true):
        return
    named = set(keywords.merge).union(*keywords.named.values())
    actions = [name for name in names if name not in named]
    for key, labels in keywords.named.items():
        for label in map(str, in_order(labels)):
            if label not in names and (close := nearest(label, actions, cutoff=0.85)):
                log.warn(key, f"no frame is {label!r}, but some are {close[0]!r}, and are scored as an action.")
    spellings = Counter(name.casefold() for name in names)
    twins = [name for name in names if spellings[name.casefold()] > 1]
    if not keywords.merged.issuperset(twins):
        log.warn("", f"{listed(map(repr, twins))} differ only in letter case, and count as different classes.", "case")


def _warn_of_unknown_order(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    true, protocol = seen.true - keywords.cut, keywords.protocol
    has_order = keywords.classes or are_ids(true) or true <= keywords.merged
    if protocol.has_clusters and protocol.cluster_scores == "tw-finch" and not has_order:
        text = f"under {protocol.name}, the classes' ids break ties, and the names were taken in alphabetical order."
        log.warn("classes", f"{text} Give them in the order of the dataset's mapping as `classes=`.")


def _check_group_kinds(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    """A group of names finds no class among ids, and the other way round."""
    labels = seen.true - keywords.cut
    if not labels or keywords.classes:
        return
    for group, members in keywords.groups.items():
        members = members.difference(keywords.merge)
        if members and labels.isdisjoint(members) and are_ids(members) != are_ids(labels):
            theirs, ours = ("ids" if are_ids(each) else "names" for each in (members, labels))
            remedy = f"Give all names as `classes=`, or `groups=` with {ours}."
            log.error("groups", f"the group {quoted(group)} has {theirs}, but the labels are {ours}. {remedy}")


def _warn_of_group_spellings(seen: SeenLabels, keywords: Keywords, log: Log) -> None:
    if not named_groups(keywords.metrics + keywords.protocol.scores):
        return
    names = {label for label in seen.true if isinstance(label, str)} - keywords.cut
    if keywords.bundled and "groups" in keywords.left_out:
        every_name = set(keywords.classes) - keywords.cut or names
        if outside := every_name.difference(*keywords.bundled.groups.values()):
            warn_of_ungrouped(sorted(outside), log)
        return
    for group, members in keywords.groups.items():
        for member in sorted(map(str, members - names - keywords.merge.keys() - set(keywords.classes))):
            if not are_ids([member]) and (close := nearest(member, sorted(names - members), cutoff=0.85)):
                text = f"no true frame is {member!r}, but some are {listed(map(repr, close))}"
                log.warn("groups", f"{text}, which the group {quoted(group)} lacks. Is it misspelt?")
