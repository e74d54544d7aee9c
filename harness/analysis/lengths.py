"""How well a model finds true segments of each length, over all of its splits together."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from harness.analysis.classes import THRESHOLD
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.matching import Matching
from harness.scoring.overlay import Overlay, changes
from harness.scoring.scorer import Scorer, cut_and_merged
from harness.scoring.segments import Floats, Ints


@dataclass(frozen=True)
class LengthBin:
    """The kept true segments with shortest <= length < longest, in the dataset's `length_unit`."""

    shortest: float
    longest: float | None  # the last bin has none
    segments: int
    frames: int  # that are scored
    segment_recall: float
    frame_recall: float

    def label(self, unit: str) -> str:
        """Describe it, as in "under 1 s", "1 to 2 s" and "900 frames or more"."""
        if self.longest is None:
            return f"{self.shortest:,.10g} {unit} or more"
        start = f"{self.shortest:,.10g} to" if self.shortest else "under"
        return f"{start} {self.longest:,.10g} {unit}"


def lengths_columns(datasets: Sequence[DatasetResult]) -> Columns:
    records = [
        {"dataset": dataset.name, "model": model.name, **asdict(length_bin)}
        for dataset in datasets
        for model in dataset.models
        for length_bin in lengths_of(dataset, model)
    ]
    return Columns.of(records, ["dataset", "model", *LengthBin.__annotations__])


def lengths_of(dataset: DatasetResult, model: ModelResult) -> list[LengthBin]:
    """Return the bins that are not empty, from short to long. Seeds share their truth, so pooling gives their mean."""
    edges, seeds = dataset.length_edges, len(model.seeds)
    totals = np.sum([_count(dataset, model.scorer, split) for split in model.splits], axis=0)
    return [
        LengthBin(
            shortest, longest, int(found) // seeds, int(frames) // seeds, 100 * hits / found, 100 * right / frames
        )
        for shortest, longest, (found, frames, hits, right) in zip(
            (0, *edges), (*edges, None), totals.T.tolist(), strict=True
        )
        if found
    ]


def _count(dataset: DatasetResult, scorer: Scorer, split: SplitResult) -> Floats:
    """Count each bin's segments, their frames, the segments that are hit, and the frames that are right."""
    overlay, edges = split.overlay, dataset.length_edges
    matching = Matching(scorer.scored_frames(overlay), scorer.protocol, scorer.roles)
    truth, pieces = matching.truth, matching.overlay
    frames = np.bincount(truth.of_piece, pieces.length, len(truth.label)).astype(np.int64)
    right = np.bincount(truth.of_piece, pieces.length * pieces.correct, len(truth.label))
    step = scorer.roles.step(scorer.protocol)
    lengths = frames if step == 1 else _unthinned_lengths(matching, cut_and_merged(overlay, scorer.roles), step)
    frames_in_unit = np.array([dataset.fps_of(video) or 1 for video in split.videos])[truth.video]
    bins = np.searchsorted(edges, lengths / frames_in_unit, side="right")
    counts = (1, frames, matching.claimed_iou >= THRESHOLD, right)
    return np.array([np.bincount(bins, count * truth.kept, len(edges) + 1) for count in counts], np.float64)


def _unthinned_lengths(matching: Matching, unthinned: Overlay, step: int) -> Ints:
    """Measure each scored true segment in the truth's own frames, of which only every `step`th is scored."""
    whole, pieces = unthinned.without_surplus(), matching.overlay
    edges = np.append(0, np.cumsum(whole.length))
    video_start = edges[whole.bounds()][pieces.video]
    segment_edges = edges[np.append(changes(whole.video, whole.truth), True)]
    is_first, ends = changes(matching.truth.of_piece), pieces.ends()
    first_frame = (video_start + (ends - pieces.length) * step)[is_first]
    last_frame = (video_start + (ends - 1) * step)[np.roll(is_first, -1)]
    after_first, after_last = (np.searchsorted(segment_edges, each, side="right") for each in (first_frame, last_frame))
    lengths: Ints = segment_edges[after_last] - segment_edges[after_first - 1]
    return lengths
