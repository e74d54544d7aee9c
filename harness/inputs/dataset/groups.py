"""A dataset's `groups`, from names to class numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from harness.config import bundled
from harness.config.dataset import Dataset, bundled_dataset
from harness.config.groups import named_groups
from harness.errors import Log
from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Batch
from harness.wording import in_prose, listed, quoted

FindClasses = Callable[[Sequence[str], Log], list[int]]  # logs the names that it does not find


def named_in_part(
    named: set[int], members: Iterable[int], merged: Sequence[int], names: Sequence[str]
) -> list[tuple[str, str]]:
    """Each named class that `merge` joins with one of `members` that is not named; and the class that both become."""
    broken = {merged[member] for member in members if member not in named} - named
    return [(quoted(names[label]), quoted(names[merged[label]])) for label in sorted(named) if merged[label] in broken]


def number_groups(
    dataset: Dataset, find: FindClasses, names: Sequence[str], merged: Sequence[int], fine_classes: int, log: Log
) -> tuple[dict[str, tuple[int, ...]], dict[str, str]]:
    """The groups, as classes after `merge`; and for each bundled group that does not fit these classes, the reason."""
    groups, unfit = {}, {}
    for group, members in dataset.groups.items():
        faults = Log(log.scope)
        named = set(find(members, faults))
        for part, whole in named_in_part(named, range(fine_classes), merged, names):
            text = f"the group {quoted(group)} has {part}, which `merge` makes part of {whole}."
            faults.error("", f"{text} Name {whole} in its place, or leave it out.")
        if not faults.failed:
            groups[group] = tuple(sorted({merged[label] for label in named}))
        elif _is_bundled(dataset, group):
            unfit[group] = faults.problems.by_scope()[log.scope][0].partition(". ")[0]
        else:
            log.absorb(faults)
    return groups, unfit


def check_groups_fit(metrics: Iterable[str], roles: ClassRoles, log: Log) -> None:
    for group, name in named_groups(metrics).items():
        if group in roles.unfit_groups:
            text = f"the metric {name} is for the bundled group {quoted(group)}, which does not fit these classes"
            log.error("", f"{text}: {roles.unfit_groups[group]}. Give the dataset its own `groups`.")


def warn_of_groups(
    metrics: Iterable[str],
    dataset: Dataset,
    roles: ClassRoles,
    names: Sequence[str],
    splits: Mapping[str, Batch],
    log: Log,
) -> None:
    """Of what would make a named group's score mean less than it seems to."""
    groups = [group for group in named_groups(metrics) if group in roles.groups]
    if not groups:
        return
    becomes = np.array(roles.becomes)
    present = {name: set(becomes[np.setdiff1d(truth.labels, roles.ignore)].tolist()) for name, truth in splits.items()}
    for group in groups:
        if empty := [name for name, classes in present.items() if classes.isdisjoint(roles.groups[group])]:
            where = "the truth" if len(empty) == len(splits) else f"the truth of split {in_prose(empty)}"
            result = "empty" if len(empty) == len(splits) else "empty there, and the means are over the other splits"
            log.warn("", f"{where} has no class of the group {quoted(group)}, so its scores are {result}.")
    # The bundled groups hold every class between them, so that `tail` is all but `head`.
    outside = set().union(*present.values()).difference(*roles.groups.values())
    if outside and not roles.unfit_groups and all(_is_bundled(dataset, group) for group in dataset.groups):
        warn_of_ungrouped([names[label] for label in sorted(outside)], log)


def warn_of_ungrouped(classes: Sequence[object], log: Log) -> None:
    text = f"the bundled groups have no place for {listed(classes)}, which no group's score therefore counts."
    log.warn("", f"{text} To count every class, give your own `groups`.", "ungrouped")


def _is_bundled(dataset: Dataset, group: str) -> bool:
    """By its classes, since a dataset that extends a bundled one may have another name."""
    return (group, dataset.groups[group]) in _bundled_groups()


@cache
def _bundled_groups() -> list[tuple[str, tuple[str, ...]]]:
    return [pair for name in bundled.names("dataset") for pair in bundled_dataset(name).groups.items()]
