"""The one way from a score for each class to a label for each frame: for arrays, tables and memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.errors import BadFile, PlaceInFile
from harness.scoring.segments import Ints
from harness.wording import counted

NO_CLASS = -1
_CHANCE_TIES = 0.05  # of the frames; scores of low precision tie now and then


def best_classes(
    scores: NDArray[Any],
    *,
    is_truth: bool = False,
    has_gaps: bool = False,
    lines: Sequence[PlaceInFile] = (),
    if_padding: str = "Is it padding?",
    ties_allowed: bool = False,
) -> Ints:
    """Return, for scores of the shape (C, T), the place of each frame's highest score among the C.

    A tie is refused in a truth. In a prediction the first class wins, but ties that chance does not explain are refused
    unless `ties_allowed`. With `has_gaps`, a frame whose scores are all 0 is NO_CLASS. `lines` says where each frame
    stands in its file.
    """
    best, highest, is_highest = _highest(scores)
    if scores.dtype.kind == "f" and (is_nan := np.isnan(highest)).any():
        where = f"in {is_nan.sum():,} of {len(best):,} frames, from frame {is_nan.argmax():,}"
        raise BadFile("nan", f"its scores are NaN {where}. {if_padding} Otherwise the model may have diverged.")
    _refuse_rankings(scores, highest)
    if np.count_nonzero(is_highest) == len(best):
        return best

    winners = is_highest.sum(axis=0)
    if has_gaps:
        is_empty = ~scores.any(axis=0)
        best[is_empty], winners[is_empty] = NO_CLASS, 1
    tied = (winners > 1).nonzero()[0]
    all_classes_tie = len(scores) > 2 and (winners == len(scores)).any()
    is_beyond_chance = all_classes_tie or len(tied) > max(1, _CHANCE_TIES * len(best))
    if len(tied) and (is_truth or (is_beyond_chance and not ties_allowed)):
        text = f"no one class has the highest score in {counted(len(tied), 'frame')}, from frame {tied[0]:,}."
        remedy = "Give each frame one class" if is_truth else "Save unrounded scores, without padding, or save ids"
        remedy += "; `gaps` names the class of a frame whose scores are all 0."
        raise BadFile("tie", f"{text} {remedy}", lines[tied[0]] if lines else None)
    return best


def _highest(scores: NDArray[Any]) -> tuple[Ints, NDArray[Any], NDArray[np.bool_]]:
    """Return each frame's first best class, its score, and which classes reach that score."""
    if scores.strides[0] <= scores.strides[1]:  # a frame's scores lie side by side
        best = scores.argmax(axis=0)
        highest = scores[best, np.arange(len(best))]
        return best, highest, scores == highest
    # Across rows, argmax takes four times as long as these passes along them.
    classes, highest = len(scores), scores.max(axis=0)
    is_highest = scores == highest
    countdown = np.arange(classes, 0, -1, dtype=np.min_scalar_type(classes))[:, None]
    return classes - (is_highest.view(np.uint8) * countdown).max(axis=0).astype(np.int64), highest, is_highest


def _refuse_rankings(scores: NDArray[Any], highest: NDArray[Any]) -> None:
    """Refuse the output of argsort. With two classes, it cannot be told from one-hot rows."""
    last = len(scores) - 1
    if last > 1 and len(highest) and highest[0] == last and (np.arange(last + 1) == np.sort(scores, axis=0).T).all():
        text = f"every frame holds each of 0 to {last} once, as argsort or topk gives them, so these are no scores."
        raise BadFile("ranking", f"{text} Keep only the best id of each frame.")
