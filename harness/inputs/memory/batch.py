"""Read the arguments of one `Evaluator.update`: cut what pads the batch, and refuse a batch that cannot be meant."""

import os
from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from harness.errors import BadFile, InputError, Log
from harness.inputs.fit import check_work, is_half_rate_output
from harness.inputs.memory import videos
from harness.inputs.memory.keywords import BATCH_PADDING, Keywords
from harness.inputs.memory.videos import BATCH_AXES, LAST_STAGE, Frames, Runs, as_array, runs_in
from harness.inputs.scores import best_classes
from harness.scoring.segments import Flags, Segments
from harness.wording import counted, listed, quoted

# A video without a name is known by its batch and its place there, so an evaluator that is merged twice counts once.
VideoKey = str | int | tuple[int, int]
Item = TypeVar("Item")
_MANY_VIDEOS = 50  # in one batch
_FEW_LABELS = 8  # so few may look one-hot by chance


class Video(NamedTuple):
    truth: Runs
    predicted: Runs


def read_batch(
    truths: Any, predictions: Any, *, mask: Any, class_axis: Any, names: Any, keywords: Keywords, log: Log
) -> list[tuple[VideoKey, Video]]:
    """Return the batch's videos with their keys, but for the rows that only fill it. Raises InputError."""
    if class_axis is not None and (not isinstance(class_axis, Integral) or class_axis == 0):
        raise InputError(f"`class_axis={class_axis!r}` cannot be the axis of the classes. {BATCH_AXES}")
    true_rows, predicted_rows = _rows("truths", truths), _rows("predictions", predictions)
    if len(true_rows) != len(predicted_rows):
        sizes = f"{counted(len(true_rows), 'truth')} and {counted(len(predicted_rows), 'prediction')}"
        has_stages = any(getattr(row, "ndim", 0) > 2 for row in predicted_rows)
        remedy = "Give one of each for every video, with the videos first, and put a single video in a list."
        raise InputError(f"there are {sizes}. {LAST_STAGE if has_stages else remedy}")
    true = _each("truths", partial(videos.read_labels, is_truth=True), true_rows)
    are_lists = all(isinstance(row, list) for row in true_rows + predicted_rows)
    keys = _keys(names, len(true))
    _check_videos_come_first(true, log, are_lists=are_lists, are_named=names is not None)
    if class_axis is None:
        read = partial(videos.read_labels, is_truth=False)
    else:
        read = partial(videos.read_scores, class_axis=int(class_axis), classes=keywords.classes, in_batch=True)
    predicted = _each("predictions", read, predicted_rows)

    masks = [None] * len(true) if mask is None else _read_masks(mask, true, predicted)
    pairs = list(map(_without_masked_frames, true, predicted, masks))
    true_runs = _each("truths", partial(_true_runs, keywords), [truth for truth, _ in pairs])
    may_be_padded = mask is not None or getattr(truths, "ndim", 0) > 1
    read_video = partial(_read_video, keywords, log, may_be_padded)
    read_videos = _each("predictions", read_video, true_runs, [prediction for _, prediction in pairs])
    return [(key, video) for key, video in zip(keys, read_videos, strict=True) if video]


def _each(argument: str, read: Callable[..., Item], *columns: Iterable[Any]) -> list[Item]:
    """Call `read` for each video. A fault is raised with the argument and the video's place."""
    items: list[Item] = []
    try:
        for row in zip(*columns, strict=True):
            items.append(read(*row))
    except BadFile as fault:
        raise InputError(f"{argument}[{len(items)}]: {fault.text}") from None
    return items


