"""A prediction laid over the truth, and the matching of their segments. Every count, repair and picture starts here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Batch, Flags, Floats, Ints, rounded_up

SURPLUS = -1  # the "true class" of predicted frames past the end of the truth
# The four kinds of wrong frames.
KINDS = {
    "boundary": "the right actions, changing at the wrong time",
    "spurious": "extra segments, or over-segmentation",
    "missed": "actions swallowed by a neighbour",
    "confused": "actions given the wrong label",
}
CORRECT = -1


@dataclass(frozen=True)
class Overlay:
    """Videos cut into pieces, in order, within each of which neither side changes its label."""

    videos: int
    video: Ints
    length: Ints
    truth: Ints
    predicted: Ints
    activity: Ints | None = None  # of each video, where clusters are matched within one
    unthinned_frames: Ints | None = None  # of each video's truth, once only some of them are scored

    @classmethod
    def of(cls, truth: Batch, predicted: Batch) -> "Overlay":
        """Lay each prediction over its truth. None may be shorter than its truth."""
        frames = predicted.frames
        offsets = np.cumsum(frames) - frames
        owner = predicted.video
        true_ends = truth.ends + offsets[truth.video]
        predicted_ends = predicted.ends + offsets[owner]
        # A piece ends wherever either side does. Its segment on a side is the number of that side's ends before it.
        ends = np.concatenate([true_ends, predicted_ends])
        order = np.argsort(ends, kind="stable")
        is_true_end = order < len(true_ends)
        first = changes(ends[order]).nonzero()[0]
        cuts = ends[order[first]]
        in_truth: Ints = (np.cumsum(is_true_end) - is_true_end)[first]
        in_predicted = first - in_truth
        video = owner[in_predicted]
        true_labels = truth.labels.take(in_truth, mode="clip")
        true_labels[cuts > (offsets + truth.frames)[video]] = SURPLUS
        return cls(len(frames), video, np.diff(cuts, prepend=0), true_labels, predicted.labels[in_predicted])

    @classmethod
    def joined(cls, overlays: Sequence["Overlay"]) -> "Overlay":
        """Join their videos. Not for clusters, whose scores depend on which videos are together."""
        videos = np.array([overlay.videos for overlay in overlays])
        video = np.concatenate([overlay.video for overlay in overlays])
        is_thinned = any(overlay.unthinned_frames is not None for overlay in overlays)
        return cls(
            videos=int(videos.sum()),
            video=video + np.repeat(np.cumsum(videos) - videos, [len(overlay.video) for overlay in overlays]),
            length=np.concatenate([overlay.length for overlay in overlays]),
            truth=np.concatenate([overlay.truth for overlay in overlays]),
            predicted=np.concatenate([overlay.predicted for overlay in overlays]),
            unthinned_frames=np.concatenate([overlay.true_frames() for overlay in overlays]) if is_thinned else None,
        )

    @property
    def correct(self) -> Flags:
        return np.equal(self.truth, self.predicted)

    def where(self, keep: Flags | Ints | slice) -> "Overlay":
        columns = self.video[keep], self.length[keep], self.truth[keep], self.predicted[keep]
        return Overlay(self.videos, *columns, self.activity, self.unthinned_frames)

    def with_predicted(self, labels: Ints) -> "Overlay":
        return Overlay(self.videos, self.video, self.length, self.truth, labels, self.activity, self.unthinned_frames)

    def compact(self) -> "Overlay":
        """Shrink to the smallest integer types, to save memory. Call `widened` before adding anything up."""
        return self._with_types(lambda column: np.min_scalar_type(-int(column.max(initial=0)) - 1))

    def widened(self) -> "Overlay":
        return self._with_types(lambda _: np.int64)

    def _with_types(self, type_of: Callable[[Ints], DTypeLike]) -> "Overlay":
        video, length, truth, predicted = (
            column.astype(type_of(column)) for column in (self.video, self.length, self.truth, self.predicted)
        )
        return Overlay(self.videos, video, length, truth, predicted, self.activity, self.unthinned_frames)

    def ends(self) -> Ints:
        """Return where each piece ends, in frames from the start of its video."""
        frames = self.per_video(self.length)
        ends: Ints = np.cumsum(self.length) - (np.cumsum(frames) - frames)[self.video]
        return ends

    def true_frames(self) -> Ints:
        """Return the length of each video's truth, before any thinning."""
        if self.unthinned_frames is not None:
            return self.unthinned_frames
        return self.per_video(self.length * (self.truth != SURPLUS))

    def without_surplus(self) -> "Overlay":
        return self.where(self.truth != SURPLUS)

    def relabelled(self, classes: Ints) -> "Overlay":
        """Turn class c into classes[c]. Classes past the table, and SURPLUS, stay."""

        def translate(labels: Ints) -> Ints:
            return np.where((labels >= 0) & (labels < len(classes)), classes.take(labels, mode="clip"), labels)

        return replace(self, truth=translate(self.truth), predicted=translate(self.predicted))

    def thinned(self, step: int) -> "Overlay":
        """Keep only frames 0, step, 2 * step, ... of each video's truth."""
        whole = self.without_surplus()
        ends = whole.ends()
        starts = ends - whole.length
        length = rounded_up(ends, step) - rounded_up(starts, step)
        return replace(whole, length=length, unthinned_frames=whole.true_frames()).where(length > 0)

    def coalesced(self) -> "Overlay":
        """Join neighbouring pieces that have the same pair of labels."""
        first = changes(self.video, self.truth, self.predicted)
        if first.all():
            return self
        return replace(self.where(first), length=np.add.reduceat(self.length, first.nonzero()[0]))

    def per_video(self, frames: Ints) -> Ints:
        """Add up a number that each piece has."""
        return np.bincount(self.video, frames, self.videos).astype(np.int64)

    def bounds(self) -> Ints:
        """Return where each video's pieces start: those of video v are bounds[v]:bounds[v + 1]."""
        return np.searchsorted(self.video, np.arange(self.videos + 1))


