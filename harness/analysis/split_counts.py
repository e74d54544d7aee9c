"""A split's counts as matrices, so that one product sums them over many choices of videos."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from harness.results.tree import ModelResult
from harness.scoring.metrics.by_class import ByClass
from harness.scoring.scorer import Tallies, Totals
from harness.scoring.segments import Floats

Block = Any  # counts as (column, video): an array, or one of scipy's sparse matrices
Sums = list[Floats]  # for each block, (row, column). One row stands for any number of equal ones.
_SUMS_AT_ONCE = 200_000  # few enough to stay in the processor's cache


class SplitCounts:
    """Plain counts share the first block. Each count by class has a sparse one of its own."""

    def __init__(self, tallies: Tallies) -> None:
        self._places: list[tuple[str, str, int, slice, tuple[int, ...]]] = []
        plain: list[Floats] = []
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
        self.total = summed(self._blocks, np.ones((1, self.videos)))

    def beyond(self, other: "SplitCounts") -> list[Block]:
        """What each video counts here more than there. The truth's own counts cancel, and then cost nothing."""
        pairs = zip(self._blocks, other._blocks, strict=True)
        return [(ours - theirs).copy() for ours, theirs in pairs]  # a copy drops the room that cancelled counts took

    def without(self, videos: slice) -> Sums:
        """A row for each of these videos: the total of all others."""
        parts = (block[:, videos] for block in self._blocks)
        return subtracted(self.total, [(part if isinstance(part, np.ndarray) else part.toarray()).T for part in parts])

    def named(self, sums: Sums) -> Totals:
        """As the scorer reads them."""
        rows = max(map(len, sums))
        sums = [own if len(own) == rows else np.broadcast_to(own, (rows, own.shape[1])) for own in sums]
        totals: Totals = {}
        for tally, name, block, columns, shape in self._places:
            totals.setdefault(tally, {})[name] = sums[block][:, columns].reshape(rows, *shape)
        return totals

    def batches(self, rows: int) -> Iterator[slice]:
        """Parts in which to work through this many rows of sums."""
        step = max(1, _SUMS_AT_ONCE // self.width)
        return (slice(first, first + step) for first in range(0, rows, step))


def counts_of(model: ModelResult) -> list[list[SplitCounts]]:
    """By split, and then by seed."""
    by_split = zip(*(seed.splits for seed in model.seeds), strict=True)
    return [[SplitCounts(split.counts) for split in seeds] for seeds in by_split]


def summed(blocks: list[Block], weights: Floats) -> Sums:
    """For each row of weights, the videos' weighted sum."""

    def weighted(block: Block) -> Floats:
        if isinstance(block, np.ndarray):
            return (block @ weights.T).T
        return np.ascontiguousarray((block @ weights.T).T) if block.nnz else np.zeros((1, block.shape[0]))

    return [weighted(block) for block in blocks]


def added(sums: Sums, others: Sums) -> Sums:
    return [own + other for own, other in zip(sums, others, strict=True)]


def subtracted(sums: Sums, others: Sums) -> Sums:
    return [own - other for own, other in zip(sums, others, strict=True)]
