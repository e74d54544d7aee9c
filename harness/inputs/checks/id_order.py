"""Signs that a model's ids are not the dataset's. Each function returns a warning's text, or None."""

from collections.abc import Mapping, Sequence

import numpy as np

from harness.inputs.labels import IF_CLUSTERS
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles
from harness.scoring.scorer import cut_and_merged
from harness.wording import quoted

_GAIN = 0.15  # of Acc; a model's own confusions give a few points at most
_MANY_FRAMES = 1000
_NEARLY_PERFECT = 0.8  # with fewer frames, luck gives large gains too
_DENSE_PAIRS = 10**6
_REMEDY = f"If its ids are not the dataset's, give it its own `mapping`. {IF_CLUSTERS}"


def doubt_of_accuracy(scores: Mapping[str, float], classes: int, frames: int, remedy: str = _REMEDY) -> str | None:
    is_low = scores.get("acc", 100) < 100 / classes and frames >= _MANY_FRAMES
    return f"Acc is {scores['acc']:.1f}, below chance. {remedy}" if is_low else None


def doubt_of_order(overlay: Overlay, roles: ClassRoles, classes: Sequence[str], remedy: str = _REMEDY) -> str | None:
    """Whether the labels would score far higher under another one-to-one reading."""
    if np.dot(overlay.length, overlay.correct) >= (1 - _GAIN) * overlay.length.sum():
        return None
    overlay = cut_and_merged(overlay, roles)
    # Past the truth's end the true class is -1, which so gets a row of its own.
    size = len(classes)
    codes = (overlay.truth + 1) * size + overlay.predicted
    if size * size > _DENSE_PAIRS:
        pairs, codes = np.unique(codes, return_inverse=True)
    else:
        pairs = np.arange((size + 1) * size)
    shared = np.bincount(codes, overlay.length, len(pairs))
    is_kept = (shared > 0) & (pairs >= size)
    shared, (truth, predicted) = shared[is_kept], np.divmod(pairs[is_kept] - size, size)
    frames, right = shared.sum(), shared[truth == predicted].sum()
    needed = max(right + _GAIN * frames, _NEARLY_PERFECT * frames if frames < _MANY_FRAMES else 0)
    at_best = np.zeros(size)
    np.maximum.at(at_best, predicted, shared)
    if not frames or at_best.sum() < needed:
        return None

    # The largest overlaps first. That may fall short of the best reading, but it is one.
    reading: dict[int, int] = {}
    taken, gained = set(), 0.0
    for at in np.argsort(-shared, kind="stable"):
        if predicted[at] not in reading and truth[at] not in taken:
            reading[predicted[at]] = truth[at]
            taken.add(truth[at])
            gained += shared[at]
    moved = [f"{quoted(classes[ours])} as {quoted(classes[true])}" for ours, true in reading.items() if ours != true]
    if gained < needed or len(moved) < 2:
        return None
    return (
        f"{100 * right / frames:.1f}% of frames are right, but {100 * gained / frames:.1f}% would be with its ids in "
        f"another order, reading {moved[0]}, {moved[1]} and so on. {remedy}"
    )
