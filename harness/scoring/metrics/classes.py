"""Metrics that are means over classes."""

from functools import cache

import numpy as np

from harness.scoring.counts import ByClass, Cells, ClassMean, Counts, Metric, Tally, VideoCounts, mean_over_videos
from harness.scoring.matching import Matching
from harness.scoring.segments import Flags, Floats


def _frames_by_class(matching: Matching) -> tuple[Cells, Counts]:
    """Count each class's true, predicted and correct frames in each video."""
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
    either = frames["true"] + frames.pop("predicted") - frames["correct"]
    return {name: ByClass(cells, values) for name, values in (frames | {"either": either}).items()}


def _count_video_means(matching: Matching) -> VideoCounts:
    cells, frames = _frames_by_class(matching)
    true, predicted, correct = frames["true"], frames["predicted"], frames["correct"]
    classes = np.bincount(cells.video, true > 0, cells.videos)

    def mean(whole: Floats) -> Floats:
        return np.bincount(cells.video, correct / np.maximum(whole, 1), cells.videos) / np.maximum(classes, 1)

    return {"iou": mean(true + predicted - correct), "iod": mean(predicted), "videos": np.minimum(classes, 1)}


CLASSES, VIDEO_MEANS = Tally("classes", _count), Tally("classes of each video", _count_video_means)


def _mean_share(part: str, whole: str) -> ClassMean:
    """Average one count's share of another, over the classes that the truth has."""

    def terms(total: Counts) -> tuple[Floats, Flags]:
        return total[part] / np.maximum(total[whole], 1), total["true"] > 0

    return ClassMean(terms)


@cache
def _segments_by_class(threshold: int) -> Tally:
    def count(matching: Matching) -> VideoCounts:
        truth, predicted, classes = matching.truth, matching.predicted, matching.roles.classes
        is_true, is_known = truth.label >= 0, predicted.label < classes
        video = np.append(truth.video[is_true], predicted.video[is_known])
        label = np.append(truth.label[is_true], predicted.label[is_known])
        cells = Cells.of(truth.videos, classes, video, label)
        true = slice(np.count_nonzero(is_true))
        # A dropped class has segments, but none is ever hit. A hit pairs two segments, one of each side.
        paired = 2 * (matching.claimed_iou[is_true] >= threshold / 100)
        return {
            "true": ByClass(cells, cells.add_up(video[true], label[true], np.ones_like(paired))),
            "both sides": ByClass(cells, cells.add_up(video, label, np.ones_like(label))),
            "paired": ByClass(cells, cells.add_up(video[true], label[true], paired)),
        }

    return Tally(f"segments by class at {threshold}", count)


def class_f1(threshold: int, *, skips_dropped: bool) -> Metric:
    title = f"F1@{threshold} ({'class' if skips_dropped else 'all classes'})"
    finish = _mean_share("paired", "both sides")
    return Metric(title, (_segments_by_class(threshold),), finish, follows_average=False, skips_dropped=skips_dropped)


METRICS = {
    "acc_class": Metric("Acc (class)", (CLASSES,), _mean_share("correct", "true"), follows_average=False),
    "jaccard": Metric("Jaccard", (CLASSES,), _mean_share("correct", "either"), follows_average=False),
    "class_iou": mean_over_videos("Class IoU", VIDEO_MEANS, "iou"),
    "class_iod": mean_over_videos("Class IoD", VIDEO_MEANS, "iod"),
}
