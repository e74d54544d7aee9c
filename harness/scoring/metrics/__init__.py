"""Every metric, by its name."""

import re

from harness.scoring.metrics import classes, frames, segments
from harness.scoring.metrics.base import Metric

METRICS = frames.METRICS | segments.METRICS | classes.METRICS


def metric(name: str) -> Metric:
    """The metric of this name; KeyError if there is none."""
    if found := re.fullmatch(rf"({'|'.join(segments.DETECTION)})_([1-9][0-9]?|100)", name):
        return segments.detection(found[1], int(found[2]))
    return METRICS[name]
