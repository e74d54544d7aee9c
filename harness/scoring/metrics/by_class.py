"""Counts for each video and class. A video holds few of a dataset's classes, so only those are kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.scoring.segments import Floats, Ints


@dataclass(frozen=True)
class Cells:
    """The pairs of video and column that occur, in order. A column is usually a class."""

    videos: int
    columns: int
    keys: Ints  # video * columns + column

    @classmethod
    def of(cls, videos: int, columns: int, video: Ints, column: Ints) -> "Cells":
        return cls(videos, columns, np.unique(video * columns + column))

    @property
    def video(self) -> Ints:
        return self.keys // self.columns

    @property
    def column(self) -> Ints:
        return self.keys % self.columns

    def add_up(self, video: Ints, column: Ints, values: Ints | Floats) -> Floats:
        """For each cell, the sum of its values."""
        cell = np.searchsorted(self.keys, video * self.columns + column)
        return np.bincount(cell, values, len(self.keys)).astype(np.float64)


@dataclass(frozen=True)
class ByClass:
    """Stands for an array of (videos, columns). A tally's counts of this kind share their cells."""

    cells: Cells
    values: Floats

    def __len__(self) -> int:
        return self.cells.videos

    def total(self) -> Floats:
        return np.bincount(self.cells.column, self.values, self.cells.columns).astype(np.float64)

    def matrix(self) -> Any:
        """The array for which it stands, as one of scipy's sparse matrices."""
        from scipy import sparse  # slow to import

        cells = self.cells
        return sparse.csr_matrix((self.values, (cells.video, cells.column)), (cells.videos, cells.columns))

    def __getitem__(self, videos: slice) -> Floats:
        """These videos' rows, each pushed to the left: a metric must treat all columns alike, and pass over zeros."""
        cells = self.cells
        first, stop, _ = videos.indices(cells.videos)
        edges = np.searchsorted(cells.keys, np.arange(first, stop + 1) * cells.columns)
        sizes = np.diff(edges)
        rows = np.zeros((len(sizes), sizes.max(initial=1)))
        rows[np.arange(rows.shape[1]) < sizes[:, None]] = self.values[edges[0] : edges[-1]]
        return rows
