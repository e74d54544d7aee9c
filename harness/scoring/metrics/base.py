"""Moved."""

from harness.scoring.counts import Counts, Metric, Tally, percent

__all__ = ["Counts", "Metric", "Tally", "percent"]
