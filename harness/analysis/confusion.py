"""Moved."""

from harness.analysis.classes import Confusion as Confusion
from harness.analysis.classes import confusion_columns as confusion_columns
from harness.analysis.classes import confusion_of as confusion_of
from harness.analysis.classes import per_seed as per_seed
