"""The paired randomisation test. Every draw recomputes the leaderboard's own score, from the videos' counts."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.scoring.counts import ByClass, Tallies, Totals
from harness.scoring.scorer import TIE, ScoreArrays, Scorer, Scores, mean, minus
from harness.scoring.segments import Ints

SEED = 0
_VALUES_AT_ONCE = 500_000  # fewer cost more in calls than they gain by staying in the processor's cache
_WIDE = 1_000  # counts a video, from which threads repay their cost
_MOST_THREADS = 4  # each takes memory, and more would wait for Python's lock
_FEW_VIDEOS = 12  # so few can be swapped in fewer ways than there are draws

ModelCounts = Sequence[Sequence[Tallies]]  # by split, and then by seed
Block = Any  # counts as (column, video): an array, or one of scipy's sparse matrices
Sums = list[NDArray[Any]]  # for each block, (column, draw). Where all draws have the same sums, one stands for all.
Coins = Callable[[np.dtype[Any]], NDArray[Any]]  # gives (video, draw) in a block's type: 1 where a video is swapped


class SplitCounts:
    """A split's counts as matrices, so that one product sums them for many draws.

    Plain counts share the first block. Each count by class has a sparse block of its own.
    """

    def __init__(self, tallies: Tallies) -> None:
        self._places: list[tuple[str, str, int, slice, tuple[int, ...]]] = []
        plain: list[NDArray[Any]] = []
        by_class: list[Block] = []
        for tally, counts in tallies.items():
            for name, values in counts.items():
                videos = len(values)
                if isinstance(values, ByClass):
                    by_class.append(values.matrix().T)
                    self._places.append((tally, name, len(by_class), slice(None), (values.cells.columns,)))
                else:
                    first = len(plain)
                    plain.extend(values.reshape(videos, -1).T)
                    self._places.append((tally, name, 0, slice(first, len(plain)), values.shape[1:]))
        self._blocks = [np.array(plain, np.float64).reshape(-1, videos), *by_class]
        self.width: int = sum(block.shape[0] for block in self._blocks)
        self.total = _sum_chosen(self._blocks, partial(np.ones, (videos, 1)))

    def minus(self, other: "SplitCounts") -> list[Block]:
        """Subtract each video's counts. The truth's own counts cancel, and then cost no time."""
        plain, *by_class = (ours - theirs for ours, theirs in zip(self._blocks, other._blocks, strict=True))
        return [plain, *map(_in_narrowest_type, by_class)]

    def named(self, sums: Sums) -> Totals:
        """Arrange sums as the scorer reads them, with the draws first."""
        totals: Totals = {}
        for tally, name, block, columns, shape in self._places:
            totals.setdefault(tally, {})[name] = sums[block][columns].T.reshape(-1, *shape)
        return totals


class _Swaps(NamedTuple):
    """Some draws, on one split. Where it has few videos, many draws are equal, and those are scored once."""

    coins: Coins
    column_of_draw: Ints

    @classmethod
    def of(cls, coins: NDArray[np.uint8]) -> "_Swaps":
        if len(coins) > _FEW_VIDEOS:
            return cls(cache(np.ascontiguousarray(coins).astype), np.arange(coins.shape[1]))
        _, first, column = np.unique(2 ** np.arange(len(coins)) @ coins, return_index=True, return_inverse=True)
        return cls(cache(np.ascontiguousarray(coins[:, first]).astype), column)


class _Seed(NamedTuple):
    """One seed of a model, on one split."""

    total: Sums
    over_baseline: list[Block]  # each video's counts, less those of the baseline's first seed


def p_values(
    scorer: Scorer,
    rivals: Sequence[ModelCounts],
    baseline: ModelCounts,
    differences: Sequence[Scores],
    videos: Sequence[Ints],
    draws: int,
    threads: int = 1,
) -> list[Scores]:
    """Return the two-sided p of each rival's differences from the baseline. `videos` numbers each split's videos."""
    layouts = [SplitCounts(seeds[0]) for seeds in baseline]
    base_seeds, *rival_seeds = (list(map(_seeds, model, layouts)) for model in (baseline, *rivals))
    observed = np.abs([[difference[name] for name in scorer.metrics] for difference in differences])

    def count_milder(swaps: list[_Swaps]) -> Ints:
        """Count, by rival and metric, the draws with a smaller difference than the real one."""
        theirs = list(map(_swapped, base_seeds, swaps))
        milder = np.zeros(observed.shape, np.int64)
        for index, rival in enumerate(rival_seeds):
            ours = map(_swapped, rival, swaps)
            gaps = mean([_gaps(scorer, *split) for split in zip(layouts, ours, theirs, swaps, strict=True)])
            # A draw whose score is undefined counts as extreme, which can only raise p.
            milder[index] = np.sum(np.abs(list(gaps.values())) < observed[index, :, None] - TIE, axis=1)
        return milder

    width = layouts[0].width
    threads = min(threads, _MOST_THREADS) if width >= _WIDE else 1
    milder = sum(_map_in_threads(count_milder, _draw_swaps(videos, draws, width), threads))
    p = np.where(np.isnan(observed), np.nan, (1 + draws - milder) / (1 + draws))
    return [dict(zip(scorer.metrics, row, strict=True)) for row in p.tolist()]


def _seeds(seeds: Sequence[Tallies], baseline: SplitCounts) -> list[_Seed]:
    return [_Seed(counts.total, counts.minus(baseline)) for counts in map(SplitCounts, seeds)]


def _draw_swaps(videos: Sequence[Ints], draws: int, width: int) -> Iterator[list[_Swaps]]:
    """Toss a coin for each video, some draws at a time. A video that is in several splits has one coin in all.

    Each draw takes the generator's next raw bits. So the coins depend on the videos alone, and not on the metrics,
    the other models, the size of a batch or numpy's version.
    """
    generator, count = np.random.PCG64(SEED), int(np.concatenate(videos).max()) + 1
    step = max(1, _VALUES_AT_ONCE // max(width, count // 2))
    for first in range(0, draws, step):
        words = generator.random_raw((min(step, draws - first), -(-count // 64)))
        coins = np.unpackbits(words.astype("<u8").view(np.uint8), axis=1).T
        yield [_Swaps.of(coins[numbers]) for numbers in videos]


def _map_in_threads(
    count: Callable[[list[_Swaps]], Ints], batches: Iterator[list[_Swaps]], threads: int
) -> Iterator[Ints]:
    """Take a few batches at a time, which bounds the memory. numpy lets threads work side by side on large arrays."""
    if threads == 1:
        yield from map(count, batches)
        return
    with ThreadPoolExecutor(threads) as pool:
        while some := list(islice(batches, 4 * threads)):
            yield from pool.map(count, some)


def _swapped(seeds: list[_Seed], swaps: _Swaps) -> list[tuple[Sums, Sums]]:
    """Return each seed's total, and its `over_baseline` summed over the videos that each draw swaps."""
    return [(seed.total, _sum_chosen(seed.over_baseline, swaps.coins)) for seed in seeds]


