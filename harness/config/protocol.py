"""Protocol files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from harness.config import bundled
from harness.config.validation import Step, Text, checked
from harness.config.yaml_file import read_yaml
from harness.problems import Log, quoted, suggestion
from harness.scoring.metrics import METRICS, metric
from harness.scoring.metrics.segments import DETECTION
from harness.scoring.protocol import FAMILIES, Protocol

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


def check_metrics(names: Sequence[str], place: str, log: Log, protocol: Protocol) -> None:
    owners = {name: family for family, rules in FAMILIES.items() for name in rules.scores}
    for name in names:
        try:
            metric(name, protocol)
        except KeyError:
            if name not in owners:
                _refuse_unknown(name, list(owners), place, log)
            else:
                remedy = "Remove it, or choose a protocol of that family: `tas-harness list protocols` shows them."
                log.error(
                    place, f"the metric {name} belongs to the family {owners[name]}, not {protocol.family}. {remedy}"
                )


def _refuse_unknown(name: str, headlines: Sequence[str], place: str, log: Log) -> None:
    digits = "".join(filter(str.isdigit, name.removeprefix("f1").removeprefix("F1")))[:3].lstrip("0")
    threshold = digits if digits and int(digits) <= 100 else "75"
    known = [
        *METRICS,
        *(f"{kind}_{threshold}" for kind in DETECTION),
        *(each for each in headlines if not each.startswith("f1")),
    ]
    remedy = suggestion(name, dict.fromkeys(known))
    log.error(place, f"unknown metric {quoted(name)}. {remedy} Thresholds are percentages from 1 to 100.")
