"""Moved."""

from harness.scoring.counts import ByClass

__all__ = ["ByClass"]
