"""How each class fares and what it is taken for, over all of a model's splits and seeds together."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, replace

import numpy as np

from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.matching import Matching
from harness.scoring.scorer import Scores, mean
from harness.scoring.segments import Ints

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
