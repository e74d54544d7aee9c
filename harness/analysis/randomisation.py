"""The paired randomisation test. Every draw recomputes the leaderboard's own figure."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from harness.analysis.split_counts import Block, SplitCounts, Sums, added, subtracted, summed
from harness.scoring.scorer import ScoreArrays, Scorer, Scores, mean, minus
from harness.scoring.segments import Floats
from harness.scoring.selection import TIE

SEED = 0
_COINS_AT_ONCE = 1_000_000
Offer = tuple[Sums, Sums]  # a seed's total, and what it gives up in each draw


class Side(NamedTuple):
    """One seed in one split. Its videos' counts are kept as differences from the baseline's first seed."""

    total: Sums
    beyond: list[Block]


def sides(model: list[list[SplitCounts]], baseline: list[list[SplitCounts]]) -> list[list[Side]]:
    """By split, and then by seed."""
    pairs = zip(model, baseline, strict=True)
    return [[Side(seed.total, seed.beyond(theirs[0])) for seed in ours] for ours, theirs in pairs]


def p_values(
    scorer: Scorer,
    rivals: Sequence[list[list[Side]]],
    baseline: list[list[SplitCounts]],
    differences: Sequence[Scores],
    draws: int,
) -> ScoreArrays:
    """For each metric, the two-sided p of each rival's difference from the baseline."""
    observed = {name: np.abs([own[name] for own in differences]) for name in scorer.metrics}
    milder = {name: np.zeros(len(rivals)) for name in scorer.metrics}
    layouts, base_sides = [seeds[0] for seeds in baseline], sides(baseline, baseline)
    for coins in _coins(layouts, draws):
        theirs = list(map(_offers, base_sides, coins))
        for index, rival in enumerate(rivals):
            ours = map(_offers, rival, coins)
            gaps = [_gap(scorer, *split) for split in zip(layouts, ours, theirs, strict=True)]
            for name, gap in mean(gaps).items():
                # A draw whose score is undefined counts as extreme, which can only raise p.
                milder[name][index] += np.sum(np.abs(gap) < observed[name][index] - TIE)
    p = {name: (1 + draws - own) / (1 + draws) for name, own in milder.items()}
    return {name: np.where(np.isnan(observed[name]), np.nan, own) for name, own in p.items()}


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
            yield [own[part].astype(np.float64, order="F") for own in coins]  # the order that products read


def _offers(seeds: list[Side], coins: Floats) -> list[Offer]:
    return [(seed.total, summed(seed.beyond, coins)) for seed in seeds]


def _gap(scorer: Scorer, layout: SplitCounts, rival: list[Offer], baseline: list[Offer]) -> ScoreArrays:
    """One split's difference after each swap, as a mean over all pairs of seeds."""
    gaps = []
    for (ours, given), (theirs, taken) in product(rival, baseline):
        change = subtracted(taken, given)
        after = added(ours, change), subtracted(theirs, change)
        gaps.append(minus(*(scorer.finish(layout.named(sums)) for sums in after)))
    return mean(gaps)
