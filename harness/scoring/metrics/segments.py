"""Moved."""

from harness.scoring.metrics.standard import DETECTION

__all__ = ["DETECTION"]
