"""The surgical metrics, with their spreads and relaxed boundaries. A cell is one phase in one video."""

from collections.abc import Callable, Sequence

import numpy as np

from harness.scoring.counts import ByClass, Cells, Counts, Metric, Tally, VideoCounts, percent
from harness.scoring.overlay import Matching, Overlay, changes
from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Flags, Floats, Ints

# A metric's title, and the frames that it divides by.
_METRICS = {
    "phase_precision": ("Precision", "predicted"),
    "phase_recall": ("Recall", "true"),
    "phase_jaccard": ("Jaccard", "either"),
}


def correct_frames(overlay: Overlay, protocol: Protocol, roles: ClassRoles) -> Ints:
    """Count each piece's correct frames: all if it is right, or else those that a relaxed protocol forgives."""
    if protocol.relaxed == "none" or not len(overlay.length):
        return overlay.length * overlay.correct
    covered = _covered_before(np.cumsum(overlay.length), *forgiven_intervals(overlay, protocol, roles))
    return np.where(overlay.correct, overlay.length, np.diff(covered, prepend=0))


def forgiven_intervals(overlay: Overlay, protocol: Protocol, roles: ClassRoles) -> tuple[Ints, Ints]:
    """Return their starts and ends, counted from the first video's start. They may overlap, and hold right frames."""
    assert roles.boundaries is not None, "a relaxed protocol was let through on classes with no order"
    end = np.cumsum(overlay.length)
    start = end - overlay.length
    is_first = changes(overlay.video, overlay.truth)
    segment = np.cumsum(is_first) - 1
    segment_start, segment_end = start[is_first][segment], end[np.roll(is_first, -1)][segment]
    window = np.minimum(roles.window(protocol), segment_end - segment_start)

    late, early = (_is_listed(overlay, lists) for lists in roles.boundaries)
    # The script's bug: what it finds in a segment's last frames, it forgives in the first ones.
    shift = segment_end - window - segment_start if protocol.relaxed == "script" else 0
    starts = np.append(start[late], (np.maximum(start, segment_end - window) - shift)[early])
    ends = np.append(np.minimum(end, segment_start + window)[late], (end - shift)[early])
    return starts[ends > starts], ends[ends > starts]


def _is_listed(overlay: Overlay, lists: Sequence[Sequence[int]]) -> Flags:
    """Tell whether each piece's prediction is in the list of its true class."""
    width = max(len(lists), int(overlay.predicted.max()) + 1)
    listed = [truth * width + predicted for truth, forgiven in enumerate(lists) for predicted in forgiven]
    return np.isin(overlay.truth * width + overlay.predicted, listed)


def _covered_before(frames: Ints, starts: Ints, ends: Ints) -> Ints:
    """Count the frames before each of `frames` that lie in at least one of these intervals."""
    order = np.argsort(starts, kind="stable")
    reach = np.maximum.accumulate(np.append(0, ends[order]))
    starts = np.append(0, np.maximum(starts[order], reach[:-1]))  # now no two overlap
    covered = np.cumsum(reach - starts)
    last = np.searchsorted(starts, frames, side="right") - 1
    return np.asarray(covered[last] - np.maximum(reach[last] - frames, 0))


def cell_frames(matching: Matching) -> tuple[Cells, Counts]:
    """Count each cell's frames. A forgiven frame is correct for both of its phases."""
    overlay, classes = matching.overlay.without_surplus(), matching.roles.classes
    correct = correct_frames(overlay, matching.protocol, matching.roles)
    known = overlay.predicted < classes
    video, label = np.append(overlay.video, overlay.video[known]), np.append(overlay.truth, overlay.predicted[known])
    cells, wrong = Cells.of(overlay.videos, classes, video, label), ~overlay.correct
    sides = {
        "true": (overlay.length, np.zeros_like(correct)),
        "predicted": (np.zeros_like(correct), overlay.length),
        "either": (overlay.length, overlay.length * wrong),
        "correct": (correct, correct * wrong),
    }
    return cells, {
        name: cells.add_up(video, label, np.append(as_truth, as_prediction[known]))
        for name, (as_truth, as_prediction) in sides.items()
    }


