"""Moved."""

from harness.scoring.scorer import BEST_RULES, ON_TEST_VIDEOS, TIE, BestEpoch

__all__ = ["BEST_RULES", "ON_TEST_VIDEOS", "TIE", "BestEpoch"]
