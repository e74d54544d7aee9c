"""Counts for each video and class. A video holds few of a dataset's classes, so only those are kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.scoring.segments import Floats, Ints


def compact(values: NDArray[Any]) -> NDArray[Any]:
    """In the smallest type of whole numbers that holds them exactly, if there is one. For keeping, not for sums."""
    if np.all((values >= 0) & (values < 2**32) & (values == np.floor(values))):
        return values.astype(np.min_scalar_type(int(values.max(initial=0))))
    return values


@dataclass(frozen=True)
class Cells:
    """The pairs of video and column that occur, in order. A column is usually a class."""

    videos: int
    columns: int
    compact_keys: NDArray[Any]

    @classmethod
    def of(cls, videos: int, columns: int, video: Ints, column: Ints) -> "Cells":
        return cls(videos, columns, compact(np.unique(video * columns + column)))

    @property
    def keys(self) -> Ints:
        """video * columns + column"""
        return self.compact_keys.astype(np.int64)

    @property
    def video(self) -> Ints:
        return self.keys // self.columns

    @property
    def column(self) -> Ints:
        return self.keys % self.columns

    def add_up(self, video: Ints, column: Ints, values: Ints | Floats) -> Floats:
        """For each cell, the sum of its values."""
        cell = np.searchsorted(self.keys, video * self.columns + column)
        return np.bincount(cell, values, len(self.compact_keys)).astype(np.float64)


class ByClass:
    """Stands for an array of (videos, columns). A tally's counts of this kind share their cells."""

    def __init__(self, cells: Cells, values: Floats) -> None:
        self.cells, self._compact_values = cells, compact(values)

    @property
    def values(self) -> Floats:
        return self._compact_values.astype(np.float64)

    def __len__(self) -> int:
        return self.cells.videos

    def total(self) -> Floats:
        return np.bincount(self.cells.column, self.values, self.cells.columns).astype(np.float64)

    def totals_from(self, first_videos: Ints) -> Floats:
        """A row for each stretch of videos, which lasts from one of these to the next."""
        cells, rows = self.cells, len(first_videos)
        row = np.searchsorted(first_videos, cells.video, side="right") - 1
        totals = np.bincount(row * cells.columns + cells.column, self.values, rows * cells.columns)
        return totals.astype(np.float64).reshape(rows, cells.columns)

    def matrix(self) -> Any:
        """The array for which it stands, as one of scipy's sparse matrices."""
        from scipy import sparse  # slow to import

        cells = self.cells
        return sparse.csr_matrix((self.values, (cells.video, cells.column)), (cells.videos, cells.columns))

    def __getitem__(self, videos: slice) -> Floats:
        """These videos' rows of the array for which it stands."""
        cells = self.cells
        first, stop, _ = videos.indices(cells.videos)
        keys = cells.keys - first * cells.columns
        rows = np.zeros((stop - first, cells.columns))
        own = slice(*np.searchsorted(keys, [0, rows.size]))
        rows.flat[keys[own]] = self._compact_values[own]
        return rows
