"""Batches that can be scored, but are probably not what was meant. Each check only warns."""

import numpy as np

from harness.errors import Log
from harness.inputs.memory.keywords import Keywords
from harness.inputs.memory.video import VideoReader
from harness.wording import counted, listed

_MANY_VIDEOS = 50  # in one batch


def check_batch(reader: VideoReader, keywords: Keywords, log: Log, *, has_names: bool) -> None:
    if len(reader.truths) > 1 and len({len(truth) for truth in reader.truths}) == 1:
        _warn_of_wrong_shape(reader, log, has_names=has_names)
    _warn_of_inverted_mask(reader, log)
    _warn_of_wrapped_ids(reader, keywords, log)
    if reader.score_columns and not keywords.protocol.has_clusters:
        _warn_of_missing_columns(reader, keywords, log)
        if reader.gain_of_other_axis > 0:
            text = "the scores have as many classes as frames, and more frames are right along the other axis."
            log.warn("class_axis", f"{text} Give 1 for (B, C, T), or 2 for (B, T, C).", "axis")


def _warn_of_wrong_shape(reader: VideoReader, log: Log, *, has_names: bool) -> None:
    """One video of the shape (T, 1), (T, C) or (C, T) reads as a batch, and so does a batch with time first."""
    videos, frames = len(reader.truths), len(reader.truths[0])
    scored = f"these were scored as {videos:,} videos of {counted(frames, 'frame')}."
    is_binary = reader.true_labels == {0, 1} and not has_names
    if frames == 1:
        if not has_names:
            log.warn("truths", f"{scored} If they are one video, put it in a list: [labels].", "one video")
    elif is_binary and any(((np.array(reader.truths) == 1).sum(axis=axis) == 1).all() for axis in (0, 1)):
        log.warn("truths", f"{scored} If they are one one-hot video, put its argmax in a list.", "one video")
    elif videos > frames and _has_time_first(reader):
        remedy = "If time comes first, transpose both sides, or pad with `batch_first=True`."
        log.warn("truths", f"{scored} {remedy} A DataLoader transposes lists of labels: give it arrays.", "time")


def _has_time_first(reader: VideoReader) -> bool:
    """Labels change seldom along time, and often from one video to the next."""
    rows = np.array(reader.truths, object)
    across, along = (rows[1:] != rows[:-1]).mean(), (rows[:, 1:] != rows[:, :-1]).mean()
    return len(rows) >= max(_MANY_VIDEOS, 4 * rows.shape[1]) or bool(0 < 2 * across < along)


def _warn_of_inverted_mask(reader: VideoReader, log: Log) -> None:
    """Attention layers take the opposite mask. It keeps only the padding, which the longest video lacks."""
    keeps_only_tails = all(not mask[0] and (mask[:-1] <= mask[1:]).all() for mask in reader.masks)
    hides_a_video = not all(mask.any() for mask in reader.masks)
    if reader.masks and keeps_only_tails and (hides_a_video or len(reader.true_labels) == 1):
        text = "it hides the start of every video. It must be true where a frame is real: if it marks padding,"
        log.warn("mask", f"{text} invert it.", "inverted")


def _warn_of_wrapped_ids(reader: VideoReader, keywords: Keywords, log: Log) -> None:
    for dtype in {truth.dtype for truth in reader.truths if truth.dtype.kind == "u"}:
        for label in (label for label in keywords.ignore if isinstance(label, int) and label < 0):
            if (wrapped := label % 256**dtype.itemsize) in reader.true_labels - keywords.cut:
                text = f"{dtype} cannot hold {label}, and turns it into {wrapped}, which was scored as a class."
                log.warn("truths", f"{text} Keep the labels in a signed type, or pass `ignore=[{wrapped}]`.", "wrapped")


def _warn_of_missing_columns(reader: VideoReader, keywords: Keywords, log: Log) -> None:
    columns = min(reader.score_columns)
    scored = reader.true_labels - keywords.cut - keywords.named["merge"]
    if beyond := sorted(label for label in scored if isinstance(label, int) and label >= columns):
        text = f"the scores have columns for the ids 0 to {columns - 1}, but the truths hold {listed(beyond)}."
        log.warn("", f"{text} If that pads a batch, list it under `ignore`; if ids start at 1, subtract 1.", "columns")
