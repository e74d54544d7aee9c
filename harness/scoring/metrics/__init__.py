"""Every metric, by its name."""

import re
from dataclasses import replace
from functools import cache

from harness.scoring.counts import Metric
from harness.scoring.metrics import standard
from harness.scoring.metrics.standard import METRICS as METRICS
from harness.scoring.protocol import Protocol

_KIND = "|".join(standard.DETECTION)
_THRESHOLD = "100|[1-9][0-9]?"
_TOLERANCE = r"0|[1-9][0-9]{0,8}|(?:100|[1-9]?[0-9](?:\.[0-9]{0,2}[1-9])?)pct"


def metric(name: str, protocol: Protocol) -> Metric:
    """Return the metric of this name. Raise KeyError if the protocol's family has none."""
    return family_metrics(protocol).get(name) or METRICS.get(name) or _with_parameters(name) or METRICS[name]


def group_of(name: str) -> str | None:
    """Return the group of classes that a metric's name ends in, if it does."""
    found = None if name in METRICS else _with_parameters(name)
    return found.group if found else None


def may_be_empty(name: str) -> bool:
    """Tell whether it is a mean over some of the classes, of which a split's truth may have none."""
    found = None if name in METRICS else _with_parameters(name)
    return found is not None and (found.group is not None or found.skips_dropped)


@cache
def _with_parameters(name: str) -> Metric | None:
    """Build a metric whose name holds a threshold, a tolerance or a group."""
    if found := re.fullmatch(f"({_KIND})_({_THRESHOLD})", name):
        return standard.detection(found[1], int(found[2]))
    if found := re.fullmatch(f"boundary_({_KIND})_({_TOLERANCE})", name):
        return standard.boundary_detection(found[1], found[2])
    if found := re.fullmatch(f"f1_class(_all)?_({_THRESHOLD})(?:_(.+))?", name):
        return _over_group(standard.class_f1(int(found[2]), skips_dropped=not found[1]), found[3])
    if found := re.fullmatch("(acc_class|jaccard)_(.+)", name):
        return _over_group(METRICS[found[1]], found[2])
    return None


def _over_group(whole: Metric, group: str | None) -> Metric:
    if group is None:
        return whole
    title = f"{whole.title[:-1]}, {group})" if whole.title.endswith(")") else f"{whole.title} ({group})"
    return replace(whole, title=title, group=group)


@cache
def family_metrics(protocol: Protocol) -> dict[str, Metric]:
    """Return the metrics that the protocol's family adds, or defines or names in its own way.

    They are imported only now, so that other runs start faster.
    """
    if protocol.has_clusters:
        from harness.scoring.metrics import clusters

        return clusters.metrics_of(protocol)
    if protocol.has_phases:
        from harness.scoring.metrics import phases

        return phases.metrics_of(protocol)
    return {name: replace(METRICS[name], title=title) for name, title in protocol.rules.titles.items()}
