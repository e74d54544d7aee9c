"""Videos that are in several splits. Each is one observation, however often it is scored."""

from collections.abc import Sequence

import numpy as np

from harness.scoring.segments import Ints


def numbered_videos(splits: Sequence[Sequence[str]]) -> list[Ints]:
    """For each split, its videos' numbers. A video has the same number in every split."""
    numbers: dict[str, int] = {}
    return [np.array([numbers.setdefault(video, len(numbers)) for video in split], np.int64) for split in splits]


def repeated_videos(splits: Sequence[Sequence[str]]) -> int:
    return int(np.count_nonzero(np.bincount(np.concatenate(numbered_videos(splits))) > 1))
