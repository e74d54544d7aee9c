"""Metrics on boundaries: the frames whose label differs from the one before, whatever the classes."""

from fractions import Fraction
from functools import cache

import numpy as np

from harness.scoring.counts import Counts, Metric, Tally
from harness.scoring.matching import Matching, Side
from harness.scoring.metrics.standard import DETECTION, detection_score
from harness.scoring.overlay import SURPLUS, changes
from harness.scoring.segments import Flags, Floats, Ints

_VIDEOS_APART = 2**36  # frames; further than any tolerance reaches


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
def _hits(tolerance: str) -> Tally:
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


def detection(kind: str, tolerance: str) -> Metric:
    """Make a boundary metric. `tolerance` is as in its name: frames, or a percentage of the video with "pct"."""

    def finish(boundaries: Counts, hits: Counts) -> Floats:
        true, predicted = boundaries["true_boundaries"], boundaries["predicted_boundaries"]
        return detection_score(kind, hits[f"boundary_hits_{tolerance}"], true, predicted)

    frames = "1 frame" if tolerance == "1" else f"{tolerance} frames"
    within = tolerance.replace("pct", "% of video") if "pct" in tolerance else frames
    title = f"Boundary {DETECTION[kind][0] if kind == 'f1' else kind} ({within})"
    return Metric(title, (BOUNDARIES, _hits(tolerance)), finish, follows_average=False)
