"""Labels that are already in memory, as `harness.score` takes them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness import limits
from harness.inputs.align import check_work, is_half_rate_output
from harness.inputs.cells import whole_number
from harness.inputs.reading import check_frames
from harness.problems import BadFile, InputError, Log, counted, listed, nearest, quoted
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import Scheme
from harness.scoring.segments import Batch, Segments, runs_of

Label = str | int
_NOT_SEQUENCES = (str, bytes, Mapping, AbstractSet)


class _Numbers(dict[Any, int]):
    """Numbers labels as they first appear."""

    def __missing__(self, label: Any) -> int:
        if not isinstance(label, str) and not (isinstance(label, Real | np.bool_) and float(label).is_integer()):
            raise BadFile(
                "label", f"holds {quoted(repr(label))}, which is no name or id. For scores, pass their argmax."
            )
        if len(self) >= limits.CLASSES:
            raise BadFile("size", f"its labels pass the limit of {limits.CLASSES:,} classes. Are they frame numbers?")
        return self.setdefault(label, len(self))


def read_memory(
    truths: Iterable[Any],
    predictions: Iterable[Any],
    background: Iterable[Label] | None,
    padding: Iterable[Label],
    dataset: str,
    log: Log,
) -> tuple[Overlay, Scheme]:
    numbers = _Numbers()
    true, predicted = _videos("truths", truths, numbers, log), _videos("predictions", predictions, numbers, log)
    log.raise_problems()
    if len(true) != len(predicted) or not true:
        sizes = f"{counted(len(true), 'truth')} and {counted(len(predicted), 'prediction')}"
        raise InputError(f"there are {sizes}. Give one of each for every video.")
    for index, (truth, prediction) in enumerate(zip(true, predicted, strict=True)):
        try:
            _check_pair(truth, prediction)
        except BadFile as fault:
            log.bad_file(f"predictions[{index}]", fault)
    batches = Batch.of(true), Batch.of(predicted)
    uses_names = _uses_names(batches, list(numbers), log)
    if background is None and not uses_names:
        log.error("background", "with ids, say which are background, such as `background=[10]`, or `[]` for none.")
    log.raise_problems()

    roles = {"background": ["background"] if background is None else background, "padding": padding}
    found = {key: _role(key, labels, numbers, uses_names, log) for key, labels in roles.items()}
    log.raise_problems()
    named = {*found["background"], *found["padding"]}
    if negative := [label for label, number in numbers.items() if not uses_names and label < 0 and number not in named]:
        log.warn("", f"the id {listed(negative)} is scored as a class. If it pads a batch, cut it off first.")
    spellings = Counter(label.casefold() for label in numbers if uses_names)
    if twins := [repr(label) for label in numbers if uses_names and spellings[label.casefold()] > 1]:
        log.warn("", f"{listed(twins)} differ only in letter case, and count as different classes.")
    return Overlay.of(*batches), Scheme(dataset, len(numbers), found["background"], found["padding"])


def _videos(side: str, videos: Iterable[Any], numbers: _Numbers, log: Log) -> list[Segments]:
    if isinstance(videos, _NOT_SEQUENCES) or not isinstance(videos, Iterable):
        raise InputError(f"{side} must be a list of videos, each a list or array of labels.")
    segments = []
    for index, video in enumerate(videos):
        try:
            values, ends = runs_of(_frames(video))
            segments.append(Segments(np.fromiter(map(numbers.__getitem__, values.tolist()), np.int64), ends))
        except BadFile as fault:
            log.bad_file(f"{side}[{index}]", fault)
        except (TypeError, ValueError) as error:
            log.error(
                f"{side}[{index}]", f"is not a flat sequence of labels ({error}). Pass a list or an array.", "type"
            )
    return segments


def _frames(video: Any) -> NDArray[Any]:
    # As objects, a list's names and ids stay apart; numpy would make text of both.
    has_names = isinstance(video, list | tuple) and any(isinstance(label, str) for label in set(video))
    frames = np.array(video, dtype=object) if has_names else np.asarray(video)
    if frames.ndim == 0:
        raise BadFile("shape", "is not a sequence of labels. To score one video, put it in a list: [labels].")
    if frames.size == 0:
        raise BadFile("empty", "is empty. Give a label for every frame.")
    if frames.size != max(frames.shape):
        raise BadFile("shape", f"has the shape {frames.shape}. Give a label a frame; for scores, pass their argmax.")
    check_frames(frames.size)
    return frames.reshape(-1)


def _check_pair(truth: Segments, prediction: Segments) -> None:
    if prediction.frames != truth.frames and not is_half_rate_output(prediction, truth.frames):
        text = f"{prediction.frames:,} frames, but the truth has {truth.frames:,}. Cut or repeat labels to that length."
        raise BadFile("length", text)
    check_work(len(truth.ends), len(prediction.ends))


def _uses_names(batches: tuple[Batch, Batch], labels: list[Any], log: Log) -> bool:
    sides = [[labels[number] for number in np.unique(batch.labels)] for batch in batches]
    kinds = {isinstance(label, str) for label in labels}
    # Ids that were read from a file and never converted are still ids.
    numeric = {all(not isinstance(label, str) or whole_number(label) is not None for label in side) for side in sides}
    shared = set(sides[0]) & set(sides[1])
    if len(kinds) > 1 or (len(numeric) > 1 and not shared):
        true, predicted = (listed(map(repr, side), 3) for side in sides)
        text = f"names and ids are mixed: the truths hold {true}, and the predictions {predicted}."
        log.error("", f"{text} Use the same kind on both sides.")
    return True in kinds


def _role(key: str, given: Iterable[Label], numbers: _Numbers, uses_names: bool, log: Log) -> tuple[int, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    labels = [np.asarray(label).item() for label in given]
    for label in labels:
        if isinstance(label, str) != uses_names:
            log.error(
                key, f"holds {label!r}, but the labels are {'names' if uses_names else 'ids'}. Use the same kind."
            )
        elif uses_names and label not in numbers and (close := nearest(label, numbers, cutoff=0.85)):
            log.warn(key, f"no frame is {label!r}, but some are {close[0]!r}, and are scored as an action.")
    if (
        key == "background"
        and labels == ["background"]
        and all(whole_number(str(name)) is not None for name in numbers)
    ):
        log.error(key, "the labels are ids written as text. Say which are background, such as ['10'], or [] for none.")
    return tuple(numbers[label] for label in labels if label in numbers)
