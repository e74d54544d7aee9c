"""Moved."""

from harness.scoring.counts import Tallies, Totals

__all__ = ["Tallies", "Totals"]
