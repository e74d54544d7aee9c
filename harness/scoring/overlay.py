"""A prediction laid over the truth. Every count, repair and picture starts from this one merge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from harness.scoring.segments import Batch, Flags, Ints, rounded_up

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
