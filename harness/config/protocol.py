"""Protocol files."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from harness.config import bundled
from harness.config.validation import Step, Text, checked
from harness.config.yaml_file import read_yaml
from harness.errors import Log
from harness.scoring.metrics import METRICS, family_metrics, metric
from harness.scoring.metrics.segments import DETECTION
from harness.scoring.protocol import FAMILIES, Protocol
from harness.wording import nearest, quoted, suggestion

DEFAULT = "mstcn"
Steps = Annotated[dict[Text, Step], Meta(description="a mapping of datasets to whole numbers, such as {mine: 2}")]
Headline = Annotated[tuple[Text, ...], Meta(min_length=1, description="a list of metrics, such as [acc, edit]")]


def load_protocol(reference: str, folder: Path, place: str, log: Log) -> Protocol:
    """A bundled or a user's protocol. After a logged problem the default stands in, so that checking can go on."""
    if reference in bundled.names("protocol"):
        return bundled_protocol(reference)
    file = bundled.find("protocol", reference, folder, place, log)
    protocol = _read(file, log) if file else Protocol(DEFAULT)
    if protocol.name in bundled.names("protocol") and not _is_same(protocol, bundled_protocol(protocol.name)):
        log.warn(str(file), f"it differs from the bundled protocol {protocol.name}. Give it a `name` of its own.")
        return replace(protocol, name=f"{protocol.name} (modified)")
    return protocol


def _is_same(protocol: Protocol, other: Protocol) -> bool:
    return protocol == other and protocol.scores == other.scores


@cache
def bundled_protocol(name: str) -> Protocol:
    log = Log()
    protocol = _read(bundled.path("protocol", name), log)
    log.raise_problems()
    return protocol


def bundled_protocols(family: str | None = None) -> list[Protocol]:
    """Of one family, or of all; the default first."""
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
        owners = [name for name, own in FAMILIES.items() if key in own.keys]
        if owners and family not in owners and is_family_known:
            remedy = f"Remove it, or set `family: {owners[0]}`."
            log.error(section.place(key), f"`{key}` belongs to another family than {family}. {remedy}")
    defaults = Protocol(file.stem, scores=rules.scores, drop=Protocol.drop if "drop" in rules.keys else ())
    protocol = replace(defaults, **values)
    check_metrics(values.get("scores", ()), section.place("scores"), log, protocol)
    return replace(protocol, drop=tuple(sorted(set(protocol.drop))), scores=tuple(dict.fromkeys(protocol.scores)))


def check_metrics(names: Sequence[str], place: str, log: Log, protocol: Protocol, groups: Iterable[str] = ()) -> None:
    """`groups` are the datasets' groups of classes, which a suggestion may use."""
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
    owners = {own: family for family, rules in FAMILIES.items() for own in rules.scores}
    owners = {own: family for own, family in owners.items() if not _is_metric(own, protocol)}
    spelt = re.sub(r"[@_]?0?\.([0-9]{1,2})(?![0-9%p])", lambda found: f"_{found[1]:0<2}", name)  # an IoU of 0.5 is 50
    usable = [own for own in _like(spelt, protocol, groups) if _is_metric(own, protocol)]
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


def _like(name: str, protocol: Protocol, groups: Sequence[str]) -> list[str]:
    """Every form of metric, with the number that `name` has."""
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
        *(f"{own}_{group}" for group in named for own in by_class if own[0] == name[0].casefold()),
    ]
    return list(dict.fromkeys(forms))
