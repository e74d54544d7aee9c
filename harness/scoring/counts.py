"""What a metric is: counts that can be added over videos, and a way to turn their sum into a score.

Since counts add up, one pass over the labels serves a video, a split, a resample and a split without one video.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.scoring.overlay import Matching
from harness.scoring.segments import Floats, Ints

_VALUES_AT_ONCE = 200_000  # of one count by class, which bounds its memory


def compact(values: NDArray[Any]) -> NDArray[Any]:
    """Shrink whole numbers to the smallest type that holds them, to save memory. Sums of the result may overflow."""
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
        """Return video * columns + column for each cell."""
        return self.compact_keys.astype(np.int64)

    @property
    def video(self) -> Ints:
        return self.keys // self.columns

    @property
    def column(self) -> Ints:
        return self.keys % self.columns

    def add_up(self, video: Ints, column: Ints, values: Ints | Floats) -> Floats:
        """Sum the values that fall in each cell."""
        cell = np.searchsorted(self.keys, video * self.columns + column)
        return np.bincount(cell, values, len(self.compact_keys)).astype(np.float64)


class ByClass:
    """A sparse array of (videos, columns), since a video holds few of the classes. A tally's arrays share cells."""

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
        """Sum each stretch of videos, which lasts from one of `first_videos` to the next."""
        cells, rows = self.cells, len(first_videos)
        row = np.searchsorted(first_videos, cells.video, side="right") - 1
        totals = np.bincount(row * cells.columns + cells.column, self.values, rows * cells.columns)
        return totals.astype(np.float64).reshape(rows, cells.columns)

    def matrix(self) -> Any:
        """Return it as one of scipy's sparse matrices."""
        from scipy import sparse  # slow to import

        cells = self.cells
        return sparse.csr_matrix((self.values, (cells.video, cells.column)), (cells.videos, cells.columns))

    def __getitem__(self, videos: slice) -> Floats:
        """Return these videos' rows as a dense array."""
        cells = self.cells
        first, stop, _ = videos.indices(cells.videos)
        keys = cells.keys - first * cells.columns
        rows = np.zeros((stop - first, cells.columns))
        inside = slice(*np.searchsorted(keys, [0, rows.size]))
        rows.flat[keys[inside]] = self._compact_values[inside]
        return rows


VideoCounts = Mapping[str, NDArray[Any] | ByClass]  # each with a row for every video
Counts = dict[str, NDArray[Any]]  # sums of those, or some videos' rows


@dataclass(frozen=True)
class Tally:
    """Counts that are made together, once. Their names are the tally's alone."""

    name: str
    count: Callable[[Matching], VideoCounts]
    columns: tuple[str, ...] = ()  # the counts that videos.csv shows


@dataclass(frozen=True)
class Metric:
    """Higher is better, for every metric.

    `finish` is given the summed counts of each tally that it `reads`. It works along leading axes, so one function
    serves a video, a split and thousands of resamples.
    """

    title: str
    reads: tuple[Tally, ...]
    finish: Callable[..., Floats]
    follows_average: bool = True  # whether `average: per-video` applies to it
    spread: Callable[..., Floats] | None = None  # its own ±, from the same counts
    group: str | None = None  # for a mean over classes, the dataset's group that it is narrowed to
    skips_dropped: bool = False  # whether such a mean leaves out the classes that the protocol drops


def percent(part: NDArray[Any], whole: NDArray[Any], if_none: float | NDArray[Any] = 100.0) -> Floats:
    return np.where(whole > 0, 100.0 * part / np.where(whole > 0, whole, 1), if_none)


def mean_over_videos(title: str, tally: Tally, share: str) -> Metric:
    """Make a metric that averages a share over the videos. One whose count `videos` is 0 is left out."""
    return Metric(title, (tally,), lambda total: percent(total[share], total["videos"], np.nan), follows_average=False)


Terms = tuple[NDArray[Any], NDArray[Any]]


