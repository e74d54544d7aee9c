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
from harness.scoring.protocol import Protocol

DEFAULT = "mstcn"
Steps = Annotated[dict[Text, Step], Meta(description="a mapping of datasets to whole numbers, such as {mine: 2}")]
Headline = Annotated[tuple[Text, ...], Meta(min_length=1, description="a list of metrics, such as [acc, edit]")]


def load_protocol(reference: str, folder: Path, place: str, log: Log) -> Protocol:
    """A bundled or a user's protocol. After a logged problem the default stands in, so that checking can go on."""
    if reference in bundled.names("protocol"):
        return bundled_protocol(reference)
    file = bundled.find("protocol", reference, folder, place, log)
    protocol = _read(file, log) if file else Protocol(DEFAULT)
    if protocol.name in bundled.names("protocol") and protocol != bundled_protocol(protocol.name):
        log.warn(str(file), f"it differs from the bundled protocol {protocol.name}. Give it a `name` of its own.")
        return replace(protocol, name=f"{protocol.name} (modified)")
    return protocol


@cache
def bundled_protocol(name: str) -> Protocol:
    log = Log()
    protocol = _read(bundled.path("protocol", name), log)
    log.raise_problems()
    return protocol


def bundled_protocols() -> list[Protocol]:
    """The default first."""
    names = sorted(bundled.names("protocol"), key=lambda name: name != DEFAULT)
    return [bundled_protocol(name) for name in names]


def _read(file: Path, log: Log) -> Protocol:
    section = read_yaml(file, log)
    if section is None:
        return Protocol(file.stem)
    values = checked(section, Protocol, log=log, name=Text, description=Text, score_every=Steps, scores=Headline)
    check_metrics(values.get("scores", ()), section.place("scores"), log)
    protocol = Protocol(**{"name": file.stem, **values})
    return replace(protocol, drop=tuple(sorted(set(protocol.drop))))


def check_metrics(names: Sequence[str], place: str, log: Log) -> None:
    for name in names:
        try:
            metric(name)
        except KeyError:
            digits = "".join(filter(str.isdigit, name.removeprefix("f1").removeprefix("F1")))[:3].lstrip("0")
            threshold = digits if digits and int(digits) <= 100 else "75"
            remedy = suggestion(name, [*METRICS, *(f"{kind}_{threshold}" for kind in DETECTION)])
            log.error(place, f"unknown metric {quoted(name)}. {remedy} Thresholds are percentages from 1 to 100.")
