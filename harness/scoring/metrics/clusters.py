"""The unsupervised metrics, and the assignment of a class to each cluster that comes before them.

The assignment is the one-to-one choice, in each group of videos, that makes the most frames right. Clusters are
numbered on from the dataset's classes. One that is left over keeps its number, and so is wrong everywhere.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from math import comb

import numpy as np

from harness.scoring.counts import ByClass, Cells, ClassMean, Counts, Metric, Tally, VideoCounts, percent
from harness.scoring.metrics import standard
from harness.scoring.overlay import Matching, Overlay, changes
from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Flags, Floats, Ints

_DRAWS = 15  # the frames that the originals sample from each true segment
_LARGEST_ID = 5_000  # past this, a column for every id would be mostly empty


def groups_of(overlay: Overlay, protocol: Protocol) -> Ints:
    """Return each video's group."""
    if protocol.match == "video":
        return np.arange(overlay.videos)
    if protocol.match == "dataset" or overlay.activity is None:
        return np.zeros(overlay.videos, np.int64)
    return overlay.activity


def assigned(overlay: Overlay, scored_frames: Overlay, protocol: Protocol, roles: ClassRoles) -> Overlay:
    """Replace the clusters of `overlay` by the classes that they win on `scored_frames`."""
    group, ids = groups_of(overlay, protocol), np.array(roles.ids or range(roles.classes))
    order = np.argsort(group[scored_frames.video], kind="stable")
    pieces = scored_frames.where(order)
    bounds = np.searchsorted(group[pieces.video], np.arange(group.max() + 2)).tolist()
    width = int(overlay.predicted.max(initial=0)) + 1
    winners: dict[int, int] = {}  # by group * width + cluster
    for number, (first, stop) in enumerate(pairwise(bounds)):
        if stop > first:
            pairs = _pairs(pieces.where(slice(first, stop)), ids, protocol)
            winners |= {number * width + cluster: label for cluster, label in pairs}
    keys, key_of_piece = np.unique(group[overlay.video] * width + overlay.predicted, return_inverse=True)
    labels = np.array([winners.get(key, key % width) for key in keys.tolist()], np.int64)
    return overlay.with_predicted(labels[key_of_piece])


