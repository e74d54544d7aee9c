"""Metrics that are means over classes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.scoring.matching import Matching
from harness.scoring.metrics.base import Counts, Metric, Tally, VideoCounts, mean_over_videos, percent
from harness.scoring.metrics.by_class import ByClass, Cells
from harness.scoring.overlay import Overlay
from harness.scoring.segments import Floats


def _frames_by_class(overlay: Overlay, classes: int) -> dict[str, ByClass]:
    """Each class's true, predicted and correct frames. Predicted labels past `classes` are only wrong."""
    known = overlay.where(overlay.predicted < classes)
    video, label = np.append(overlay.video, known.video), np.append(overlay.truth, known.predicted)
    cells = Cells.of(overlay.videos, classes, video, label)
    return {
        "true": ByClass(cells, cells.add_up(overlay.video, overlay.truth, overlay.length)),
        "predicted": ByClass(cells, cells.add_up(known.video, known.predicted, known.length)),
        "correct": ByClass(cells, cells.add_up(overlay.video, overlay.truth, overlay.length * overlay.correct)),
    }


def _count(matching: Matching) -> VideoCounts:
    return _frames_by_class(matching.overlay.without_surplus(), matching.roles.classes)


def _count_video_means(matching: Matching) -> VideoCounts:
    frames = _frames_by_class(matching.overlay.without_surplus(), matching.roles.classes)
    cells = frames["true"].cells
    true, predicted, correct = (frames[name].values for name in ("true", "predicted", "correct"))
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
