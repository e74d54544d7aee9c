"""The methods whose checkouts are known by their files, and the protocol that follows."""

import os
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import msgspec
import yaml

from harness.config import bundled
from harness.config.benchmark import Benchmark, Request
from harness.config.benchmark_file import load_benchmark
from harness.config.model import Model
from harness.config.protocol import DEFAULT
from harness.errors import Log
from harness.scoring.protocol import Protocol
from harness.wording import in_prose


@dataclass(frozen=True)
class Method:
    """An entry of configs/checkouts.yaml."""

    name: str
    title: str
    markers: tuple[str, ...]
    markers_are_inherited: bool = False  # its descendants have them too, so they count only where no other does
    forked_from: tuple[str, ...] = ()  # methods whose markers its checkout may have too
    benchmark: str | None = None  # where that has another name
    protocol: str | None = None  # of its own evaluator, where that is not its benchmark's
    other_paths: tuple[str, ...] = ()
    saves_beside_labels: bool = False
    on_labels: str = ""  # advice where they are not found
    on_predictions: str = ""
    note: str = ""  # said by `eval` and `init` once they have found predictions


@dataclass(frozen=True)
class Checkout:
    method: Method
    folder: Path
    markers: tuple[str, ...]  # those that it has

    @cached_property
    def benchmark(self) -> Benchmark:
        return load_benchmark(Request(str(bundled.path("benchmark", self.method.benchmark or self.method.name))), Log())

    @property
    def data(self) -> Path:
        return self.folder / self.benchmark.settings.data

    @property
    def warning(self) -> str:
        return self.benchmark.settings.warning

    def models_on(self, dataset: str) -> dict[str, Model]:
        """Its benchmark's models. A dataset that the benchmark lacks is read like one that it has."""
        entries = self.benchmark.entries
        if own := {entry.name: entry.model for entry in entries if entry.dataset == dataset}:
            return own
        like = next((entry for entry in entries if "{dataset}" in entry.model.path), entries[0]).dataset
        folder = next(each.folder or like for each in self.benchmark.datasets if each.name == like)
        return {
            name: replace(model, path=model.path.replace(f"/{folder}/", "/{dataset}/"), reproduces=None)
            for name, model in self.models_on(like).items()
        }

    def advice_on_predictions(self, dataset: str) -> str:
        paths = " or ".join(model.path for model in self.models_on(dataset).values())
        return f"{self.method.title}'s predictions should be at {paths}. {self.method.on_predictions}".strip()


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
    parents = {name for each in marked for name in each.method.forked_from}
    marked = [each for each in marked if each.method.name not in parents]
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


def further_metrics(checkout: Checkout | None, protocol: Protocol) -> tuple[str, ...]:
    """What the checkout's evaluator prints besides the usual five."""
    return checkout.benchmark.settings.metrics if checkout and protocol.family == "supervised" else ()


@cache
def methods() -> list[Method]:
    entries = yaml.safe_load((bundled.FOLDER / "checkouts.yaml").read_bytes())
    return [msgspec.convert({"name": name, **keys}, Method) for name, keys in entries.items()]
