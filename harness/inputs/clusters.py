"""A model's labels as clusters, whose ids mean nothing outside their group."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness import limits
from harness.errors import BadFile
from harness.inputs.cells import parse_whole_number
from harness.scoring.segments import Batch

PREFIX = "cluster "


def as_clusters(predicted: Batch, names: Sequence[str], classes: int) -> tuple[Batch, tuple[str, ...]]:
    """Labels that are places in `names`, numbered on from the dataset's classes in the order of their ids."""
    if max(len(names), classes) > limits.CLUSTERS:
        sizes = f"{len(names):,} clusters and {classes:,} classes"
        raise BadFile("size", f"{sizes} pass the limit of {limits.CLUSTERS:,} for a matching. Are these frame numbers?")
    ids = [name.removeprefix(PREFIX) for name in names]
    order = sorted(range(len(ids)), key=lambda place: id_order(ids[place]))
    numbers = classes + np.argsort(order)
    return replace(predicted, labels=numbers[predicted.labels]), tuple(PREFIX + ids[place] for place in order)


def id_order(label: str) -> tuple[bool, int, str]:
    """Numbers by their value, then names."""
    number = parse_whole_number(label)
    return number is None, number or 0, label
