"""Metrics that are means over classes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.scoring.matching import Matching
from harness.scoring.metrics.base import Counts, Metric, Tally, percent
from harness.scoring.segments import Floats, Ints


def _count(matching: Matching) -> Counts:
    overlay, classes = matching.overlay.without_surplus(), matching.roles.classes

    def frames_by_class(labels: Ints, frames: Ints) -> NDArray[Any]:
        known = labels < classes  # without a mapping, a model may predict what the truth never holds
        cells = (overlay.video * classes + labels)[known]
        return np.bincount(cells, frames[known], overlay.videos * classes).reshape(-1, classes)

    return {
        "true": frames_by_class(overlay.truth, overlay.length),
        "predicted": frames_by_class(overlay.predicted, overlay.length),
        "correct": frames_by_class(overlay.truth, overlay.length * overlay.correct),
    }


CLASSES = Tally("classes", _count)


def _class_mean(title: str, whole: Callable[[Counts], NDArray[Any]]) -> Metric:
    def finish(total: Counts) -> Floats:
        shares = percent(total["correct"], whole(total), if_none=0.0) / 100
        return percent(shares.sum(axis=-1), (total["true"] > 0).sum(axis=-1), if_none=np.nan)

    return Metric(title, (CLASSES,), finish, follows_average=False)


METRICS = {
    "acc_class": _class_mean("Acc (class)", lambda total: total["true"]),
    "jaccard": _class_mean("Jaccard", lambda total: total["true"] + total["predicted"] - total["correct"]),
}
