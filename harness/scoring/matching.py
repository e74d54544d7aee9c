"""The segments of both sides as a protocol sees them, and which prediction takes which true segment."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.scoring.overlay import SURPLUS, Overlay, changes, is_among
from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Floats, Ints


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
