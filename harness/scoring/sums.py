"""The ways to add up videos' counts: all together, in stretches, each alone, and all but each."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from harness.scoring.metrics.base import Counts, VideoCounts
from harness.scoring.metrics.by_class import ByClass
from harness.scoring.metrics.class_mean import ClassMean
from harness.scoring.segments import Floats, Ints

Tallies = dict[str, VideoCounts]  # by the tally's name
Totals = dict[str, Counts]  # the same, summed
_VALUES_AT_ONCE = 200_000  # of one count by class, which bounds its memory


def summed(counts: Tallies) -> Totals:
    return {
        tally: {name: each.total() if isinstance(each, ByClass) else each.sum(axis=0) for name, each in own.items()}
        for tally, own in counts.items()
    }


def summed_from(counts: Tallies, first_videos: Ints) -> Totals:
    """A row for each stretch of videos, which lasts from one of these to the next."""
    return {
        tally: {
            name: each.totals_from(first_videos) if isinstance(each, ByClass) else np.add.reduceat(each, first_videos)
            for name, each in own.items()
        }
        for tally, own in counts.items()
    }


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
        """The score of all videos but one, for each in turn."""
        if isinstance(self.finish, ClassMean):
            return self.finish.without_each_video(counts[self.tallies[0]])
        total = summed({tally: counts[tally] for tally in self.tallies})
        others = (
            {tally: {name: total[tally][name] - own[name] for name in own} for tally, own in rows.items()}
            for rows in self._rows(counts)
        )
        return np.concatenate([self.of(each) for each in others])

    def _rows(self, counts: Tallies) -> Iterator[Totals]:
        """The videos' own counts, some videos at a time."""
        own = {tally: counts[tally] for tally in self.tallies}
        arrays = [values for each in own.values() for values in each.values()]
        columns = max(each.cells.columns if isinstance(each, ByClass) else 1 for each in arrays)
        step = max(1, _VALUES_AT_ONCE // columns)
        for first in range(0, len(arrays[0]), step):
            yield {tally: {name: each[name][first : first + step] for name in each} for tally, each in own.items()}
