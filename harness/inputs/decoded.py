"""What decoding one video's labels is given, and what it gives back. Neither can be changed."""

from decimal import Decimal
from typing import NamedTuple

from harness import limits
from harness.config.source import Source
from harness.errors import BadFile, Log, PlaceInFile, located
from harness.inputs.labels import Labels
from harness.results.adjustments import Adjustment, Kind
from harness.scoring.segments import Segments


class Timing(NamedTuple):
    """What is known of one video's time, from the dataset's `fps` and `video_info`, and then from its truth."""

    fps: float | None = None
    frames: int | None = None
    region: range | None = None  # the frames that are scored, if not all
    origin: Decimal | None = None  # the time of frame 0, where times are dates
    annotated: range | None = None  # from the truth's first row to its last
    guessed_from: int | None = None  # where the truth's last row starts, if nothing says where it ends


class Context(NamedTuple):
    source: Source
    labels: Labels
    log: Log
    path: str = ""  # as messages show it
    part: str | None = None  # the video's name in a file that holds many
    timing: Timing = Timing()

    def warn(self, kind: str, text: str, line: PlaceInFile | None = None) -> None:
        self.log.warn(located(self.path, line or self.part), text, kind)


class FirstLine(NamedTuple):
    """Of a file with a row a frame, where nothing says whether that line is a header."""

    text: str
    stands_alone: bool  # the second line differs


class Decoded(NamedTuple):
    """One video's labels as they were written. An empty list of intervals has no segments."""

    segments: Segments
    adjustments: tuple[Adjustment, ...] = ()
    first_line: FirstLine | None = None
    annotated: range | None = None  # the frames from its first row to its last
    last_change: int | None = None  # where its last row starts, if its rows stand only at changes of the label
    origin: Decimal | None = None  # the time of frame 0, where times are dates

    def adjusted(self, segments: Segments, kind: Kind, frames: int, setting: object = "") -> "Decoded":
        """With other segments, and a note of what was done to how many frames."""
        note = (Adjustment(kind, frames, str(setting)),) if frames else ()
        return Decoded(segments, self.adjustments + note, *self[2:])


def check_frames(frames: float, line: PlaceInFile | None = None) -> None:
    if frames > limits.FRAMES:
        text = f"reaches frame {frames:,.0f}, over the limit of {limits.FRAMES:,} a video. Check its times and `unit`."
        raise BadFile("size", text, line)


def empty_file() -> BadFile:
    return BadFile("empty", "holds no labels. Write it again: the job that made it may have been cut short.")
