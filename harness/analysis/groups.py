"""Moved."""

from harness.analysis.classes import GROUP_METRICS as GROUP_METRICS
from harness.analysis.classes import group_scores as group_scores
