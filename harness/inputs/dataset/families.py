"""What the unsupervised and the surgical protocols need of a truth."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from harness.errors import BadFile, Log
from harness.scoring.protocol import RELAXED_SECONDS, ClassRoles, Protocol
from harness.scoring.segments import Ints
from harness.wording import listed

_WIDE_WINDOW = 50  # scored frames; a narrower one cannot come of taking a label a second for video frames
_MOST_FORGIVEN = 0.3  # of the frames; on Cholec80 the windows cover a twentieth


def activities_of(videos: Sequence[str], pattern: str | None) -> Ints | None:
    """A number for each video's activity."""
    if pattern is None:
        return None
    found = [re.search(pattern, video) for video in videos]
    names = [match[1] if match else None for match in found]
    if misfits := [video for video, name in zip(videos, names, strict=True) if not name]:
        text = f"`activity` finds no activity in {len(misfits):,} of {len(videos):,} videos' names: {listed(misfits)}."
        raise BadFile("activity", f"{text} Correct it; without the key, all videos are one activity.")
    return np.unique(np.array(names, str), return_inverse=True)[1]


def check_relaxation(protocol: Protocol, roles: ClassRoles, log: Log) -> bool:
    """Whether the protocol can be applied."""
    if protocol.relaxed == "none":
        return True
    place = f"protocol {protocol.name}"
    if roles.fps is None:
        log.error(place, f"it forgives {RELAXED_SECONDS} seconds, so it needs the labels' frame rate. Give `fps`.")
    if roles.boundaries is None:
        remedy = (
            "Give `classes` in their order, and any `boundaries`; for Cholec80, use the bundled dataset `cholec80`."
        )
        log.error(place, f"it forgives neighbouring phases, so it needs their order. {remedy}")
    return roles.can_be_relaxed()


def warn_of_window(protocol: Protocol, roles: ClassRoles, true_lengths: Iterable[Ints], log: Log) -> None:
    """A window of 250 frames on labels at one a second adds ten points and more."""
    window = roles.window(protocol)
    if protocol.relaxed != "none" and window == 0:
        text = f"its {RELAXED_SECONDS} seconds are less than one scored frame, so nothing is forgiven."
        log.warn(f"protocol {protocol.name}", f"{text} Check `fps` and `score_every`.")
    if protocol.relaxed == "none" or window < _WIDE_WINDOW:
        return
    lengths = np.concatenate([[], *true_lengths]) / roles.step(protocol)
    share = np.minimum(lengths, 2 * window).sum() / max(lengths.sum(), 1)
    if share > _MOST_FORGIVEN:
        text = f"at `fps: {roles.fps:g}`, its {RELAXED_SECONDS} seconds are {window:,} frames, and reach {share:.0%} of"
        remedy = "If there is a label a second, set `fps: 1`, and in a dataset file `score_every: 1`."
        log.warn(f"protocol {protocol.name}", f"{text} the truth, which inflates the scores. {remedy}")