def _rows(argument: str, batch: Any) -> list[Any]:
    """Return a batch's items along its first axis."""
    try:
        if videos.is_tensor(batch):
            batch = batch.unbind() if getattr(batch, "is_nested", False) else as_array(batch)
    except BadFile as fault:
        raise InputError(f"{argument} {fault.text}") from None
    is_sequence = isinstance(batch, Iterable) and not isinstance(batch, str | bytes | Mapping | AbstractSet)
    if not is_sequence or getattr(batch, "ndim", 1) == 0:
        raise InputError(f"{argument} must be a list of videos, or an array or tensor whose first axis is the batch.")
    rows = list(batch)
    if rows and argument != "mask" and (np.isscalar(rows[0]) or getattr(rows[0], "ndim", 1) == 0):
        remedy = "To score one video, put it in a list: [labels]."
        raise InputError(f"{argument} must be a list of videos, but its first item is a single value. {remedy}")
    return rows


def _keys(names: Any, count: int) -> list[VideoKey]:
    if names is None:
        batch = uuid4().int
        return [(batch, index) for index in range(count)]
    if isinstance(names, Mapping | AbstractSet):
        raise InputError("`videos` must be a list, in the order of the batch.")
    keys: list[VideoKey] = _each("videos", _video_name, videos.items_of(names))
    if len(keys) != count:
        remedy = "Give one each. The videos must lie along the batch's first axis."
        raise InputError(f"`videos` has {counted(len(keys), 'name')} for {counted(count, 'video')}. {remedy}")
    return keys


def _video_name(name: Any) -> str | int:
    if isinstance(name, str | bytes | os.PathLike):
        return os.fsdecode(name)
    if videos.is_whole_number(name):
        return int(name)
    if isinstance(name, list | tuple) and name:
        parts = [_video_name(part) for part in videos.items_of(name)]
        return parts[0] if len(parts) == 1 else "/".join(map(str, parts))
    raise BadFile("name", f"is {quoted(repr(name))}. Give each video's name, or its index in the dataset.")


def _check_videos_come_first(truths: list[Frames], log: Log, *, are_lists: bool, are_named: bool) -> None:
    """Refuse rows that are frames and not videos, as in one video of (T, 1) or (T, C), or a batch of (T, B).

    Lists of lists are the way to give many short videos, so they get a warning at most.
    """
    count, frames = len(truths), len(truths[0].values) if truths else 0
    if count < 2 or any(len(truth.values) != frames for truth in truths) or (are_lists and are_named):
        return
    rows = np.array([truth.values[:_MANY_VIDEOS] for truth in truths])  # a sample is enough
    # Labels change seldom along time, and often from one video to the next.
    changes_across = np.mean(rows[1:] != rows[:-1])
    changes_along = np.mean(rows[:, 1:] != rows[:, :-1]) if frames > 1 else 0
    is_transposed = count > min(frames, _MANY_VIDEOS) and 0 < 2 * changes_across < changes_along
    is_crowded = count >= max(_MANY_VIDEOS, 4 * frames) and not (are_lists or are_named)
    if not are_named and (frames == 1 or _is_one_hot(truths)):
        remedy = "If they are one video, put it in a list: [labels], or if it is one-hot, [its argmax]."
    elif is_transposed or is_crowded:
        remedy = "If time comes first, transpose both sides, or pad with `batch_first=True`."
        remedy += " A DataLoader transposes lists of labels: give it arrays."
    else:
        return
    text = f"these read as {count:,} videos of {counted(frames, 'frame')}. {remedy}"
    if not are_lists and (frames == 1 or rows.size > _FEW_LABELS):
        raise InputError(f"truths: {text} If they are videos, give both sides as lists of lists.")
    if changes_across:
        log.warn("truths", f"{text} If they are videos, name them with `videos=`.", "shape")


def _is_one_hot(truths: list[Frames]) -> bool:
    if not all(truth.values.dtype.kind in "biuf" and np.isin(truth.values, (0, 1)).all() for truth in truths):
        return False
    return any((np.sum([truth.values for truth in truths], axis=axis) == 1).all() for axis in (0, 1))


