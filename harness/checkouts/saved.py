"""The predictions that a checkout has saved for a dataset, and the splits that they cover."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.checkouts.known import Checkout
from harness.config.benchmark import Benchmark
from harness.config.model import Entry, Model
from harness.config.source import fill
from harness.inputs.dataset.truth import Truth
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.variants import VARIANT, with_variants
from harness.problems import InputError, Log
from harness.scoring.protocol import Protocol


@dataclass
class Found:
    """One model's predictions on one dataset."""

    start: Path  # of the model's path
    model: Model
    variant: str = ""  # what {model} stood for
    whole: set[str] = field(default_factory=set)  # splits that have every video
    broken: set[str] = field(default_factory=set)  # splits that lack some

    @property
    def path(self) -> str:
        return (self.start / self.model.path).as_posix()

    def folder(self, dataset: str, split: str) -> Path:
        """The innermost one that the split's videos share."""
        return Path(Locator(self.start, self.model.path, {"dataset": dataset, "split": split}).folder)


def saved_by(checkout: Checkout, truth: Truth, labels: Path) -> list[Found]:
    starts = [checkout.folder, labels] if checkout.method.saves_beside_labels else [checkout.folder]
    models = layouts_of(checkout, truth.dataset.name)
    return [found for start in dict.fromkeys(starts) for model in models for found in found_at(start, model, truth)]


def layouts_of(checkout: Checkout, dataset: str) -> list[Model]:
    """Its benchmark's first."""
    model = checkout.model_on(dataset)
    return [replace(model, path=path, reproduces=None) for path in (model.path, *checkout.method.other_paths)]


def found_at(start: Path, model: Model, truth: Truth) -> list[Found]:
    """What has any of the videos at this path: one model, or one for each value of {model}."""
    name = truth.dataset.name
    for path in (model.path, *(fill(model.path, {"dataset": each}) for each in (name.capitalize(), name.upper()))):
        candidates = _variants(start, replace(model, path=path, splits=tuple(truth.splits)), truth)
        if found := [each for each in (_covered(each, truth) for each in candidates) if each.whole or each.broken]:
            return _joined_by_split(found)
    return []


def _variants(start: Path, model: Model, truth: Truth) -> list[Found]:
    if VARIANT not in model.path:
        return [Found(start, model)]
    pattern = Benchmark([truth.dataset], [Entry("", truth.dataset.name, model, start)], Protocol(""))
    try:
        return [Found(start, entry.model, entry.name) for entry in with_variants(pattern, Log()).entries]
    except InputError:  # nothing fits
        return []


def _covered(found: Found, truth: Truth) -> Found:
    for name, split in truth.splits.items():
        values = {"dataset": truth.dataset.name, "split": name}
        locator = Locator(found.start, found.model.path, values)
        is_one_file = os.path.isfile(found.start / fill(found.model.path, values))
        having = [is_one_file or bool(locator.candidates(video)) for video in split.videos]
        if any(having):
            (found.whole if all(having) else found.broken).add(name)
    return found


def _joined_by_split(found: Sequence[Found]) -> list[Found]:
    """Where a path names no split, `ours_split1` and `ours_split2` are one model if each holds just that split."""
    joined: dict[str, Found] = {}
    for each in found:
        path, variant, splits = each.model.path, each.variant, each.whole | each.broken
        if variant and "{split}" not in path and len(splits) == 1:
            its_split = re.compile(rf"((?:split|fold)[-_]?){re.escape(min(splits))}(?!\d)", re.IGNORECASE)
            path, variant = its_split.sub(r"\1{split}", path), its_split.sub("", variant).strip("-_")
        own = joined.setdefault(path, Found(each.start, replace(each.model, path=path), variant))
        own.whole |= each.whole
        own.broken |= each.broken
    return list(joined.values())
