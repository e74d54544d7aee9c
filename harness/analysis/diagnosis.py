"""Where a model loses its points: to each kind of mistake, as Shapley values over repairs, and at each length."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from math import factorial

import numpy as np

from harness.analysis.classes import THRESHOLD, per_seed
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.matching import Matching
from harness.scoring.overlay import CORRECT, KINDS, Overlay, changes, kinds_of
from harness.scoring.protocol import Protocol
from harness.scoring.scorer import TIE, Scorer, Scores, cut_and_merged, mean, minus
from harness.scoring.segments import Floats, Ints

Repair = frozenset[str]  # the kinds whose frames are given their true label
_REPAIRS = [
    frozenset(kind for kind, is_repaired in zip(reversed(KINDS), choice, strict=True) if is_repaired)
    for choice in product((False, True), repeat=len(KINDS))
]
_IS_REPAIRED = [np.array([kind in repair for kind in KINDS]) for repair in _REPAIRS]


@dataclass(frozen=True)
class Cost:
    kind: str
    lost: Scores
    stretches: float = 0  # of wrong frames
    frames: float = 0


@dataclass(frozen=True)
class Diagnosis:
    """A model's costs add up to 100 minus its scores on the leaderboard."""

    dataset: DatasetResult
    costs: list[tuple[ModelResult, list[Cost]]]


def no_diagnosis(protocol: Protocol) -> str:
    """Return the reason why this protocol has no diagnosis, or nothing if it has one."""
    if protocol.has_clusters:
        return "The diagnosis has no meaning under an unsupervised protocol: a repair would change the matching."
    return ""


def diagnose(datasets: Sequence[DatasetResult]) -> list[Diagnosis]:
    scored = [dataset for dataset in datasets if dataset.models]
    return [Diagnosis(dataset, [(model, _costs(model)) for model in dataset.models]) for dataset in scored]


def diagnosis_columns(diagnoses: Sequence[Diagnosis]) -> Columns:
    records = [
        {"dataset": diagnosis.dataset.name, "model": model.name, "kind": cost.kind}
        | {"runs": cost.stretches, "frames": cost.frames, **cost.lost}
        | {"complete": model.complete, "chosen_on_test": model.chosen_on_test}
        for diagnosis in diagnoses
        for model, costs in diagnosis.costs
        for cost in costs
    ]
    return Columns.of(records, ["dataset", "model", "kind", "runs", "frames"])


def _costs(model: ModelResult) -> list[Cost]:
    scorer = replace(model.scorer, extra_metrics=())
    stretches, frames = np.zeros((2, len(KINDS)))

    def every_repair() -> Iterator[Overlay]:
        for split in model.splits:
            overlay = scorer.scored_frames(split.overlay).without_surplus().coalesced()
            kinds = kinds_of(overlay)
            wrong = kinds != CORRECT
            stretches[:] += np.bincount(kinds[wrong], minlength=len(KINDS))
            frames[:] += np.bincount(kinds[wrong], overlay.length[wrong], len(KINDS))
            for is_repaired in _IS_REPAIRED:  # a correct piece, whose kind is -1, is the same either way
                yield overlay.with_predicted(np.where(is_repaired[kinds], overlay.truth, overlay.predicted))

    scores = scorer.score_splits(every_repair())
    # Every seed has the same splits, so this is the mean over splits and then over seeds.
    after = {repair: mean(scores[place :: len(_REPAIRS)]) for place, repair in enumerate(_REPAIRS)}

    costs = [
        Cost(kind, _shapley(after, kind), per_seed(runs, model), per_seed(wrong_frames, model))
        for kind, runs, wrong_frames in zip(KINDS, stretches.tolist(), frames.tolist(), strict=True)
    ]
    others = [
        Cost("rest", {name: 100 - score for name, score in after[frozenset(KINDS)].items()}),
        Cost("surplus", minus(after[frozenset()], model.scores)),
    ]
    return costs + [cost for cost in others if any(abs(lost) > TIE for lost in cost.lost.values())]


def _shapley(after: dict[Repair, Scores], kind: str) -> Scores:
    """Average the gain from repairing one kind over every order of the repairs."""
    total = dict.fromkeys(after[frozenset()], 0.0)
    for before in (repair for repair in _REPAIRS if kind not in repair):
        orders = factorial(len(before)) * factorial(len(KINDS) - 1 - len(before))
        for name, gain in minus(after[before | {kind}], after[before]).items():
            total[name] += orders * gain
    return {name: gain / factorial(len(KINDS)) for name, gain in total.items()}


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
    totals = np.sum([_count_by_length(dataset, model.scorer, split) for split in model.splits], axis=0)
    bins = zip((0, *edges), (*edges, None), totals.T.tolist(), strict=True)
    return [
        LengthBin(shortest, longest, int(true) // seeds, int(frames) // seeds, 100 * hits / true, 100 * right / frames)
        for shortest, longest, (true, frames, hits, right) in bins
        if true
    ]


def _count_by_length(dataset: DatasetResult, scorer: Scorer, split: SplitResult) -> Floats:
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
    after_first, after_last = np.searchsorted(segment_edges, [first_frame, last_frame], side="right")
    lengths: Ints = segment_edges[after_last] - segment_edges[after_first - 1]
    return lengths
