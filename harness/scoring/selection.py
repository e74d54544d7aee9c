"""Choosing epochs by merit. They are offered one at a time, so that a sweep holds only its best so far."""

import math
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
        merits = {split: -1.0 if math.isnan(merit) else merit for split, merit in merits.items()}  # undefined is worst
        improved = {split: own for split, own in merits.items() if own > self._best.get(split, -math.inf) + TIE}
        self._best |= improved
        return list(improved)
