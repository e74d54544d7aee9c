"""Every metric: `count` gives each video numbers that can be added, and `finish` turns any sum of them into a score.

`finish` works along leading axes, so one function serves a video, a split and thousands of resamples.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from harness.scoring.matching import Matching
from harness.scoring.overlay import SURPLUS
from harness.scoring.segments import Floats, Ints

# A count whose name starts with "_" is a working value, and is left out of videos.csv.
Counts = dict[str, NDArray[Any]]

SCORES = ("f1_10", "f1_25", "f1_50", "edit", "acc")


@dataclass(frozen=True)
class Metric:
    title: str
    count: Callable[[Matching], Counts]
    finish: Callable[[Counts], Floats]
    follows_average: bool = True  # whether `average: per-video` applies to it


def percent(part: NDArray[Any], whole: NDArray[Any], if_none: float | NDArray[Any] = 100.0) -> Floats:
    return np.where(whole > 0, 100.0 * part / np.where(whole > 0, whole, 1), if_none)


def _accuracy(title: str, prefix: str, foreground: Callable[[Matching], bool]) -> Metric:
    def count(matching: Matching) -> Counts:
        overlay = matching.overlay
        left_out = (SURPLUS, *matching.scheme.background) if foreground(matching) else (SURPLUS,)
        frames = overlay.length * ~np.isin(overlay.truth, left_out)
        return {
            f"{prefix}frames": overlay.per_video(frames),
            f"{prefix}correct_frames": overlay.per_video(frames * overlay.correct),
        }

    return Metric(title, count, lambda total: percent(total[f"{prefix}correct_frames"], total[f"{prefix}frames"]))


def _count_edit(matching: Matching) -> Counts:
    merge = matching.protocol.edit_merges_neighbours
    truths, predictions = matching.truth.transcripts(merge), matching.predicted.transcripts(merge)
    distance = np.array(list(map(Levenshtein.distance, truths, predictions)))
    longer = np.maximum(list(map(len, truths)), list(map(len, predictions)))
    return {"edit_distance": distance, "edit_length": longer, "_edit": percent(longer - distance, longer)}


def _detection(kind: str, threshold: int) -> Metric:
    title, true_weight, predicted_weight = DETECTION[kind]
    hits = f"hits_{threshold}"

    def count(matching: Matching) -> Counts:
        truth = matching.truth
        return {
            "true_segments": truth.counts,
            "predicted_segments": matching.predicted.counts,
            hits: truth.per_video(matching.claimed_iou >= threshold / 100).astype(np.int64),
        }

    def finish(total: Counts) -> Floats:
        true, predicted = total["true_segments"], total["predicted_segments"]
        whole = true_weight * true + predicted_weight * predicted
        return percent(total[hits], whole, if_none=100.0 * (true + predicted == 0))

    return Metric(f"{title}@{threshold}", count, finish)


def _count_classes(matching: Matching) -> Counts:
    overlay, classes = matching.overlay.without_surplus(), matching.scheme.classes

    def frames_by_class(labels: Ints, frames: Ints) -> NDArray[Any]:
        known = labels < classes  # without a mapping, a model may predict what the truth never holds
        cells = (overlay.video * classes + labels)[known]
        return np.bincount(cells, frames[known], overlay.videos * classes).reshape(-1, classes)

    return {
        "_class_true": frames_by_class(overlay.truth, overlay.length),
        "_class_predicted": frames_by_class(overlay.predicted, overlay.length),
        "_class_correct": frames_by_class(overlay.truth, overlay.length * overlay.correct),
    }


def _class_mean(title: str, whole: Callable[[Counts], NDArray[Any]]) -> Metric:
    def finish(total: Counts) -> Floats:
        shares = percent(total["_class_correct"], whole(total), if_none=0.0) / 100
        return percent(shares.sum(axis=-1), (total["_class_true"] > 0).sum(axis=-1), if_none=np.nan)

    return Metric(title, _count_classes, finish, follows_average=False)


def _segment_overlap(title: str, name: str, overlaps: Callable[[Matching], Floats]) -> Metric:
    def count(matching: Matching) -> Counts:
        truth = matching.truth
        best = truth.per_video(matching.best_of_each_true_segment(overlaps(matching)))
        return {name: best / np.maximum(truth.counts, 1), "_has_segments": np.minimum(truth.counts, 1)}

    return Metric(
        title, count, lambda total: percent(total[name], total["_has_segments"], np.nan), follows_average=False
    )


# Hits are divided by: this share of the true segments, plus this share of the predicted ones.
DETECTION = {"f1": ("F1", 0.5, 0.5), "precision": ("Precision", 0.0, 1.0), "recall": ("Recall", 1.0, 0.0)}

METRICS = {
    "acc": _accuracy("Acc", "", lambda matching: matching.protocol.accuracy == "foreground"),
    "edit": Metric("Edit", _count_edit, lambda total: total["_edit"] / total["_videos"], follows_average=False),
    "acc_foreground": _accuracy("Acc (foreground)", "foreground_", lambda _: True),
    "acc_class": _class_mean("Acc (class)", lambda total: total["_class_true"]),
    "jaccard": _class_mean(
        "Jaccard", lambda total: total["_class_true"] + total["_class_predicted"] - total["_class_correct"]
    ),
    "segment_iou": _segment_overlap("Segment IoU", "_iou", lambda matching: matching.iou),
    "segment_iod": _segment_overlap("Segment IoD", "_iod", lambda matching: matching.iod),
}


@cache
def metric(name: str) -> Metric:
    """The metric of this name; KeyError if there is none."""
    if found := re.fullmatch(rf"({'|'.join(DETECTION)})_([1-9][0-9]?|100)", name):
        return _detection(found[1], int(found[2]))
    return METRICS[name]
