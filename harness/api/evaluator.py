"""Scoring labels that are in memory: batch by batch, or all at once."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from harness.api.arguments import PathLike
from harness.config.protocol import DEFAULT
from harness.errors import InputError, InputWarning, Log
from harness.inputs.checks import doubt_of_accuracy, other_reading
from harness.inputs.memory.batch import read_batch
from harness.inputs.memory.keywords import read_keywords
from harness.inputs.memory.split import GatheredSplit, number_classes
from harness.inputs.memory.videos import Label
from harness.inputs.roles import warn_of_window
from harness.results.benchmark_result import spread_columns
from harness.scoring.scorer import Scorer
from harness.wording import in_prose

_IF_OTHER_IDS = "If the model is trained, check `class_axis`, and that both sides have the same ids."


class Evaluator:
    """Gathers one split's videos, batch by batch, and scores them as `run` would. It can be pickled.

    Args:
        background: The classes that the protocol may drop. By default ["background"]. Where labels are ids, give
            their ids, or [] for none.
        padding: Classes of the dataset that some protocols drop too, such as Breakfast's SIL. By default those of
            `dataset`. What pads a batch belongs under `ignore`.
        protocol: A bundled name, or the path of a file.
        dataset: The dataset's name. A bundled one gives the keywords that you leave out, but for `fps`. It gives
            classes by name, so labels that are ids need `classes` too.
        ignore: Frames whose truth has one of these labels are cut from both sides.
        merge: Each coarse class with its members, as {"cut": ["slice", "dice"]}.
        groups: Named lists of classes, as {"tail": ["fold", "stir"]}, for metrics such as acc_class_tail.
        metrics: Further scores, such as ["f1_75"].
        classes: The classes' names, in the order of their ids. A name and its id are then one label.
        fps: The labels' frames a second, for the relaxed surgical protocols.
        boundaries: What those protocols forgive, as in a dataset file.
        activity: A regular expression that finds the activity in a video's name, for the unsupervised protocols.

    Raises:
        InputError: For a bad keyword. The methods raise it for bad input, and leave the evaluator as it was.

    Example:
        >>> evaluator = harness.Evaluator(background=[2], ignore=[-100])
        >>> evaluator.update([[0, 0, 1, 1, -100]], [[0, 1, 1, 1, 0]])
        >>> evaluator.compute()["acc"]
        75.0
    """

    def __init__(
        self,
        background: Iterable[Label] | None = None,
        padding: Iterable[Label] | None = None,
        protocol: PathLike = DEFAULT,
        *,
        dataset: str | None = None,
        ignore: Iterable[Label] = (),
        merge: Mapping[Any, Iterable[Label]] | None = None,
        groups: Mapping[str, Iterable[Label]] | None = None,
        metrics: Iterable[str] = (),
        classes: Sequence[str] | None = None,
        fps: float | None = None,
        boundaries: Mapping[str, Mapping[str, Sequence[str]]] | None = None,
        activity: str | None = None,
    ) -> None:
        log = Log()
        self._keywords = read_keywords(
            metrics=metrics,
            protocol=protocol,
            dataset=dataset,
            roles={"background": background, "padding": padding, "ignore": ignore, "merge": merge, "groups": groups},
            facts={"classes": classes, "fps": fps, "boundaries": boundaries, "activity": activity},
            log=log,
        )
        log.raise_problems()
        number_classes(frozenset(), frozenset(), self._keywords)  # refuses keywords that contradict each other
        self.reset()
        self._warn(log)

    def reset(self) -> None:
        """Forget every video, as between epochs."""
        self._split = GatheredSplit()
        self._warned: set[tuple[str, str]] = set()  # the kinds of warning that were given

    def update(
        self,
        truths: Iterable[Any],
        predictions: Iterable[Any],
        *,
        mask: Iterable[Any] | None = None,
        class_axis: int | None = None,
        videos: Iterable[Any] | None = None,
    ) -> None:
        """Add a batch of whole videos.

        Args:
            truths: Each video's names or ids, a label a frame: (B, T), or a list of videos of any lengths. Lists,
                arrays and tensors will do.
            predictions: The same videos, in the same order.
            mask: (B, T), true where a frame is real.
            class_axis: Where predictions are scores, the axis of the classes: 1 for (B, C, T), 2 for (B, T, C).
            videos: A name or an index for each video. One that comes again unchanged counts once.

        Raises:
            InputError: For labels that cannot be scored, such as a prediction of another length than its truth.
        """
        log = Log()
        batch = read_batch(
            truths, predictions, mask=mask, class_axis=class_axis, names=videos, keywords=self._keywords, log=log
        )
        self._split.add(batch, self._keywords, is_merge=False)
        self._warn(log)

    def merge(self, other: Evaluator) -> Evaluator:
        """Add the videos of another evaluator with the same keywords, and return this one.

        A named video that both hold counts once, with the prediction that this one has.
        """
        if not isinstance(other, Evaluator):
            raise InputError(f"`merge` takes one Evaluator, but got a {type(other).__name__}. Merge each in turn.")
        if keys := self._keywords.differences(other._keywords):
            differences = in_prose([f"`{key}`" for key in keys])
            raise InputError(f"the evaluators differ in {differences}. Make both with the same keywords.")
        log = Log()
        self._split.check_unnamed_repeats(other._split, log)
        self._split.add(other._split.videos.items(), self._keywords, is_merge=True)
        self._warn(log)
        return self

    def compute(self) -> dict[str, float]:
        """Return the scores of all videos so far, from 0 to 100: by default f1_10, f1_25, f1_50, edit and acc."""
        if not self._split.videos:
            remedy = "Give a video. A `mask` must be true where a frame is real."
            raise InputError(f"there are 0 truths with a real frame, so there is nothing to score. {remedy}")
        log, protocol = Log(), self._keywords.protocol
        overlay, classes = self._split.overlay(self._keywords, log)
        warn_of_window(protocol, classes.roles, (video.truth.lengths for video in self._split.videos.values()), log)
        scorer = Scorer(protocol, classes.roles, self._keywords.metrics)
        counts = scorer.count(overlay)
        scores = scorer.split_scores(counts)
        if not protocol.has_clusters:  # an untrained model may look like either, so neither is refused
            other = other_reading(overlay, classes.roles, classes.names, _IF_OTHER_IDS)
            count = len({*classes.true.values(), *classes.predicted.values()})
            if doubt := other.text if other else doubt_of_accuracy(scores, count, self._split.frames, _IF_OTHER_IDS):
                log.warn("predictions", doubt, "other ids")
        self._warn(log)
        return scores | spread_columns(scorer.split_spreads(counts))

    def _warn(self, log: Log) -> None:
        """Give each kind of warning once, until `reset`."""
        for kind, ((place, text), *_) in log.warnings.kept.items():
            if kind not in self._warned:
                self._warned.add(kind)
                warnings.warn(f"{place}: {text}" if place else text, InputWarning, stacklevel=_callers_level())


def score(
    truths: Iterable[Any],
    predictions: Iterable[Any],
    background: Iterable[Label] | None = None,
    padding: Iterable[Label] | None = None,
    protocol: PathLike = DEFAULT,
    *,
    dataset: str | None = None,
    ignore: Iterable[Label] = (),
    merge: Mapping[Any, Iterable[Label]] | None = None,
    groups: Mapping[str, Iterable[Label]] | None = None,
    metrics: Iterable[str] = (),
    classes: Sequence[str] | None = None,
    fps: float | None = None,
    boundaries: Mapping[str, Mapping[str, Sequence[str]]] | None = None,
    activity: str | None = None,
    mask: Iterable[Any] | None = None,
    class_axis: int | None = None,
    videos: Iterable[Any] | None = None,
) -> dict[str, float]:
    """Score one split whose labels are in memory. This is one `Evaluator.update` and `compute`.

    Args:
        truths: A list of videos, each a list, array or tensor with a name or an id for every frame.
        predictions: The same videos, in the same order.
        background, padding, protocol, dataset: As for `Evaluator`. Where labels are ids, give the background's.
        ignore, merge, groups, metrics, classes, fps, boundaries, activity: As for `Evaluator`.
        mask, class_axis, videos: As for `Evaluator.update`.

    Returns:
        Each score by its name, from 0 to 100: by default f1_10, f1_25, f1_50, edit and acc.

    Raises:
        InputError: For bad input. A score that is right but may surprise comes with an InputWarning.

    Example:
        >>> harness.score([["cut", "cut", "mix", "mix"]], [["cut", "mix", "mix", "mix"]])
        {'f1_10': 100.0, 'f1_25': 100.0, 'f1_50': 100.0, 'edit': 100.0, 'acc': 75.0}
    """
    evaluator = Evaluator(
        background,
        padding,
        protocol,
        dataset=dataset,
        ignore=ignore,
        merge=merge,
        groups=groups,
        metrics=metrics,
        classes=classes,
        fps=fps,
        boundaries=boundaries,
        activity=activity,
    )
    evaluator.update(truths, predictions, mask=mask, class_axis=class_axis, videos=videos)
    return evaluator.compute()


def _callers_level() -> int:
    """Return the `stacklevel` of the first line outside this file, so that a warning points at the user's call."""
    level, frame = 0, inspect.currentframe()
    while frame is not None and frame.f_globals is globals():
        level, frame = level + 1, frame.f_back
    return level
