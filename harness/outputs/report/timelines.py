"""Each video's truth and predictions, as the page's timelines take them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import msgspec
import numpy as np

from harness.outputs.figures.tracks import NOT_SCORED, Track
from harness.scoring.metrics.phases import forgiven_intervals
from harness.scoring.overlay import CORRECT, Overlay, changes
from harness.scoring.segments import Ints

# The kind of a piece that differs from the truth, but that a relaxed protocol counts as right.
FORGIVEN = NOT_SCORED + 1


def packed_truths(track: Track, class_numbers: Mapping[str, int]) -> list[str]:
    """Return, for each video, the length and class of each true segment."""
    overlay = track.overlay.without_surplus()
    first = changes(overlay.video, overlay.truth).nonzero()[0]
    columns = [np.add.reduceat(overlay.length, first), _renumbered(overlay.truth[first], track, class_numbers)]
    return _packed(columns, overlay.where(first).bounds())


def packed_pieces(track: Track, class_numbers: Mapping[str, int]) -> list[str]:
    """Return, for each video, the length, predicted class and kind of each piece."""
    is_relaxed = track.model.scorer.protocol.relaxed != "none"
    overlay, kinds = _with_forgiven(track) if is_relaxed else (track.overlay, track.kinds)
    return _packed([overlay.length, _renumbered(overlay.predicted, track, class_numbers), kinds], overlay.bounds())


def _with_forgiven(track: Track) -> tuple[Overlay, Ints]:
    """Return the pieces and their kinds, cut wherever a forgiven interval starts or ends."""
    starts, ends = _forgiven_frames(track)
    piece_ends = np.cumsum(track.overlay.length)
    cuts = np.unique(np.concatenate([piece_ends, starts[starts > 0], ends]))
    piece = np.searchsorted(piece_ends, cuts)
    is_covered = np.searchsorted(np.sort(starts), cuts) > np.searchsorted(np.sort(ends), cuts)
    kinds = track.kinds[piece]
    kinds[is_covered & (kinds != CORRECT) & (kinds != NOT_SCORED)] = FORGIVEN
    return replace(track.overlay.where(piece), length=np.diff(cuts, prepend=0)), kinds


def _forgiven_frames(track: Track) -> tuple[Ints, Ints]:
    """Return the starts and ends of the forgiven intervals, counted among all frames and not only the scored ones."""
    scorer, shown = track.model.scorer, track.overlay
    scored = scorer.scored_frames(track.split.overlay).without_surplus()
    if not len(scored.length):
        return scored.length, scored.length
    starts, ends = forgiven_intervals(scored, scorer.protocol, scorer.roles)

    # A scored frame stands for itself and for the kept frames that `score_every` skips after it.
    kept = shown.length * (track.kinds != NOT_SCORED)
    scored_edges = np.append(0, np.cumsum(scored.per_video(scored.length)))
    kept_edges = np.append(0, np.cumsum(shown.per_video(kept)))
    video, step = np.searchsorted(scored_edges, starts, side="right") - 1, scorer.roles.step(scorer.protocol)
    starts, ends = (
        np.minimum(kept_edges[video] + (frames - scored_edges[video]) * step, kept_edges[video + 1])
        for frames in (starts, ends)
    )

    kept_ends, left_out = np.cumsum(kept), np.cumsum(shown.length - kept)
    return (
        starts + left_out[np.searchsorted(kept_ends, starts, side="right")],
        ends + left_out[np.searchsorted(kept_ends, ends, side="left")],
    )


def _renumbered(labels: Ints, track: Track, class_numbers: Mapping[str, int]) -> Ints:
    return np.array([class_numbers[name] for name in track.split.classes])[labels]


def _packed(columns: Sequence[Ints], bounds: Ints) -> list[str]:
    """Write each video's rows as a flat list in JSON of its own, so that a browser unpacks only the open video."""
    flat = np.stack(columns, axis=1).ravel().tolist()
    edges = (len(columns) * bounds).tolist()
    return [msgspec.json.encode(flat[first:stop]).decode() for first, stop in pairwise(edges)]
