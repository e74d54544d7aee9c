"""What a format's decoder is given, and where it notes what it did."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from harness import limits
from harness.adjustments import Adjustment, Kind
from harness.config.source import Source
from harness.inputs.labels import Labels
from harness.problems import BadFile, Line, Log, located
from harness.scoring.segments import Segments, from_runs

EMPTY_CELL = 'empty cells ("") were skipped as blank lines. If they stand for frames, write a label in them.'


class Opening(NamedTuple):
    """The first line of a file with a row a frame, where nothing says whether it is a header."""

    path: str
    text: str
    stands_alone: bool  # the second line differs


@dataclass
class Decoding:
    """The decoding of one source's videos, one after another."""

    source: Source
    labels: Labels
    fps: float | None
    log: Log
    rates: Mapping[str, float] = field(default_factory=dict)  # of the videos that have their own fps
    values: dict[str, str] = field(default_factory=dict)  # for the placeholders in `rows`
    path: str = ""  # the file being read, as messages show it
    video: str = ""
    part: str | None = None  # which of its videos, where the file holds many
    adjustments: list[Adjustment] = field(default_factory=list)
    tokens: dict[str, dict[str, Any]] = field(default_factory=dict)  # what the text reader has learnt, by separator
    openings: dict[str, Opening] = field(default_factory=dict)  # by video
    annotated: dict[str, range] = field(default_factory=dict)  # each video's frames from its first row to its last
    last_changes: dict[str, int] = field(default_factory=dict)  # where rows of changes alone have their last

    def warn(self, kind: str, text: str, line: Line | None = None) -> None:
        self.log.warn(located(self.path, line or self.part), text, kind)

    def note(self, kind: Kind, frames: int, setting: object = "") -> None:
        if frames:
            self.adjustments.append(Adjustment(kind, frames, str(setting)))

    def with_tail(self, segments: Segments, frames: int, gaps: str) -> Segments:
        """Filled up to `frames` with the class `gaps`."""
        self.note("tail", frames - segments.frames, gaps)
        return from_runs(np.append(segments.labels, self.labels.named(gaps)), np.append(segments.ends, frames))

    def note_opening(self, text: str, *, stands_alone: bool) -> None:
        if self.source.header is None:
            self.openings[self.video] = Opening(self.path, text, stands_alone)

    @property
    def rate(self) -> float | None:
        """Frames a second in the video being read. A view, `<video>/<view>`, has its video's."""
        return self.rates.get(self.video) or self.rates.get(self.video.rpartition("/")[0], self.fps)


def check_frames(frames: float, line: Line | None = None) -> None:
    if frames > limits.FRAMES:
        text = f"reaches frame {frames:,.0f}, over the limit of {limits.FRAMES:,} a video. Check its times and `unit`."
        raise BadFile("size", text, line)


def empty_file() -> BadFile:
    return BadFile("empty", "holds no labels. Write it again: the job that made it may have been cut short.")
