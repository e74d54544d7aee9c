"""Moved."""

from harness.scoring.overlay import CORRECT, KINDS, kinds_of

__all__ = ["CORRECT", "KINDS", "kinds_of"]
