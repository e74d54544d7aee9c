"""One model's predictions for one split: decoded, fitted to the truth's lengths, post-processed, and checked."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness import limits
from harness.config.model import Entry
from harness.config.source import InMemory, Source
from harness.errors import SAID_ONCE, BadFile, Log
from harness.files import file_id
from harness.inputs.cells import nfc
from harness.inputs.checks import Doubt, check_copies, check_first_lines, check_unknown_labels, other_reading
from harness.inputs.dataset.truth import Split, Truth
from harness.inputs.decoders.decoded import Context, Decoded
from harness.inputs.fit import check_work, fit_prediction, with_stride
from harness.inputs.label_files import LabelFiles, ParseCache, open_label_files
from harness.inputs.labels import IF_CLUSTERS, ClassMap, Labels, id_order
from harness.inputs.lengths import Length, check_frame_numbers, check_lengths
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.patterns import utf8_names
from harness.inputs.postprocess import postprocessed
from harness.inputs.table.times import Timing
from harness.results.tree import GAP_KINDS, Adjustment, totals
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Batch
from harness.wording import listed

CLUSTER = "cluster "  # begins the name of each


@dataclass(frozen=True)
class ModelInput:
    """What is needed to read a model's files on a dataset, in any process."""

    entry: Entry
    classes: tuple[str, ...]
    ids: ClassMap | None  # the model's own mapping, else the dataset's
    accepts_new_classes: bool  # the dataset has no mapping
    fps: float | None
    truth_source: Source
    working_folder: str
    videos: tuple[str, ...]  # of every split, where the path needs them to tell a video's name from the rest
    truth_may_have_header: bool
    truth_has_ids: bool
    has_clusters: bool

    @classmethod
    def of(cls, entry: Entry, truth: Truth, *, has_clusters: bool, own_ids: ClassMap | None = None) -> "ModelInput":
        model, dataset = entry.model, truth.dataset
        splits = [*truth.splits.values(), *truth.validation.values()] if model.has_views or "*" in model.path else []
        return cls(
            entry=entry,
            classes=truth.classes,
            ids=own_ids or truth.mapping,
            accepts_new_classes=truth.mapping is None,
            fps=dataset.fps,
            truth_source=dataset.ground_truth,
            working_folder=os.getcwd(),
            videos=tuple(video for split in splits for video in split.videos),
            truth_may_have_header=truth.may_have_header,
            truth_has_ids=truth.has_ids,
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
        return Labels(self.classes, self.ids, accepts_new_classes=self.accepts_new_classes, written_as=model.labels)


@dataclass(frozen=True)
class Predictions:
    videos: tuple[str, ...]  # with views, each is <video>/<view>
    overlay: Overlay
    unknown_labels: tuple[str, ...]  # those that the dataset lacks, numbered on from its classes
    adjustments: list[Adjustment]
    copies: Sequence[int] = ()  # the places of the videos that equalled their truth before any post-processing
    has_unconfirmed_ids: bool = False  # it or the truth was written in ids, and it has no mapping of its own

    def doubt(self, roles: ClassRoles, classes: Sequence[str]) -> Doubt | None:
        """Say so if another reading of its labels would score far higher."""
        if self.has_unconfirmed_ids:
            remedy = "Check the dataset's `mapping`. Give the model its own `mapping`, also if that is the same."
            return other_reading(self.overlay, roles, classes, f"{remedy} {IF_CLUSTERS}")
        if self.unknown_labels:
            remedy = "Write each class as the truth does; or if these are other classes, list the dataset's `classes`."
            return other_reading(self.overlay, roles, classes, remedy, range(roles.classes, len(classes)))
        return None


def read_predictions(
    given: ModelInput, truth: Split, values: dict[str, str], cache: ParseCache, log: Log
) -> Predictions | None:
    """Read a split from a model's files, or from memory. `values` fills the path's {seed} and {epoch}.

    Return None after a problem, of which the log has been told.
    """
    model = given.entry.model
    context = Context(model, given.labels())
    files = _open(given, truth, values, context, cache, log)
    if files is None:
        return None
    place = files.locator.shown
    if model.has_views:
        truth = _with_views(truth, utf8_names(files.videos(), place, log))
    decoded, missing = files.decode_all(truth.videos, truth.timings, given.fps, log)
    if missing:
        remedy = files.advice(missing) or "Predict them, or correct the model's `path`."
        share = f"{len(missing):,} of {len(truth.videos):,} videos"
        text = f"{share} have no prediction in {place}: {listed(missing)}. {remedy}"
        if len(missing) == len(truth.videos) and not isinstance(model.path, InMemory):
            log.absent(f"split {truth.name}", text)
        else:
            log.error(f"split {truth.name}", text, "missing")
    if context.labels.accepts_any_label and not given.has_clusters and len(context.labels.classes) > len(given.classes):
        check_first_lines({files.place(video): each for video, each in decoded.items()}, len(given.classes), log)
    if model.has_times:
        check_frame_numbers(decoded.values(), model, place, log)
    fitted = _fitted(decoded, context, truth, given, files, log)
    if log.failed or not fitted:
        return None
    predicted = Batch.of([video.segments for video in fitted])
    adjustments = totals(adjustment for video in fitted for adjustment in video.adjustments)
    predictions = postprocess_and_check(
        predicted, context.labels.classes, adjustments, truth, given, place, log, has_views=model.has_views
    )
    if predictions is None:
        return None
    _refuse_the_truths_files(predictions.copies, files, truth, given, log)
    has_unconfirmed_ids = (context.labels.has_read_ids or given.truth_has_ids) and not model.mapping
    return None if log.failed else replace(predictions, has_unconfirmed_ids=has_unconfirmed_ids)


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
    """Finish predictions from files, memory and packs alike. Return None after a problem.

    `predicted` fits the truth's lengths, and its labels are places in `names`.
    """
    if given.has_clusters:
        if max(len(names), len(given.classes)) > limits.CLUSTERS:
            sizes = f"{len(names):,} clusters and {len(given.classes):,} classes"
            log.error(place, f"{sizes} pass the limit of {limits.CLUSTERS:,} for a matching. Are these frame numbers?")
            return None
        predicted, clusters = _as_clusters(predicted, names, len(given.classes))
        return Predictions(truth.videos, truth.overlay(predicted), clusters, adjustments)

    model, overlay, unknown = given.entry.model, truth.overlay(predicted), tuple(names[len(given.classes) :])
    copies = check_copies(overlay, truth.videos, has_views, place, log)
    gaps = next((each.setting for each in adjustments if each.kind in GAP_KINDS), model.gaps)
    check_unknown_labels(overlay, given.classes, unknown, gaps, place, log)
    if model.postprocess:
        if earlier := [each.setting for each in adjustments if each.kind == "postprocess"]:
            text = f"was already post-processed when it was packed ({listed(earlier)}), and `postprocess` comes on top."
            log.warn(place, f"{text} For a single pass, remove the key.", f"{SAID_ONCE}: twice")
        tie_order: Sequence[int] = range(len(names))
        if given.accepts_new_classes:
            tie_order = sorted(tie_order, key=lambda label: id_order(names[label]))
        predicted, adjustments = postprocessed(predicted, model.postprocess, tie_order, adjustments)
        overlay = truth.overlay(predicted)
    return None if log.failed else Predictions(truth.videos, overlay, unknown, adjustments, copies)


def _as_clusters(predicted: Batch, names: Sequence[str], classes: int) -> tuple[Batch, tuple[str, ...]]:
    """Number labels, which are places in `names`, on from the dataset's classes and in the order of their ids."""
    ids = [name.removeprefix(CLUSTER) for name in names]
    order = sorted(range(len(ids)), key=lambda place: id_order(ids[place]))
    numbers = classes + np.argsort(order)
    return replace(predicted, labels=numbers[predicted.labels]), tuple(CLUSTER + ids[place] for place in order)


def _open(
    given: ModelInput, truth: Split, values: dict[str, str], context: Context, cache: ParseCache, log: Log
) -> LabelFiles | None:
    path, locator = given.entry.model.path, given.locator(truth.name, values)
    if not isinstance(path, InMemory) and not locator.exists:
        log.absent(locator.folder, f"{locator.absence}, so split {truth.name} has no predictions.")
        return None
    is_for_one_split = "{split}" in path or len(given.entry.model.splits) == 1
    return open_label_files(locator, context, cache, truth.in_order if is_for_one_split else (), log)


def _with_views(truth: Split, names: Sequence[str]) -> Split:
    """Repeat each video for each of its views, as `<video>/<view>`. One without a view keeps its name."""
    views: dict[str, list[str]] = {}
    for name in names:
        video, _, view = name.rpartition("/")
        views.setdefault(nfc(video), []).append(f"/{view}")
    places = enumerate(truth.videos)
    return truth.repeated({video + view: at for at, video in places for view in views.get(nfc(video), [""])})


def _fitted(
    decoded: Mapping[str, Decoded], context: Context, truth: Split, given: ModelInput, files: LabelFiles, log: Log
) -> list[Decoded]:
    model, fitted, written = given.entry.model, [], []
    sizes = zip(truth.videos, truth.segments.frames.tolist(), truth.segments.sizes.tolist(), strict=True)
    for at, (video, frames, true_segments) in enumerate(sizes):
        if video not in decoded:
            continue
        try:
            predicted = with_stride(decoded[video], model.stride)
            if fit := fit_prediction(predicted, frames, model, context):
                check_work(true_segments, len(fit.segments.ends))
                fitted.append(fit)
            written.append((video, predicted, at, fit))
        except BadFile as fault:
            files.report(video, fault, log)
    if any(fit is not predicted for _, predicted, _, fit in written):
        gap_class = None if model.gaps is None else context.gap_class()
        true = truth.segments.each_video()
        lengths = [
            Length(files.place(video), predicted, true[at], truth.timings.get(video, Timing()), fit is not None)
            for video, predicted, at, fit in written
        ]
        check_lengths(lengths, model, given.truth_source, gap_class, given.truth_may_have_header, log)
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
    paths = [(files.locator.full(predicted), os.path.join(given.working_folder, true)) for predicted, true in pairs]
    on_disk = [pair for pair in paths if all(map(os.path.isfile, pair))]  # labels in memory have no file
    shared = [os.path.basename(predicted) for predicted, true in on_disk if file_id(predicted) == file_id(true)]
    if shared:
        text = f"these are the truth's own files, which would score 100: {listed(dict.fromkeys(shared), 3)}."
        log.error(files.locator.shown, f"{text} Point the model's `path` at its predictions.", "truth")
