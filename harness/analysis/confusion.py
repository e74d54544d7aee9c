"""Which class each true class's frames were given, over all of a model's splits together."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult

Confusion = dict[str, Counter[str]]  # frames, by true and then by predicted class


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
    """Summed over seeds, in the order of the dataset's classes. A pair without a frame is left out."""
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
    """A count's mean over seeds, which stays a whole number where there is one seed."""
    return int(total) if len(model.seeds) == 1 else total / len(model.seeds)
