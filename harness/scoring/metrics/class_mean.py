"""The last step of every metric that is a mean over classes."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.scoring.metrics.base import Counts, percent
from harness.scoring.metrics.by_class import ByClass, Cells
from harness.scoring.segments import Floats, Ints

Terms = tuple[NDArray[Any], NDArray[Any]]


@dataclass(frozen=True, eq=False)
class ClassMean:
    """Called with a tally's summed counts, it divides the sum of the classes' shares by the sum of their weights.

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
        terms = self.terms({name: own.values for name, own in counts.items()})
        shares, weights = (self._per_video(cells, each) for each in terms)
        return percent(shares, weights, if_none=np.nan)

    def without_each_video(self, counts: Mapping[str, Any]) -> Floats:
        """The split's score with each video left out in turn, which changes the terms of that video's classes only."""
        cells = _cells_of(counts)
        column, total = cells.column, {name: own.total() for name, own in counts.items()}
        without = self.terms({name: total[name][column] - own.values for name, own in counts.items()})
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
