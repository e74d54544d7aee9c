"""One model's predictions for one split, laid over the truth."""

import os
from collections import Counter
from dataclasses import dataclass

import numpy as np

from harness.config.model import Entry
from harness.config.source import Source
from harness.inputs.align import aligned, check_work
from harness.inputs.cells import number
from harness.inputs.formats import read_segments
from harness.inputs.labels import Labels
from harness.inputs.locate import Locator
from harness.inputs.mapping import ClassMap
from harness.inputs.reading import Reading
from harness.inputs.truth import Split
from harness.problems import BadFile, Log, listed, quoted
from harness.scoring.overlay import Overlay
from harness.scoring.segments import Batch


@dataclass(frozen=True)
class Context:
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
    adjusted: Counter[tuple[str, str]]


def read_predictions(context: Context, truth: Split, values: dict[str, str], log: Log) -> Predictions | None:
    """`values` fills the path's {seed} and {epoch}."""
    entry, model = context.entry, context.entry.model
    values = values | {"dataset": entry.dataset, "split": truth.name}
    locator = Locator(entry.folder, model.path, values, context.working_folder)
    if not locator.exists:
        remedy = "Correct the model's `path`; if it ran on only some `datasets` or `splits`, list those."
        log.error(
            locator.folder, f"there is no such folder, so split {truth.name} has no predictions. {remedy}", "absent"
        )
        return None

    labels = Labels(context.classes, context.ids, is_open=context.is_open, written_as=model.labels, is_truth=False)
    reading = Reading(model, labels, context.fps, log)
    videos, paths, missing = [], [], []
    sizes = zip(truth.videos, truth.segments.frames.tolist(), truth.segments.sizes.tolist(), strict=True)
    for video, frames, true_segments in sizes:
        path: str | None = locator.folder
        try:
            path = locator.find(video)
            if path is None:
                missing.append(video)
                continue
            reading.path = path
            segments = aligned(read_segments(locator.full(path), reading), frames, model, reading)
            check_work(true_segments, len(segments.ends))
        except BadFile as fault:
            log.bad_file(path, fault)
        else:
            videos.append(segments)
            paths.append(path)
    if missing:
        remedy = locator.advice(missing) or "Predict them, or correct the model's `path`."
        share = f"{len(missing):,} of {len(truth.videos):,} videos"
        text = f"{share} have no prediction in {locator.shown}: {listed(missing)}. {remedy}"
        log.error(f"split {truth.name}", text, "absent" if len(missing) == len(truth.videos) else "missing")
    is_longer = reading.adjusted["cut", "videos"] or reading.adjusted["kept", "videos"]
    if context.truth_source.gaps is not None and is_longer and model.align != "auto":
        text = "predictions run past the truth's last interval, where its `gaps` end too, and Acc does not count that."
        log.warn(locator.shown, f"{text} If the videos go on, give the truth a row up to their last frame.", "tail")
    if log.failed or not videos:
        return None

    overlay = Overlay.of(truth.segments, Batch.of(videos))
    strangers = tuple(labels.classes[len(context.classes) :])
    _check_copies(overlay, paths, truth, context, locator, log)
    if strangers:
        _check_strangers(overlay, strangers, context, locator.shown, log)
    return None if log.failed else Predictions(overlay, strangers, reading.adjusted)


def _check_copies(
    overlay: Overlay, paths: list[str], truth: Split, context: Context, locator: Locator, log: Log
) -> None:
    perfect = (overlay.per_video(overlay.length * ~overlay.correct) == 0).nonzero()[0].tolist()
    model, source = context.entry.model, context.truth_source
    # One file may rightly hold both sides, as two arrays or two columns.
    is_other_part = (model.columns != source.columns and bool(source.columns)) or source.key not in (None, model.key)
    own = [
        os.path.basename(paths[index])
        for index in ([] if is_other_part else perfect)
        if os.path.samefile(locator.full(paths[index]), os.path.join(context.working_folder, truth.files[index]))
    ]
    if own:
        text = f"these are the truth's own files, which would score 100: {listed(own, 3)}."
        log.error(locator.shown, f"{text} Point the model's `path` at its predictions.", "truth")
    elif len(perfect) == overlay.videos:
        log.warn(locator.shown, "every prediction equals the truth. Is this a copy of the labels?", "perfect")


def _check_strangers(overlay: Overlay, strangers: tuple[str, ...], context: Context, place: str, log: Log) -> None:
    """Where no mapping vouches for labels, the wrong kind of them would score 0 in silence."""
    known = len(context.classes)
    foreign = int(overlay.length[overlay.predicted >= known].sum())
    filler = context.entry.model.gaps
    labels = [name for name in strangers if name != filler]
    shared = {context.classes[label] for label in np.unique(overlay.predicted) if label < known} - {filler}
    if labels and not shared:
        numbers = all(number(name) is not None for name in labels)
        remedy = "Give the model a `mapping` from its ids to names." if numbers else "Are they this dataset's?"
        theirs, ours = (listed(map(quoted, names), 3) for names in (labels, context.classes))
        log.error(place, f"none of its labels ({theirs}) is one of the truth's ({ours}). {remedy}", "strangers")
    elif foreign:
        text = f"{foreign:,} frames have a label that the truth never has, and count as wrong"
        log.warn(place, f"{text}: {listed(map(quoted, strangers))}.", "strangers")
