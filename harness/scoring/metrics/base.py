"""What a metric is: counts that can be added over videos, and a way to turn their sum into a score."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.scoring.matching import Matching
from harness.scoring.metrics.by_class import ByClass
from harness.scoring.segments import Floats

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
    """Of a share that each video has, or lacks where its count `videos` is 0."""
    return Metric(title, (tally,), lambda total: percent(total[share], total["videos"], np.nan), follows_average=False)
