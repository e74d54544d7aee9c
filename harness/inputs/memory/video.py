"""A truth and its prediction, with masked and ignored frames cut before anything in them is read."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.errors import SAID_ONCE, BadFile, Log
from harness.inputs.fit import check_work, is_half_rate_output
from harness.inputs.memory import frames
from harness.inputs.memory.frames import Runs
from harness.inputs.memory.values import BATCH_PADDING, Label
from harness.inputs.scores import best_classes
from harness.scoring.segments import Flags, Segments


class Video(NamedTuple):
    truth: Runs
    predicted: Runs


@dataclass
class VideoReader:
    """Reads the videos of one batch, and keeps what says something about the batch as a whole."""

    ignore: frozenset[Label]
    class_axis: int | None
    may_be_padded: bool  # the truths came as one array, or with a mask
    log: Log
    true_labels: set[Label] = field(default_factory=set)  # with the ignored ones
    predicted_labels: set[Label] = field(default_factory=set)
    truths: list[NDArray[Any]] = field(default_factory=list)  # as they were given
    masks: list[Flags] = field(default_factory=list)
    score_columns: set[int] = field(default_factory=set)
    gain_of_other_axis: int = 0  # in right frames, where scores have as many classes as frames
    _argument: str = ""  # the one being read, to which a fault belongs

    def read(self, index: int, truth: Any, prediction: Any, mask: Any) -> Video | None:
        """None after a logged problem, and for a row that only fills a batch."""
        try:
            return self._read(index, truth, prediction, mask)
        except BadFile as fault:
            self.log.bad_file(f"{self._argument}[{index}]", fault)
            return None

    def _read(self, index: int, truth: Any, prediction: Any, mask: Any) -> Video | None:
        true, predicted = self._unmasked(truth, prediction, mask)
        if not len(true):
            return None
        self._argument = "truths"
        true_runs = frames.runs_in(true)
        self.true_labels.update(true_runs.labels)
        self._argument = "predictions"
        if self.ignore.isdisjoint(true_runs.labels):
            self._check_length(predicted, len(true))
            video = Video(true_runs, self._predicted_runs(index, predicted))
        elif true_runs.labels == [BATCH_PADDING]:
            return None
        else:
            video = self._without_ignored(index, true_runs, predicted)
        check_work(len(video.truth.ends), len(video.predicted.ends))
        return video

    def _unmasked(self, truth: Any, prediction: Any, mask: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        self._argument = "truths"
        true, true_mask = frames.unmasked(frames.label_frames(truth, "for one-hot labels, pass their argmax."))
        self.truths.append(true)
        self._argument = "predictions"
        if self.class_axis is None:
            shaped = frames.label_frames(prediction, "for scores, set `class_axis`, or pass their argmax.")
        else:
            shaped = frames.score_frames(prediction, self.class_axis, in_batch=True)
            self.score_columns.add(shaped.shape[1])
            if shaped.shape == (len(true), len(true)) and true.dtype.kind in "iuf":
                given_axis, other_axis = (int((shaped.argmax(axis=axis) == true).sum()) for axis in (1, 0))
                self.gain_of_other_axis += other_axis - given_axis
        predicted, predicted_mask = frames.unmasked(shaped)
        given = None
        if mask is not None:
            self._argument = "mask"
            self.masks.append(given := frames.mask_frames(mask, (len(true), len(predicted))))
        self._argument = "predictions"
        if given is None and true_mask is None and predicted_mask is None:
            return true, predicted
        true_real, predicted_real = (_real(len(side), given, true_mask, predicted_mask) for side in (true, predicted))
        # A half-rate model's further frame goes with the one before it.
        if _is_one_longer(predicted, len(true)) and predicted_real.all() and true_real.sum() != len(predicted):
            predicted_real = np.append(true_real, true_real[-1])
        return true[true_real], predicted[predicted_real]

    def _without_ignored(self, index: int, truth: Runs, predicted: NDArray[Any]) -> Video:
        is_kept = np.array([label not in self.ignore for label in truth.labels])
        lengths = truth.lengths
        real = is_kept.repeat(lengths)
        is_padded = not is_kept[-1] and (self.may_be_padded or truth.labels[-1] == BATCH_PADDING)
        if is_padded and len(predicted) == truth.frames - lengths[-1]:
            real = real[: len(predicted)]
        elif is_padded and _is_one_longer(predicted, truth.frames):
            real = np.append(real, False)
        else:
            self._check_length(predicted, truth.frames)
            real = np.append(real, np.ones(len(predicted) - truth.frames, bool))
        predicted_runs = self._predicted_runs(index, predicted[real])
        if is_kept.any():
            labels = [label for label in truth.labels if label not in self.ignore]
            return Video(frames.joined(Runs(labels, lengths[is_kept].cumsum())), predicted_runs)
        text = "every frame is ignored, so its Edit counts as 100. Leave it out, or give a `mask` that hides it."
        self.log.warn(f"truths[{index}]", text, "ignored")
        # The scorer needs a frame of every video, and cuts this one itself.
        stub = Runs([next(label for label in truth.labels if label != BATCH_PADDING)], np.ones(1, np.int64))
        self.predicted_labels.update(stub.labels)
        return Video(stub, Runs(stub.labels + predicted_runs.labels, np.append(1, predicted_runs.ends + 1)))

    def _check_length(self, predicted: NDArray[Any], true_frames: int) -> None:
        if len(predicted) == true_frames:
            return
        if _is_one_longer(predicted, true_frames):
            last = predicted[-2:] if self.class_axis is None else predicted[-2:].argmax(axis=1)
            ends = frames.runs_in(last).ends + true_frames - 1
            if is_half_rate_output(Segments(np.arange(len(ends)), ends), true_frames):
                return
        text = f"{len(predicted):,} frames, but the truth has {true_frames:,}."
        if self.class_axis is not None and predicted.shape[1] == true_frames:
            raise BadFile(SAID_ONCE, f"{text} `class_axis` seems to name the frames. {frames.BATCH_AXES}")
        raise BadFile("length", f"{text} Cut or repeat labels to that length. If one side is padded, give a `mask`.")

    def _predicted_runs(self, index: int, predicted: NDArray[Any]) -> Runs:
        if self.class_axis is not None:
            predicted = best_classes(
                predicted.T,
                lambda kind, text: self.log.warn(f"predictions[{index}]", text, kind),
                if_padding="If they are padding, give `mask` or `ignore`.",
            )
        runs = frames.runs_in(predicted)
        self.predicted_labels.update(runs.labels)
        return runs


def _is_one_longer(predicted: NDArray[Any], true_frames: int) -> bool:
    return true_frames % 2 == 1 and len(predicted) == true_frames + 1


def _real(length: int, *masks: Flags | None) -> Flags:
    """The frames of one side that every mask of its length keeps. The other side may be padded to another length."""
    real = np.ones(length, bool)
    for mask in masks:
        if mask is not None and len(mask) == length:
            real &= mask
    return real
