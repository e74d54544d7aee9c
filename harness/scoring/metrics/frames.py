"""Metrics on frames, whatever their class."""

from collections.abc import Callable

import numpy as np

from harness.scoring.matching import Matching
from harness.scoring.metrics.base import Counts, Metric, Tally, percent
from harness.scoring.overlay import SURPLUS, is_among


def _accuracy(title: str, prefix: str, left_out: Callable[[Matching], tuple[int, ...]]) -> Metric:
    """Acc on the frames whose true class is not `left_out`."""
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


METRICS = {
    "acc": _accuracy("Acc", "", _by_protocol),
    "acc_foreground": _accuracy("Acc (foreground)", "foreground_", lambda matching: matching.roles.background),
    "acc_action": _accuracy("Acc (action)", "action_", _not_actions),
}
