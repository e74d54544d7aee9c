"""The arguments of one `update`."""

from numbers import Integral
from typing import Any
from uuid import uuid4

from harness.errors import BadFile, InputError, Log
from harness.inputs.memory.batch_checks import check_batch
from harness.inputs.memory.classes import SeenLabels
from harness.inputs.memory.frames import BATCH_AXES, STAGES
from harness.inputs.memory.keywords import Keywords
from harness.inputs.memory.values import VideoName, video_names, videos_in
from harness.inputs.memory.video import Video, VideoReader
from harness.wording import counted

# A video without a name is known by its batch and its place there, so an evaluator that is merged twice counts once.
VideoKey = VideoName | tuple[int, int]


def read_batch(
    truths: Any, predictions: Any, *, mask: Any, class_axis: Any, names: Any, keywords: Keywords, log: Log
) -> tuple[list[tuple[VideoKey, Video]], SeenLabels]:
    if class_axis is not None and (not isinstance(class_axis, Integral) or class_axis == 0):
        raise InputError(f"`class_axis={class_axis!r}` cannot be the axis of the classes. {BATCH_AXES}")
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
    reader = VideoReader(keywords.cut, None if class_axis is None else int(class_axis), may_be_padded, log)
    videos = [reader.read(index, *video) for index, video in enumerate(zip(true, predicted, masks, strict=True))]
    log.raise_problems()
    keyed = [(key, video) for key, video in zip(keys, videos, strict=True) if video is not None]
    check_batch(reader, keywords, log, has_names=names is not None)
    return keyed, SeenLabels(frozenset(reader.true_labels), frozenset(reader.predicted_labels))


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
