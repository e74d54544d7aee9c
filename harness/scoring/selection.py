"""Choosing epochs by merit. They are offered one at a time, so that a sweep holds only its best so far."""

from collections.abc import Mapping
from statistics import fmean

ON_TEST_VIDEOS = ("best-shared", "best-per-split")
BEST_RULES = ("best-validation", *ON_TEST_VIDEOS)
TIE = 1e-9  # scores that differ by less differ only in rounding


class BestEpoch:
    """Offer epochs in rising order: the earliest wins a tie."""

    def __init__(self, rule: str) -> None:
        self._shared = rule == "best-shared"
        self._best: dict[str, float] = {}

    def offer(self, merits: Mapping[str, float]) -> list[str]:
        """Given an epoch's merit in each split, the splits that now take this epoch."""
        if self._shared:
            merits = dict.fromkeys(merits, fmean(merits.values()))
        improved = {split: merit for split, merit in merits.items() if merit > self._best.get(split, -1.0) + TIE}
        self._best |= improved
        return list(improved)
