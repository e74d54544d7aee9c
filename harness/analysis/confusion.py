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
    frames_of: Counter[tuple[int, int, str, str]] = Counter()
    for split in model.splits:
        overlay, names = model.scorer.scored_frames(split.overlay).without_surplus(), split.classes
        pairs, pair_of_piece = np.unique(overlay.truth * len(names) + overlay.predicted, return_inverse=True)
        for pair, frames in zip(pairs.tolist(), np.bincount(pair_of_piece, overlay.length).tolist(), strict=True):
            truth, predicted = divmod(pair, len(names))
            # Labels that the dataset lacks have other numbers in each split, so they come last, by name.
            frames_of[truth, min(predicted, known), names[truth], names[predicted]] += int(frames)
    confusion: Confusion = defaultdict(Counter)
    for (_, _, true_name, predicted_name), frames in sorted(frames_of.items()):
        confusion[true_name][predicted_name] = frames
    return dict(confusion)


def per_seed(total: float, model: ModelResult) -> float:
    """A count's mean over seeds, which stays a whole number where there is one seed."""
    return int(total) if len(model.seeds) == 1 else total / len(model.seeds)