def _gaps(
    scorer: Scorer,
    layout: SplitCounts,
    rival: list[tuple[Sums, Sums]],
    baseline: list[tuple[Sums, Sums]],
    swaps: _Swaps,
) -> ScoreArrays:
    """Return one split's differences in each draw, as means over all pairs of seeds."""
    by_pair = []
    for (our_total, our_swapped), (their_total, their_swapped) in product(rival, baseline):
        gained = list(map(np.subtract, their_swapped, our_swapped))
        ours = scorer.finish(layout.named(list(map(np.add, our_total, gained))))
        theirs = scorer.finish(layout.named(list(map(np.subtract, their_total, gained))))
        # A score that no swap can move has one value, which `clip` gives to every draw.
        by_pair.append({name: gap.take(swaps.column_of_draw, mode="clip") for name, gap in minus(ours, theirs).items()})
    return mean(by_pair)


def _sum_chosen(blocks: list[Block], coins: Coins) -> Sums:
    return [
        block @ coins(block.dtype)
        if isinstance(block, np.ndarray) or block.nnz
        else np.zeros((block.shape[0], 1), block.dtype)
        for block in blocks
    ]


def _in_narrowest_type(block: Block) -> Block:
    """Convert to a type that multiplies faster, but in which a column's sums and their differences stay exact."""
    largest = 2 * abs(block).sum(axis=1).max() if np.array_equal(block.data, block.data.round()) else np.inf
    return block.astype(np.int16 if largest < 2**15 else np.float32 if largest < 2**24 else np.float64).tocsr()
