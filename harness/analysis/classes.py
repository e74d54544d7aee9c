"""How each class fares, over all of a model's splits and seeds together."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass

import numpy as np

from harness.analysis.confusion import confusion_of
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.matching import Matching
from harness.scoring.segments import Ints

THRESHOLD = 0.5  # the IoU at which segment precision, recall and F1 are taken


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
    def __init__(self, dataset: DatasetResult, model: ModelResult) -> None:
        self._classes, self._scorer, self._seeds = dataset.classes, model.scorer, len(model.seeds)
        self.confusion = confusion_of(model)
        self._true: Counter[str] = Counter()
        self._predicted: Counter[str] = Counter()
        self._hits: Counter[str] = Counter()
        for split in model.splits:
            self._add(split)

    def scores(self) -> dict[str, ClassScores]:
        names = dict.fromkeys([*self._classes, *sorted(self._predicted)])
        dropped = {self._classes[label] for label in self._scorer.roles.dropped(self._scorer.protocol)}
        present = [name for name in names if self._true[name] or self._predicted[name]]
        return {name: self._scores(name, is_dropped=name in dropped) for name in present}

    def most_confused(self) -> list[tuple[str, str]]:
        """The true and the predicted class that share most wrong frames; then, if either is no action, two that are."""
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

    def _add(self, split: SplitResult) -> None:
        scorer, names = self._scorer, split.classes
        matching = Matching(scorer.scored_frames(split.overlay), scorer.protocol, scorer.roles)

        def by_name(labels: Ints) -> dict[str, int]:
            return {names[label]: count for label, count in Counter(labels.tolist()).items() if label >= 0}

        self._true.update(by_name(matching.truth.label))
        self._predicted.update(by_name(matching.predicted.label))
        self._hits.update(by_name(matching.truth.label[matching.claimed_iou >= THRESHOLD]))

    def _scores(self, name: str, *, is_dropped: bool) -> ClassScores:
        taken_for = self.confusion.get(name, Counter())
        likeliest = max(sorted(taken_for.keys() - {name}), key=lambda other: taken_for[other], default=None)
        return ClassScores(
            frames=taken_for.total() // self._seeds,
            segments=self._true[name] // self._seeds,
            frame_recall=_percent(taken_for[name], taken_for.total()),
            segment_precision=np.nan if is_dropped else _percent(self._hits[name], self._predicted[name]),
            segment_recall=np.nan if is_dropped else _percent(self._hits[name], self._true[name]),
            taken_for=likeliest,
            taken_for_percent=np.nan if likeliest is None else _percent(taken_for[likeliest], taken_for.total()),
            segment_f1=np.nan
            if is_dropped
            else _percent(2 * self._hits[name], self._true[name] + self._predicted[name]),
        )


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else np.nan
