"""Labels as runs: the form in which they travel from the readers to the scorer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Segments(NamedTuple):
    """One video: the class of each run, and the frame before which it ends. Neighbours differ."""

    labels: Ints
    ends: Ints

    @property
    def frames(self) -> int:
        return self.ends.item(-1) if len(self.ends) else 0

    def labels_at(self, frames: Ints) -> Ints:
        """Return the class of each of these frames, and -1 past the end."""
        return np.append(self.labels, -1)[np.searchsorted(self.ends, frames, side="right")]

    def fitted(self, frames: int) -> "Segments":
        """Cut to `frames`, or repeat the last label up to there."""
        count = int(np.searchsorted(self.ends[:-1], frames)) + 1
        return Segments(self.labels[:count], np.append(self.ends[: count - 1], frames))

    def resampled(self, frames: int) -> "Segments":
        """Stretch or shrink to `frames`: frame i of the result is frame floor(i * self.frames / frames)."""
        return from_runs(self.labels, rounded_up(self.ends * frames, self.frames))


def rounded_up(dividends: Ints, divisor: int) -> Ints:
    return (dividends + divisor - 1) // divisor


def from_runs(labels: Sequence[int] | Ints, ends: Sequence[int] | Ints) -> Segments:
    """Make segments from runs, of which some may be empty or equal to their neighbour."""
    all_labels, all_ends = np.asarray(labels, np.int64), np.asarray(ends, np.int64)
    filled = np.diff(all_ends, prepend=0) > 0
    run_labels, run_stops = runs_of(all_labels[filled])
    return Segments(run_labels, all_ends[filled][run_stops - 1])


def runs_of(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Return the value of each run of equal values, and the index before which it ends."""
    is_last = np.empty(len(values), bool)
    is_last[:-1], is_last[-1:] = values[1:] != values[:-1], True
    last = is_last.nonzero()[0]
    return values[last], last + 1


@dataclass(frozen=True)
class Batch:
    """The segments of many videos, end to end, so that numpy can work on a whole split at once."""

    labels: Ints
    ends: Ints  # counted from the start of each video
    sizes: Ints  # the number of segments in each video

    @classmethod
    def of(cls, videos: Sequence[Segments]) -> "Batch":
        none = np.empty(0, np.int64)
        return cls(
            np.concatenate([none, *(video.labels for video in videos)]),
            np.concatenate([none, *(video.ends for video in videos)]),
            np.array([len(video.ends) for video in videos], np.int64),
        )

    @classmethod
    def joined(cls, batches: Sequence["Batch"]) -> "Batch":
        none = cls.of([])
        parts = [(batch.labels, batch.ends, batch.sizes) for batch in (none, *batches)]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def video(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @property
    def lengths(self) -> Ints:
        """Return each segment's number of frames."""
        starts = np.roll(self.ends, 1)
        starts[np.cumsum(self.sizes) - self.sizes] = 0
        return self.ends - starts

    def each_video(self) -> list[Segments]:
        cuts = np.cumsum(self.sizes)[:-1]
        return list(map(Segments, np.split(self.labels, cuts), np.split(self.ends, cuts)))

    def videos_at(self, places: Sequence[int]) -> "Batch":
        videos = self.each_video()
        return Batch.of([videos[place] for place in places])

    @property
    def frames(self) -> Ints:
        return self.ends[np.cumsum(self.sizes) - 1]
