"""The one way from an overlay to counts, and from counts to scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import TypeVar

import numpy as np

from harness.scoring.matching import Matching
from harness.scoring.metrics import metric
from harness.scoring.metrics.base import Counts, Metric, Tally, VideoCounts
from harness.scoring.metrics.by_class import ByClass
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Floats

Tallies = dict[str, VideoCounts]  # by the tally's name
Totals = dict[str, Counts]  # the same, summed
Scores = dict[str, float]  # by the metric's name
ScoreArrays = dict[str, Floats]  # the same for many videos or draws
Value = TypeVar("Value", float, Floats)
_VIDEOS_AT_ONCE = 512  # bounds the memory of counts by class


@dataclass(frozen=True)
class Scorer:
    protocol: Protocol
    roles: ClassRoles
    further: tuple[str, ...] = ()  # metrics beside the protocol's headline ones

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.protocol.scores, *self.further]))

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
        from harness.scoring.assignment import assigned  # scipy is slow to import

        scored = prepared.without_surplus()
        return assigned(scored, scored, self.protocol, self.roles)

    def shown_frames(self, overlay: Overlay) -> Overlay:
        """Every frame, with the classes that it is scored as."""
        merged = overlay.relabelled(np.array(self.roles.becomes))
        if not self.protocol.has_clusters:
            return merged
        from harness.scoring.assignment import assigned

        return assigned(merged, self._prepared(overlay).without_surplus(), self.protocol, self.roles)

    def _prepared(self, overlay: Overlay) -> Overlay:
        overlay, step = cut_and_merged(overlay, self.roles), self.roles.step(self.protocol)
        return overlay.thinned(step) if step > 1 else overlay

    def count(self, overlay: Overlay) -> Tallies:
        return self.count_scored(self.scored_frames(overlay))

    def count_scored(self, scored_frames: Overlay) -> Tallies:
        matching = Matching(scored_frames, self.protocol, self.roles)
        counts = {tally.name: tally.count(matching) for tally in self.tallies()}
        for name in filter(self._averages_videos, self.metrics):
            counts[_mean_of(name)] = {
                "score": _by_video(self.metric(name), counts),
                "videos": np.ones(scored_frames.videos),
            }
        return counts

    def finish(self, total: Totals) -> ScoreArrays:
        """Scores from summed counts, along any leading axes."""
        return {
            name: total[_mean_of(name)]["score"] / total[_mean_of(name)]["videos"]
            if self._averages_videos(name)
            else _finish(self.metric(name), total)
            for name in self.metrics
        }

    def video_scores(self, counts: Tallies) -> ScoreArrays:
        return {name: _by_video(self.metric(name), counts) for name in self.metrics}

    def split_scores(self, counts: Tallies) -> Scores:
        return {name: float(score) for name, score in self.finish(summed(counts)).items()}

    def split_spreads(self, counts: Tallies) -> Scores:
        """Of the metrics that have one."""
        spreads = {}
        for name in self.metrics:
            if (own := self.metric(name)).spread is not None:
                total = summed({tally.name: counts[tally.name] for tally in own.reads})
                spreads[name] = float(own.spread(*total.values()))
        return spreads

    def dataset_scores(self, splits: Iterable[Tallies]) -> Scores:
        """The unweighted mean over splits."""
        return mean([self.split_scores(counts) for counts in splits])

    def merit(self, scores: Mapping[str, Value]) -> Value:
        """The mean of the headline scores, by which rows, epochs and videos are ordered."""
        return average([scores[name] for name in self.protocol.scores])

    def _averages_videos(self, name: str) -> bool:
        return self.protocol.averages_videos and self.metric(name).follows_average


def cut_and_merged(overlay: Overlay, roles: ClassRoles) -> Overlay:
    """Without the ignored frames, and with coarse classes in place of their members."""
    if roles.ignore:
        overlay = overlay.where(~np.isin(overlay.truth, roles.ignore))
    return overlay.relabelled(np.array(roles.merged)) if roles.merged else overlay


def summed(counts: Tallies) -> Totals:
    return {
        tally: {name: each.total() if isinstance(each, ByClass) else each.sum(axis=0) for name, each in own.items()}
        for tally, own in counts.items()
    }


def mean(scores: Sequence[Mapping[str, Value]]) -> dict[str, Value]:
    return {name: average([each[name] for each in scores]) for name in scores[0]}


def minus(scores: Mapping[str, Value], other: Mapping[str, Value]) -> dict[str, Value]:
    return {name: score - other[name] for name, score in scores.items()}


def average(values: Sequence[Value]) -> Value:
    return reduce(add, values) / len(values)  # `sum` rounds differently from Python 3.12 on


def _finish(own: Metric, total: Totals) -> Floats:
    return own.finish(*(total[tally.name] for tally in own.reads))


def _by_video(scored: Metric, counts: Tallies) -> Floats:
    own = {tally.name: counts[tally.name] for tally in scored.reads}
    videos = max(len(values) for each in own.values() for values in each.values())
    parts = [slice(first, first + _VIDEOS_AT_ONCE) for first in range(0, videos, _VIDEOS_AT_ONCE)]
    rows = ({tally: {key: each[key][part] for key in each} for tally, each in own.items()} for part in parts)
    return np.concatenate([_finish(scored, each) for each in rows])


def _mean_of(name: str) -> str:
    return f"mean of {name} over videos"
