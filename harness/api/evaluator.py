"""Scoring labels that are in memory: batch by batch, or all at once."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from harness.api.loading import PathLike
from harness.config.protocol import DEFAULT
from harness.inputs.dataset.families import check_relaxation, warn_of_window
from harness.inputs.memory import gathering
from harness.inputs.memory.batch import VideoKey, Videos, read_batch
from harness.inputs.memory.classes import SeenLabels, check_kinds, number_classes, warn_of_filler, warn_of_spellings
from harness.inputs.memory.settings import read_settings
from harness.inputs.memory.values import Label
from harness.inputs.memory.video import Video
from harness.problems import InputError, InputWarning, Log, Messages, in_prose
from harness.results.dataframes import spread_columns
from harness.scoring.scorer import Scorer


class Evaluator:
    """Gathers one split's videos, batch by batch, and scores them as `run` would. It can be pickled.

    `background` is ["background"] for names, and must be given for ids. `padding` names classes of the dataset, such
    as SIL; what pads a batch belongs under `ignore`, which cuts the frames with that truth. `merge` maps a coarse
    class to its members, and `metrics` adds scores to the protocol's. `protocol` is a bundled name or a file;
    `dataset` matters to one that thins some datasets' frames. `classes`, `fps`, `boundaries` and `activity` are a
    dataset file's keys, for the surgical and unsupervised protocols; a bundled `dataset` gives all but `fps`.

    Bad input raises InputError, and leaves the evaluator as it was.
    """

    def __init__(
        self,
        background: Iterable[Label] | None = None,
        padding: Iterable[Label] = (),
        protocol: PathLike = DEFAULT,
        *,
        dataset: str | None = None,
        ignore: Iterable[Label] = (),
        merge: Mapping[Any, Iterable[Label]] | None = None,
        metrics: Iterable[str] = (),
        classes: Sequence[str] | None = None,
        fps: float | None = None,
        boundaries: Mapping[str, Mapping[str, Sequence[str]]] | None = None,
        activity: str | None = None,
    ) -> None:
        log = Log()
        self._settings = read_settings(
            background=background,
            padding=padding,
            ignore=ignore,
            merge=merge,
            metrics=metrics,
            protocol=protocol,
            dataset=dataset,
            facts={"classes": classes, "fps": fps, "boundaries": boundaries, "activity": activity},
            log=log,
        )
        roles = number_classes(SeenLabels(), self._settings, log).roles  # finds keywords that contradict each other
        check_relaxation(self._settings.protocol, roles, log)
        log.raise_problems()
        self.reset()
        self._warn(log)

    def reset(self) -> None:
        """Forget every video, as between epochs."""
        self._videos: dict[VideoKey, Video] = {}
        self._seen = SeenLabels()
        self._warnings = Messages()  # those that were issued

    def update(
        self,
        truths: Iterable[Any],
        predictions: Iterable[Any],
        *,
        mask: Iterable[Any] | None = None,
        class_axis: int | None = None,
        videos: Iterable[Any] | None = None,
    ) -> None:
        """Add a batch of whole videos, as lists, arrays or tensors.

        `mask` is (B, T), true where a frame is real. With `class_axis`, predictions are scores, and the axis counts
        the batch as 0. `videos` are names or indices: one that was seen before counts once.
        """
        log = Log()
        batch = read_batch(
            truths, predictions, mask=mask, class_axis=class_axis, names=videos, settings=self._settings, log=log
        )
        self._add(batch, log)

    def merge(self, other: Evaluator) -> Evaluator:
        """Add the videos of another evaluator with the same settings, and return this one."""
        if not isinstance(other, Evaluator):
            raise InputError(f"`merge` takes one Evaluator, but got a {type(other).__name__}. Merge each in turn.")
        if keys := self._settings.differences(other._settings):
            differences = in_prose([f"`{key}`" for key in keys])
            raise InputError(f"the evaluators differ in {differences}. Make both with the same keywords.")
        log = Log()
        log.warnings.absorb(other._warnings)  # its process may have had no one to show them to
        gathering.warn_of_unnamed_repeats(self._videos, other._videos, log)
        self._add(Videos(list(other._videos.items()), other._seen), log)
        return self

    def compute(self) -> dict[str, float]:
        """The scores of all videos so far, from 0 to 100: by default f1_10, f1_25, f1_50, edit and acc."""
        if not self._videos:
            raise InputError("there are 0 truths with a real frame, so there is nothing to score. Give a video.")
        log = Log()
        numbered = number_classes(self._seen, self._settings, log)
        warn_of_spellings(self._seen, numbered, self._settings, log)
        scorer = Scorer(self._settings.protocol, numbered.roles, self._settings.metrics)
        overlay = gathering.overlay_of(self._videos, numbered, self._settings)
        lengths = (np.diff(video.truth.ends, prepend=0) for video in self._videos.values())
        warn_of_window(scorer.protocol, scorer.roles, lengths, log)
        self._warn(log)
        counts = scorer.count(overlay)
        return scorer.split_scores(counts) | spread_columns(scorer.split_spreads(counts))

    def _add(self, offered: Videos, log: Log) -> None:
        seen = self._seen | offered.labels
        if seen != self._seen:
            check_kinds(seen, self._settings, log)
            log.raise_problems()
            number_classes(seen, self._settings, log)  # refuses now what `compute` would
            warn_of_filler(seen, self._settings, log)
        new = gathering.new_videos(self._videos, offered.keyed, log)
        self._warn(log)
        self._videos |= new
        self._seen = seen

    def _warn(self, log: Log) -> None:
        """Each kind of warning comes once, until `reset`."""
        for kind, messages in log.warnings.kept.items():
            if kind not in self._warnings.kept:
                first = Messages()
                first.add(*kind, *messages[0])
                warnings.warn(first.lines()[0], InputWarning, stacklevel=_callers_level())
                self._warnings.absorb(first)


def score(
    truths: Iterable[Any],
    predictions: Iterable[Any],
    background: Iterable[Label] | None = None,
    padding: Iterable[Label] = (),
    protocol: PathLike = DEFAULT,
    *,
    dataset: str | None = None,
    ignore: Iterable[Label] = (),
    merge: Mapping[Any, Iterable[Label]] | None = None,
    metrics: Iterable[str] = (),
    classes: Sequence[str] | None = None,
    fps: float | None = None,
    boundaries: Mapping[str, Mapping[str, Sequence[str]]] | None = None,
    activity: str | None = None,
    mask: Iterable[Any] | None = None,
    class_axis: int | None = None,
    videos: Iterable[Any] | None = None,
) -> dict[str, float]:
    """The protocol's scores of one split, from 0 to 100: by default f1_10, f1_25, f1_50, edit and acc.

    `truths` and `predictions` hold the same videos in the same order, each a list, array or tensor of names or of
    ids. The keywords are those of `Evaluator` and of its `update`. Raises InputError for bad input.
    """
    evaluator = Evaluator(
        background,
        padding,
        protocol,
        dataset=dataset,
        ignore=ignore,
        merge=merge,
        metrics=metrics,
        classes=classes,
        fps=fps,
        boundaries=boundaries,
        activity=activity,
    )
    evaluator.update(truths, predictions, mask=mask, class_axis=class_axis, videos=videos)
    return evaluator.compute()


def _callers_level() -> int:
    """The `stacklevel` of the first line outside this file, so that a warning points at the user's call."""
    level, frame = 0, inspect.currentframe()
    while frame is not None and frame.f_globals is globals():
        level, frame = level + 1, frame.f_back
    return level
