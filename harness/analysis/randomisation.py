"""The paired randomisation test. Every draw recomputes the leaderboard's own figure."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from harness.analysis.split_counts import ModelCounts, SplitCounts
from harness.scoring.scorer import ScoreArrays, Scorer, Scores, mean, minus
from harness.scoring.segments import Floats
from harness.scoring.selection import TIE

SEED = 0
_COINS_AT_ONCE = 1_000_000


def p_values(
    scorer: Scorer, rivals: Sequence[ModelCounts], baseline: ModelCounts, differences: Sequence[Scores], draws: int
) -> ScoreArrays:
    """For each metric, the two-sided p of each rival's difference from the baseline."""
    observed = {name: np.abs([own[name] for own in differences]) for name in scorer.metrics}
    milder = {name: np.zeros(len(rivals)) for name in scorer.metrics}
    for coins in _coins([seeds[0] for seeds in baseline], draws):
        given = [[seed.sums(own) for seed in seeds] for own, seeds in zip(coins, baseline, strict=True)]
        for index, rival in enumerate(rivals):
            gaps = [_gap(scorer, *split) for split in zip(coins, rival, baseline, given, strict=True)]
            for name, gap in mean(gaps).items():
                # A draw whose score is undefined counts as extreme, which can only raise p.
                milder[name][index] += np.sum(np.abs(gap) < observed[name][index] - TIE)
    return {name: np.where(np.isnan(observed[name]), np.nan, (1 + draws - milder[name]) / (1 + draws)) for name in milder}


def _coins(splits: Sequence[SplitCounts], draws: int) -> Iterator[list[Floats]]:
    """Some draws at a time, as (draw, video) for each split: 1 where a video is swapped.

    Published p-values must repeat, so what is taken from the generator, and in which order, is fixed for good.
    """
    random, sizes = np.random.default_rng(SEED), [split.videos for split in splits]
    step = max(1, _COINS_AT_ONCE // max(sum(sizes), splits[0].width * len(splits) // 10))
    for first in range(0, draws, step):
        rows = min(step, draws - first)
        for videos in sizes:
            random.integers(0, videos, (rows, videos))  # unused, but a part of that order
        coins = [random.integers(0, 2, (rows, videos), np.uint8) for videos in sizes]
        for part in splits[0].batches(rows):
            yield [own[part].astype(np.float64) for own in coins]


def _gap(
    scorer: Scorer, coins: Floats, rival: list[SplitCounts], baseline: list[SplitCounts], given: list[Floats]
) -> ScoreArrays:
    """One split's difference after each swap, as a mean over all pairs of seeds. `given` is the baseline's swapped sums."""
    gaps = []
    taken = [seed.sums(coins) for seed in rival]
    for (ours, lost), (theirs, gained) in product(zip(rival, taken, strict=True), zip(baseline, given, strict=True)):
        change = gained - lost
        after = scorer.finish(ours.named(ours.total + change)), scorer.finish(theirs.named(theirs.total - change))
        gaps.append(minus(*after))
    return mean(gaps)
