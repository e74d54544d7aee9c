"""Labels that can be scored, but whose score would be wrong. These checks look at many videos at once."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.errors import SAID_ONCE, Log
from harness.inputs.cells import parse_number
from harness.inputs.decoders.decoded import Decoded
from harness.inputs.labels import FEW_FRAMES, IF_CLUSTERS
from harness.inputs.roles import bare_spelling
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles
from harness.scoring.scorer import cut_and_merged
from harness.scoring.segments import Ints
from harness.wording import listed, quoted

GAIN = 0.15  # of Acc; a model's own confusions give a few points at most
PLAUSIBLE = 0.5  # the Acc that another reading must reach, for a refusal
_MANY_FRAMES = 1000
_FRAMES_OF_A_COPY = 200  # a view of fewer may really be perfect
_DENSE_PAIRS = 10**6
_OWN_MAPPING = f"If its ids are not the dataset's, give it its own `mapping`. {IF_CLUSTERS}"


def check_first_lines(files: Mapping[str, Decoded], known_classes: int, log: Log) -> None:
    """Refuse first lines that look like a title or a header, in files of a label a line, by their places.

    A title is a new class that no other frame has. pandas' header is a 0 that starts every file.
    """
    alone = {
        place: file for place, file in files.items() if file.possible_header and file.segments.ends[0] == file.stride
    }
    if not alone:
        return
    elsewhere = {
        label for place, file in files.items() for label in file.segments.labels[int(place in alone) :].tolist()
    }
    titled = [
        place
        for place, file in alone.items()
        if file.segments.labels[0] >= known_classes and file.segments.labels[0] not in elsewhere
    ]
    if sum(files[place].segments.frames for place in titled) < FEW_FRAMES:
        titled = []
    is_evidence = len(alone) > 1 or sum(file.segments.frames for file in files.values()) >= FEW_FRAMES
    if all(file.possible_header == "0" for file in files.values()) and 10 * len(alone) >= len(files) and is_evidence:
        titled = list(alone)
    if titled:
        text = f"its first line, {quoted(files[titled[0]].possible_header)}, may be a title or a header, or a frame."
        log.error(titled[0], f"{text} Say which: `header: true` or `header: false`.", f"{SAID_ONCE}: header")


def check_copies(overlay: Overlay, videos: Sequence[str], has_views: bool, place: str, log: Log) -> list[int]:
    """Warn of a model, and refuse one view among others, that equals the truth. Return the places of such videos."""
    wrong_by_video = overlay.per_video(overlay.length * ~overlay.correct)
    copies: list[int] = (wrong_by_video == 0).nonzero()[0].tolist()
    if len(copies) == len(videos):
        log.warn(place, "every prediction equals the truth. Is this a copy of the labels?", f"{SAID_ONCE}: perfect")
    elif has_views and copies:
        frames, wrong_frames = Counter[str](), Counter[str]()
        for video, length, wrong in zip(videos, overlay.per_video(overlay.length), wrong_by_video, strict=True):
            frames[video.rpartition("/")[2]] += length
            wrong_frames[video.rpartition("/")[2]] += wrong
        if copied := [view for view in frames if not wrong_frames[view]]:
            text = f"every prediction of the view {listed(map(quoted, copied))} equals the truth."
            tell = log.error if max(frames[view] for view in copied) >= _FRAMES_OF_A_COPY else log.warn
            tell(place, f"{text} If these are copies of the labels, move them or make the path more exact.", "perfect")
    return copies


def check_unknown_labels(
    overlay: Overlay, classes: Sequence[str], unknown: Sequence[str], gaps: str | None, place: str, log: Log
) -> None:
    """Check the predicted labels that a truth without a mapping lacks. They are numbered on from its `classes`."""
    if not unknown:
        return
    labels = [name for name in unknown if name != gaps]
    true_spellings = {bare_spelling(name): name for name in classes}
    if labels and not {classes[label] for label in np.unique(overlay.predicted) if label < len(classes)} - {gaps}:
        remedy = "Are they this dataset's?"
        if all(parse_number(name) is not None for name in labels):
            remedy = f"Give the model a `mapping` from its ids to names. {IF_CLUSTERS}"
        theirs, ours = (listed(map(quoted, names), 3) for names in (labels, classes))
        log.error(place, f"none of its labels ({theirs}) is one of the truth's ({ours}). {remedy}", "unknown")
    elif twin := next((name for name in labels if bare_spelling(name) in true_spellings), None):
        text = f"it has {quoted(twin)}, and the truth has {quoted(true_spellings[bare_spelling(twin)])}."
        log.error(place, f"{text} If they are one class, spell them alike; if not, list the dataset's `classes`.")
    elif (overlay.predicted >= len(classes)).any():
        text = f"it has labels that the truth never has, which count as wrong: {listed(map(quoted, unknown))}."
        log.warn(place, text, f"{SAID_ONCE}: unknown")


def doubt_of_accuracy(scores: Mapping[str, float], classes: int, frames: int, remedy: str = _OWN_MAPPING) -> str | None:
    """Return a warning if Acc is below chance."""
    is_low = scores.get("acc", 100) < 100 / classes and frames >= _MANY_FRAMES
    return f"Acc is {scores['acc']:.1f}, below chance. {remedy}" if is_low else None


class Doubt(NamedTuple):
    text: str
    is_refused: bool  # the other reading would make a plausible model, not merely a less poor one


def other_reading(
    overlay: Overlay, roles: ClassRoles, classes: Sequence[str], remedy: str, uncertain: Collection[int] | None = None
) -> Doubt | None:
    """Say so if the predicted classes would score far higher under another one-to-one reading.

    Only the `uncertain` ones may be read as another class; by default, all may.
    """
    if np.dot(overlay.length, overlay.correct) >= (1 - GAIN) * overlay.length.sum():
        return None
    shared, truth, predicted = _shared_frames(cut_and_merged(overlay, roles), len(classes))
    frames, right = shared.sum(), shared[truth == predicted].sum()
    needed = max(right + GAIN * frames, PLAUSIBLE * frames if frames < _MANY_FRAMES else 0)
    at_best = np.zeros(len(classes))
    np.maximum.at(at_best, predicted, shared)
    if frames < FEW_FRAMES or at_best.sum() < needed:
        return None

    # The largest overlaps first. That may fall short of the best reading, but it is one.
    reading: dict[int, int] = {}
    taken, gained = set(), 0.0
    for at in np.argsort(-shared, kind="stable"):
        may_be_read_so = uncertain is None or predicted[at] in uncertain or predicted[at] == truth[at]
        if may_be_read_so and predicted[at] not in reading and truth[at] not in taken:
            reading[predicted[at]] = truth[at]
            taken.add(truth[at])
            gained += shared[at]
    moved = [(ours, true) for ours, true in reading.items() if ours != true]
    # A model that mistakes one known class for another is merely poor.
    if gained < needed or (len(moved) < 2 and moved[0][0] < roles.classes):
        return None
    changes = listed((f"{quoted(classes[ours])} as {quoted(classes[true])}" for ours, true in moved), 3)
    text = f"{100 * right / frames:.1f}% of frames are right, but {100 * gained / frames:.1f}% would be"
    return Doubt(f"{text} by reading {changes}. {remedy}", is_refused=gained >= PLAUSIBLE * frames)


def _shared_frames(overlay: Overlay, classes: int) -> tuple[NDArray[Any], Ints, Ints]:
    """Return the frames of each pair of a true and a predicted class that occurs, and those two classes."""
    codes = (overlay.truth + 1) * classes + overlay.predicted  # past the truth's end the true class is -1
    if classes * classes > _DENSE_PAIRS:
        pairs, codes = np.unique(codes, return_inverse=True)
    else:
        pairs = np.arange((classes + 1) * classes)
    shared = np.bincount(codes, overlay.length, len(pairs))
    is_kept = (shared > 0) & (pairs >= classes)
    truth, predicted = np.divmod(pairs[is_kept] - classes, classes)
    return shared[is_kept], truth, predicted
