"""What configs/checkouts.yaml knows: whose checkout a folder is, and where that method keeps its files."""

import os
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import yaml

from harness.config import bundled
from harness.errors import InputError
from harness.wording import in_prose

Keys = dict[str, Any]  # as they stand in a YAML file


@dataclass(frozen=True)
class LabelLayout:
    ground_truth: Keys
    split: Keys  # the list of each split's videos


@dataclass(frozen=True)
class Method:
    title: str = ""
    markers: tuple[str, ...] = ()
    markers_are_inherited: bool = False  # its many forks have them too, so they count only where no others do
    forked_from: tuple[str, ...] = ()  # methods whose markers its checkout may have too
    benchmark: str = ""  # where that has another name
    protocol: str = ""  # of its own evaluator, where that is not its benchmark's
    data: str = ""  # its labels' folder, where that is not its benchmark's
    other_paths: tuple[str, ...] = ()  # of predictions, besides its benchmark's
    separator: str = ""  # parts a prediction's labels, on a dataset whose mapping it parts too
    saves_beside_labels: bool = False  # its predictions' paths start at the dataset's folder
    models_are_one_run: bool = False  # so `eval` scores all of its benchmark's models, and does not ask for one
    on_labels: str = ""  # advice where they are not found
    on_predictions: str = ""
    note: str = ""  # said once its predictions are found


@dataclass(frozen=True)
class Catalogue:
    labels: list[LabelLayout]
    methods: dict[str, Method]


@dataclass(frozen=True)
class PredictionLayout:
    """Where a method saves one model's predictions, and the keys that read them."""

    name: str
    path: str
    keys: Keys


@dataclass(frozen=True)
class Checkout:
    name: str
    folder: Path
    markers: tuple[str, ...] = ()  # those that it has
    rivals: tuple["Checkout", ...] = ()  # other methods whose markers it has

    @property
    def method(self) -> Method:
        return catalogue().methods[self.name]

    @property
    def benchmark(self) -> Keys:
        return _benchmark_keys(self.method.benchmark or self.name)

    @property
    def protocol(self) -> str:
        return self.method.protocol or str(self.benchmark["protocol"])

    @property
    def data_folders(self) -> list[Path]:
        """Where its datasets' folders may lie, the likeliest first."""
        names = dict.fromkeys([self.method.data, self.benchmark["data"], "data"])
        return [self.folder / name for name in names if name]

    def layouts(self, dataset: str) -> list[PredictionLayout]:
        models, layouts = self.benchmark["models"], []
        for name, model in models.items():
            on_dataset = model | model.get("datasets", {}).get(dataset, {})
            keys = {key: on_dataset[key] for key in ("labels", "stride") if key in on_dataset}
            # A fork may be a method of its own, so `reproduces` is kept only to tell the paper's folder from another.
            if len(models) > 1 and "reproduces" in model and dataset in self.benchmark["datasets"]:
                keys["reproduces"] = model["reproduces"]
            layouts.append(PredictionLayout(name, model["path"], keys))
        return layouts + [replace(layouts[0], path=path) for path in self.method.other_paths]

    def advice_on_predictions(self) -> str:
        whose = f"{self.method.title}'s predictions" if self.markers else "Predictions"
        paths = " or ".join(model["path"] for model in self.benchmark["models"].values())
        return f"{whose} should be at {paths}. {self.method.on_predictions}".strip()


def unknown_checkout(folder: Path) -> Checkout:
    return Checkout("unknown", folder)


def recognise(folder: Path) -> Checkout:
    """Tell by its markers whose checkout a folder is."""
    marked = [
        Checkout(name, folder, markers)
        for name, method in catalogue().methods.items()
        if (markers := tuple(marker for marker in method.markers if os.path.isfile(folder / marker)))
    ]
    parents = {name for checkout in marked for name in checkout.method.forked_from}
    marked = [checkout for checkout in marked if checkout.name not in parents]
    marked = [checkout for checkout in marked if not checkout.method.markers_are_inherited] or marked
    if not marked:
        return unknown_checkout(folder)
    marked.sort(key=lambda checkout: len(checkout.markers) / len(checkout.method.markers), reverse=True)
    return replace(marked[0], rivals=tuple(marked[1:]))


def choose_protocol(given: str | None, checkout: Checkout) -> tuple[str, str]:
    """Return a bundled protocol's name or a protocol file, and the reason for it."""
    method = checkout.method
    if given:
        return given, "as --protocol asks"
    if not checkout.markers:
        return checkout.protocol, "the default, since the folder is not a known method's checkout"
    if any(rival.protocol != checkout.protocol for rival in checkout.rivals):
        owners = [checkout, *checkout.rivals]
        files = in_prose([f"{owner.method.title} ({owner.markers[0]})" for owner in owners])
        flags = " or ".join(dict.fromkeys(f"--protocol {owner.protocol}" for owner in owners))
        raise InputError(f"{checkout.folder.absolute()}: has files of {files}, whose evaluators differ. Give {flags}.")
    reason = f"that of {method.title}'s own evaluator, since the folder has its {checkout.markers[0]}"
    if method.markers_are_inherited:
        reason += ". Forks have that file too: if this one has changed the evaluator, give --protocol"
    return checkout.protocol, reason


@cache
def catalogue() -> Catalogue:
    return msgspec.convert(yaml.safe_load((bundled.FOLDER / "checkouts.yaml").read_bytes()), Catalogue)


@cache
def _benchmark_keys(name: str) -> Keys:
    return dict(yaml.safe_load(bundled.path("benchmark", name).read_bytes()))
