"""A pack's segments, checked and laid over the truth that they were made on."""

import os

import msgspec
import numpy as np

from harness import limits
from harness.files import read_text
from harness.inputs.clusters import as_clusters
from harness.inputs.dataset.truth import Split, Truth
from harness.inputs.fit import check_work
from harness.inputs.labels import Labels
from harness.problems import BadFile, quoted
from harness.results.pack import FORMAT, Pack, PackedSplit
from harness.scoring.overlay import Overlay
from harness.scoring.segments import Batch
from harness.version import __version__


class _Header(msgspec.Struct):
    format: int


def read_pack(path: str | os.PathLike[str]) -> Pack:
    text = read_text(path, limits.PACK_BYTES)
    try:
        if (found := msgspec.json.decode(text, type=_Header).format) > FORMAT:
            remedy = f"tas-harness {__version__} reads format {FORMAT}: upgrade it."
            raise BadFile("pack", f"is a pack of format {found}, from a later release. {remedy}")
        if found != FORMAT:
            raise damaged(f"there is no format {found}")
        return msgspec.json.decode(text, type=Pack)
    except (msgspec.DecodeError, RecursionError) as error:
        raise damaged(str(error)[:200]) from None


def damaged(cause: str) -> BadFile:
    return BadFile("pack", f"is not a whole pack ({cause}). Get it again, or make it anew with `tas-harness pack`.")


def unpacked(
    packed: PackedSplit, names: list[str], split: Split, truth: Truth, *, has_clusters: bool
) -> tuple[Split, Overlay, tuple[str, ...]]:
    """The split with the pack's views, their overlay, and the name of each label in it."""
    place = f"split {split.name} of {truth.dataset.name}"
    if packed.truth != truth.digests[split.name]:
        digests = f"its digest is {quoted(packed.truth)}, and that of these labels {truth.digests[split.name]}"
        remedy = "Score it on its author's copy of the labels and the split's videos, or pack the model again."
        raise BadFile("truth", f"was made on another truth for {place}: {digests}. {remedy}")
    if packed.views is not None:
        split = _with_views(split, packed.views, place)
    predicted = Batch(*(np.array(values, np.int64) for values in (packed.labels, packed.ends, packed.sizes)))
    _check(predicted, packed, len(names), split.segments, place)
    present, places = np.unique(predicted.labels, return_inverse=True)
    used, predicted = [names[at] for at in present.tolist()], Batch(places, predicted.ends, predicted.sizes)
    if has_clusters:
        predicted, clusters = as_clusters(predicted, used, len(truth.classes))
        return split, split.overlay(predicted), truth.classes + clusters
    labels = Labels(truth.classes, None, is_open=True, written_as=None, is_truth=False)
    numbers = np.array([labels.of_name(name) for name in used])
    fillers = {adjustment.setting for adjustment in packed.adjustments}
    strangers = [name for name in labels.classes[len(truth.classes) :] if name not in fillers]
    if strangers and truth.mapping is not None:
        raise BadFile("label", f"has the class {quoted(strangers[0])}, which {truth.mapping.file} lacks. Add it there.")
    return split, split.overlay(Batch(numbers[places], predicted.ends, predicted.sizes)), tuple(labels.classes)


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
