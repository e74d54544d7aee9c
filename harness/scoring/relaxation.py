"""Moved."""

from harness.scoring.metrics.phases import forgiven_intervals

__all__ = ["forgiven_intervals"]
