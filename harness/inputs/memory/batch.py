"""The arguments of one `update`."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any
from uuid import uuid4

import numpy as np

from harness.inputs.memory.classes import SeenLabels
from harness.inputs.memory.frames import STAGES
from harness.inputs.memory.settings import Settings
from harness.inputs.memory.values import VideoName, video_names, videos_in
from harness.inputs.memory.video import Video, VideoReader
from harness.problems import BadFile, InputError, Log, counted, listed

# A video without a name is known by its batch and its place there, so an evaluator that is merged twice counts once.
VideoKey = VideoName | tuple[int, int]
_MANY_VIDEOS = 50  # in one batch


@dataclass(frozen=True)
class Videos:
    keyed: list[tuple[VideoKey, Video]]
    labels: SeenLabels


def read_batch(
    truths: Any, predictions: Any, *, mask: Any, class_axis: Any, names: Any, settings: Settings, log: Log
) -> Videos:
    if class_axis is not None and (not isinstance(class_axis, Integral) or class_axis == 0):
        remedy = "The batch counts as axis 0: give 1 for (B, C, T), or 2 for (B, T, C)."
        raise InputError(f"`class_axis={class_axis!r}` cannot be the axis of the classes. {remedy}")
    true, predicted = videos_in("truths", truths), videos_in("predictions", predictions)
    if len(true) != len(predicted):
        sizes = f"{counted(len(true), 'truth')} and {counted(len(predicted), 'prediction')}"
        has_stages = getattr(predictions, "ndim", 0) > 3 or (predicted and getattr(predicted[0], "ndim", 0) > 2)
        remedy = STAGES if has_stages else "Give one of each for every video, and put a single video in a list."
        raise InputError(f"there are {sizes}. {remedy}")
    masks = [None] * len(true) if mask is None else videos_in("mask", mask)
    if len(masks) != len(true):
        raise InputError(f"`mask` has {counted(len(masks), 'row')} for {counted(len(true), 'video')}. Give (B, T).")
    keys = _keys(names, len(true))

    may_be_padded = mask is not None or getattr(truths, "ndim", 0) > 1
    reader = VideoReader(settings.cut, None if class_axis is None else int(class_axis), may_be_padded, log)
    videos = [reader.read(index, *video) for index, video in enumerate(zip(true, predicted, masks, strict=True))]
    log.raise_problems()
    keyed = [(key, video) for key, video in zip(keys, videos, strict=True) if video is not None]
    if names is None:
        _warn_of_one_video([video for _, video in keyed], reader, log)
    _warn_of_time_first(tuple(getattr(truths, "shape", ())), log)
    _warn_of_inverted_mask(reader, log)
    _warn_of_missing_columns(reader, settings, log)
    return Videos(keyed, SeenLabels(frozenset(reader.true_labels), frozenset(reader.predicted_labels)))


def _keys(names: Any, videos: int) -> list[VideoKey]:
    if names is None:
        batch = uuid4().int
        return [(batch, index) for index in range(videos)]
    try:
        keys: list[VideoKey] = [*video_names(names)]
    except BadFile as fault:
        raise InputError(f"`videos` {fault.text}") from None
    if len(keys) != videos:
        raise InputError(f"`videos` has {counted(len(keys), 'name')} for {counted(videos, 'video')}. Give one each.")
    return keys


def _warn_of_one_video(videos: list[Video], reader: VideoReader, log: Log) -> None:
    """A video of the shape (T, 1), (T, C) or (C, T) that lacks its outer list reads as a batch."""
    if len(videos) < 2 or any(video.truth.frames != videos[0].truth.frames for video in videos):
        return
    scored = f"these were scored as {len(videos):,} videos of {counted(videos[0].truth.frames, 'frame')}."
    if videos[0].truth.frames == 1:
        log.warn("truths", f"{scored} If they are one video, put it in a list: [labels].", "one video")
    elif reader.true_labels == {0, 1}:
        rows = np.array([np.repeat(truth.labels, np.diff(truth.ends, prepend=0)) for truth, _ in videos])
        if any((rows.sum(axis=axis) == 1).all() for axis in (0, 1)):
            log.warn("truths", f"{scored} If they are one one-hot video, put its argmax in a list.", "one video")


def _warn_of_time_first(shape: tuple[int, ...], log: Log) -> None:
    """PyTorch's `pad_sequence` and recurrent layers put time first, unless told otherwise."""
    if len(shape) == 2 and shape[1] > 1 and shape[0] >= max(_MANY_VIDEOS, 4 * shape[1]):
        text = f"the shape {shape} was scored as {shape[0]:,} videos of {shape[1]:,} frames."
        log.warn("truths", f"{text} If time comes first, transpose both sides, or pad with `batch_first=True`.", "time")


def _warn_of_inverted_mask(reader: VideoReader, log: Log) -> None:
    """Attention layers take the opposite mask. It keeps only the padding, which the longest video lacks."""
    keeps_only_tails = all(not mask[0] and (mask[:-1] <= mask[1:]).all() for mask in reader.masks)
    hides_a_video = not all(mask.any() for mask in reader.masks)
    if reader.masks and keeps_only_tails and (hides_a_video or len(reader.true_labels) == 1):
        text = "it hides the start of every video. It must be true where a frame is real: if it marks padding,"
        log.warn("mask", f"{text} invert it.", "inverted")


def _warn_of_missing_columns(reader: VideoReader, settings: Settings, log: Log) -> None:
    if not reader.score_columns or settings.protocol.has_clusters:
        return
    columns = min(reader.score_columns)
    scored = reader.true_labels - settings.cut - settings.named["merge"]
    if beyond := sorted(label for label in scored if isinstance(label, int) and label >= columns):
        text = f"the scores have columns for the ids 0 to {columns - 1}, but the truths hold {listed(beyond)}."
        log.warn("", f"{text} If that pads a batch, list it under `ignore`; if ids start at 1, subtract 1.", "columns")
