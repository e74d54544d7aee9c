"""The four kinds of wrong frames."""

import numpy as np

from harness.scoring.overlay import Overlay, changes
from harness.scoring.segments import Flags, Ints

KINDS = {
    "boundary": "the right actions, changing at the wrong time",
    "spurious": "extra segments, or over-segmentation",
    "missed": "actions swallowed by a neighbour",
    "confused": "actions given the wrong label",
}
CORRECT = -1


def kinds_of(overlay: Overlay) -> Ints:
    """For each piece, its place in KINDS, or CORRECT."""
    correct = overlay.correct

    def holds_a_correct_frame(labels: Ints) -> Flags:
        segment = np.cumsum(changes(overlay.video, labels)) - 1
        holds: Flags = np.bincount(segment, correct)[segment] > 0
        return holds

    found, anchored = holds_a_correct_frame(overlay.truth), holds_a_correct_frame(overlay.predicted)
    cases = {
        "boundary": found & anchored,
        "spurious": found & ~anchored,
        "missed": ~found & anchored,
        "confused": ~found & ~anchored,
    }
    return np.select([correct, *(cases[kind] for kind in KINDS)], [CORRECT, *range(len(KINDS))])
