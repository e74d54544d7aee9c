"""A dataset's `groups` of classes, and the metrics that name them."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated

from msgspec import Meta

from harness.config.validation import Text, Texts
from harness.errors import Log
from harness.scoring.metrics import group_of
from harness.wording import in_prose, quoted, suggestion

ClassGroups = Annotated[dict[Text, Texts], Meta(description="a mapping of names to classes, such as {tail: [a, b]}")]
_COLUMN_ENDING = re.compile(r"(?:^|_)(sd|difference|p_holm)\Z")  # as in the column acc_class_sd


def check_group_names(groups: Mapping[str, Collection[object]], place: str, log: Log) -> None:
    for name, classes in groups.items():
        if found := _COLUMN_ENDING.search(name):
            text = f"the group {quoted(name)} would share its columns with each score's own `_{found[1]}`."
            log.error(place, f"{text} Rename it.")
        if not classes:
            log.error(place, f"the group {quoted(name)} has no class. List its classes, or remove it.")


def named_groups(metrics: Iterable[str]) -> dict[str, str]:
    """Each group that these metrics name, with one of them that does."""
    return {group: name for name in metrics if (group := group_of(name)) is not None}


def check_named_groups(metrics: Iterable[str], groups_of: Mapping[str, Collection[str]], place: str, log: Log) -> None:
    """`groups_of` holds each dataset's. Some datasets may lack a group, but not all."""
    known = dict.fromkeys(group for groups in groups_of.values() for group in groups)
    for group, name in named_groups(metrics).items():
        lacking = [dataset for dataset, groups in groups_of.items() if group not in groups]
        text = f"the metric {name} is for the group {quoted(group)}, which is not among the `groups`"
        text += f" of {in_prose(lacking)}." if any(lacking) else "."
        if group not in known:
            remedy = suggestion(group, known) if known else f"Define it, as in `groups: {{{group!r}: [a, b]}}`."
            log.error(place, f"{text} {remedy}")
        elif lacking:
            log.warn(place, f"{text} Its score there is empty.")
