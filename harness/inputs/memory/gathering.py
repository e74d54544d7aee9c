"""The videos that an evaluator holds: each counts once, and they are laid over each other in one order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from harness.errors import BadFile, InputError, Log
from harness.inputs.dataset.families import activities_of
from harness.inputs.memory.batch import VideoKey
from harness.inputs.memory.classes import Classes
from harness.inputs.memory.frames import Runs
from harness.inputs.memory.keywords import Keywords
from harness.inputs.memory.values import Label, in_order
from harness.inputs.memory.video import Video
from harness.scoring.overlay import Overlay
from harness.scoring.segments import Batch
from harness.wording import counted, listed

_TOO_LONG_FOR_CHANCE = 50  # frames; shorter videos may well be equal without being the same


def new_videos(
    held: Mapping[VideoKey, Video], offered: Iterable[tuple[VideoKey, Video]], log: Log
) -> dict[VideoKey, Video]:
    """Those that are not held yet. Of two under one name, the first counts."""
    new: dict[VideoKey, Video] = {}
    other_truth, other_prediction = {}, {}
    for key, video in offered:
        first = held.get(key) or new.setdefault(key, video)
        if first is video:
            continue
        if first.truth.key() != video.truth.key():
            other_truth[key] = video
        elif first.predicted.key() != video.predicted.key():
            other_prediction[key] = video
    if other_truth:
        text = f"two different truths came under one name, and only the first counts: {listed(other_truth)}."
        log.warn("videos", f"{text} Give every video, and every clip of one, a name of its own.", "other truth")
    if other_prediction:
        text = f"two different predictions came under one name, and only the first counts: {listed(other_prediction)}."
        log.warn("videos", f"{text} Call `reset()` between epochs, and turn dropout off.", "other prediction")
    return new


def warn_of_unnamed_repeats(held: Mapping[VideoKey, Video], other: Mapping[VideoKey, Video], log: Log) -> None:
    """A distributed sampler repeats videos, so that every process gets as many."""

    def contents(videos: Iterable[tuple[VideoKey, Video]]) -> set[object]:
        unnamed = (video for key, video in videos if isinstance(key, tuple))
        keys = ((truth.key(), predicted.key()) for truth, predicted in unnamed if truth.frames >= _TOO_LONG_FOR_CHANCE)
        # Several cameras may share one truth, so perfect predictions prove nothing.
        return {(truth, predicted) for truth, predicted in keys if truth != predicted}

    if repeats := contents(held.items()) & contents(item for item in other.items() if item[0] not in held):
        text = f"both evaluators hold {counted(len(repeats), 'video')} with the same truth and prediction."
        log.warn("", f"{text} If a sampler repeated it, pass `videos=` to `update`, so that it counts once.", "repeats")


def overlay_of(videos: Mapping[VideoKey, Video], classes: Classes, keywords: Keywords) -> Overlay:
    """In the order of their names. Those without one come last, as they arrived."""
    names = in_order(key for key in videos if not isinstance(key, tuple))
    ordered = [videos[name] for name in names] + [video for key, video in videos.items() if isinstance(key, tuple)]
    truth = _batch([video.truth for video in ordered], classes.true)
    overlay = Overlay.of(truth, _batch([video.predicted for video in ordered], classes.predicted))
    if not keywords.protocol.has_clusters or keywords.protocol.match != "activity" or keywords.activity is None:
        return overlay
    if len(names) < len(videos):
        raise InputError("a video's activity is found in its name. Give the names with `videos=`.")
    try:
        return replace(overlay, activity=activities_of(list(map(str, names)), keywords.activity))
    except BadFile as fault:
        raise InputError(fault.text) from None


def _batch(videos: Sequence[Runs], numbers: Mapping[Label, int]) -> Batch:
    labels = chain.from_iterable(video.labels for video in videos)
    return Batch(
        np.fromiter(map(numbers.__getitem__, labels), np.int64),
        np.concatenate([video.ends for video in videos]),
        np.array([len(video.labels) for video in videos], np.int64),
    )
