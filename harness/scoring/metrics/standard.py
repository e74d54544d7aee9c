"""The standard metrics: Acc on frames, and Edit, F1 and overlaps on segments."""

from collections.abc import Callable
from functools import cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from harness.scoring.counts import Counts, Metric, Tally, mean_over_videos, percent
from harness.scoring.matching import Matching
from harness.scoring.overlay import SURPLUS, is_among
from harness.scoring.segments import Floats

# Hits are divided by: this share of the true segments, plus this share of the predicted ones.
DETECTION = {"f1": ("F1", 0.5, 0.5), "precision": ("Precision", 0.0, 1.0), "recall": ("Recall", 1.0, 0.0)}


def _accuracy(title: str, prefix: str, left_out: Callable[[Matching], tuple[int, ...]]) -> Metric:
    """Make an Acc on the frames whose true class is not `left_out`."""
    frames, correct = f"{prefix}frames", f"{prefix}correct_frames"

    def count(matching: Matching) -> Counts:
        overlay = matching.overlay
        lengths = np.where(is_among(overlay.truth, (SURPLUS, *left_out(matching))), 0, overlay.length)
        return {frames: overlay.per_video(lengths), correct: overlay.per_video(lengths * overlay.correct)}

    tally = Tally(frames, count, columns=(frames, correct))
    return Metric(title, (tally,), lambda total: percent(total[correct], total[frames]))


def _by_protocol(matching: Matching) -> tuple[int, ...]:
    return matching.roles.background if matching.protocol.accuracy == "foreground" else ()


def _not_actions(matching: Matching) -> tuple[int, ...]:
    return (*matching.roles.background, *matching.roles.padding)


def _count_segments(matching: Matching) -> Counts:
    return {"true_segments": matching.truth.counts, "predicted_segments": matching.predicted.counts}


def _count_edit(matching: Matching) -> Counts:
    merge = matching.protocol.edit_merges_neighbours
    truths, predictions = matching.truth.transcripts(merge), matching.predicted.transcripts(merge)
    distance = np.array(list(map(Levenshtein.distance, truths, predictions)))
    longer = np.maximum(list(map(len, truths)), list(map(len, predictions)))
    scores = percent(longer - distance, longer)
    return {"edit_distance": distance, "edit_length": longer, "score": scores, "videos": np.ones_like(longer)}


def _count_overlaps(matching: Matching) -> Counts:
    truth = matching.truth

    def mean_of_best(overlaps: Floats) -> Floats:
        return truth.per_video(matching.best_of_each_true_segment(overlaps)) / np.maximum(truth.counts, 1)

    return {"iou": mean_of_best(matching.iou), "iod": mean_of_best(matching.iod), "videos": np.minimum(truth.counts, 1)}


SEGMENTS = Tally("segments", _count_segments, columns=("true_segments", "predicted_segments"))
EDIT = Tally("edit", _count_edit, columns=("edit_distance", "edit_length"))
OVERLAPS = Tally("overlaps", _count_overlaps)


@cache
def _hits(threshold: int) -> Tally:
    name = f"hits_{threshold}"

    def count(matching: Matching) -> Counts:
        return {name: matching.truth.per_video(matching.claimed_iou >= threshold / 100).astype(np.int64)}

    return Tally(name, count, columns=(name,))


def detection_score(kind: str, hits: Floats, true: Floats, predicted: Floats) -> Floats:
    """Compute F1, precision or recall. It is 100 if both sides are empty, and 0 if only one is."""
    _, true_weight, predicted_weight = DETECTION[kind]
    whole = true_weight * true + predicted_weight * predicted
    return percent(hits, whole, if_none=np.where(true + predicted == 0, 100.0, 0.0))


def detection(kind: str, threshold: int) -> Metric:
    def finish(segments: Counts, hits: Counts) -> Floats:
        true, predicted = segments["true_segments"], segments["predicted_segments"]
        return detection_score(kind, hits[f"hits_{threshold}"], true, predicted)

    return Metric(f"{DETECTION[kind][0]}@{threshold}", (SEGMENTS, _hits(threshold)), finish)


METRICS = {
    "acc": _accuracy("Acc", "", _by_protocol),
    "acc_foreground": _accuracy("Acc (foreground)", "foreground_", lambda matching: matching.roles.background),
    "acc_action": _accuracy("Acc (action)", "action_", _not_actions),
    "edit": Metric("Edit", (EDIT,), lambda total: total["score"] / total["videos"], follows_average=False),
    "segment_iou": mean_over_videos("Segment IoU", OVERLAPS, "iou"),
    "segment_iod": mean_over_videos("Segment IoD", OVERLAPS, "iod"),
}
