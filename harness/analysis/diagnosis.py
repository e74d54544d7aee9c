"""Where a model loses its points: on each class, to each kind of mistake, and at each length of segment."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import asdict, dataclass, replace
from itertools import product
from math import factorial

import numpy as np

from harness.results.benchmark_result import Columns
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.overlay import CORRECT, KINDS, Matching, Overlay, changes, kinds_of
from harness.scoring.protocol import Protocol
from harness.scoring.scorer import TIE, Scorer, Scores, cut_and_merged, mean, minus
from harness.scoring.segments import Floats, Ints

THRESHOLD = 0.5  # the IoU at which segment precision, recall and F1 are taken
GROUP_METRICS = ("acc_class", "f1_class_50")
Confusion = dict[str, Counter[str]]  # frames, by true and then by predicted class


@dataclass(frozen=True)
class ClassScores:
    frames: int
    segments: int
    frame_recall: float
    segment_precision: float
    segment_recall: float
    taken_for: str | None
    taken_for_percent: float
    segment_f1: float


def classes_columns(datasets: Sequence[DatasetResult]) -> Columns:
    records = [
        {"dataset": dataset.name, "model": model.name, "class": name, **asdict(scores)}
        for dataset in datasets
        for model in dataset.models
        for name, scores in ClassCounts(dataset, model).scores().items()
    ]
    return Columns.of(records, ["dataset", "model", "class", *ClassScores.__annotations__])


class ClassCounts:
    """One model's frames and segments, by the name of their class."""

    def __init__(self, dataset: DatasetResult, model: ModelResult) -> None:
        self._classes, self._scorer, self._seeds = dataset.classes, model.scorer, len(model.seeds)
        self.confusion = confusion_of(model)
        self._true: Counter[str] = Counter()
        self._predicted: Counter[str] = Counter()
        self._hits: Counter[str] = Counter()
        for split in model.splits:
            matching = Matching(self._scorer.scored_frames(split.overlay), self._scorer.protocol, self._scorer.roles)
            self._true.update(_by_name(matching.truth.label, split))
            self._predicted.update(_by_name(matching.predicted.label, split))
            self._hits.update(_by_name(matching.truth.label[matching.claimed_iou >= THRESHOLD], split))

    def scores(self) -> dict[str, ClassScores]:
        names = dict.fromkeys([*self._classes, *sorted(self._predicted)])
        dropped = {self._classes[label] for label in self._scorer.roles.dropped(self._scorer.protocol)}
        present = [name for name in names if self._true[name] or self._predicted[name]]
        return {name: self._scores(name, is_dropped=name in dropped) for name in present}

    def most_confused(self) -> list[tuple[str, str]]:
        """Find the two classes that are confused most. If either is no action, add the two actions that are."""
        roles = self._scorer.roles
        idle = {self._classes[label] for label in (*roles.background, *roles.padding)}

        def most_without(left_out: Set[str]) -> tuple[str, str] | None:
            most, pair = 0, None
            for truth, taken_for in self.confusion.items():
                for other, frames in taken_for.items():
                    if frames > most and other != truth and left_out.isdisjoint((truth, other)):
                        most, pair = frames, (truth, other)
            return pair

        return list(dict.fromkeys(filter(None, (most_without(set()), most_without(idle)))))

    def _scores(self, name: str, *, is_dropped: bool) -> ClassScores:
        taken_for = self.confusion.get(name, Counter())
        likeliest = max(sorted(taken_for.keys() - {name}), key=lambda other: taken_for[other], default=None)
        hits, true, predicted = self._hits[name], self._true[name], self._predicted[name]
        return ClassScores(
            frames=taken_for.total() // self._seeds,
            segments=true // self._seeds,
            frame_recall=_percent(taken_for[name], taken_for.total()),
            segment_precision=np.nan if is_dropped else _percent(hits, predicted),
            segment_recall=np.nan if is_dropped else _percent(hits, true),
            taken_for=likeliest,
            taken_for_percent=np.nan if likeliest is None else _percent(taken_for[likeliest], taken_for.total()),
            segment_f1=np.nan if is_dropped else _percent(2 * hits, true + predicted),
        )


def _by_name(labels: Ints, split: SplitResult) -> dict[str, int]:
    return {split.classes[label]: count for label, count in Counter(labels.tolist()).items() if label >= 0}


def confusion_columns(datasets: Sequence[DatasetResult]) -> Columns:
    records = [
        {"dataset": dataset.name, "model": model.name, "class": truth, "predicted": predicted}
        | {"frames": per_seed(frames, model)}
        for dataset in datasets
        for model in dataset.models
        for truth, taken_for in confusion_of(model).items()
        for predicted, frames in taken_for.items()
    ]
    return Columns.of(records, ["dataset", "model", "class", "predicted", "frames"])


def confusion_of(model: ModelResult) -> Confusion:
    """Sum the frames over seeds, in the order of the dataset's classes. A pair without a frame is left out."""
    known = model.scorer.roles.classes
    # Labels that the dataset lacks have other numbers in each split, so they are numbered again, by name.
    unknown = sorted({name for split in model.splits for name in split.classes[known:]})
    names, places = [*model.splits[0].classes[:known], *unknown], {name: at for at, name in enumerate(unknown, known)}
    pairs, lengths = [], []
    for split in model.splits:
        overlay = model.scorer.scored_frames(split.overlay).without_surplus()
        numbers = np.array([*range(known), *(places[name] for name in split.classes[known:])])
        pairs.append(overlay.truth * len(names) + numbers[overlay.predicted])
        lengths.append(overlay.length)
    present, pair_of_piece = np.unique(np.concatenate(pairs), return_inverse=True)
    frames = np.bincount(pair_of_piece, np.concatenate(lengths)).astype(np.int64)
    truths, predictions = np.divmod(present, len(names))
    confusion: Confusion = defaultdict(Counter)
    for truth, predicted, count in zip(truths.tolist(), predictions.tolist(), frames.tolist(), strict=True):
        confusion[names[truth]][names[predicted]] = count
    return dict(confusion)


def per_seed(total: float, model: ModelResult) -> float:
    """Take a count's mean over seeds, which stays a whole number where there is one seed."""
    return int(total) if len(model.seeds) == 1 else total / len(model.seeds)


def group_scores(model: ModelResult) -> dict[str, Scores]:
    """Score each group of classes as the leaderboard would, whether or not `metrics` names it."""
    groups = model.scorer.roles.groups
    if not groups:
        return {}
    names = tuple(f"{name}_{group}" for group in groups for name in GROUP_METRICS)
    scorer = replace(model.scorer, protocol=replace(model.scorer.protocol, scores=names), extra_metrics=())
    # Every seed has the same splits, so this is the mean over splits and then over seeds.
    scores = mean(scorer.score_splits(scorer.scored_frames(split.overlay) for split in model.splits))
    return {group: {name: scores[f"{name}_{group}"] for name in GROUP_METRICS} for group in groups}


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else np.nan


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