@dataclass(frozen=True, eq=False)
class ClassMean:
    """Finishes a mean over classes: the sum of the classes' shares, over the sum of their weights.

    `terms` gives each class's share and weight from that class's counts alone, and zeros where those are zero. So the
    scores of single videos take only the classes that each has, however many the dataset has.
    """

    terms: Callable[[Counts], Terms]
    classes: Ints | None = None  # None for all

    def over(self, classes: Collection[int]) -> "ClassMean":
        return replace(self, classes=np.array(sorted(classes), np.int64))

    def __call__(self, total: Counts) -> Floats:
        if self.classes is not None:
            total = {name: values[..., self.classes] for name, values in total.items()}
        shares, weights = self.terms(total)
        return percent(shares.sum(axis=-1), weights.sum(axis=-1), if_none=np.nan)

    def of_each_video(self, counts: Mapping[str, Any]) -> Floats:
        cells = _cells_of(counts)
        terms = self.terms({name: array.values for name, array in counts.items()})
        shares, weights = (self._per_video(cells, term) for term in terms)
        return percent(shares, weights, if_none=np.nan)

    def without_each_video(self, counts: Mapping[str, Any]) -> Floats:
        """Score the split with each video left out in turn, which changes only the terms of that video's classes."""
        cells = _cells_of(counts)
        column, total = cells.column, {name: array.total() for name, array in counts.items()}
        without = self.terms({name: total[name][column] - array.values for name, array in counts.items()})
        shares, weights = (
            whole[slice(None) if self.classes is None else self.classes].sum()
            - self._per_video(cells, np.subtract(whole[column], rest, dtype=np.float64))
            for whole, rest in zip(self.terms(total), without, strict=True)
        )
        return percent(shares, np.where(weights > 1e-9, weights, 0), if_none=np.nan)  # rounding may leave a trace

    def _per_video(self, cells: Cells, values: NDArray[Any]) -> Floats:
        if self.classes is not None:
            values = values * np.isin(cells.column, self.classes)
        return np.bincount(cells.video, values, cells.videos).astype(np.float64)


def _cells_of(counts: Mapping[str, ByClass]) -> Cells:
    return next(iter(counts.values())).cells


Tallies = dict[str, VideoCounts]  # by the tally's name
Totals = dict[str, Counts]  # the same, summed


def summed(counts: Tallies) -> Totals:
    return _map(counts, lambda array: array.total() if isinstance(array, ByClass) else array.sum(axis=0))


def summed_from(counts: Tallies, first_videos: Ints) -> Totals:
    """Sum each stretch of videos, which lasts from one of `first_videos` to the next."""

    def stretches(array: NDArray[Any] | ByClass) -> NDArray[Any]:
        return array.totals_from(first_videos) if isinstance(array, ByClass) else np.add.reduceat(array, first_videos)

    return _map(counts, stretches)


def _map(counts: Tallies, function: Callable[[NDArray[Any] | ByClass], NDArray[Any]]) -> Totals:
    return {tally: {name: function(array) for name, array in arrays.items()} for tally, arrays in counts.items()}


class Formula(NamedTuple):
    """A score as a function of some tallies' summed counts."""

    tallies: tuple[str, ...]
    finish: Callable[..., Floats]

    def of(self, total: Totals) -> Floats:
        return self.finish(*(total[tally] for tally in self.tallies))

    def of_each_video(self, counts: Tallies) -> Floats:
        if isinstance(self.finish, ClassMean):
            return self.finish.of_each_video(counts[self.tallies[0]])
        return np.concatenate([self.of(rows) for rows in self._rows(counts)])

    def without_each_video(self, counts: Tallies) -> Floats:
        """Score all videos but one, for each video in turn."""
        if isinstance(self.finish, ClassMean):
            return self.finish.without_each_video(counts[self.tallies[0]])
        total = summed({tally: counts[tally] for tally in self.tallies})
        others = (
            {tally: {name: total[tally][name] - row[name] for name in row} for tally, row in rows.items()}
            for rows in self._rows(counts)
        )
        return np.concatenate([self.of(rest) for rest in others])

    def _rows(self, counts: Tallies) -> Iterator[Totals]:
        """Yield the videos' counts, a limited number of videos at a time."""
        needed = {tally: counts[tally] for tally in self.tallies}
        arrays = [array for by_name in needed.values() for array in by_name.values()]
        columns = max(array.cells.columns if isinstance(array, ByClass) else 1 for array in arrays)
        step = max(1, _VALUES_AT_ONCE // columns)
        for first in range(0, len(arrays[0]), step):
            yield _map(needed, itemgetter(slice(first, first + step)))
