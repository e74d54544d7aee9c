"""Videos that are already in memory, as lists or arrays."""

from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.inputs.decoding import check_frames
from harness.inputs.formats.arrays import segments_of_runs
from harness.inputs.labels import Labels
from harness.problems import BadFile, InputError, quoted
from harness.scoring.segments import Segments, runs_of

_NOT_SEQUENCES = (str, bytes, Mapping, AbstractSet)


class MemoryStore:
    """A video's name is its place in the call, such as `truths[3]`."""

    def __init__(self, argument: str, videos: Iterable[Any], labels: Labels) -> None:
        if isinstance(videos, _NOT_SEQUENCES) or not isinstance(videos, Iterable):
            raise InputError(f"{argument} must be a list of videos, each a list or array of labels.")
        self._videos = {f"{argument}[{index}]": video for index, video in enumerate(videos)}
        self._labels = labels
        self.given: dict[Any, None] = {}  # every label, as the caller wrote it

    def videos(self) -> list[str]:
        return list(self._videos)

    def read(self, video: str) -> Segments:
        try:
            values, ends = runs_of(_frames(self._videos[video]))
            distinct = dict.fromkeys(values.tolist())
        except (TypeError, ValueError) as error:
            raise BadFile("type", f"is not a flat sequence of labels ({error}). Pass a list or an array.") from None
        for label in distinct.keys() - self.given.keys():
            if not isinstance(label, str) and not (isinstance(label, Real | np.bool_) and float(label).is_integer()):
                text = f"holds {quoted(repr(label))}, which is no name or id. For scores, pass their argmax."
                raise BadFile("label", text)
        self.given |= distinct
        return segments_of_runs(values, ends, self._labels)

    def place(self, video: str) -> str:
        return video


def _frames(video: Any) -> NDArray[Any]:
    # As objects, a list's names and ids stay apart; numpy would make text of both.
    has_names = isinstance(video, list | tuple) and any(isinstance(label, str) for label in set(video))
    frames = np.array(video, dtype=object) if has_names else np.asarray(video)
    if frames.ndim == 0:
        raise BadFile("shape", "is not a sequence of labels. To score one video, put it in a list: [labels].")
    if frames.size == 0:
        raise BadFile("empty", "is empty. Give a label for every frame.")
    if frames.size != max(frames.shape):
        raise BadFile("shape", f"has the shape {frames.shape}. Give a label a frame; for scores, pass their argmax.")
    check_frames(frames.size)
    return frames.reshape(-1)
