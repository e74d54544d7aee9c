"""The one way from an overlay to counts, from counts to scores, and from scores to the best epoch."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from statistics import fmean
from typing import Any, TypeVar

import numpy as np

from harness.scoring.counts import ClassMean, Formula, Metric, Tally, Totals, summed, summed_from
from harness.scoring.counts import Tallies as Tallies
from harness.scoring.metrics import may_be_empty, metric
from harness.scoring.overlay import Matching, Overlay
from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Floats

Scores = dict[str, float]  # by the metric's name
ScoreArrays = dict[str, Floats]  # the same for many videos or draws
Value = TypeVar("Value", float, Floats)
Item = TypeVar("Item")
ON_TEST_VIDEOS = ("best-shared", "best-per-split")
BEST_RULES = ("best-validation", *ON_TEST_VIDEOS)
TIE = 1e-9  # scores that differ by less differ only in rounding
_PIECES_AT_ONCE = 20_000  # past this, joining overlays saves no time


@dataclass(frozen=True)
class Scorer:
    protocol: Protocol
    roles: ClassRoles
    extra_metrics: tuple[str, ...] = ()  # beside the protocol's headline ones

    def __reduce__(self) -> tuple[Any, ...]:
        """Send a worker only the fields, since the cached formulas cannot be pickled."""
        return Scorer, (self.protocol, self.roles, self.extra_metrics)

    @cached_property
    def metrics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.protocol.scores, *self.extra_metrics]))

    def metric(self, name: str) -> Metric:
        return metric(name, self.protocol)

    def title(self, name: str) -> str:
        return self.metric(name).title

    def tallies(self) -> list[Tally]:
        tallies = list(dict.fromkeys(tally for name in self.metrics for tally in self.metric(name).reads))
        for names in ([tally.name for tally in tallies], [column for tally in tallies for column in tally.columns]):
            if len(set(names)) < len(names):
                raise ValueError(f"two tallies share a name or a column, among {names}. Rename one.")
        return tallies

    def scored_frames(self, overlay: Overlay) -> Overlay:
        """Cut ignored frames, merge classes, thin, and then give clusters their classes."""
        prepared = self._prepared(overlay)
        if not self.protocol.has_clusters:
            return prepared
        scored = prepared.without_surplus()
        return self._assigned(scored, scored)

    def shown_frames(self, overlay: Overlay) -> Overlay:
        """Return every frame, even unscored ones, with the classes that it is scored as."""
        merged = overlay.relabelled(np.array(self.roles.becomes))
        if not self.protocol.has_clusters:
            return merged
        return self._assigned(merged, self._prepared(overlay).without_surplus())

    def _assigned(self, overlay: Overlay, scored_frames: Overlay) -> Overlay:
        from harness.scoring.metrics.clusters import assigned  # only unsupervised runs need it

        return assigned(overlay, scored_frames, self.protocol, self.roles)

    def _prepared(self, overlay: Overlay) -> Overlay:
        overlay, step = cut_and_merged(overlay, self.roles), self.roles.step(self.protocol)
        return overlay.thinned(step) if step > 1 else overlay

    def count(self, overlay: Overlay) -> Tallies:
        return self.count_scored(self.scored_frames(overlay))

    def count_scored(self, scored_frames: Overlay) -> Tallies:
        matching = Matching(scored_frames, self.protocol, self.roles)
        counts = {tally.name: tally.count(matching) for tally in self.tallies()}
        for name in filter(self._averages_videos, self.metrics):
            scores = self._formulas[name].of_each_video(counts)
            counts[_mean_of(name)] = {"score": scores, "videos": np.ones(scored_frames.videos)}
        return counts

    def finish(self, total: Totals) -> ScoreArrays:
        """Compute scores from summed counts, along any leading axes."""
        return {name: formula.of(total) for name, formula in self._split_formulas.items()}

    def video_scores(self, counts: Tallies) -> ScoreArrays:
        return {name: formula.of_each_video(counts) for name, formula in self._formulas.items()}

    def scores_without_each_video(self, counts: Tallies) -> ScoreArrays:
        return {name: formula.without_each_video(counts) for name, formula in self._split_formulas.items()}

    def split_scores(self, counts: Tallies) -> Scores:
        return {name: float(score) for name, score in self.finish(summed(counts)).items()}

    def score_splits(self, scored_frames: Iterable[Overlay]) -> list[Scores]:
        """Score each overlay. Small ones are counted together, which saves many calls of numpy."""
        if self.protocol.has_clusters:
            return [self.split_scores(self.count_scored(overlay)) for overlay in scored_frames]
        scores: list[Scores] = []
        for overlays in in_batches(scored_frames, lambda overlay: len(overlay.length)):
            first_videos = np.cumsum([0, *(overlay.videos for overlay in overlays[:-1])])
            arrays = self.finish(summed_from(self.count_scored(Overlay.joined(overlays)), first_videos))
            rows = np.transpose(list(arrays.values())).tolist()
            scores += [dict(zip(arrays, row, strict=True)) for row in rows]
        return scores

    def split_spreads(self, counts: Tallies) -> Scores:
        """Return the spread of each metric that defines one."""
        spreads = {}
        for name in self.metrics:
            if (definition := self.metric(name)).spread is not None:
                total = summed({tally.name: counts[tally.name] for tally in definition.reads})
                spreads[name] = float(definition.spread(*total.values()))
        return spreads

    def dataset_scores(self, splits: Iterable[Tallies]) -> Scores:
        """Return the unweighted mean over splits."""
        return mean([self.split_scores(counts) for counts in splits])

    def headline_mean(self, scores: Mapping[str, Value]) -> Value:
        """Return the mean of the headline scores, by which rows, epochs and videos are ordered."""
        headline = [scores[name] for name in self.protocol.scores]
        if not any(map(may_be_empty, self.protocol.scores)):
            return average(headline)
        # An empty group is so for every model, and is left out. Any other missing score leaves no mean.
        required = [0 * scores[name] for name in self.protocol.scores if not may_be_empty(name)]
        return reduce(add, required, _average_of_present(headline))

    def _averages_videos(self, name: str) -> bool:
        return self.protocol.averages_videos and self.metric(name).follows_average

    @cached_property
    def _formulas(self) -> dict[str, Formula]:
        """Return each metric's formula, with means over classes narrowed to the classes that they take."""
        formulas = {}
        for name in self.metrics:
            definition = self.metric(name)
            finish, group = definition.finish, definition.group
            if isinstance(finish, ClassMean) and may_be_empty(name):
                classes = range(self.roles.classes) if group is None else self.roles.groups.get(group, ())
                dropped = self.roles.dropped(self.protocol) if definition.skips_dropped else ()
                finish = finish.over(set(classes) - set(dropped))
            formulas[name] = Formula(tuple(tally.name for tally in definition.reads), finish)
        return formulas

    @cached_property
    def _split_formulas(self) -> dict[str, Formula]:
        """Return the formulas for a split, which differ where the protocol averages the videos' scores."""
        return {
            name: Formula((_mean_of(name),), lambda total: total["score"] / total["videos"])
            if self._averages_videos(name)
            else formula
            for name, formula in self._formulas.items()
        }


