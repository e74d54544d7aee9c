"""One model's predictions for one split: decoded, fitted to the truth's lengths, post-processed, and checked."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.config.in_memory import InMemory
from harness.config.model import Entry
from harness.config.source import Source
from harness.errors import BadFile, Log
from harness.inputs.checks.classes import check_unknown_labels, perfect_videos, warn_of_copies
from harness.inputs.checks.lengths import Length, LengthCheck
from harness.inputs.clusters import as_clusters, id_order
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.dataset.truth import Split, Truth
from harness.inputs.decoded import Context, Decoded, Timing
from harness.inputs.fit import check_work, fit_prediction, with_stride
from harness.inputs.label_files import LabelFiles, ParseCache, open_label_files
from harness.inputs.labels import Labels
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.views import with_views
from harness.inputs.memory.as_files import LabelsInMemory
from harness.inputs.postprocess import postprocessed
from harness.results.adjustments import GAP_KINDS, Adjustment, totals
from harness.scoring.overlay import Overlay
from harness.scoring.segments import Batch
from harness.wording import listed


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
    videos: tuple[str, ...]  # of every split, where the path needs them to tell a video's name from the rest
    truth_may_have_header: bool
    truth_has_lengths: bool
    has_clusters: bool

    @classmethod
    def of(cls, entry: Entry, truth: Truth, *, has_clusters: bool, own_ids: ClassMap | None = None) -> "ModelInput":
        model, dataset = entry.model, truth.dataset
        splits = [*truth.splits.values(), *truth.validation.values()] if model.has_views or "*" in model.path else []
        return cls(
            entry=entry,
            classes=truth.classes,
            ids=own_ids or truth.mapping,
            is_open=truth.mapping is None,
            fps=dataset.fps,
            truth_source=dataset.ground_truth,
            working_folder=os.getcwd(),
            videos=tuple(video for split in splits for video in split.videos),
            truth_may_have_header=truth.may_have_header,
            truth_has_lengths=dataset.video_info is not None and dataset.video_info.roles - {"video"} != {"fps"},
            has_clusters=has_clusters,
        )

    def locator(self, split: str, values: dict[str, str]) -> Locator:
        entry = self.entry
        values = values | {"dataset": entry.dataset, "split": split}
        return Locator(entry.folder, entry.model.path, values, self.working_folder, self.videos)

    def labels(self) -> Labels:
        model = self.entry.model
        if self.has_clusters:
            return Labels([], self.ids if model.mapping else None, written_as=model.labels)
        return Labels(self.classes, self.ids, is_open=self.is_open, written_as=model.labels)


@dataclass(frozen=True)
class Predictions:
    videos: tuple[str, ...]  # with views, each is <video>/<view>
    overlay: Overlay
    unknown_labels: tuple[str, ...]  # those that the dataset lacks, numbered on from its classes
    adjustments: list[Adjustment]
    copies: Sequence[int] = ()  # the places of the videos that equalled their truth before any post-processing


def read_predictions(
    given: ModelInput, truth: Split, values: dict[str, str], cache: ParseCache, log: Log
) -> Predictions | None:
    """From a model's files, or from memory. `values` fills the path's {seed} and {epoch}. None after a problem."""
    model, labels = given.entry.model, given.labels()
    files = _open(given, truth.name, values, Context(model, labels, log), cache)
    if files is None:
        return None
    place = files.locator.shown
    if model.has_views:
        truth = with_views(truth, files.videos(), place, log)
    decoded, missing = files.decode_all(truth.videos, truth.timings, given.fps)
    if missing:
        remedy = files.advice(missing) or "Predict them, or correct the model's `path`."
        share = f"{len(missing):,} of {len(truth.videos):,} videos"
        text = f"{share} have no prediction in {place}: {listed(missing)}. {remedy}"
        if len(missing) == len(truth.videos) and not isinstance(model.path, InMemory):
            log.absent(f"split {truth.name}", text, [truth.name])
        else:
            log.error(f"split {truth.name}", text, "missing")
    fitted = _fitted(decoded, labels, truth, given, files, log)
    if log.failed or not fitted:
        return None
    predicted = Batch.of([video.segments for video in fitted])
    adjustments = totals(adjustment for video in fitted for adjustment in video.adjustments)
    predictions = postprocess_and_check(
        predicted, labels.classes, adjustments, truth, given, place, log, has_views=model.has_views
    )
    if predictions:
        _refuse_the_truths_files(predictions.copies, files, truth, given, log)
    return None if log.failed else predictions


def postprocess_and_check(
    predicted: Batch,
    names: Sequence[str],
    adjustments: list[Adjustment],
    truth: Split,
    given: ModelInput,
    place: str,
    log: Log,
    *,
    has_views: bool,
) -> Predictions | None:
    """The end of the way for files, memory and packs alike. `predicted` fits the truth's lengths, and its labels are
    places in `names`. None after a problem.
    """
    if given.has_clusters:
        try:
            predicted, clusters = as_clusters(predicted, names, len(given.classes))
        except BadFile as fault:
            log.bad_file(place, fault)
            return None
        return Predictions(truth.videos, truth.overlay(predicted), clusters, adjustments)

    model, overlay, unknown = given.entry.model, truth.overlay(predicted), tuple(names[len(given.classes) :])
    copies = perfect_videos(overlay)
    warn_of_copies(copies, truth.videos, has_views, place, log)
    gaps = next((each.setting for each in adjustments if each.kind in GAP_KINDS), model.gaps)
    check_unknown_labels(overlay, given.classes, unknown, gaps, place, log)
    if model.postprocess:
        if earlier := [each.setting for each in adjustments if each.kind == "postprocess"]:
            text = f"was already post-processed when it was packed ({listed(earlier)}), and `postprocess` comes on top."
            log.warn(place, f"{text} For a single pass, remove the key.", "twice")
        order = sorted(range(len(names)), key=lambda at: id_order(names[at])) if given.is_open else range(len(names))
        predicted, adjustments = postprocessed(predicted, model.postprocess, order, adjustments)
        overlay = truth.overlay(predicted)
    return None if log.failed else Predictions(truth.videos, overlay, unknown, adjustments, copies)


def _open(
    given: ModelInput, split: str, values: dict[str, str], context: Context, cache: ParseCache
) -> LabelFiles | None:
    if isinstance(path := given.entry.model.path, InMemory):
        return LabelsInMemory(path, given.entry.dataset, split, context)
    locator = given.locator(split, values)
    if not locator.exists:
        context.log.absent(locator.folder, f"{locator.absence}, so split {split} has no predictions.", [split])
        return None
    return open_label_files(locator, context, cache)


def _fitted(
    decoded: Mapping[str, Decoded], labels: Labels, truth: Split, given: ModelInput, files: LabelFiles, log: Log
) -> list[Decoded]:
    model, fitted, written = given.entry.model, [], []
    sizes = zip(truth.videos, truth.segments.frames.tolist(), truth.segments.sizes.tolist(), strict=True)
    is_changed = False
    for video, frames, true_segments in sizes:
        if (predicted := decoded.get(video)) is None:
            continue
        try:
            fit: Decoded | None = predicted
            if model.stride > 1 or predicted.segments.frames != frames:
                predicted, is_changed = with_stride(predicted, model.stride), True
                fit = fit_prediction(predicted, frames, model, labels)
            if fit:
                check_work(true_segments, len(fit.segments.ends))
                fitted.append(fit)
            written.append((video, predicted, frames, fit is not None))
        except BadFile as fault:
            log.bad_file(files.place(video), fault)
    if is_changed:
        lengths = [
            Length(
                files.place(video),
                predicted.segments.frames,
                frames,
                fits,
                predicted,
                truth.timings.get(video, Timing()),
            )
            for video, predicted, frames, fits in written
        ]
        source, has_header, has_lengths = given.truth_source, given.truth_may_have_header, given.truth_has_lengths
        LengthCheck(lengths, model, source, given.fps, has_header, has_lengths).tell(files.locator.shown, log)
    return fitted


def _refuse_the_truths_files(
    copies: Sequence[int], files: LabelFiles, truth: Split, given: ModelInput, log: Log
) -> None:
    model, source = given.entry.model, given.truth_source
    # One file may rightly hold both sides, as two arrays, columns, lists or sets of rows.
    if (source.columns and model.columns != source.columns) or source.key not in (None, model.key):
        return
    if (model.where, model.rows, model.sheet) != (source.where, source.rows, source.sheet):
        return
    pairs = [(files.file(truth.videos[at]), truth.files[at]) for at in copies]
    pairs = [pair for pair in pairs if all(pair)]  # labels in memory have no file
    full = files.locator.full
    if own := [ours for ours, true in pairs if os.path.samefile(full(ours), os.path.join(given.working_folder, true))]:
        names = listed(dict.fromkeys(map(os.path.basename, own)), 3)
        text = f"these are the truth's own files, which would score 100: {names}."
        log.error(files.locator.shown, f"{text} Point the model's `path` at its predictions.", "truth")
