"""Every metric, by its name."""

import re
from dataclasses import replace
from functools import cache

from harness.scoring.metrics import classes, frames, segments
from harness.scoring.metrics.base import Metric
from harness.scoring.protocol import Protocol

METRICS = frames.METRICS | segments.METRICS | classes.METRICS  # those that work in every family


def metric(name: str, protocol: Protocol) -> Metric:
    """The metric of this name; KeyError if the protocol's family has none."""
    if found := re.fullmatch(rf"({'|'.join(segments.DETECTION)})_([1-9][0-9]?|100)", name):
        return segments.detection(found[1], int(found[2]))
    return family_metrics(protocol).get(name) or METRICS[name]


@cache
def family_metrics(protocol: Protocol) -> dict[str, Metric]:
    """A family's own, imported only now: other runs do not pay for them."""
    if protocol.family == "unsupervised":
        from harness.scoring.metrics import clusters

        return clusters.metrics_of(protocol)
    if protocol.family == "phases":
        from harness.scoring.metrics import phases

        return phases.metrics_of(protocol)
    if protocol.family == "weak":
        titles = {"acc": "MoF", "acc_action": "MoF-bg"}
        return {name: replace(METRICS[name], title=title) for name, title in titles.items()}
    return {}