def _pairs(group: Overlay, ids: Ints, protocol: Protocol) -> list[tuple[int, int]]:
    """Pair clusters with classes. Each published evaluator shapes the matrix in its own way, which decides ties."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    clusters, row = np.unique(group.predicted, return_inverse=True)
    present, first_piece, column = np.unique(ids[group.truth], return_index=True, return_inverse=True)
    class_of_column = dict(enumerate(group.truth[first_piece].tolist()))
    rows, columns = len(clusters), len(present)
    if protocol.cluster_scores == "cte":
        rows = columns = max(rows, columns)
    elif protocol.cluster_scores == "tw-finch" and present[0] >= 0 and present[-1] <= _LARGEST_ID:
        class_of_column = dict(zip(present.tolist(), class_of_column.values(), strict=True))
        column, columns = present[column], max(rows, int(present[-1]) + 1)
    frames = np.bincount(row * columns + column, group.length, rows * columns).reshape(rows, columns)
    if protocol.cluster_scores == "cte":
        chosen_columns, chosen_rows = linear_sum_assignment(-frames.T)
    else:
        chosen_rows, chosen_columns = linear_sum_assignment(-frames)
    return [
        (clusters.item(cluster), class_of_column[place])
        for cluster, place in zip(chosen_rows.tolist(), chosen_columns.tolist(), strict=True)
        if cluster < len(clusters) and place in class_of_column
    ]


def _distinct(group: Ints, labels: Ints, groups: int) -> Ints:
    """Count each group's different labels."""
    width = int(labels.max(initial=0)) + 1
    return np.bincount(np.unique(group * width + labels) // width, minlength=groups)


def _count_classes(matching: Matching) -> VideoCounts:
    """Count frames by group and class. A group's sizes are kept as weights of its true frames, so they add up."""
    overlay, protocol, classes = matching.overlay, matching.protocol, matching.roles.classes
    group_of_video = groups_of(overlay, protocol)
    group, groups = group_of_video[overlay.video], int(group_of_video.max()) + 1
    # Where each video is a group, only its own row is ever finished, so all can share the columns.
    shift = np.zeros_like(group) if protocol.match == "video" else group * classes
    pairs, true_column = np.unique(shift + overlay.truth, return_inverse=True)
    known = overlay.predicted < classes
    column = np.searchsorted(pairs, (shift + overlay.predicted)[known])
    cells = Cells.of(
        overlay.videos,
        max(len(pairs), 1),
        np.append(overlay.video, overlay.video[known]),
        np.append(true_column, column),
    )

    def of_truth(values: Ints | Floats) -> ByClass:
        return ByClass(cells, cells.add_up(overlay.video, true_column, values))

    either = _distinct(np.tile(group, 2), np.append(overlay.truth, overlay.predicted), groups)
    return {
        "true": of_truth(overlay.length),
        "predicted": ByClass(cells, cells.add_up(overlay.video[known], column, overlay.length[known])),
        "correct": of_truth(overlay.length * overlay.correct),
        "per_class": of_truth(overlay.length / _distinct(group, overlay.truth, groups)[group]),
        "per_cluster": of_truth(overlay.length / _distinct(group, overlay.predicted, groups)[group]),
        "per_label": of_truth(overlay.length / either[group]),
    }


def _count_found(matching: Matching) -> VideoCounts:
    """Count the true segments that sampling is expected to find, with each group's videos joined end to end."""
    protocol = matching.protocol
    group_of_video = groups_of(matching.overlay, protocol)
    overlay = matching.overlay.where(np.argsort(group_of_video[matching.overlay.video], kind="stable"))
    group = group_of_video[overlay.video]
    is_first = changes(group, overlay.truth)
    first, segment = is_first.nonzero()[0], np.cumsum(is_first) - 1
    length, right = (np.bincount(segment, frames) for frames in (overlay.length, overlay.length * overlay.correct))
    is_followed = ~np.roll(changes(group[first]), -1)
    if protocol.cluster_scores == "cte":
        found, counted = is_followed * right / length, is_followed
    else:
        next_is_right = is_followed & (np.roll(overlay.predicted[first], -1) == overlay.truth[first])
        found, counted = (
            _most_draws_succeed((right + next_is_right) / (length + is_followed)),
            np.ones_like(is_followed),
        )

    groups = int(group_of_video.max()) + 1
    column = np.zeros_like(group_of_video) if protocol.match == "video" else group_of_video
    cells = Cells.of(overlay.videos, int(column.max()) + 1, np.arange(overlay.videos), column)
    video, classes = overlay.video[first], _distinct(group, overlay.truth, groups)[group_of_video]
    return {
        "found": ByClass(cells, cells.add_up(video, column[video], found)),
        "whole": ByClass(cells, classes + cells.add_up(video, column[video], counted.astype(np.int64))),
    }


def _most_draws_succeed(chance: Floats) -> Floats:
    successes = range(_DRAWS // 2 + 1, _DRAWS + 1)
    terms = [comb(_DRAWS, count) * chance**count * (1 - chance) ** (_DRAWS - count) for count in successes]
    return np.asarray(np.sum(terms, axis=0))


CLASSES, FOUND = Tally("classes in groups", _count_classes), Tally("found in groups", _count_found)


def _over_classes(title: str, share: Callable[[Counts], Floats], above: str, below: str) -> Metric:
    """Make a metric: the classes' shares, weighted by the count `above`, over the sum of the weights `below`."""

    def terms(total: Counts) -> tuple[Floats, Floats]:
        weights = {name: percent(total[name], total["true"], if_none=0.0) for name in (above, below)}
        return weights[above] * share(total) / 100, weights[below]

    return Metric(title, (CLASSES,), ClassMean(terms))


def _iou(total: Counts) -> Floats:
    return percent(total["correct"], total["true"] + total["predicted"] - total["correct"], if_none=0.0)


def _dice(total: Counts) -> Floats:
    return percent(2 * total["correct"], total["true"] + total["predicted"], if_none=0.0)


def _found_share(total: Counts) -> tuple[Floats, Flags]:
    return percent(2 * total["found"], total["whole"], if_none=0.0) / 100, total["whole"] > 0


def metrics_of(protocol: Protocol) -> dict[str, Metric]:
    miou = {
        "cte": _over_classes("mIoU", _iou, "true", "true"),
        "asot": _over_classes("mIoU", _iou, "per_class", "per_class"),
        "tw-finch": _over_classes("mIoU", _iou, "per_cluster", "per_class"),
    }
    f1 = Metric("F1", (FOUND,), ClassMean(_found_share))
    if protocol.cluster_scores == "tw-finch":
        f1 = _over_classes("F1", _dice, "per_label", "per_class")
    return {
        "mof": replace(standard.METRICS["acc"], title="MoF"),
        "miou": miou[protocol.cluster_scores],
        "cluster_f1": f1,
    }
