"""Scoring a model whose path is a pack. That takes less time than sending it to a worker would."""

import math
import os
from collections import Counter
from dataclasses import fields, replace
from itertools import product
from pathlib import Path

import numpy as np

from harness.config.model import COMMON_KEYS, Entry, Model
from harness.config.source import PLACEHOLDER, fill
from harness.errors import BadFile, Log
from harness.inputs.dataset.truth import Split, Truth
from harness.inputs.fit import check_work
from harness.inputs.labels import Labels
from harness.inputs.predictions import ModelInput, postprocess_and_check
from harness.results.adjustments import GAP_KINDS, Adjustment
from harness.results.citation import Citation
from harness.results.tree import ModelResult, SeedResult, SplitResult
from harness.runner.packs.format import (
    Pack,
    PackedDataset,
    PackedSeed,
    PackedSplit,
    check_seeds,
    damaged,
    is_pack_file,
    read_pack,
)
from harness.runner.plans import model_result
from harness.runner.task import Part, scored_part
from harness.scoring.scorer import Scorer
from harness.scoring.segments import Batch
from harness.wording import listed, quoted


def is_pack(entry: Entry) -> bool:
    return is_pack_file(_file(entry))


def _file(entry: Entry) -> Path:
    return entry.folder / os.path.expanduser(fill(entry.model.path, {"dataset": entry.dataset}))


class PackScorer:
    """It gets the entries in the benchmark's order, so each pack is read once and only one is held."""

    def __init__(self, log: Log, *, keep_overlays: bool) -> None:
        self._log, self._keep_overlays = log, keep_overlays
        self._held: dict[Path, Pack] = {}
        self._unused: dict[str, tuple[Path, str]] = {}  # by model: its file, and what that holds
        self._used: set[str] = set()

    def score(self, entry: Entry, truth: Truth, scorer: Scorer, reproduces: Citation | None) -> ModelResult | None:
        """Score one dataset of a pack. Return None after a problem, and where the pack lacks the dataset."""
        try:
            return self._score(entry, truth, scorer, reproduces)
        except BadFile as fault:
            self._log.about(f'model "{entry.name}"').bad_file(_file(entry), fault)
            return None

    def tell_of_unused(self, *, is_fatal: bool) -> None:
        """Name the packs that gave no row at all."""
        for name, (file, held) in self._unused.items():
            if name not in self._used:
                log, text = self._log.about(f'model "{name}"'), f"holds none of these datasets and splits, only {held}."
                (log.error if is_fatal else log.warn)(str(file), f"{text} Name one of those, or leave the model out.")

    def _score(self, entry: Entry, truth: Truth, scorer: Scorer, reproduces: Citation | None) -> ModelResult | None:
        file, log = _file(entry), self._log.about(entry.scope)
        _check_keys(entry.model)
        if file not in self._held:
            self._held = {file: read_pack(file)}
        pack = self._held[file]
        _check_family(pack, scorer)
        packed = _dataset_in(pack, truth)
        packed_splits = packed.seeds[0].splits if packed else {}
        splits = [name for name in truth.splits if name in entry.model.splits and name in packed_splits]
        if packed is None or not splits:
            held = (f"{name} (split {listed(dataset.seeds[0].splits)})" for name, dataset in pack.datasets.items())
            self._unused[entry.name] = file, listed(held)
            return None
        self._used.add(entry.name)
        check_seeds(packed)
        if truth.failed:
            return None

        _check_truth(packed, splits, truth, has_clusters=pack.clusters)
        unpacker = _Unpacker(packed, entry, truth, scorer, log, self._keep_overlays)
        seeds = [unpacker.score_seed(seed, splits) for seed in packed.seeds]
        if log.failed:
            return None
        if len({tuple(split.videos for split in seed.splits) for seed in seeds}) > 1:
            raise damaged("its seeds have different views")
        return model_result(
            entry,
            truth,
            scorer,
            seeds,
            log,
            reproduces=reproduces,
            select=packed.select,
            validated_on_test=packed.validated_on_test,
            has_views=packed_splits[splits[0]].views is not None,
            packed_under=packed.selected_under,
        )


class _Unpacker:
    """It turns one dataset of a pack into predictions, which then go the way of those from files."""

    def __init__(
        self, packed: PackedDataset, entry: Entry, truth: Truth, scorer: Scorer, log: Log, keep_overlays: bool
    ) -> None:
        self._entry, self._truth, self._scorer, self._log = entry, truth, scorer, log
        self._keep_overlays = keep_overlays
        self._model = ModelInput.of(entry, truth, has_clusters=scorer.protocol.has_clusters)
        labels = Labels(() if self._model.has_clusters else truth.classes)
        numbers = [labels.class_of_name(name) for name in packed.classes]
        if twice := [labels.classes[number] for number, count in Counter(numbers).items() if count > 1]:
            raise damaged(f"it names the class {quoted(twice[0])} twice")
        self._numbers, self._names = np.array(numbers, np.int64), labels.classes

    def score_seed(self, seed: PackedSeed, names: list[str]) -> SeedResult:
        splits = [result for name in names if (result := self._score_split(seed.splits[name], name))]
        # The gain is a mean over all splits, of the labels as they were packed.
        if not seed.gain or len(names) < len(seed.splits) or self._entry.model.postprocess:
            return SeedResult(seed.seed, splits)
        gain = {name: math.nan if gain is None else gain for name, gain in seed.gain.items()}
        return SeedResult(seed.seed, splits, gain=gain)

    def _score_split(self, packed: PackedSplit, name: str) -> SplitResult | None:
        place, has_views = f"split {name} of {self._truth.dataset.name}", packed.views is not None
        part = Part(self._truth.splits[name], keeps_overlay=self._keep_overlays)
        truth = part.truth if packed.views is None else _with_views(part.truth, packed.views, place)
        predicted = _segments(packed, len(self._numbers), truth.segments, place)
        predictions = postprocess_and_check(
            replace(predicted, labels=self._numbers[predicted.labels]),
            self._names,
            [Adjustment(each.kind, each.frames, each.setting, each.videos) for each in packed.adjustments],
            truth,
            self._model,
            str(_file(self._entry)),
            self._log,
            has_views=has_views,
        )
        outcome = scored_part(predictions, part, self._model, self._scorer, packed.epoch, self._log)
        outcome.tell_doubt(self._log)
        return outcome.result


