"""Whether a dataset that has a bundled one's name is still the one on which the bundled rows were published."""

import hashlib
from collections.abc import Iterable

from harness.config import bundled
from harness.config.dataset import Dataset, PooledDataset, bundled_dataset
from harness.inputs.dataset.truth import Truth


def difference_from_usual(truth: Truth) -> str:
    """Return a sentence that says how the dataset differs from the bundled one of its name. Empty if it does not."""
    dataset = truth.dataset
    if dataset.name not in bundled.names("dataset"):
        return ""
    usual = bundled_dataset(dataset.name)
    knows_folds = bool(usual.usual_folds) and not isinstance(dataset, PooledDataset)
    if _scoring_keys(dataset) != _scoring_keys(usual) or not (knows_folds or _splits(dataset) == _splits(usual)):
        return f"Published on the usual {usual.title}; this dataset file has other classes, splits or frames."
    # The folds may be numbered in any order, since a mean over them stays the same.
    folds = sorted(fold_digest(split.videos) for split in truth.splits.values())
    if knows_folds and folds != sorted(usual.usual_folds):
        return f"Published on the usual folds of {usual.title}; these test lists deal the videos in another way."
    return ""


def fold_digest(videos: Iterable[str]) -> str:
    """Return what `usual_folds` holds for a split of these videos."""
    return hashlib.sha256("\n".join(sorted(videos)).encode()).hexdigest()[:10]


def _scoring_keys(dataset: Dataset) -> tuple[object, ...]:
    roles = [set(names) for names in (dataset.background or (), dataset.padding, dataset.ignore)]
    return roles, dataset.merge, dataset.score_every, dataset.activity, dataset.boundaries


def _splits(dataset: Dataset) -> dict[str, list[str] | None]:
    """Return each split's videos, where the dataset file itself lists them."""
    return {name: sorted(videos) if isinstance(videos, tuple) else None for name, videos in dataset.splits.items()}
