"""Metrics that are means over classes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.scoring.matching import Matching
from harness.scoring.metrics.base import Counts, Metric, Tally, VideoCounts, mean_over_videos, percent
from harness.scoring.metrics.by_class import ByClass, Cells
from harness.scoring.segments import Floats


def _frames_by_class(matching: Matching) -> tuple[Cells, Counts]:
    """Each class's true, predicted and correct frames in each video."""
    overlay, classes = matching.overlay.without_surplus(), matching.roles.classes
    known = overlay.where(overlay.predicted < classes)  # without a mapping, a model may predict what no truth holds
    video, label = np.append(overlay.video, known.video), np.append(overlay.truth, known.predicted)
    cells = Cells.of(overlay.videos, classes, video, label)
    return cells, {
        "true": cells.add_up(overlay.video, overlay.truth, overlay.length),
        "predicted": cells.add_up(known.video, known.predicted, known.length),
        "correct": cells.add_up(overlay.video, overlay.truth, overlay.length * overlay.correct),
    }


def _count(matching: Matching) -> VideoCounts:
    cells, frames = _frames_by_class(matching)
    return {name: ByClass(cells, values) for name, values in frames.items()}


def _count_video_means(matching: Matching) -> VideoCounts:
    cells, frames = _frames_by_class(matching)
    true, predicted, correct = frames["true"], frames["predicted"], frames["correct"]
    classes = np.bincount(cells.video, true > 0, cells.videos)

    def mean(whole: Floats) -> Floats:
        return np.bincount(cells.video, correct / np.maximum(whole, 1), cells.videos) / np.maximum(classes, 1)

    return {"iou": mean(true + predicted - correct), "iod": mean(predicted), "videos": np.minimum(classes, 1)}


CLASSES, VIDEO_MEANS = Tally("classes", _count), Tally("classes of each video", _count_video_means)


def _class_mean(title: str, whole: Callable[[Counts], NDArray[Any]]) -> Metric:
    def finish(total: Counts) -> Floats:
        shares = percent(total["correct"], whole(total), if_none=0.0) / 100
        return percent(shares.sum(axis=-1), (total["true"] > 0).sum(axis=-1), if_none=np.nan)

    return Metric(title, (CLASSES,), finish, follows_average=False)


METRICS = {
    "acc_class": _class_mean("Acc (class)", lambda total: total["true"]),
    "jaccard": _class_mean("Jaccard", lambda total: total["true"] + total["predicted"] - total["correct"]),
    "class_iou": mean_over_videos("Class IoU", VIDEO_MEANS, "iou"),
    "class_iod": mean_over_videos("Class IoD", VIDEO_MEANS, "iod"),
}