def _read_masks(mask: Any, truths: list[Frames], predictions: list[Frames]) -> list[Any]:
    rows = _rows("mask", mask)
    if len(rows) != len(truths):
        raise InputError(f"`mask` has {counted(len(rows), 'row')} for {counted(len(truths), 'video')}. Give (B, T).")
    masks = _each("mask", _read_mask, rows, truths, predictions)
    if any(row.any() for row in masks) and not any(row.all() for row in masks):
        # An inverted mask keeps only the padding, which has one label and which the longest video lacks.
        kept = [truth.values[row] for truth, row in zip(truths, masks, strict=True) if len(row) == len(truth.values)]
        keeps_one_label = bool(kept) and all((labels == labels[:1]).all() for labels in kept)
        keeps_only_ends = all((row[:-1] <= row[1:]).all() for row in masks)
        hides_a_video = not all(row.any() for row in masks)
        if keeps_one_label + keeps_only_ends + hides_a_video > 1:
            raise InputError("`mask` seems to mark the padding. It must be true where a frame is real: invert it.")
    return masks


def _read_mask(row: Any, truth: Frames, prediction: Frames) -> Flags:
    """Return a flag for each frame of the truth, or of the prediction."""
    mask = np.ma.filled(as_array(row), 0)
    if mask.ndim == 0 or mask.dtype.kind not in "biuf" or not ((mask == 0) | (mask == 1)).all():
        raise BadFile("mask", "is not a row of true and false, or of 1 and 0. Give (B, T), true where a frame is real.")
    for axis in reversed(range(mask.ndim)):
        if mask.shape[axis] in (len(truth.values), len(prediction.values)) and mask.size:
            copies = np.moveaxis(mask, axis, -1).reshape(-1, mask.shape[axis])  # MS-TCN's has one for each class
            if (copies == copies[0]).all():
                return np.asarray(copies[0], bool)
    text = f"has the shape {mask.shape}, but the truth has {len(truth.values):,} frames."
    raise BadFile("mask", f"{text} Give a flag a frame.")


def _without_masked_frames(truth: Frames, prediction: Frames, mask: Flags | None) -> tuple[NDArray[Any], Frames]:
    """Apply each mask to the sides that have its length. The other side may be padded to another, or not at all."""
    if mask is None and truth.is_real is None and prediction.is_real is None:
        return truth.values, prediction
    true, predicted = np.ones(len(truth.values), bool), np.ones(len(prediction.values), bool)
    for is_real in (true, predicted):
        for flags in (mask, truth.is_real, prediction.is_real):
            if flags is not None and len(flags) == len(is_real):
                is_real &= flags
    if _is_one_longer(len(predicted), len(true)) and predicted.all() and true.sum() != len(predicted):
        predicted = np.append(true, true[-1])  # a half-rate model's further frame goes with the one before it
    return truth.values[true], prediction._replace(values=prediction.values[predicted])


def _true_runs(keywords: Keywords, truth: NDArray[Any]) -> Runs | None:
    """Return None for a row that only fills the batch."""
    runs = runs_in(truth)
    if keywords.ignored.issuperset(runs.labels):
        if runs.labels in ([], [BATCH_PADDING]):
            return None
        raise BadFile("ignored", "every frame is ignored. Leave the video out, or give a `mask` that hides it.")
    if truth.dtype.kind == "u":
        for label in keywords.ignore:
            wrapped = label % 256**truth.itemsize if isinstance(label, int) and label < 0 else None
            if wrapped in runs.labels and wrapped not in keywords.ignore:
                text = f"{truth.dtype} cannot hold the ignored {label}, and turns it into {wrapped}."
                raise BadFile("wrapped", f"{text} Keep the labels in a signed type, or pass `ignore=[{wrapped}]`.")
    return runs


