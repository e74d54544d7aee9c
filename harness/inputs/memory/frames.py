"""One video's labels, scores and mask: their shapes, and the runs that they hold."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.errors import BadFile
from harness.inputs.decoded import check_frames
from harness.inputs.memory.values import Label, as_array, plain_label
from harness.scoring.segments import Flags, Ints, runs_of

STAGES = "If the model gives several stages, pass the last: `outputs[-1]`."
BATCH_AXES = "The batch counts as axis 0: give 1 for (B, C, T), or 2 for (B, T, C)."
_VIDEO_AXES = "Count one video's axes: give 0 for (C, T), or 1 for (T, C)."


class Runs(NamedTuple):
    """Like `Segments`, but with the labels themselves: they are numbered once every batch is in."""

    labels: list[Label]
    ends: Ints

    @property
    def frames(self) -> int:
        return self.ends.item(-1) if self.labels else 0

    @property
    def lengths(self) -> Ints:
        return np.diff(self.ends, prepend=0)

    def key(self) -> tuple[tuple[Label, ...], bytes]:
        return tuple(self.labels), self.ends.tobytes()


def label_frames(video: Any, remedy: str) -> NDArray[Any]:
    """Of the shape (T,). `remedy` is for a video with further axes."""
    frames = filled_array(video)
    if frames.ndim > 1:
        if frames.size != max(frames.shape):
            raise BadFile("shape", f"has the shape {frames.shape}. Give a label a frame; {remedy}")
        frames = frames.reshape(-1)
    check_frames(len(frames))
    return frames


def score_frames(video: Any, class_axis: int, *, in_batch: bool) -> NDArray[Any]:
    """Of the shape (T, C). `in_batch` says that `class_axis` counts a batch as axis 0."""
    scores = filled_array(video)
    shape = f"has the shape {scores.shape}"
    if scores.dtype.kind not in "biuf":
        raise BadFile("type", "does not hold numbers. For labels, leave `class_axis` out.")
    if scores.ndim == 1:
        remedy = "For labels, leave `class_axis` out" + ("; to score one video, put it in a list" if in_batch else "")
        raise BadFile("shape", f"{shape}, but scores have an axis of frames and one of classes. {remedy}.")
    if sum(size > 1 for size in scores.shape) > 2:
        raise BadFile("shape", f"{shape}, but one video's scores are (C, T) or (T, C). {STAGES}")
    axis = class_axis - 1 if in_batch and class_axis > 0 else class_axis
    remedy = BATCH_AXES if in_batch else _VIDEO_AXES
    if not -scores.ndim <= axis < scores.ndim:
        raise BadFile("shape", f"{shape}, so `class_axis={class_axis}` is none of its axes. {remedy}")
    if (classes := scores.shape[axis]) == 1:
        text = f"{shape}, so `class_axis={class_axis}` gives it only one class."
        raise BadFile("shape", f"{text} Name the axis of the classes; for labels, leave it out.")
    check_frames(scores.size // classes)
    return np.moveaxis(scores, axis, -1).reshape(-1, classes)


def filled_array(video: Any) -> NDArray[Any]:
    array = as_array(video)
    if array.ndim == 0:
        raise BadFile("shape", "is not a sequence of labels. Give a label for every frame.")
    if array.size == 0:
        raise BadFile("empty", "is empty. Give a label for every frame.")
    return array


def mask_frames(video: Any, lengths: tuple[int, int]) -> Flags:
    """Of the shape (T,), where T is one of the truth's and the prediction's `lengths`."""
    mask = np.ma.filled(as_array(video), 0)
    if mask.ndim == 0 or mask.dtype.kind not in "biuf" or not ((mask == 0) | (mask == 1)).all():
        raise BadFile("mask", "is not a row of true and false, or of 1 and 0. Give (B, T), true where a frame is real.")
    # MS-TCN's loader repeats the mask for every class.
    for axis in reversed(range(mask.ndim)):
        if mask.shape[axis] in lengths and mask.size:
            rows = np.moveaxis(mask, axis, -1).reshape(-1, mask.shape[axis])
            if (rows == rows[0]).all():
                return np.asarray(rows[0], bool)
    raise BadFile("mask", f"has the shape {mask.shape}, but the truth has {lengths[0]:,} frames. Give a flag a frame.")


def unmasked(frames: NDArray[Any]) -> tuple[NDArray[Any], Flags | None]:
    """A masked array's data and its real frames. Among scores, a class that alone is masked cannot win."""
    if not isinstance(frames, np.ma.MaskedArray):
        return frames, None
    hidden = np.ma.getmaskarray(frames)
    if frames.ndim == 1:
        return frames.data, ~hidden
    return np.where(hidden, -np.inf, frames.data), np.asarray(~hidden.all(axis=1))


def runs_in(frames: NDArray[Any]) -> Runs:
    try:
        values, ends = runs_of(frames)
        written = values.tolist()
        if frames.dtype.kind in "iu":
            return Runs(written, ends)
        plain = {value: plain_label(value) for value in dict.fromkeys(written)}
    except (TypeError, ValueError, RuntimeError) as error:
        raise BadFile("type", f"is not a flat sequence of labels ({error}). Pass a list or an array.") from None
    runs = Runs([plain[value] for value in written], ends)
    return runs if len(set(plain.values())) == len(plain) else joined(runs)


def joined(runs: Runs) -> Runs:
    """With equal neighbours made one."""
    labels, stops = runs_of(np.array(runs.labels, dtype=object))
    return Runs(labels.tolist(), runs.ends[stops - 1])