def changes(*columns: NDArray[Any]) -> Flags:
    """Flag the first row, and each in which a column differs from the row before."""
    changed = np.zeros(len(columns[0]), bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def is_among(labels: Ints, classes: Sequence[int]) -> Flags:
    """Do as `np.isin`, which takes ten times as long for the one or two classes of a role."""
    if len(classes) > 8:
        return np.isin(labels, classes)
    found = np.zeros(len(labels), bool)
    for label in classes:
        found |= labels == label
    return found


def kinds_of(overlay: Overlay) -> Ints:
    """Return each piece's kind of mistake, as its place in KINDS, or CORRECT."""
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


class Side:
    """The true or the predicted segments of a whole split, on one axis of frames."""

    def __init__(self, overlay: Overlay, labels: Ints, dropped: tuple[int, ...], *, short: bool) -> None:
        is_first = changes(overlay.video, labels)
        first = is_first.nonzero()[0]
        edges = np.concatenate([[0], np.cumsum(overlay.length)])
        self.videos = overlay.videos
        self.of_piece = np.cumsum(is_first) - 1
        self.label, self.video = labels[first], overlay.video[first]
        self.start = edges[first]
        self.end = edges[np.append(first, len(labels))[1:]]
        real = self.label != SURPLUS
        self.kept = real & ~is_among(self.label, dropped)
        if short:
            follows_a_last_segment = changes(self.video) | ~real
            self.end -= np.roll(follows_a_last_segment, -1)
        self.length = self.end - self.start

    def per_video(self, values: NDArray[Any]) -> Floats:
        """Add up a value over each video's kept segments."""
        return np.bincount(self.video, values * self.kept, self.videos).astype(np.float64)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.video[self.kept], minlength=self.videos)

    def transcripts(self, merge_neighbours: bool) -> list[str]:
        """Return each video's kept labels as a string, which is the form that an edit distance reads fastest."""
        label, video = self.label[self.kept], self.video[self.kept]
        if merge_neighbours:
            first = changes(video, label)
            label, video = label[first], video[first]
        labels = label.astype("<u4").tobytes().decode("utf-32-le")
        bounds = np.searchsorted(video, np.arange(self.videos + 1)).tolist()
        return [labels[start:stop] for start, stop in pairwise(bounds)]


class Matching:
    """What every metric counts from. Its arrays have an entry for each overlap of two kept segments of one class."""

    def __init__(self, overlay: Overlay, protocol: Protocol, roles: ClassRoles) -> None:
        self.overlay = overlay = overlay.coalesced()
        self.protocol, self.roles = protocol, roles
        dropped, short = roles.dropped(protocol), protocol.last_segment == "short"
        self.truth = truth = Side(overlay, overlay.truth, dropped, short=short)
        self.predicted = predicted = Side(overlay, overlay.predicted, dropped, short=short)

        pieces = overlay.correct & truth.kept[truth.of_piece]
        true_index, predicted_index = truth.of_piece[pieces], predicted.of_piece[pieces]
        shared = np.minimum(truth.end[true_index], predicted.end[predicted_index])
        shared -= np.maximum(truth.start[true_index], predicted.start[predicted_index])
        overlapping = shared > 0  # a shortened last segment may have lost its only shared frame
        self.true_index, self.predicted_index = true_index[overlapping], predicted_index[overlapping]
        shared = shared[overlapping]
        predicted_length = predicted.length[self.predicted_index]
        self.iou = shared / (truth.length[self.true_index] + predicted_length - shared)
        self.iod = shared / predicted_length

    def best_of_each_true_segment(self, values: Floats) -> Floats:
        return _largest(values, self.true_index, len(self.truth.label))

    @cached_property
    def claimed_iou(self) -> Floats:
        """Return, for each true segment, the best IoU among the predictions that chose it.

        The segment is hit at a threshold exactly when this reaches it, so one matching serves every threshold.
        """
        best = _largest(self.iou, self.predicted_index, len(self.predicted.label))
        tied = (self.iou == best[self.predicted_index]).nonzero()[0]
        chosen = tied[changes(self.predicted_index[tied])]  # the earliest on a tie
        return _largest(self.iou[chosen], self.true_index[chosen], len(self.truth.label))


def _largest(values: Floats, sorted_groups: Ints, groups: int) -> Floats:
    """Return the largest value of each group, and 0 for a group that has none."""
    first = changes(sorted_groups).nonzero()[0]
    largest = np.zeros(groups)
    largest[sorted_groups[first]] = np.maximum.reduceat(values, first)
    return largest
