"""The paired randomisation test. Every draw recomputes the leaderboard's own figure."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.analysis.split_counts import Block, SplitCounts, Sums, weighted_sums
from harness.scoring.scorer import ScoreArrays, Scorer, Scores, mean, minus
from harness.scoring.segments import Ints
from harness.scoring.selection import TIE

SEED = 0
_COINS_AT_ONCE = 1_000_000
Coins = NDArray[np.uint8]  # (video, draw): 1 where the two models swap that video
_WIDE = 1_000  # counts a video, from which threads repay their cost
_MOST_THREADS = 4  # each takes memory, and more would wait for Python's lock
_FEW_VIDEOS = 12  # so few have fewer ways to be swapped than there are draws


class Swaps(NamedTuple):
    """One split's part of some draws. Where it has few videos, many draws are equal, and are scored once."""

    coins_as: Callable[[np.dtype[Any]], NDArray[Any]]  # converted once for all models
    of_draw: Ints  # each draw's column of the coins

    @classmethod
    def of(cls, coins: Coins) -> "Swaps":
        if len(coins) > _FEW_VIDEOS:
            return cls(cache(np.ascontiguousarray(coins).astype), np.arange(coins.shape[1]))
        _, first, of_draw = np.unique(2 ** np.arange(len(coins)) @ coins, return_index=True, return_inverse=True)
        return cls(cache(np.ascontiguousarray(coins[:, first]).astype), of_draw)


class SeedCounts(NamedTuple):
    """One seed in one split."""

    total: Sums
    over_baseline: list[Block]  # each video's counts, less those of the baseline's first seed


class SwapSums(NamedTuple):
    """One seed in one split, in some draws."""

    total: Sums
    swapped: Sums  # `over_baseline`, summed over the videos that each draw swaps


def against_baseline(model: list[list[SplitCounts]], baseline: list[list[SplitCounts]]) -> list[list[SeedCounts]]:
    """By split, and then by seed."""
    pairs = zip(model, baseline, strict=True)
    return [[SeedCounts(seed.total, seed.minus(theirs[0])) for seed in ours] for ours, theirs in pairs]


def p_values(
    scorer: Scorer,
    rivals: Sequence[list[list[SeedCounts]]],
    baseline: list[list[SplitCounts]],
    differences: Sequence[Scores],
    videos: Sequence[Ints],
    draws: int,
    threads: int = 1,
) -> ScoreArrays:
    """For each metric, the two-sided p of each rival's difference from the baseline. `videos` numbers each split's."""
    observed = {name: np.abs([own[name] for own in differences]) for name in scorer.metrics}
    layouts, base_counts = [seeds[0] for seeds in baseline], against_baseline(baseline, baseline)

    def count_milder(swaps: list[Swaps]) -> ScoreArrays:
        milder = {name: np.zeros(len(rivals)) for name in scorer.metrics}
        theirs = list(map(_swap_sums, base_counts, swaps))
        for index, rival in enumerate(rivals):
            ours = map(_swap_sums, rival, swaps)
            gaps = [_gap(scorer, *split) for split in zip(layouts, ours, theirs, swaps, strict=True)]
            for name, gap in mean(gaps).items():
                # A draw whose score is undefined counts as extreme, which can only raise p.
                milder[name][index] = np.count_nonzero(np.abs(gap) < observed[name][index] - TIE)
        return milder

    threads = min(threads, _MOST_THREADS) if layouts[0].width >= _WIDE else 1
    milder = {name: np.zeros(len(rivals)) for name in scorer.metrics}
    for part in _mapped(count_milder, _swaps(layouts[0], videos, draws), threads):
        milder = {name: own + part[name] for name, own in milder.items()}
    p = {name: (1 + draws - own) / (1 + draws) for name, own in milder.items()}
    return {name: np.where(np.isnan(observed[name]), np.nan, own) for name, own in p.items()}


def _mapped(
    count: Callable[[list[Swaps]], ScoreArrays], parts: Iterator[list[Swaps]], threads: int
) -> Iterator[ScoreArrays]:
    """A few parts at a time, which bounds the memory. numpy lets threads work side by side on large arrays."""
    if threads == 1:
        yield from map(count, parts)
        return
    with ThreadPoolExecutor(threads) as pool:
        while some := list(islice(parts, 4 * threads)):
            yield from pool.map(count, some)


def _swaps(layout: SplitCounts, videos: Sequence[Ints], draws: int) -> Iterator[list[Swaps]]:
    """Some draws at a time, for each split. A video that is in several splits has its first one's coin in all.

    Published p-values must repeat, so what is taken from the generator, and in which order, is fixed for good.
    """
    random, sizes = np.random.default_rng(SEED), list(map(len, videos))
    _, first_place, video = np.unique(np.concatenate(videos), return_index=True, return_inverse=True)
    places = np.split(first_place[video], np.cumsum(sizes)[:-1])
    step = max(1, _COINS_AT_ONCE // max(sum(sizes), layout.width * len(sizes) // 10))
    for first in range(0, draws, step):
        rows = min(step, draws - first)
        for size in sizes:
            random.integers(0, size, (rows, size))  # unused, but a part of that order
        coins = np.concatenate([random.integers(0, 2, (rows, size), np.uint8).T for size in sizes])
        for part in layout.batches(rows):
            yield [Swaps.of(coins[own, part]) for own in places]


def _swap_sums(seeds: list[SeedCounts], swaps: Swaps) -> list[SwapSums]:
    return [SwapSums(seed.total, weighted_sums(seed.over_baseline, swaps.coins_as)) for seed in seeds]


def _gap(
    scorer: Scorer, layout: SplitCounts, rival: list[SwapSums], baseline: list[SwapSums], swaps: Swaps
) -> ScoreArrays:
    """One split's difference in each draw, as a mean over all pairs of seeds."""
    gaps = []
    for ours, theirs in product(rival, baseline):
        gained = list(map(np.subtract, theirs.swapped, ours.swapped))
        after = list(map(np.add, ours.total, gained)), list(map(np.subtract, theirs.total, gained))
        gaps.append(minus(*(scorer.finish(layout.named(sums)) for sums in after)))
    # A score that no swap can move has one value for all draws.
    return {name: gap.take(swaps.of_draw, mode="clip") for name, gap in mean(gaps).items()}
