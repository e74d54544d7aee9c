"""A split's counts as matrices, so that one product sums them over many choices of videos."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.results.tree import ModelResult
from harness.scoring.metrics.by_class import ByClass
from harness.scoring.sums import Tallies, Totals

Block = Any  # counts as (column, video): an array, or one of scipy's sparse matrices
Sums = list[NDArray[Any]]  # for each block, (column, draw). One draw stands for any number of equal ones.
_SUMS_AT_ONCE = 500_000  # fewer cost more in calls than they gain by staying in the processor's cache


class SplitCounts:
    """Plain counts share the first block. Each count by class has a sparse one of its own."""

    def __init__(self, tallies: Tallies) -> None:
        self._places: list[tuple[str, str, int, slice, tuple[int, ...]]] = []
        plain: list[NDArray[Any]] = []
        by_class: list[Block] = []
        for tally, counts in tallies.items():
            for name, values in counts.items():
                self.videos = len(values)
                if isinstance(values, ByClass):
                    by_class.append(values.matrix().T)
                    self._places.append((tally, name, len(by_class), slice(None), (values.cells.columns,)))
                else:
                    first = len(plain)
                    plain.extend(values.reshape(self.videos, -1).T)
                    self._places.append((tally, name, 0, slice(first, len(plain)), values.shape[1:]))
        self._blocks = [np.array(plain, np.float64).reshape(-1, self.videos), *by_class]
        self.width: int = sum(block.shape[0] for block in self._blocks)
        self.total = weighted_sums(self._blocks, partial(np.ones, (self.videos, 1)))

    def minus(self, other: "SplitCounts") -> list[Block]:
        """What each video counts here more than there. The truth's own counts cancel, and then cost nothing."""
        plain, *by_class = (ours - theirs for ours, theirs in zip(self._blocks, other._blocks, strict=True))
        return [plain, *map(_in_narrowest_type, by_class)]

    def named(self, sums: Sums) -> Totals:
        """As the scorer reads them, with the draws first."""
        totals: Totals = {}
        for tally, name, block, columns, shape in self._places:
            totals.setdefault(tally, {})[name] = sums[block][columns].T.reshape(-1, *shape)
        return totals

    def batches(self, draws: int) -> Iterator[slice]:
        """Parts in which to work through this many draws."""
        step = max(1, _SUMS_AT_ONCE // self.width)
        return (slice(first, first + step) for first in range(0, draws, step))


def counts_of(model: ModelResult) -> list[list[SplitCounts]]:
    """By split, and then by seed."""
    by_split = zip(*(seed.splits for seed in model.seeds), strict=True)
    return [[SplitCounts(split.counts) for split in seeds] for seeds in by_split]


def weighted_sums(blocks: list[Block], weights: Callable[[np.dtype[Any]], NDArray[Any]]) -> Sums:
    """`weights` gives them in a block's own type. They are (video, draw), and each is 0 or 1."""
    return [
        block @ weights(block.dtype)
        if isinstance(block, np.ndarray) or block.nnz
        else np.zeros((block.shape[0], 1), block.dtype)
        for block in blocks
    ]


def _in_narrowest_type(block: Block) -> Block:
    """One in which every sum of a column's counts is exact, and so is the difference of two. It multiplies faster."""
    largest = 2 * abs(block).sum(axis=1).max() if np.array_equal(block.data, block.data.round()) else np.inf
    return block.astype(np.int16 if largest < 2**15 else np.float32 if largest < 2**24 else np.float64).tocsr()
