"""The one way from an overlay to counts, and from counts to the figure in a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from harness.scoring.matching import Matching
from harness.scoring.metrics import SCORES, Counts, metric
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import Protocol, Scheme
from harness.scoring.segments import Floats


@dataclass(frozen=True)
class Scorer:
    """Scores are arrays whose last axis follows `metrics`, which begins with the five SCORES."""

    protocol: Protocol
    scheme: Scheme
    metrics: tuple[str, ...] = SCORES

    def scored_frames(self, overlay: Overlay) -> Overlay:
        """Cut ignored frames, merge classes, then thin."""
        scheme = self.scheme
        if scheme.ignore:
            overlay = overlay.where(~np.isin(overlay.truth, scheme.ignore))
        if scheme.merged:
            overlay = overlay.relabelled(np.array(scheme.merged))
        step = scheme.step(self.protocol)
        return overlay.thinned(step) if step > 1 else overlay

    def count(self, overlay: Overlay) -> Counts:
        return self.count_scored(self.scored_frames(overlay))

    def count_scored(self, scored_frames: Overlay) -> Counts:
        """Counts, each with a row for every video."""
        matching = Matching(scored_frames, self.protocol, self.scheme)
        counts: Counts = {"_videos": np.ones(scored_frames.videos, np.int64)}
        for name in self.metrics:
            counts |= metric(name).count(matching)
            if self._averages_videos(name):
                counts[f"_video_{name}"] = metric(name).finish(counts)
        return counts

    def finish(self, total: Counts) -> Floats:
        """Scores from summed counts. Counts that are not summed give each video's scores."""
        scores = [
            total[f"_video_{name}"] / total["_videos"] if self._averages_videos(name) else metric(name).finish(total)
            for name in self.metrics
        ]
        return np.stack(scores, axis=-1)

    def split_scores(self, counts: Counts) -> Floats:
        return self.finish(summed(counts))

    def figure(self, totals: Iterable[Counts]) -> Floats:
        """A dataset's scores from each split's summed counts: the unweighted mean over splits."""
        return mean([self.finish(total) for total in totals])

    def _averages_videos(self, name: str) -> bool:
        return self.protocol.average == "per-video" and metric(name).follows_average


def summed(counts: Counts) -> Counts:
    return {name: values.sum(axis=0) for name, values in counts.items()}


def mean(scores: Sequence[Floats]) -> Floats:
    return np.asarray(np.mean(scores, axis=0))


def merit(scores: Floats) -> Floats:
    """The mean of the five scores, by which rows, epochs and videos are ordered."""
    return np.asarray(scores[..., : len(SCORES)].mean(axis=-1))
