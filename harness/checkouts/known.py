"""The methods whose checkouts are known by their files, and the protocol that follows."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec
import yaml

from harness.config import bundled
from harness.config.benchmark import Benchmark, Request
from harness.config.benchmark_file import load_benchmark
from harness.config.model import Model
from harness.config.protocol import DEFAULT
from harness.problems import Log, in_prose


@dataclass(frozen=True)
class Method:
    """An entry of configs/checkouts.yaml."""

    name: str
    title: str
    markers: tuple[str, ...]
    markers_are_inherited: bool = False  # its descendants have them too, so they count only where no other does
    protocol: str | None = None  # of its own evaluator, where that is not its benchmark's
    other_paths: tuple[str, ...] = ()
    saves_beside_labels: bool = False
    on_labels: str = ""  # advice where they are not found
    on_predictions: str = ""


@dataclass(frozen=True)
class Checkout:
    method: Method
    folder: Path
    markers: tuple[str, ...]  # those that it has

    @cached_property
    def benchmark(self) -> Benchmark:
        return load_benchmark(Request(str(bundled.path("benchmark", self.method.name))), Log())

    @property
    def data(self) -> Path:
        return self.folder / self.benchmark.settings.data

    @property
    def warning(self) -> str:
        return self.benchmark.settings.warning

    def model_on(self, dataset: str) -> Model:
        """How its predictions are read. A dataset that its benchmark lacks is read like the first that it has."""
        entries = self.benchmark.entries
        own = [entry for entry in entries if entry.dataset == dataset]
        return (own or [entry for entry in entries if "{dataset}" in entry.model.path])[0].model

    def advice_on_predictions(self, dataset: str) -> str:
        method = self.method
        return (
            f"{method.title}'s predictions should be at {self.model_on(dataset).path}. {method.on_predictions}".strip()
        )


@dataclass(frozen=True)
class ProtocolChoice:
    reference: str  # a bundled name, or a file
    reason: str


def recognise(folder: Path, log: Log) -> Checkout | None:
    marked = [
        Checkout(method, folder, markers)
        for method in methods()
        if (markers := tuple(marker for marker in method.markers if os.path.isfile(folder / marker)))
    ]
    marked = [each for each in marked if not each.method.markers_are_inherited] or marked
    if not marked:
        return None
    checkout = max(marked, key=lambda each: len(each.markers) / len(each.method.markers))
    if len(marked) > 1:
        owners = in_prose([f"{each.method.title} ({each.markers[0]})" for each in marked])
        text = f"has files of {owners}, and was taken for {checkout.method.title}'s checkout."
        log.warn(str(folder.absolute()), f"{text} If it is not, give --protocol.")
    if checkout.warning:
        log.warn("", checkout.warning)
    return checkout


def choose_protocol(given: str | None, checkout: Checkout | None) -> ProtocolChoice:
    if given:
        return ProtocolChoice(given, "as --protocol asks")
    if checkout is None:
        return ProtocolChoice(DEFAULT, "the default, since the folder is not a known method's checkout")
    method = checkout.method
    reason = f"that of {method.title}'s own evaluator, since the folder has its {checkout.markers[0]}"
    return ProtocolChoice(method.protocol or checkout.benchmark.settings.protocol, reason)


@cache
def methods() -> list[Method]:
    entries = yaml.safe_load((bundled.FOLDER / "checkouts.yaml").read_bytes())
    return [msgspec.convert({"name": name, **keys}, Method) for name, keys in entries.items()]
