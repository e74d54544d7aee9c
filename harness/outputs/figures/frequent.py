"""Which classes a figure shows, where not all of them fit."""

from collections import Counter
from collections.abc import Iterable, Mapping

from harness.results.tree import DatasetResult


def most_frequent(frames_by_model: Iterable[Mapping[str, int]]) -> list[str]:
    """The truth's classes, by their frames. A model that lacks splits has seen fewer, so the most counts."""
    frames: Counter[str] = Counter()
    for own in frames_by_model:
        frames |= Counter(own)
    return [name for name, _ in frames.most_common()]


def note_of_cut(dataset: DatasetResult, shown: int, every: int) -> list[str]:
    """Empty where `every` class that has a value is shown."""
    if shown == every:
        return []
    return [f"{dataset.title}: the {shown} most frequent of {max(every, dataset.size.classes):,} classes."]