def _dataset_in(pack: Pack, truth: Truth) -> PackedDataset | None:
    """Find the dataset by its name, or else by its truth, which merging or ignoring classes does not change."""
    if truth.dataset.name in pack.datasets:
        return pack.datasets[truth.dataset.name]
    fitting = (packed for packed in pack.datasets.values() if _has_truth(packed, truth))
    return next((packed for packed in fitting if pack.clusters or not _foreign_class(packed, truth)), None)


def _has_truth(packed: PackedDataset, truth: Truth) -> bool:
    return any(truth.digests.get(name) == split.truth for name, split in packed.seeds[0].splits.items())


def _foreign_class(packed: PackedDataset, truth: Truth) -> str | None:
    """Find a predicted class that the dataset's mapping rules out. The class that filled gaps need not be in it."""
    if truth.mapping is None or set(packed.classes) <= set(truth.classes):
        return None
    splits = (split for seed in packed.seeds for split in seed.splits.values())
    fillers = {each.setting for split in splits for each in split.adjustments if each.kind in GAP_KINDS}
    labels = Labels(truth.classes)
    return next((name for name in packed.classes if name not in fillers and not labels.is_known(name)), None)


def _check_keys(model: Model) -> None:
    default = Model()
    keys = [field.name for field in fields(Model) if getattr(model, field.name) != getattr(default, field.name)]
    if others := [f"`{key}`" for key in keys if key not in ("path", *COMMON_KEYS)]:
        raise BadFile("pack", f"is a pack, which was read and chosen when it was made. Remove {listed(others)}.")
    if others := [f"{{{name}}}" for name in PLACEHOLDER.findall(model.path) if name != "dataset"]:
        raise BadFile("pack", f"a pack holds all of a model's splits and seeds. Remove {listed(others)} from its path.")


def _check_family(pack: Pack, scorer: Scorer) -> None:
    if pack.clusters and not scorer.protocol.has_clusters:
        raise BadFile("pack", "holds clusters. Choose an unsupervised protocol, such as `cte` or `asot`.")
    if scorer.protocol.has_clusters and not pack.clusters:
        raise BadFile("pack", f"holds classes, but {scorer.protocol.name} is a protocol for clusters. Choose another.")


def _check_truth(packed: PackedDataset, splits: list[str], truth: Truth, *, has_clusters: bool) -> None:
    """Refuse a pack that was made on other labels or classes than these."""
    for seed, name in product(packed.seeds, splits):
        if seed.splits[name].truth != truth.digests[name]:
            raise BadFile(
                "truth",
                f"was made on another truth for split {name} of {truth.dataset.name}: its digest is "
                f"{quoted(seed.splits[name].truth)}, and that of these labels {truth.digests[name]}. "
                "Score it on its author's copy of the labels and the split's videos, or pack the model again.",
            )
    if not has_clusters and (foreign := _foreign_class(packed, truth)):
        text = f"has the class {quoted(foreign)}, which {truth.dataset.name} lacks."
        raise BadFile("label", f"{text} Score it with the dataset file that it was made with, and its `merge`.")


def _with_views(split: Split, views: list[str], place: str) -> Split:
    indices = {video: index for index, video in enumerate(split.videos)}
    videos = [view.rpartition("/")[0] for view in views]
    if set(videos) != set(indices) or len(set(views)) < len(views):
        raise damaged(f"its views are not those of the videos in {place}")
    return split.repeated({view: indices[video] for view, video in zip(views, videos, strict=True)})


def _segments(packed: PackedSplit, classes: int, truth: Batch, place: str) -> Batch:
    """Return a split's segments, if they are whole and fit the truth's videos."""
    segments = sum(packed.sizes)
    if len(packed.sizes) != len(truth.sizes) or len(packed.labels) != segments or len(packed.ends) != segments:
        raise damaged(f"in {place}, its sizes, labels and ends do not fit each other and the videos")
    columns = (packed.labels, packed.ends, packed.sizes)
    predicted = Batch(*(np.fromiter(column, np.int64, len(column)) for column in columns))
    if predicted.labels.max() >= classes:
        raise damaged(f"in {place}, the id {predicted.labels.max()} lies past its {classes} classes")
    if predicted.lengths.min() < 1:
        raise damaged(f"in {place}, a video's ends do not rise")
    surplus = predicted.frames - truth.frames
    kept = sum(adjustment.frames for adjustment in packed.adjustments if adjustment.kind in ("kept", "half-rate"))
    if surplus.min() < 0 or surplus.sum() != kept:
        raise damaged(f"in {place}, a video does not end where its truth does")
    hardest = int((predicted.sizes * truth.sizes).argmax())
    check_work(truth.sizes.item(hardest), predicted.sizes.item(hardest))
    return predicted
