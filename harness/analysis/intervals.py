"""The interval of a difference: Student's t over all test videos, with a jackknife for scores that are not means."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.analysis.split_counts import SplitCounts
from harness.scoring.scorer import ScoreArrays, Scorer, Scores, mean, minus
from harness.scoring.segments import Floats


class Jackknife(NamedTuple):
    """One split's scores, as means over seeds."""

    whole: ScoreArrays
    without_each: ScoreArrays  # with each video left out in turn


def jackknives(scorer: Scorer, model: list[list[SplitCounts]]) -> list[Jackknife]:
    return [
        Jackknife(
            mean([scorer.finish(seed.named(seed.total)) for seed in seeds]),
            mean([_without_each(scorer, seed) for seed in seeds]),
        )
        for seeds in model
    ]


def margins(model: Sequence[Jackknife], baseline: Sequence[Jackknife], level: float) -> Scores:
    """Half the width of each difference's interval. NaN where there is only one video."""
    pairs = list(zip(model, baseline, strict=True))
    whole = [minus(ours.whole, theirs.whole) for ours, theirs in pairs]
    without_each = [minus(ours.without_each, theirs.without_each) for ours, theirs in pairs]
    return {
        name: _margin([split[name].item() for split in whole], [split[name] for split in without_each], level)
        for name in whole[0]
    }


def _without_each(scorer: Scorer, counts: SplitCounts) -> ScoreArrays:
    if counts.videos == 1:  # nothing would be left to score
        return scorer.finish(counts.named(counts.total))
    parts = [scorer.finish(counts.named(counts.without(part))) for part in counts.batches(counts.videos)]
    return {name: np.concatenate([part[name] for part in parts]) for name in scorer.metrics}


def _margin(by_split: Sequence[float], without_each: Sequence[Floats], level: float) -> float:
    from scipy.special import stdtrit  # slow to import

    sizes = np.array([len(without) for without in without_each])
    freedom = sizes.sum() - 1
    if not freedom:
        return np.nan
    # A pseudo-value is a video's own difference where the score is a mean over videos, and stands for it elsewhere.
    # If the score is undefined without a video, that video is all of its split.
    pseudo_values = [
        difference + (len(without) - 1) * np.nan_to_num(difference - without)
        for difference, without in zip(by_split, without_each, strict=True)
    ]
    # Small splits say little of how videos vary, so all are pooled, and the spread between splits counts too.
    variance = np.sum((np.concatenate(pseudo_values) - np.average(by_split, weights=sizes)) ** 2) / freedom
    return float(stdtrit(freedom, 1 - level / 2) * np.sqrt(variance * np.sum(1 / sizes)) / len(sizes))