def cell_scores(frames: Counts, whole: str, protocol: Protocol) -> Floats:
    """Score each cell. An empty one gets NaN."""
    is_absent = frames["true"] == 0
    correct = np.where(is_absent, 0, frames["correct"])
    undefined = np.where(correct > 0, 100.0, 0.0 if protocol.undefined == "zero" else np.nan)
    scores = np.minimum(percent(correct, frames[whole], if_none=undefined), 100.0)
    is_empty = is_absent if protocol.absent == "skip" else frames["either"] == 0
    return np.where(is_empty, np.nan, scores)


def _moments(name: str, scores: Floats) -> Counts:
    """Return the sums from which a mean and a spread follow. NaN scores are left out."""
    filled = np.nan_to_num(scores)
    return {f"{name} sum": filled, f"{name} squares": filled**2, f"{name} count": 1.0 - np.isnan(scores)}


def _mean(moments: Counts, name: str) -> Floats:
    return percent(moments[f"{name} sum"], moments[f"{name} count"], if_none=np.nan) / 100


def _spread(moments: Counts, name: str, protocol: Protocol) -> Floats:
    squares = np.maximum(moments[f"{name} squares"] - moments[f"{name} sum"] * _mean(moments, name), 0.0)
    freedom = moments[f"{name} count"] - (1 if protocol.spread == "sample" else 0)
    return np.sqrt(percent(squares, freedom, if_none=np.nan) / 100)


def _count_frames(matching: Matching) -> VideoCounts:
    overlay = matching.overlay.without_surplus()
    frames = overlay.per_video(overlay.length)
    correct = overlay.per_video(correct_frames(overlay, matching.protocol, matching.roles))
    return {"frames": frames, "correct_frames": correct} | _moments("acc", percent(correct, frames, if_none=np.nan))


def _count_cells(matching: Matching) -> VideoCounts:
    protocol, (cells, frames) = matching.protocol, cell_frames(matching)
    if protocol.order == "pooled":
        return {name: ByClass(cells, values) for name, values in frames.items()}
    counts: Counts = {}
    for name, (_, whole) in _METRICS.items():
        moments = _moments(name, cell_scores(frames, whole, protocol))
        if protocol.order == "phases-then-videos":
            by_video = {key: np.bincount(cells.video, values, cells.videos) for key, values in moments.items()}
            counts |= _moments(name, _mean(by_video, name))
        else:
            counts |= {key: moments[key] for key in (f"{name} sum", f"{name} count")}
    return counts if protocol.order == "phases-then-videos" else {key: ByClass(cells, counts[key]) for key in counts}


FRAMES = Tally("frames of phases", _count_frames, columns=("frames", "correct_frames"))
CELLS = Tally("cells of phases", _count_cells)


def metrics_of(protocol: Protocol) -> dict[str, Metric]:
    def metric(name: str, title: str, tally: Tally, moments: Callable[[Counts, str], Counts]) -> Metric:
        def mean(total: Counts) -> Floats:
            return _mean(moments(total, name), name)

        return Metric(title, (tally,), mean, spread=lambda total: _spread(moments(total, name), name, protocol))

    def over_videos(total: Counts, _: str) -> Counts:
        return total

    def over_phases(total: Counts, name: str) -> Counts:
        scores = cell_scores(total, _METRICS[name][1], protocol) if protocol.order == "pooled" else _mean(total, name)
        return {key: values.sum(axis=-1) for key, values in _moments(name, scores).items()}

    moments = over_videos if protocol.order == "phases-then-videos" else over_phases
    by_phase = {name: metric(name, title, CELLS, moments) for name, (title, _) in _METRICS.items()}
    return {"acc": metric("acc", "Acc", FRAMES, over_videos), **by_phase}
