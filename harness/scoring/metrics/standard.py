"""The metrics that work in every family of protocols: on frames, segments, boundaries and classes.

A boundary is a frame whose label differs from the one before, whatever the classes.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from harness.scoring.counts import (
    ByClass,
    Cells,
    ClassMean,
    Counts,
    Metric,
    Tally,
    VideoCounts,
    mean_over_videos,
    percent,
)
from harness.scoring.overlay import SURPLUS, Matching, Side, changes, is_among
from harness.scoring.segments import Flags, Floats, Ints

# Hits are divided by: this share of the true segments, plus this share of the predicted ones.
DETECTION = {"f1": ("F1", 0.5, 0.5), "precision": ("Precision", 0.0, 1.0), "recall": ("Recall", 1.0, 0.0)}
_VIDEOS_APART = 2**36  # frames; further than any tolerance reaches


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


def _is_boundary(side: Side) -> Flags:
    """Flag the segments that start at a boundary. The truth's end is none, even where a prediction goes on."""
    return ~changes(side.video) & np.not_equal(side.label, SURPLUS)


def _count_boundaries(matching: Matching) -> Counts:
    sides = {"true_boundaries": matching.truth, "predicted_boundaries": matching.predicted}
    return {name: np.bincount(side.video[_is_boundary(side)], minlength=side.videos) for name, side in sides.items()}


BOUNDARIES = Tally("boundaries", _count_boundaries, columns=("true_boundaries", "predicted_boundaries"))


def _are_hit(true: Ints, predicted: Ints, tolerances: Ints) -> list[bool]:
    """Let each true boundary in turn take the nearest free predicted one, the earlier on a tie."""
    candidates = [*predicted.tolist(), 2**62]
    behind, ahead = [-(2**62)], 0  # the free candidates up to the true boundary; the place of the first free one after
    are_hit = []
    passed = np.searchsorted(predicted, true, side="right")
    for frame, tolerance, stop in zip(true.tolist(), tolerances.tolist(), passed.tolist(), strict=True):
        if stop > ahead:
            behind += candidates[ahead:stop]
            ahead = stop
        back, forward = frame - behind[-1], candidates[ahead] - frame
        are_hit.append(back <= tolerance or forward <= tolerance)
        if are_hit[-1] and back <= forward:
            behind.pop()
        elif are_hit[-1]:
            ahead += 1
    return are_hit


def _in_frames(tolerance: str, matching: Matching) -> Ints:
    """Return each video's tolerance. Distances are whole, so rounding a percentage down changes no outcome."""
    if not tolerance.endswith("pct"):
        return np.full(matching.overlay.videos, int(tolerance))
    share = Fraction(tolerance.removesuffix("pct")) / 100
    frames: Ints = matching.overlay.true_frames() * share.numerator // share.denominator
    return frames


@cache
def _boundary_hits(tolerance: str) -> Tally:
    name = f"boundary_hits_{tolerance}"

    def count(matching: Matching) -> Counts:
        truth, step = matching.truth, matching.roles.step(matching.protocol)

        def places(side: Side) -> Ints:
            """Return the boundaries in the truth's frames, of which every `step`th is scored."""
            starts: Ints = side.start * step + side.video * _VIDEOS_APART
            return starts[_is_boundary(side)]

        video = truth.video[_is_boundary(truth)]
        are_hit = _are_hit(places(truth), places(matching.predicted), _in_frames(tolerance, matching)[video])
        return {name: np.bincount(video[np.array(are_hit, bool)], minlength=truth.videos)}

    return Tally(name, count, columns=(name,))


def boundary_detection(kind: str, tolerance: str) -> Metric:
    """Make a boundary metric. `tolerance` is as in its name: frames, or a percentage of the video with "pct"."""

    def finish(boundaries: Counts, hits: Counts) -> Floats:
        true, predicted = boundaries["true_boundaries"], boundaries["predicted_boundaries"]
        return detection_score(kind, hits[f"boundary_hits_{tolerance}"], true, predicted)

    frames = "1 frame" if tolerance == "1" else f"{tolerance} frames"
    within = tolerance.replace("pct", "% of video") if "pct" in tolerance else frames
    title = f"Boundary {DETECTION[kind][0] if kind == 'f1' else kind} ({within})"
    return Metric(title, (BOUNDARIES, _boundary_hits(tolerance)), finish, follows_average=False)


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


def _count_classes(matching: Matching) -> VideoCounts:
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


CLASSES, VIDEO_MEANS = Tally("classes", _count_classes), Tally("classes of each video", _count_video_means)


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
    "acc": _accuracy("Acc", "", _by_protocol),
    "acc_foreground": _accuracy("Acc (foreground)", "foreground_", lambda matching: matching.roles.background),
    "acc_action": _accuracy("Acc (action)", "action_", _not_actions),
    "edit": Metric("Edit", (EDIT,), lambda total: total["score"] / total["videos"], follows_average=False),
    "segment_iou": mean_over_videos("Segment IoU", OVERLAPS, "iou"),
    "segment_iod": mean_over_videos("Segment IoD", OVERLAPS, "iod"),
    "acc_class": Metric("Acc (class)", (CLASSES,), _mean_share("correct", "true"), follows_average=False),
    "jaccard": Metric("Jaccard", (CLASSES,), _mean_share("correct", "either"), follows_average=False),
    "class_iou": mean_over_videos("Class IoU", VIDEO_MEANS, "iou"),
    "class_iod": mean_over_videos("Class IoD", VIDEO_MEANS, "iod"),
}
