"""Moved."""

from harness.analysis.diagnosis import no_diagnosis as no_diagnosis
from harness.analysis.significance import NOTHING_TO_COMPARE as NOTHING_TO_COMPARE
from harness.analysis.significance import compared as compared