def cut_and_merged(overlay: Overlay, roles: ClassRoles) -> Overlay:
    """Cut the ignored frames, and put coarse classes in place of their members."""
    if roles.ignore:
        overlay = overlay.where(~np.isin(overlay.truth, roles.ignore))
    return overlay.relabelled(np.array(roles.merged)) if roles.merged else overlay


def mean(scores: Sequence[Mapping[str, Value]]) -> dict[str, Value]:
    """Average each metric. A split that has none of a metric's classes is left out of that metric's mean."""
    return {
        name: (_average_of_present if may_be_empty(name) else average)([split[name] for split in scores])
        for name in scores[0]
    }


def minus(scores: Mapping[str, Value], other: Mapping[str, Value]) -> dict[str, Value]:
    return {name: score - other[name] for name, score in scores.items()}


def average(values: Sequence[Value]) -> Value:
    return reduce(add, values) / len(values)  # `sum` rounds differently from Python 3.12 on


def _average_of_present(values: Sequence[Value]) -> Value:
    """Average the values that are not NaN. The result is NaN only where all are."""
    is_present = ~np.isnan(values)
    total, count = reduce(add, np.where(is_present, values, 0.0)), is_present.sum(axis=0)
    averages: Value = np.where(count > 0, total / np.maximum(count, 1), np.nan)  # type: ignore[assignment]
    return averages if np.ndim(averages) else float(averages)  # type: ignore[return-value]


def in_batches(items: Iterable[Item], pieces_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Yield as many items at a time as are worth counting together."""
    batch: list[Item] = []
    pieces = 0
    for item in items:
        batch.append(item)
        pieces += pieces_of(item)
        if pieces >= _PIECES_AT_ONCE:
            yield batch
            batch, pieces = [], 0
    if batch:
        yield batch


def _mean_of(name: str) -> str:
    return f"mean of {name} over videos"


class BestEpoch:
    """Chooses among epochs that come one at a time, so that a sweep holds only its best. The earliest wins a tie."""

    def __init__(self, rule: str) -> None:
        self._shared = rule == "best-shared"
        self._best: dict[str, float] = {}

    def offer(self, values: Mapping[str, float]) -> list[str]:
        """Take an epoch's headline mean in each split, and return the splits for which it is the best so far."""
        if self._shared:
            values = dict.fromkeys(values, fmean(values.values()))
        values = {split: -1.0 if math.isnan(value) else value for split, value in values.items()}  # undefined is worst
        improved = {split: value for split, value in values.items() if value > self._best.get(split, -math.inf) + TIE}
        self._best |= improved
        return list(improved)
