"""Moved to `model`."""

from harness.config.model import STEP_NAMES

__all__ = ["STEP_NAMES"]
