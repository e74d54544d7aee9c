"""The arguments of `harness.score`, checked and laid over each other."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from harness.inputs.formats.rows import parse_whole_number
from harness.inputs.labels import Labels
from harness.inputs.model.align import check_work, is_half_rate_output
from harness.inputs.stores import read_videos
from harness.inputs.stores.in_memory import MemoryStore
from harness.problems import BadFile, InputError, Log, counted, listed, nearest
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Batch, Segments

Label = str | int


def read_arguments(
    truths: Iterable[Any],
    predictions: Iterable[Any],
    background: Iterable[Label] | None,
    padding: Iterable[Label],
    dataset: str,
    log: Log,
) -> tuple[Overlay, ClassRoles]:
    true_labels = Labels([], None, is_open=True, written_as=None, is_truth=True)
    true_store = MemoryStore("truths", truths, true_labels)
    true, _ = read_videos(true_store, true_store.videos(), log)
    labels = Labels(true_labels.classes, None, is_open=True, written_as=None, is_truth=False)
    store = MemoryStore("predictions", predictions, labels)
    predicted, _ = read_videos(store, store.videos(), log)
    log.raise_problems()
    if len(true) != len(predicted) or not true:
        sizes = f"{counted(len(true), 'truth')} and {counted(len(predicted), 'prediction')}"
        raise InputError(f"there are {sizes}. Give one of each for every video.")
    for truth, (place, prediction) in zip(true.values(), predicted.items(), strict=True):
        try:
            _check_pair(truth, prediction)
        except BadFile as fault:
            log.bad_file(place, fault)
    uses_names = _uses_names(list(true_store.given), list(store.given), log)
    if background is None and not uses_names:
        log.error("background", "with ids, say which are background, such as `background=[10]`, or `[]` for none.")
    log.raise_problems()

    roles = {"background": ["background"] if background is None else background, "padding": padding}
    found = {key: _role(key, given, labels, uses_names, log) for key, given in roles.items()}
    log.raise_problems()
    named = {*found["background"], *found["padding"]}
    others = [name for number, name in enumerate(labels.classes) if number not in named]
    if not uses_names and (negative := [name for name in others if int(name) < 0]):
        log.warn("", f"the id {listed(negative)} is scored as a class. If it pads a batch, cut it off first.")
    spellings = Counter(name.casefold() for name in labels.classes)
    if twins := [repr(name) for name in labels.classes if spellings[name.casefold()] > 1]:
        log.warn("", f"{listed(twins)} differ only in letter case, and count as different classes.")
    overlay = Overlay.of(Batch.of(list(true.values())), Batch.of(list(predicted.values())))
    return overlay, ClassRoles(dataset, len(labels.classes), found["background"], found["padding"])


def _check_pair(truth: Segments, prediction: Segments) -> None:
    if prediction.frames != truth.frames and not is_half_rate_output(prediction, truth.frames):
        text = f"{prediction.frames:,} frames, but the truth has {truth.frames:,}. Cut or repeat labels to that length."
        raise BadFile("length", text)
    check_work(len(truth.ends), len(prediction.ends))


def _uses_names(true: list[Any], predicted: list[Any], log: Log) -> bool:
    is_text = [isinstance(label, str) for label in (*true, *predicted)]
    # Ids that were read from a file and never converted are still ids.
    one_side_is_ids = _are_numbers(true) != _are_numbers(predicted) and not set(true) & set(predicted)
    if any(is_text) != all(is_text) or one_side_is_ids:
        sides = f"the truths hold {listed(map(repr, true), 3)}, and the predictions {listed(map(repr, predicted), 3)}"
        log.error("", f"names and ids are mixed: {sides}. Use the same kind on both sides.")
    return any(is_text)


def _are_numbers(labels: Iterable[Any]) -> bool:
    return all(not isinstance(label, str) or parse_whole_number(label.strip()) is not None for label in labels)


def _role(key: str, given: Iterable[Label], labels: Labels, uses_names: bool, log: Log) -> tuple[int, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    values = [np.asarray(label).item() for label in given]
    for label in values:
        if isinstance(label, str) != uses_names:
            kind = "names" if uses_names else "ids"
            log.error(key, f"holds {label!r}, but the labels are {kind}. Use the same kind.")
        elif uses_names and label not in labels.classes and (close := nearest(label, labels.classes, cutoff=0.85)):
            log.warn(key, f"no frame is {label!r}, but some are {close[0]!r}, and are scored as an action.")
    if key == "background" and values == ["background"] and _are_numbers(labels.classes):
        log.error(key, "the labels are ids written as text. Say which are background, such as ['10'], or [] for none.")
    names = [str(label if (as_id := parse_whole_number(str(label))) is None else as_id) for label in values]
    return tuple(labels.classes.index(name) for name in names if name in labels.classes)
