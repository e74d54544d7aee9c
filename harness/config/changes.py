"""Whether a dataset that has a bundled one's name still scores as that one does."""

from harness.config import bundled
from harness.config.dataset import Dataset, bundled_dataset


def is_changed(dataset: Dataset) -> bool:
    return dataset.name in bundled.names("dataset") and _choices(dataset) != _choices(bundled_dataset(dataset.name))


def _choices(dataset: Dataset) -> tuple[object, ...]:
    """What a dataset file can change of a published score. List files may lie anywhere, so only their names count."""
    splits = {name: sorted(own) if isinstance(own, tuple) else None for name, own in dataset.splits.items()}
    roles = [set(names) for names in (dataset.background or (), dataset.padding, dataset.ignore)]
    return splits, roles, dataset.merge, dataset.score_every, dataset.activity, dataset.boundaries
