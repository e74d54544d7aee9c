"""One model's predictions for one split, laid over the truth."""

import os
from dataclasses import dataclass

import numpy as np

from harness.adjustments import Adjustment, totals
from harness.config.model import Entry
from harness.config.source import Source
from harness.inputs.dataset.mapping import ClassMap
from harness.inputs.dataset.truth import Split
from harness.inputs.decoding import Decoding
from harness.inputs.formats.rows import parse_number
from harness.inputs.labels import Labels
from harness.inputs.model.align import aligned, check_work
from harness.inputs.stores import read_videos
from harness.inputs.stores.files import FileStore
from harness.inputs.stores.paths import Locator
from harness.problems import Log, listed, quoted
from harness.scoring.overlay import Overlay
from harness.scoring.segments import Batch, Segments


@dataclass(frozen=True)
class ModelInput:
    """What is needed to read a model's files on a dataset, in any process."""

    entry: Entry
    classes: tuple[str, ...]
    ids: ClassMap | None  # the model's own mapping, else the dataset's
    is_open: bool  # the dataset has no mapping
    fps: float | None
    truth_source: Source
    working_folder: str


@dataclass(frozen=True)
class Predictions:
    overlay: Overlay
    strangers: tuple[str, ...]  # labels that the dataset lacks, numbered on from its classes
    adjustments: list[Adjustment]


def read_predictions(given: ModelInput, truth: Split, values: dict[str, str], log: Log) -> Predictions | None:
    """`values` fills the path's {seed} and {epoch}."""
    entry, model = given.entry, given.entry.model
    values = values | {"dataset": entry.dataset, "split": truth.name}
    locator = Locator(entry.folder, model.path, values, given.working_folder)
    if not locator.exists:
        log.absent(locator.folder, f"there is no such folder, so split {truth.name} has no predictions.", [truth.name])
        return None

    labels = Labels(given.classes, given.ids, is_open=given.is_open, written_as=model.labels, is_truth=False)
    decoding = Decoding(model, labels, given.fps, log)
    frames = dict(zip(truth.videos, truth.segments.frames.tolist(), strict=True))
    true_segments = dict(zip(truth.videos, truth.segments.sizes.tolist(), strict=True))

    def align(video: str, predicted: Segments) -> Segments:
        segments = aligned(predicted, frames[video], model, decoding)
        check_work(true_segments[video], len(segments.ends))
        return segments

    store = FileStore(locator, decoding)
    videos, missing = read_videos(store, truth.videos, log, align)
    if missing:
        remedy = locator.advice(missing) or "Predict them, or correct the model's `path`."
        share = f"{len(missing):,} of {len(truth.videos):,} videos"
        text = f"{share} have no prediction in {locator.shown}: {listed(missing)}. {remedy}"
        if len(missing) == len(truth.videos):
            log.absent(f"split {truth.name}", text, [truth.name])
        else:
            log.error(f"split {truth.name}", text, "missing")
    is_longer = any(adjustment.kind in ("cut", "kept") for adjustment in decoding.adjustments)
    if given.truth_source.gaps is not None and is_longer and model.align != "auto":
        text = "predictions run past the truth's last interval, where its `gaps` end too, and Acc does not count that."
        log.warn(locator.shown, f"{text} If the videos go on, give the truth a row up to their last frame.", "tail")
    if log.failed or not videos:
        return None

    overlay = Overlay.of(truth.segments, Batch.of(list(videos.values())))
    strangers = tuple(labels.classes[len(given.classes) :])
    _check_copies(overlay, store, truth, given, log)
    if strangers:
        _check_strangers(overlay, strangers, given, locator.shown, log)
    return None if log.failed else Predictions(overlay, strangers, totals(decoding.adjustments))


def _check_copies(overlay: Overlay, store: FileStore, truth: Split, given: ModelInput, log: Log) -> None:
    perfect = (overlay.per_video(overlay.length * ~overlay.correct) == 0).nonzero()[0].tolist()
    model, source, locator = given.entry.model, given.truth_source, store.locator
    paths = {index: store.place(truth.videos[index]) for index in perfect}
    # One file may rightly hold both sides, as two arrays or two columns.
    is_other_part = (model.columns != source.columns and bool(source.columns)) or source.key not in (None, model.key)
    own = [
        os.path.basename(paths[index])
        for index in ([] if is_other_part else perfect)
        if os.path.samefile(locator.full(paths[index]), os.path.join(given.working_folder, truth.files[index]))
    ]
    if own:
        text = f"these are the truth's own files, which would score 100: {listed(own, 3)}."
        log.error(locator.shown, f"{text} Point the model's `path` at its predictions.", "truth")
    elif len(perfect) == overlay.videos:
        log.warn(locator.shown, "every prediction equals the truth. Is this a copy of the labels?", "perfect")


def _check_strangers(overlay: Overlay, strangers: tuple[str, ...], given: ModelInput, place: str, log: Log) -> None:
    """Where no mapping vouches for labels, the wrong kind of them would score 0 in silence."""
    known = len(given.classes)
    foreign = int(overlay.length[overlay.predicted >= known].sum())
    filler = given.entry.model.gaps
    labels = [name for name in strangers if name != filler]
    shared = {given.classes[label] for label in np.unique(overlay.predicted) if label < known} - {filler}
    if labels and not shared:
        numbers = all(parse_number(name) is not None for name in labels)
        remedy = "Give the model a `mapping` from its ids to names." if numbers else "Are they this dataset's?"
        theirs, ours = (listed(map(quoted, names), 3) for names in (labels, given.classes))
        log.error(place, f"none of its labels ({theirs}) is one of the truth's ({ours}). {remedy}", "strangers")
    elif foreign:
        text = f"{foreign:,} frames have a label that the truth never has, and count as wrong"
        log.warn(place, f"{text}: {listed(map(quoted, strangers))}.", "strangers")