def _read_video(
    keywords: Keywords, log: Log, may_be_padded: bool, truth: Runs | None, prediction: Frames
) -> Video | None:
    """Cut the ignored frames from both sides, and only then read the prediction: they may hold anything."""
    if truth is None:
        return None
    predicted, frames = prediction.values, truth.ends.item(-1)
    if keywords.ignored.isdisjoint(truth.labels):
        _check_length(predicted, frames)
    else:
        is_kept = np.array([label not in keywords.ignored for label in truth.labels])
        is_padded = not is_kept[-1] and (may_be_padded or truth.labels[-1] == BATCH_PADDING)
        if not (is_padded and (len(predicted) == truth.ends[-2] or _is_one_longer(len(predicted), frames))):
            _check_length(predicted, frames)
        is_real = np.append(is_kept.repeat(truth.lengths), not is_padded)  # the last flag is for a further frame
        predicted = predicted[is_real[: len(predicted)]]
        kept_labels = [label for label in truth.labels if label not in keywords.ignored]
        truth = videos.joined_runs(kept_labels, truth.lengths[is_kept].cumsum())
    if predicted.ndim == 2:
        if not (keywords.protocol.has_clusters or prediction.headings):
            _check_columns(predicted, truth, keywords, log)
        predicted = _best_columns(predicted, log)
    video = Video(truth, runs_in(predicted, prediction.headings))
    check_work(len(truth.ends), len(video.predicted.ends))
    return video


def _is_one_longer(predicted_frames: int, true_frames: int) -> bool:
    """Tell whether these are the lengths of a half-rate model's output and of its truth."""
    return true_frames % 2 == 1 and predicted_frames == true_frames + 1


def _check_length(predicted: NDArray[Any], true_frames: int) -> None:
    if len(predicted) == true_frames:
        return
    if _is_one_longer(len(predicted), true_frames):
        last_two = predicted[-2:] if predicted.ndim == 1 else predicted[-2:].argmax(axis=1)
        ends = runs_in(last_two).ends + true_frames - 1
        if is_half_rate_output(Segments(np.arange(len(ends)), ends), true_frames):
            return
    remedy = "Cut or repeat labels to that length. If one side is padded, give a `mask`."
    if predicted.shape[1:] == (true_frames,):
        remedy = f"`class_axis` seems to name the frames. {BATCH_AXES}"
    raise BadFile("length", f"{len(predicted):,} frames, but the truth has {true_frames:,}. {remedy}")


def _check_columns(scores: NDArray[Any], truth: Runs, keywords: Keywords, log: Log) -> None:
    """Refuse scores that have no column for a true class."""
    columns = scores.shape[1]
    ids = [keywords.ids.get(label, label) for label in truth.labels]
    scored = {number for number, label in zip(ids, truth.labels, strict=True) if label not in keywords.members}
    if beyond := sorted(number for number in scored if isinstance(number, int) and number >= columns):
        text = f"the scores have columns for the ids 0 to {columns - 1}, but the truth holds {listed(beyond)}."
        raise BadFile("columns", f"{text} If ids start at 1, subtract 1; if that pads a batch, list it under `ignore`.")
    if columns == len(scores) == truth.ends[-1]:  # the lengths cannot show a wrong `class_axis`
        true = np.array(ids, object).repeat(truth.lengths)
        if (scores.argmax(axis=0) == true).sum() > (scores.argmax(axis=1) == true).sum():
            text = "the scores have as many classes as frames, and more frames are right along the other axis."
            log.warn("class_axis", f"{text} {BATCH_AXES}", "axis")


def _best_columns(scores: NDArray[Any], log: Log) -> NDArray[Any]:
    """Return each frame's best column. An untrained network's scores may tie anywhere, but padding only at the end."""
    if_padding = "If they are padding, give `mask` or `ignore`."
    try:
        return best_classes(scores.T, if_padding=if_padding)
    except BadFile as fault:
        if fault.kind != "tie":
            raise
    is_flat = scores.min(axis=1) == scores.max(axis=1)
    if is_flat[-1] and not is_flat[0] and (is_flat[:-1] <= is_flat[1:]).all():
        raise BadFile("flat", f"all classes score the same in its last {is_flat.sum():,} frames. {if_padding}")
    log.warn("predictions", "classes tie for the highest score, and the first was taken. Are the scores rounded?")
    return best_classes(scores.T, ties_allowed=True)
