"""What a format's decoder is given, and where it notes what it did."""

from dataclasses import dataclass, field
from typing import Any

from harness import limits
from harness.adjustments import Adjustment, Kind
from harness.config.source import Source
from harness.inputs.labels import Labels
from harness.problems import BadFile, Log, located

EMPTY_CELL = 'empty cells ("") were skipped as blank lines. If they stand for frames, write a label in them.'


@dataclass
class Decoding:
    """The decoding of one source's files, one after another."""

    source: Source
    labels: Labels
    fps: float | None
    log: Log
    path: str = ""  # the file being read, as messages show it
    adjustments: list[Adjustment] = field(default_factory=list)
    tokens: dict[str, dict[str, Any]] = field(default_factory=dict)  # what the text reader has learnt, by separator

    def warn(self, kind: str, text: str, line: int | None = None) -> None:
        self.log.warn(located(self.path, line), text, kind)

    def note(self, kind: Kind, frames: int, setting: object = "") -> None:
        if frames:
            self.adjustments.append(Adjustment(kind, frames, str(setting)))


def check_frames(frames: float, line: int | None = None) -> None:
    if frames > limits.FRAMES:
        text = f"reaches frame {frames:,.0f}, over the limit of {limits.FRAMES:,} a video. Check its times and `unit`."
        raise BadFile("size", text, line)


def empty_file() -> BadFile:
    return BadFile("empty", "holds no labels. Write it again: the job that made it may have been cut short.")
