"""One model's predictions for one split, laid over the truth."""

import os
from dataclasses import dataclass

import numpy as np

from harness.adjustments import Adjustment, totals
from harness.config.model import Entry
from harness.config.source import Source
from harness.inputs.cells import parse_number
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.dataset.truth import Split
from harness.inputs.decoding import Decoding
from harness.inputs.labels import IF_CLUSTERS, Labels
from harness.inputs.locate.on_disk import DiskStore, open_store
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.views import warn_of_copied_views, with_views
from harness.inputs.model.align import aligned, check_work
from harness.inputs.model.clusters import as_clusters
from harness.inputs.model.lengths import Evidence, Length
from harness.inputs.stores import read_videos
from harness.inputs.stores.shared_files import Shelf
from harness.problems import BadFile, Log, listed, quoted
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
    videos: tuple[str, ...] = ()  # of every split, where the path needs them to tell a video's name from the rest
    truth_may_have_header: bool = False
    truth_has_lengths: bool = False
    has_clusters: bool = False

    def locator(self, split: str, values: dict[str, str]) -> Locator:
        entry = self.entry
        values = values | {"dataset": entry.dataset, "split": split}
        return Locator(entry.folder, entry.model.path, values, self.working_folder, self.videos)

    def labels(self) -> Labels:
        if self.has_clusters:
            own = self.ids if self.entry.model.mapping else None
            return Labels([], own, is_open=True, written_as=self.entry.model.labels, is_truth=False)
        return Labels(self.classes, self.ids, is_open=self.is_open, written_as=self.entry.model.labels, is_truth=False)


@dataclass(frozen=True)
class Predictions:
    videos: tuple[str, ...]  # with views, each is <video>/<view>
    overlay: Overlay
    strangers: tuple[str, ...]  # labels that the dataset lacks, numbered on from its classes
    adjustments: list[Adjustment]


def read_predictions(
    given: ModelInput, truth: Split, values: dict[str, str], shelf: Shelf, log: Log
) -> Predictions | None:
    """`values` fills the path's {seed} and {epoch}."""
    model, locator = given.entry.model, given.locator(truth.name, values)
    if not locator.exists:
        log.absent(locator.folder, f"{locator.absence}, so split {truth.name} has no predictions.", [truth.name])
        return None
    labels = given.labels()
    decoding = Decoding(
        model, labels, given.fps, log, truth.rates, {"dataset": given.entry.dataset, "split": truth.name}
    )
    store = open_store(locator, decoding, shelf)
    if store is None:
        return None
    if model.has_views:
        truth = with_views(truth, store, locator.shown, log)

    videos, missing = _read_aligned(store, truth, given, decoding, locator.shown)
    if missing:
        remedy = store.advice(missing) or "Predict them, or correct the model's `path`."
        share = f"{len(missing):,} of {len(truth.videos):,} videos"
        text = f"{share} have no prediction in {locator.shown}: {listed(missing)}. {remedy}"
        if len(missing) == len(truth.videos):
            log.absent(f"split {truth.name}", text, [truth.name])
        else:
            log.error(f"split {truth.name}", text, "missing")
    is_longer = any(adjustment.kind in ("cut", "kept", "resampled") for adjustment in decoding.adjustments)
    source = given.truth_source
    if (
        source.gaps is not None
        and is_longer
        and model.align != "auto"
        and not (given.truth_has_lengths or source.extent)
    ):
        text = "the truth and its `gaps` end with its last interval, and predictions were made to end there too."
        log.warn(
            locator.shown, f"{text} If the videos go on, give their lengths in the dataset's `video_info`.", "tail"
        )
    if log.failed or not videos:
        return None

    if given.has_clusters:
        try:
            predicted, clusters = as_clusters(Batch.of(videos), labels.classes, len(given.classes))
        except BadFile as fault:
            log.bad_file(locator.shown, fault)
            return None
        return Predictions(truth.videos, truth.overlay(predicted), clusters, totals(decoding.adjustments))
    overlay = truth.overlay(Batch.of(videos))
    strangers = tuple(labels.classes[len(given.classes) :])
    _check_copies(overlay, store, locator, truth, given, log)
    if strangers:
        _check_strangers(overlay, strangers, given, locator.shown, log)
    return None if log.failed else Predictions(truth.videos, overlay, strangers, totals(decoding.adjustments))


