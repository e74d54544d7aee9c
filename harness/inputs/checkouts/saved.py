"""The predictions that a checkout has saved for a dataset, and the splits that they cover."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.config.benchmark import Benchmark
from harness.config.model import Entry, Model
from harness.config.source import fill
from harness.errors import InputError, Log
from harness.inputs.checkouts.known import Checkout
from harness.inputs.dataset.truth import Truth
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.variants import VARIANT, with_variants
from harness.scoring.protocol import Protocol


@dataclass
class SavedModel:
    """One model's predictions on one dataset."""

    start: Path  # of the model's path
    model: Model
    name: str = ""  # in the checkout's benchmark, or what {model} stood for
    complete: set[str] = field(default_factory=set)  # splits that have every video
    partial: set[str] = field(default_factory=set)  # splits that lack some

    @property
    def path(self) -> str:
        return (self.start / self.model.path).as_posix()

    def first_folder(self, dataset: str) -> Path:
        """The innermost folder that the videos of its first split share."""
        values = {"dataset": dataset, "split": min(self.complete | self.partial)}
        return Path(Locator(self.start, self.model.path, values).folder)


def saved_by(checkout: Checkout, truth: Truth, labels: Path) -> list[SavedModel]:
    starts = [checkout.folder, labels] if checkout.method.saves_beside_labels else [checkout.folder]
    layouts = layouts_of(checkout, truth.dataset.name)
    places = [replace(layout, start=start) for start in dict.fromkeys(starts) for layout in layouts]
    return [found for place in places for found in found_at(place, truth)]


def layouts_of(checkout: Checkout, dataset: str) -> list[SavedModel]:
    """Where it may have saved predictions: its benchmark's paths, then any others."""
    models = checkout.models_on(dataset)
    # A fork may be a method of its own, so `reproduces` is kept only to tell the paper's folder from another.
    layouts = [
        SavedModel(checkout.folder, model if len(models) > 1 else replace(model, reproduces=None), name)
        for name, model in models.items()
    ]
    first = layouts[0]
    return layouts + [replace(first, model=replace(first.model, path=path)) for path in checkout.method.other_paths]


def found_at(place: SavedModel, truth: Truth) -> list[SavedModel]:
    """What has any of the videos at this path: one model, or one for each value of {model}."""
    name, model = truth.dataset.name, place.model
    for path in (model.path, *(fill(model.path, {"dataset": each}) for each in (name.capitalize(), name.upper()))):
        spelt = replace(place, model=replace(model, path=path, splits=tuple(truth.splits)))
        runs = [_with_splits(run, truth) for run in (_runs(spelt, truth) if VARIANT in path else [spelt])]
        if found := [run for run in runs if run.complete or run.partial]:
            return _joined_by_split(found, place.name) if VARIANT in path else found
    return []


def _runs(place: SavedModel, truth: Truth) -> list[SavedModel]:
    pattern = Benchmark([truth.dataset], [Entry("", truth.dataset.name, place.model, place.start)], Protocol(""))
    try:
        return [SavedModel(place.start, entry.model, entry.name) for entry in with_variants(pattern, Log()).entries]
    except InputError:  # nothing fits
        return []


def _with_splits(saved: SavedModel, truth: Truth) -> SavedModel:
    complete: set[str] = set()
    partial: set[str] = set()
    for name, split in truth.splits.items():
        values = {"dataset": truth.dataset.name, "split": name}
        locator = Locator(saved.start, saved.model.path, values)
        is_one_file = os.path.isfile(saved.start / fill(saved.model.path, values))
        has_video = [is_one_file or bool(locator.candidates(video)) for video in split.videos]
        if any(has_video):
            (complete if all(has_video) else partial).add(name)
    return replace(saved, complete=complete, partial=partial)


def _joined_by_split(runs: Sequence[SavedModel], default_name: str) -> list[SavedModel]:
    """Where a path names no split, `ours_split1` and `ours_split2` are one model if each holds just that split."""
    joined: dict[str, SavedModel] = {}
    for run in runs:
        path, name, splits = run.model.path, run.name, run.complete | run.partial
        if "{split}" not in path and len(splits) == 1:
            its_split = re.compile(rf"((?:split|fold)[-_]?){re.escape(min(splits))}(?!\d)", re.IGNORECASE)
            path, name = its_split.sub(r"\1{split}", path), its_split.sub("", name).strip("-_")
        model = joined.setdefault(path, SavedModel(run.start, replace(run.model, path=path), name or default_name))
        model.complete |= run.complete
        model.partial |= run.partial
    return list(joined.values())
