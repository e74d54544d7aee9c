"""Predictions that would score 100 or 0 for the wrong reason."""

from collections.abc import Sequence

import numpy as np

from harness.errors import Log
from harness.inputs.cells import parse_number
from harness.inputs.labels import IF_CLUSTERS
from harness.scoring.overlay import Overlay
from harness.wording import listed, quoted


def perfect_videos(overlay: Overlay) -> list[int]:
    """The places of the videos whose prediction equals their truth."""
    return list((overlay.per_video(overlay.length * ~overlay.correct) == 0).nonzero()[0])


def warn_of_copies(copies: Sequence[int], videos: Sequence[str], has_views: bool, place: str, log: Log) -> None:
    perfect = set(copies)
    if len(perfect) == len(videos):
        log.warn(place, "every prediction equals the truth. Is this a copy of the labels?", "perfect")
    elif has_views and perfect:
        views = [video.rpartition("/")[2] for video in videos]
        if copied := set(views) - {view for at, view in enumerate(views) if at not in perfect}:
            text = f"every prediction of the view {listed(map(quoted, sorted(copied)))} equals the truth."
            remedy = "If these are copies of the labels, move them or make the path more exact."
            log.warn(place, f"{text} {remedy}", "perfect")


def check_unknown_labels(
    overlay: Overlay, classes: Sequence[str], unknown: Sequence[str], gaps: str | None, place: str, log: Log
) -> None:
    """`unknown` are the predicted labels that the truth lacks, numbered on from its `classes`."""
    labels = [name for name in unknown if name != gaps]
    if labels and not {classes[label] for label in np.unique(overlay.predicted) if label < len(classes)} - {gaps}:
        remedy = "Are they this dataset's?"
        if all(parse_number(name) is not None for name in labels):
            remedy = f"Give the model a `mapping` from its ids to names. {IF_CLUSTERS}"
        theirs, ours = (listed(map(quoted, names), 3) for names in (labels, classes))
        log.error(place, f"none of its labels ({theirs}) is one of the truth's ({ours}). {remedy}", "unknown")
    elif unknown and (frames := int(overlay.length[overlay.predicted >= len(classes)].sum())):
        text = f"{frames:,} frames have a label that the truth never has, and count as wrong"
        log.warn(place, f"{text}: {listed(map(quoted, unknown))}.", "unknown")
