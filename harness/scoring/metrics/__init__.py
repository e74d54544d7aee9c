"""Every metric, by its name."""

import re
from dataclasses import replace
from functools import cache

from harness.scoring.metrics import boundaries, classes, frames, segments
from harness.scoring.metrics.base import Metric
from harness.scoring.protocol import Protocol

METRICS = frames.METRICS | segments.METRICS | classes.METRICS  # those that work in every family

_KIND = "|".join(segments.DETECTION)
_THRESHOLD = "100|[1-9][0-9]?"
_TOLERANCE = r"0|[1-9][0-9]{0,8}|(?:100|[1-9]?[0-9](?:\.[0-9]{0,2}[1-9])?)pct"


def metric(name: str, protocol: Protocol) -> Metric:
    """The metric of this name; KeyError if the protocol's family has none."""
    own = None if protocol.family == "supervised" else family_metrics(protocol).get(name)
    return own or METRICS.get(name) or _with_parameters(name) or METRICS[name]


def group_of(name: str) -> str | None:
    """The group of classes that a metric's name ends in, if it does."""
    own = None if name in METRICS else _with_parameters(name)
    return own.group if own else None


def may_be_empty(name: str) -> bool:
    """Whether it is a mean over some of the classes, of which a split's truth may have none."""
    own = None if name in METRICS else _with_parameters(name)
    return own is not None and (own.group is not None or own.skips_dropped)


@cache
def _with_parameters(name: str) -> Metric | None:
    """A metric whose name holds a threshold, a tolerance or a group."""
    if found := re.fullmatch(f"({_KIND})_({_THRESHOLD})", name):
        return segments.detection(found[1], int(found[2]))
    if found := re.fullmatch(f"boundary_({_KIND})_({_TOLERANCE})", name):
        return boundaries.detection(found[1], found[2])
    if found := re.fullmatch(f"f1_class(_all)?_({_THRESHOLD})(?:_(.+))?", name):
        return _over_group(classes.class_f1(int(found[2]), skips_dropped=not found[1]), found[3])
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
