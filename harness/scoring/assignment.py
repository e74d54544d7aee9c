"""Giving each cluster a class: the one-to-one choice, in each group of videos, that makes the most frames right.

A model's clusters are numbered on from the dataset's classes, in the order of their ids. One that is left over keeps
its number, and so is wrong everywhere.
"""

from itertools import pairwise

import numpy as np

from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles, Protocol
from harness.scoring.segments import Ints

_LARGEST_ID = 5_000  # past this, a column for every id would be mostly empty


def groups_of(overlay: Overlay, protocol: Protocol) -> Ints:
    """Each video's group."""
    if protocol.match == "video":
        return np.arange(overlay.videos)
    if protocol.match == "dataset" or overlay.activity is None:
        return np.zeros(overlay.videos, np.int64)
    return overlay.activity


def assigned(overlay: Overlay, scored_frames: Overlay, protocol: Protocol, roles: ClassRoles) -> Overlay:
    """`overlay`, with its clusters replaced by the classes that they win on `scored_frames`."""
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
    """Each original shapes the matrix in its own way, which decides its ties."""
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
        (clusters.item(own_row), class_of_column[own_column])
        for own_row, own_column in zip(chosen_rows.tolist(), chosen_columns.tolist(), strict=True)
        if own_row < len(clusters) and own_column in class_of_column
    ]
