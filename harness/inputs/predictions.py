"""One model's predictions for one split: decoded, fitted to the truth's lengths, laid over it, and checked."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from harness.adjustments import Adjustment, totals
from harness.config.model import Entry
from harness.config.source import Source
from harness.inputs.checks.classes import check_unknown_labels, perfect_videos, warn_of_copies
from harness.inputs.checks.lengths import Length, LengthCheck
from harness.inputs.clusters import as_clusters
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.dataset.truth import Split
from harness.inputs.decoded import Context, Decoded
from harness.inputs.fit import check_work, fit_prediction, with_stride
from harness.inputs.label_files import LabelFiles, ParseCache, open_label_files
from harness.inputs.labels import Labels
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.views import with_views
from harness.problems import BadFile, Log, listed
from harness.scoring.overlay import Overlay
from harness.scoring.segments import Batch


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
    unknown_labels: tuple[str, ...]  # those that the dataset lacks, numbered on from its classes
    adjustments: list[Adjustment]


def read_predictions(
    given: ModelInput, truth: Split, values: dict[str, str], cache: ParseCache, log: Log
) -> Predictions | None:
    """From a model's files. `values` fills the path's {seed} and {epoch}."""
    model, locator = given.entry.model, given.locator(truth.name, values)
    if not locator.exists:
        log.absent(locator.folder, f"{locator.absence}, so split {truth.name} has no predictions.", [truth.name])
        return None
    context = Context(model, given.labels(), log)
    files = open_label_files(locator, context, cache)
    if files is None:
        return None
    if model.has_views:
        truth = with_views(truth, files.videos(), locator.shown, log)
    decoded, missing = files.decode_all(truth.videos, truth.timings, given.fps)
    if missing:
        remedy = files.advice(missing) or "Predict them, or correct the model's `path`."
        share = f"{len(missing):,} of {len(truth.videos):,} videos"
        text = f"{share} have no prediction in {locator.shown}: {listed(missing)}. {remedy}"
        if len(missing) == len(truth.videos):
            log.absent(f"split {truth.name}", text, [truth.name])
        else:
            log.error(f"split {truth.name}", text, "missing")
    predictions = fit_and_check(decoded, context.labels, truth, given, locator.shown, files.place, log)
    if predictions and not given.has_clusters:
        _refuse_the_truths_files(predictions.overlay, files, truth, given, log)
    return None if log.failed else predictions


def fit_and_check(
    decoded: Mapping[str, Decoded],
    labels: Labels,
    truth: Split,
    given: ModelInput,
    place: str,
    place_of: Callable[[str], str],
    log: Log,
) -> Predictions | None:
    """All that happens to predictions once they are decoded, wherever they came from. None after a problem.

    `decoded` is in the order of the truth's videos, and lacks one only if `log` has been told. `labels` has numbered
    it. Messages name the split's predictions as `place`, and one video's by `place_of`.
    """
    model = given.entry.model
    fitted = _fitted(decoded, labels, truth, given, place, place_of, log)
    if log.failed or not fitted:
        return None
    predicted = Batch.of([video.segments for video in fitted])
    adjustments = totals(adjustment for video in fitted for adjustment in video.adjustments)

    if given.has_clusters:
        try:
            predicted, clusters = as_clusters(predicted, labels.classes, len(given.classes))
        except BadFile as fault:
            log.bad_file(place, fault)
            return None
        return Predictions(truth.videos, truth.overlay(predicted), clusters, adjustments)
    overlay, unknown = truth.overlay(predicted), tuple(labels.classes[len(given.classes) :])
    warn_of_copies(overlay, truth.videos, model.has_views, place, log)
    check_unknown_labels(overlay, given.classes, unknown, model.gaps, place, log)
    return None if log.failed else Predictions(truth.videos, overlay, unknown, adjustments)


def _fitted(
    decoded: Mapping[str, Decoded],
    labels: Labels,
    truth: Split,
    given: ModelInput,
    place: str,
    place_of: Callable[[str], str],
    log: Log,
) -> list[Decoded]:
    model, fitted, written = given.entry.model, [], []
    sizes = zip(truth.videos, truth.segments.frames.tolist(), truth.segments.sizes.tolist(), strict=True)
    is_changed = False
    for video, frames, true_segments in sizes:
        if video not in decoded:
            continue
        try:
            predicted = with_stride(decoded[video], model.stride)
            if fit := fit_prediction(predicted, frames, model, labels):
                check_work(true_segments, len(fit.segments.ends))
                fitted.append(fit)
        except BadFile as fault:
            log.bad_file(place_of(video), fault)
            continue
        written.append((video, predicted, frames, fit is not None))
        is_changed = is_changed or fit is not predicted
    if is_changed:
        lengths = [
            Length(place_of(video), predicted.segments.frames, frames, fits, predicted, truth.timings.get(video))
            for video, predicted, frames, fits in written
        ]
        source, has_header, has_lengths = given.truth_source, given.truth_may_have_header, given.truth_has_lengths
        LengthCheck(lengths, model, source, given.fps, has_header, has_lengths).tell(place, log)
    return fitted


def _refuse_the_truths_files(overlay: Overlay, files: LabelFiles, truth: Split, given: ModelInput, log: Log) -> None:
    model, source = given.entry.model, given.truth_source
    # One file may rightly hold both sides, as two arrays, columns, lists or sets of rows.
    if (source.columns and model.columns != source.columns) or source.key not in (None, model.key):
        return
    if (model.where, model.rows, model.sheet) != (source.where, source.rows, source.sheet):
        return
    pairs = [(files.file(truth.videos[at]), truth.files[at]) for at in perfect_videos(overlay)]
    full = files.locator.full
    if own := [ours for ours, true in pairs if os.path.samefile(full(ours), os.path.join(given.working_folder, true))]:
        names = listed(dict.fromkeys(map(os.path.basename, own)), 3)
        text = f"these are the truth's own files, which would score 100: {names}."
        log.error(files.locator.shown, f"{text} Point the model's `path` at its predictions.", "truth")
