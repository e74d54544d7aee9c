"""Smoothing of predicted labels, as DiffAct and ASRF do it. docs/postprocessing.md defines each step.

A step works on the segments of a whole split at once, so its cost does not grow with its window.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from harness.results.tree import Adjustment
from harness.scoring.overlay import Overlay, changes
from harness.scoring.segments import Batch, Flags, Ints

_NEVER_WINS = -(2**50)


def postprocessed(
    predicted: Batch, steps: Sequence[tuple[str, int]], tie_order: Sequence[int], earlier: Sequence[Adjustment]
) -> tuple[Batch, list[Adjustment]]:
    """`tie_order` holds every class, the winner of a tie first. `earlier` adjustments are returned with the steps'."""
    classes, told = np.array(tie_order), list(earlier)
    before = _joined(predicted.video, [np.argsort(classes)[predicted.labels]], [predicted.ends])
    for name, frames in steps:
        after = STEPS[name](before, frames)
        both = Overlay.of(before, after)
        changed = both.per_video(both.length * ~both.correct)
        step = f"{name}: {frames}"
        if repeats := sum(each.setting.partition(",")[0] == step for each in told):
            step += f", pass {repeats + 1}"  # equal settings would be added up, and read as one pass
        told.append(Adjustment("postprocess", int(changed.sum()), step, int(np.count_nonzero(changed))))
        before = after
    return replace(before, labels=classes[before.labels]), told


def _purge(runs: Batch, longest: int) -> Batch:
    is_first, is_last = _first_and_last(runs)
    starts, ends = runs.ends - runs.lengths, runs.ends - is_last
    is_short = (ends - starts <= longest) & ~(is_first & is_last)
    middles = np.select([is_first, is_last], [starts, ends], (starts + ends) // 2)
    before, after = (np.where(is_short, np.roll(runs.labels, shift), runs.labels) for shift in (1, -1))
    return _joined(runs.video, [before, after, runs.labels], [middles, ends, runs.ends])


def _relabel(runs: Batch, longest: int) -> Batch:
    is_first, is_last = _first_and_last(runs)
    is_short = (runs.lengths <= longest) & ~(is_first & is_last)
    own = np.where(is_short & is_first, runs.labels[is_last][runs.video], runs.labels)
    places = np.arange(len(own))
    labels = own[np.maximum.accumulate(places * (~is_short | is_first | is_last))]
    # A short last run moves one frame to the left, and takes the label that then comes before it.
    last = (is_short & is_last).nonzero()[0]
    ends, source = runs.ends - is_last, places.copy()
    ends[last - 1] -= 1
    source[last] = np.where(runs.lengths[last - 1] > 1, last - 1, np.where(is_first[last - 1], last, last - 2))
    return _joined(runs.video, [labels[source], runs.labels], [ends, ends + is_last])


def _mode(runs: Batch, window: int) -> Batch:
    """Within each piece of `slide`, one class gains a frame at every step and another loses one."""
    behind, ahead = window // 2 + 1, (window - 1) // 2
    # Each video numbers its own classes from 0, which keeps the loop below short.
    width = int(runs.labels.max()) + 1
    pairs, places = np.unique(runs.video * width + runs.labels, return_inverse=True)
    offsets = np.searchsorted(pairs, np.arange(len(runs.sizes)) * width)
    runs = replace(runs, labels=places - offsets[runs.video])
    slide = Overlay.of(_mirrored(runs, -behind), _mirrored(runs, ahead))
    leaving, entering, moves, first = slide.truth, slide.predicted, ~slide.correct, slide.bounds()[:-1]
    at_start = np.bincount(places, _frames_before(runs, ahead) - _frames_before(runs, -behind)).astype(np.int64)

    # A class's votes at a piece's start are its frames in the window, and then its place in a tie.
    classes, video_of_pair = int(runs.labels.max()) + 1, pairs // width
    class_of_pair = np.arange(len(pairs)) - offsets[video_of_pair]
    falling, rising, steady = np.full((3, len(moves)), _NEVER_WINS)
    for label in range(classes):
        falls, rises = moves & (leaving == label), moves & (entering == label)
        gains = slide.length * rises - slide.length * falls
        gained = np.cumsum(gains) - gains
        base = -gained[first]
        base[video_of_pair[class_of_pair == label]] += at_start[class_of_pair == label]
        votes = (gained + base[slide.video]) * classes + classes - 1 - label
        falling[falls], rising[rises] = votes[falls], votes[rises]
        np.maximum(steady, votes, out=steady, where=~(falls | rises))

    crossing = (falling - rising) // (2 * classes)
    falling_leads = np.minimum((falling - steady) // classes, crossing).clip(0, slide.length)
    rising_trails = np.maximum((steady - rising) // classes, crossing).clip(0, slide.length)
    starts = slide.ends() - slide.length
    winners = [leaving, classes - 1 - steady % classes, entering]
    won = _joined(slide.video, winners, [starts + falling_leads, starts + rising_trails, starts + slide.length])
    return replace(won, labels=pairs[won.labels + offsets[won.video]] % width)


def _mirrored(runs: Batch, shift: int) -> Batch:
    """Frame t of each video becomes frame t + shift of it, mirrored at both ends without end."""
    video = np.tile(runs.video, 2)
    frames = runs.frames[video]
    ends = np.append(runs.ends, 2 * runs.frames[runs.video] - runs.ends + runs.lengths)
    ends = (ends - shift - 1) % (2 * frames) + 1
    order = np.argsort(2 * np.cumsum(runs.frames)[video] - 2 * frames + ends, kind="stable")
    return _joined(video[order], [np.tile(runs.labels, 2)[order]], [np.minimum(ends, frames)[order]])


def _frames_before(runs: Batch, frame: int) -> Ints:
    """How many frames of each run lie between 0 and this frame of the mirrored video. Negative before 0."""
    period, lengths = 2 * runs.frames[runs.video], runs.lengths
    periods, rest = np.divmod(frame, period)
    forwards, backwards = rest - runs.ends + lengths, rest - period + runs.ends
    frames: Ints = 2 * periods * lengths + forwards.clip(0, lengths) + backwards.clip(0, lengths)
    return frames


def _first_and_last(runs: Batch) -> tuple[Flags, Flags]:
    is_first = changes(runs.video)
    return is_first, np.roll(is_first, -1)


def _joined(video: Ints, labels: Sequence[Ints], ends: Sequence[Ints]) -> Batch:
    """Each place of `video` gives one run for each array of `labels`. Empty runs go, and equal neighbours join."""
    owner, all_labels, all_ends = video.repeat(len(labels)), np.stack(labels, 1).ravel(), np.stack(ends, 1).ravel()
    filled = (changes(owner, all_ends) & (all_ends > 0)).nonzero()[0]
    kept = filled[np.roll(changes(owner[filled], all_labels[filled]), -1)]
    return Batch(all_labels[kept], all_ends[kept], np.bincount(owner[kept]))


STEPS: dict[str, Callable[[Batch, int], Batch]] = {
    "diffact-purge": _purge,
    "diffact-mode": _mode,
    "asrf-relabel": _relabel,
}
