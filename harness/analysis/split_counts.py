"""A split's counts as one matrix, so that one product sums them over many choices of videos."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from harness.results.tree import ModelResult
from harness.scoring.metrics.by_class import ByClass
from harness.scoring.scorer import Tallies, Totals
from harness.scoring.segments import Floats

_SUMS_AT_ONCE = 100_000  # few enough to stay in the processor's cache


class SplitCounts:
    """A row for each video, and a column for each count. With counts by class, the matrix is sparse."""

    def __init__(self, tallies: Tallies) -> None:
        self._places: list[tuple[str, str, slice, tuple[int, ...]]] = []
        blocks: list[Any] = []
        self.width = 0
        for tally, counts in tallies.items():
            for name, values in counts.items():
                if isinstance(values, ByClass):
                    block, shape = values.matrix(), (values.cells.columns,)
                else:
                    block, shape = values.reshape(len(values), -1), values.shape[1:]
                self._places.append((tally, name, slice(self.width, self.width + block.shape[1]), shape))
                self.width += block.shape[1]
                blocks.append(block)
        self._matrix = _side_by_side(blocks)
        self.videos: int = self._matrix.shape[0]
        self.total = self.sums(np.ones((1, self.videos)))

    def sums(self, weights: Floats) -> Floats:
        """For each row of weights, the videos' weighted sum."""
        return np.asarray(weights @ self._matrix)

    def rows(self, videos: slice) -> Floats:
        rows = self._matrix[videos]
        return np.asarray(rows if isinstance(rows, np.ndarray) else rows.toarray())

    def named(self, sums: Floats) -> Totals:
        """Rows of sums, as the scorer reads them."""
        totals: Totals = {}
        for tally, name, place, shape in self._places:
            totals.setdefault(tally, {})[name] = sums[:, place].reshape(len(sums), *shape)
        return totals

    def batches(self, rows: int) -> Iterator[slice]:
        """Parts in which to work through this many rows of sums."""
        step = max(1, _SUMS_AT_ONCE // self.width)
        return (slice(first, first + step) for first in range(0, rows, step))


ModelCounts = list[list[SplitCounts]]  # by split, and then by seed


def counts_of(model: ModelResult) -> ModelCounts:
    by_split = zip(*(seed.splits for seed in model.seeds), strict=True)
    return [[SplitCounts(split.counts) for split in seeds] for seeds in by_split]


def _side_by_side(blocks: list[Any]) -> Any:
    if all(isinstance(block, np.ndarray) for block in blocks):
        return np.hstack(blocks).astype(np.float64)
    from scipy import sparse  # slow to import

    return sparse.hstack([sparse.csr_matrix(block) for block in blocks], "csr", np.float64)
