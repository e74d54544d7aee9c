"""Protocol files, and the metrics that a protocol allows."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from harness.config import bundled
from harness.config.validation import Step, Text, checked
from harness.config.yaml_file import read_yaml
from harness.errors import Log
from harness.scoring.metrics import METRICS, family_metrics, group_of, metric
from harness.scoring.metrics.standard import DETECTION
from harness.scoring.protocol import FAMILIES, Protocol
from harness.wording import in_prose, nearest, quoted, suggestion

DEFAULT = "mstcn"
_WITH_A_NUMBER = (*DETECTION, "f1_class", *(f"boundary_{kind}" for kind in DETECTION))
_ON_NUMBERS = "Thresholds are percentages from 1 to 100. A boundary's tolerance is in frames, or in percent with `pct`."
Steps = Annotated[dict[Text, Step], Meta(description="a mapping of datasets to whole numbers, such as {mine: 2}")]
Headline = Annotated[tuple[Text, ...], Meta(min_length=1, description="a list of metrics, such as [acc, edit]")]


def load_protocol(reference: str, folder: Path, place: str, log: Log) -> Protocol:
    """Read a bundled or a user's protocol. After a logged problem the default stands in, so that checking goes on."""
    names = bundled.names("protocol")
    if reference in names:
        return bundled_protocol(reference)
    if (file := bundled.find("protocol", reference, folder, place, log)) is None:
        return Protocol(DEFAULT)
    protocol = _read(file, log)
    if (name := protocol.name.casefold()) in names:
        original = bundled_protocol(name)
        if protocol != original or protocol.scores != original.scores:
            text = f"it differs from the bundled protocol {name}, but its scores would be printed under that name."
            log.error(str(file), f"{text} Give it a `name` of its own.")
    return protocol


@cache
def bundled_protocol(name: str) -> Protocol:
    log = Log()
    protocol = _read(bundled.path("protocol", name), log)
    log.raise_problems()
    return protocol


def bundled_protocols(family: str | None = None) -> list[Protocol]:
    """Return the bundled protocols of one family, or of all, with the default first."""
    names = sorted(bundled.names("protocol"), key=lambda name: name != DEFAULT)
    return [protocol for protocol in map(bundled_protocol, names) if family in (None, protocol.family)]


def _read(file: Path, log: Log) -> Protocol:
    section = read_yaml(file, log)
    if section is None:
        return Protocol(file.stem)
    values = checked(section, Protocol, log=log, name=Text, description=Text, score_every=Steps, scores=Headline)
    family = values.get("family", Protocol.family)
    rules = FAMILIES[family]
    is_family_known = "family" in values or "family" not in section
    for key in values:
        owners = [name for name, other in FAMILIES.items() if key in other.keys]
        if owners and family not in owners and is_family_known:
            remedy = f"Remove it, or set `family: {owners[0]}`."
            log.error(section.place(key), f"`{key}` belongs to another family than {family}. {remedy}")
    defaults = Protocol(file.stem, scores=rules.scores, drop=Protocol.drop if "drop" in rules.keys else ())
    protocol = replace(defaults, **values)
    check_metrics(values.get("scores", ()), section.place("scores"), log, protocol)
    return replace(protocol, drop=tuple(sorted(set(protocol.drop))), scores=tuple(dict.fromkeys(protocol.scores)))


def check_score_every(protocol: Protocol, datasets: Collection[str], log: Log) -> None:
    """Refuse an unknown name in `score_every` that may be meant for one of these datasets, which would go unthinned."""
    known = bundled.names("dataset")
    for name in protocol.score_every.keys() - {*datasets, *known}:
        for dataset in (dataset for dataset in datasets if dataset not in protocol.score_every):
            if dataset not in known or nearest(name, [dataset]):
                text = f"`score_every` names {name}, which is not one of the datasets, and does not name {dataset}."
                remedy = f"Correct the name, or add `{dataset}: 1` to score its every frame."
                log.error(f"protocol {protocol.name}", f"{text} {remedy}")


def named_groups(metrics: Iterable[str]) -> dict[str, str]:
    """Return each group of classes that these metrics name, with one of the metrics that does."""
    return {group: name for name in metrics if (group := group_of(name)) is not None}


def check_named_groups(metrics: Iterable[str], groups_of: Mapping[str, Collection[str]], place: str, log: Log) -> None:
    """Refuse a group that no dataset has, and warn of one that some lack. `groups_of` holds each dataset's."""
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


def check_metrics(names: Sequence[str], place: str, log: Log, protocol: Protocol, groups: Iterable[str] = ()) -> None:
    """Refuse names that are no metrics of the protocol. A suggestion may use the datasets' `groups` of classes."""
    known = [*family_metrics(protocol), *METRICS, *(f"acc_class_{group}" for group in groups)]
    for name in names:
        try:
            metric(name, protocol)
        except KeyError:
            number = found[1] if (found := re.search("[@_]([1-9][0-9]?)$", name)) else 50
            choices = dict.fromkeys([*known, *(f"{stem}_{number}" for stem in _WITH_A_NUMBER), "boundary_f1_5pct"])
            text = f"unknown metric {quoted(name)} for a protocol of the family {protocol.family}."
            log.error(place, f"{text} {suggestion(name.replace('%', 'pct'), choices)} {_ON_NUMBERS}")