def _read_aligned(
    store: DiskStore, truth: Split, given: ModelInput, decoding: Decoding, place: str
) -> tuple[list[Segments], list[str]]:
    """The predictions that fit their truth, and the videos that have none."""
    model, log = given.entry.model, decoding.log
    frames = dict(zip(truth.videos, truth.segments.frames.tolist(), strict=True))
    true_segments = dict(zip(truth.videos, truth.segments.sizes.tolist(), strict=True))
    written: dict[str, int] = {}
    misfits: list[str] = []

    def align(video: str, predicted: Segments) -> Segments:
        written[video] = predicted.frames
        segments = aligned(predicted, frames[video], model, decoding)
        if segments is None:
            misfits.append(video)
            return predicted
        check_work(true_segments[video], len(segments.ends))
        return segments

    videos, missing = read_videos(store, truth.videos, log, align)
    is_adjusted = model.align != "auto" or model.gaps is not None
    if misfits or (is_adjusted and any(length != frames[video] for video, length in written.items())):
        lengths = {
            video: Length(
                store.place(video),
                length,
                frames[video],
                truth.annotated.get(video),
                decoding.openings.get(video),
                decoding.last_changes.get(video),
            )
            for video, length in written.items()
        }
        evidence = Evidence(
            list(lengths.values()),
            model,
            given.truth_source,
            given.fps,
            given.truth_may_have_header,
            given.truth_has_lengths,
        )
        if not misfits:
            evidence.warn_of_hidden_damage(place, log)
        remedy = evidence.remedy() if misfits else ""
        after = f" after `stride: {model.stride}`" if model.stride > 1 else ""
        for each in map(lengths.__getitem__, misfits):
            text = f"{each.predicted:,} frames{after}, but the truth has {each.true:,}. {remedy}"
            log.bad_file(each.place, BadFile("length", text))
    return list(videos.values()), missing


def _check_copies(
    overlay: Overlay, store: DiskStore, locator: Locator, truth: Split, given: ModelInput, log: Log
) -> None:
    perfect = (overlay.per_video(overlay.length * ~overlay.correct) == 0).nonzero()[0].tolist()
    model, source = given.entry.model, given.truth_source
    paths = {index: store.file(truth.videos[index]) for index in perfect}
    # One file may rightly hold both sides, as two arrays, columns, lists or sets of rows.
    is_other_part = (model.columns != source.columns and bool(source.columns)) or source.key not in (None, model.key)
    is_other_part = is_other_part or (model.where, model.rows) != (source.where, source.rows)
    own = [
        os.path.basename(paths[index])
        for index in ([] if is_other_part else perfect)
        if os.path.samefile(locator.full(paths[index]), os.path.join(given.working_folder, truth.files[index]))
    ]
    if own:
        text = f"these are the truth's own files, which would score 100: {listed(dict.fromkeys(own), 3)}."
        log.error(locator.shown, f"{text} Point the model's `path` at its predictions.", "truth")
    elif len(perfect) == overlay.videos:
        log.warn(locator.shown, "every prediction equals the truth. Is this a copy of the labels?", "perfect")
    elif model.has_views:
        warn_of_copied_views(truth.videos, set(perfect), locator.shown, log)


def _check_strangers(overlay: Overlay, strangers: tuple[str, ...], given: ModelInput, place: str, log: Log) -> None:
    """Where no mapping vouches for labels, the wrong kind of them would score 0 in silence."""
    known = len(given.classes)
    foreign = int(overlay.length[overlay.predicted >= known].sum())
    filler = given.entry.model.gaps
    labels = [name for name in strangers if name != filler]
    shared = {given.classes[label] for label in np.unique(overlay.predicted) if label < known} - {filler}
    if labels and not shared:
        numbers = all(parse_number(name) is not None for name in labels)
        remedy = (
            f"Give the model a `mapping` from its ids to names. {IF_CLUSTERS}"
            if numbers
            else "Are they this dataset's?"
        )
        theirs, ours = (listed(map(quoted, names), 3) for names in (labels, given.classes))
        log.error(place, f"none of its labels ({theirs}) is one of the truth's ({ours}). {remedy}", "strangers")
    elif foreign:
        text = f"{foreign:,} frames have a label that the truth never has, and count as wrong"
        log.warn(place, f"{text}: {listed(map(quoted, strangers))}.", "strangers")
