"""Moved."""

from harness.results.adjustments import described
from harness.results.tree import ModelResult


def model_adjustments(model: ModelResult) -> str:
    return described(model.adjustments)
