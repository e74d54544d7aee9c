"""An evaluator's groups of classes: its keyword `groups`, or else those of a bundled dataset."""

from collections.abc import Collection

from harness.config.groups import named_groups
from harness.inputs.dataset.groups import warn_of_ungrouped
from harness.inputs.labels import Labels
from harness.inputs.memory.keywords import Keywords
from harness.inputs.memory.values import Label, are_ids
from harness.problems import Log, listed, nearest, quoted


def groups_among(labels: Labels, keywords: Keywords) -> dict[str, tuple[str, ...]]:
    """As a dataset file has them. Unless `classes` lists all, the videos at hand may lack a class of a group."""
    return {
        group: tuple(sorted(name for name in map(str, members) if keywords.classes or labels.knows(name)))
        for group, members in keywords.groups.items()
    }


def check_group_kinds(true_labels: Collection[Label], keywords: Keywords, log: Log) -> None:
    """A group of names finds no class among ids, and the other way round."""
    labels = set(true_labels) - keywords.cut
    if not labels or keywords.classes:
        return
    for group, members in keywords.groups.items():
        members = members.difference(keywords.merge)
        if members and labels.isdisjoint(members) and are_ids(members) != are_ids(labels):
            theirs, ours = ("ids" if are_ids(each) else "names" for each in (members, labels))
            remedy = f"Give all names as `classes=`, or `groups=` with {ours}."
            log.error("groups", f"the group {quoted(group)} has {theirs}, but the labels are {ours}. {remedy}")


def warn_of_group_spellings(true_labels: Collection[Label], keywords: Keywords, log: Log) -> None:
    """These show only once every batch is in."""
    if not named_groups(keywords.metrics + keywords.protocol.scores):
        return
    names = {label for label in true_labels if isinstance(label, str)} - keywords.cut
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
