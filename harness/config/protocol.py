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
    for name in names:
        if not _is_metric(name, protocol):
            log.error(place, _complaint(name, protocol, tuple(groups)))


def _is_metric(name: str, protocol: Protocol) -> bool:
    try:
        metric(name, protocol)
    except KeyError:
        return False
    return True


def _complaint(name: str, protocol: Protocol, groups: Sequence[str]) -> str:
    owners = {score: family for family, rules in FAMILIES.items() for score in rules.scores}
    owners = {score: family for score, family in owners.items() if not _is_metric(score, protocol)}
    spelt = re.sub(r"[@_]?0?\.([0-9]{1,2})(?![0-9%p])", lambda found: f"_{found[1]:0<2}", name)  # an IoU of 0.5 is 50
    usable = [form for form in _metrics_like(spelt, protocol, groups) if _is_metric(form, protocol)]
    closest = nearest(spelt, [*usable, *owners])
    if closest and closest[0] in owners:
        text = f"the metric {closest[0]} belongs to the family {owners[closest[0]]}, not {protocol.family}."
        if closest[0] == "mof":
            return f"{text} Here the share of correct frames is `acc`."
        return f"{text} Remove it, or choose a protocol of that family: `tas-harness list protocols` shows them."
    if name.casefold().startswith("bound"):
        rule = "A tolerance is in frames, as in boundary_f1_30, or in percent of the video, as in boundary_f1_5pct."
    else:
        rule = "Thresholds are percentages from 1 to 100."
    return f"unknown metric {quoted(name)}. {suggestion(spelt, usable)} {rule}"


def _metrics_like(name: str, protocol: Protocol, groups: Sequence[str]) -> list[str]:
    """Return every form of metric, with the number that `name` has."""
    found = re.search(r"[0-9]{1,9}(\.[0-9]{1,3})?", re.sub("f1", "", name, count=1, flags=re.IGNORECASE))
    number = float(found[0]) if found else 0
    threshold = round(number) if 1 <= number <= 100 else 75
    if re.search("%|pct|percent", name, re.IGNORECASE):
        tolerance = f"{number if 0 < number <= 100 else 5:g}pct"
    else:
        tolerance = f"{number:.0f}" if found else "5pct"
    by_class = ["acc_class", "jaccard", f"f1_class_{threshold}", f"f1_class_all_{threshold}"]
    named = [group for group in groups if nearest(group, re.split("[^0-9a-zA-Z]+", name))]
    forms = [
        *METRICS,
        *family_metrics(protocol),
        *(f"{kind}_{threshold}" for kind in DETECTION),
        *by_class,
        *(f"boundary_{kind}_{tolerance}" for kind in DETECTION),
        *(f"{form}_{group}" for group in named for form in by_class if form[0] == name[0].casefold()),
    ]
    return list(dict.fromkeys(forms))
