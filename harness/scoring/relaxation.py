"""The wrong frames near a phase's ends that a relaxed protocol counts as correct."""

from collections.abc import Sequence

import numpy as np

from harness.scoring.overlay import Overlay, changes
from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Flags, Ints


def correct_frames(overlay: Overlay, protocol: Protocol, roles: ClassRoles) -> Ints:
    """Of each piece: all if it is right, else those that are forgiven."""
    if protocol.relaxed == "none" or not len(overlay.length):
        return overlay.length * overlay.correct
    covered = _covered_before(np.cumsum(overlay.length), *forgiven_intervals(overlay, protocol, roles))
    return np.where(overlay.correct, overlay.length, np.diff(covered, prepend=0))


def forgiven_intervals(overlay: Overlay, protocol: Protocol, roles: ClassRoles) -> tuple[Ints, Ints]:
    """Their starts and ends, in frames from the start of the first video. They may overlap, and hold right frames."""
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
    """Whether each piece's prediction is in the list of its true class."""
    width = max(len(lists), int(overlay.predicted.max()) + 1)
    listed = [truth * width + predicted for truth, own in enumerate(lists) for predicted in own]
    return np.isin(overlay.truth * width + overlay.predicted, listed)


def _covered_before(frames: Ints, starts: Ints, ends: Ints) -> Ints:
    """How many frames before each of `frames` lie in at least one of these intervals."""
    order = np.argsort(starts, kind="stable")
    reach = np.maximum.accumulate(np.append(0, ends[order]))
    starts = np.append(0, np.maximum(starts[order], reach[:-1]))  # now no two overlap
    covered = np.cumsum(reach - starts)
    last = np.searchsorted(starts, frames, side="right") - 1
    return np.asarray(covered[last] - np.maximum(reach[last] - frames, 0))
