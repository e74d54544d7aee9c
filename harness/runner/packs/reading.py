"""Turning a pack's segments into predictions, on the truth that it was made on."""

from collections import Counter
from dataclasses import replace

import numpy as np

from harness.errors import BadFile, Log
from harness.inputs.dataset.truth import Split, Truth
from harness.inputs.fit import check_work
from harness.inputs.labels import Labels
from harness.inputs.predictions import ModelInput, Predictions, postprocess_and_check
from harness.results.adjustments import GAP_KINDS, Adjustment
from harness.runner.packs.format import PackedDataset, PackedSplit, damaged
from harness.scoring.segments import Batch
from harness.wording import quoted


def foreign_class(packed: PackedDataset, truth: Truth) -> str | None:
    """A predicted class that the dataset's mapping rules out. The class that filled gaps need not be in it."""
    if truth.mapping is None or set(packed.classes) <= set(truth.classes):
        return None
    splits = (split for seed in packed.seeds for split in seed.splits.values())
    fillers = {each.setting for split in splits for each in split.adjustments if each.kind in GAP_KINDS}
    labels = Labels(truth.classes)
    return next((name for name in packed.classes if name not in fillers and not labels.is_known(name)), None)


class PackReader:
    """One dataset of a pack, read on one truth. Raises BadFile for a fault of the pack."""

    def __init__(self, packed: PackedDataset, truth: Truth, given: ModelInput, file: str) -> None:
        self.truth, self.given, self._file = truth, given, file
        self._foreign = None if given.has_clusters else foreign_class(packed, truth)
        labels = Labels(() if given.has_clusters else truth.classes)
        numbers = [labels.class_of_name(name) for name in packed.classes]
        if twice := [labels.classes[number] for number, count in Counter(numbers).items() if count > 1]:
            raise damaged(f"it names the class {quoted(twice[0])} twice")
        self._numbers, self._names = np.array(numbers, np.int64), labels.classes

    def predictions(self, packed: PackedSplit, split: Split, log: Log) -> Predictions | None:
        """None after a problem that `log` has been told of."""
        dataset, digest = self.truth.dataset.name, self.truth.digests[split.name]
        place = f"split {split.name} of {dataset}"
        if packed.truth != digest:
            digests = f"its digest is {quoted(packed.truth)}, and that of these labels {digest}"
            remedy = "Score it on its author's copy of the labels and the split's videos, or pack the model again."
            raise BadFile("truth", f"was made on another truth for {place}: {digests}. {remedy}")
        if self._foreign:
            text = f"has the class {quoted(self._foreign)}, which {dataset} lacks."
            raise BadFile("label", f"{text} Score it with the dataset file that it was made with, and its `merge`.")
        if packed.views is not None:
            split = _with_views(split, packed.views, place)
        predicted = Batch(*(np.fromiter(own, np.int64, len(own)) for own in (packed.labels, packed.ends, packed.sizes)))
        _check(predicted, packed, len(self._numbers), split.segments, place)
        predicted = replace(predicted, labels=self._numbers[predicted.labels])
        adjustments = [Adjustment(each.kind, each.frames, each.setting, each.videos) for each in packed.adjustments]
        return postprocess_and_check(
            predicted, self._names, adjustments, split, self.given, self._file, log, has_views=packed.views is not None
        )


def _with_views(split: Split, views: list[str], place: str) -> Split:
    places = {video: at for at, video in enumerate(split.videos)}
    videos = [view.rpartition("/")[0] for view in views]
    if set(videos) != set(places) or len(set(views)) < len(views):
        raise damaged(f"its views are not those of the videos in {place}")
    return split.repeated({view: places[video] for view, video in zip(views, videos, strict=True)})


def _check(predicted: Batch, packed: PackedSplit, classes: int, truth: Batch, place: str) -> None:
    if len(predicted.sizes) != len(truth.sizes) or not len(predicted.labels) == len(predicted.ends) == sum(
        packed.sizes
    ):
        raise damaged(f"in {place}, its sizes, labels and ends do not fit each other and the videos")
    if predicted.labels.max() >= classes:
        raise damaged(f"in {place}, the id {predicted.labels.max()} lies past its {classes} classes")
    if predicted.lengths.min() < 1:
        raise damaged(f"in {place}, a video's ends do not rise")
    surplus = predicted.frames - truth.frames
    kept = sum(adjustment.frames for adjustment in packed.adjustments if adjustment.kind in ("kept", "half-rate"))
    if surplus.min() < 0 or surplus.sum() != kept:
        raise damaged(f"in {place}, a video does not end where its truth does")
    most = int((predicted.sizes * truth.sizes).argmax())
    check_work(truth.sizes.item(most), predicted.sizes.item(most))
