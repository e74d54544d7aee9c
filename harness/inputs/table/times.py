"""A table's times as frames counted from 0."""

import math
import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from harness import limits
from harness.config.source import Source
from harness.errors import BadFile, PlaceInFile
from harness.inputs.cells import FAILED_FORMULA, FORMULA_REMEDY, parse_number
from harness.wording import quoted

_CLOCK = re.compile(r"(?:([0-9]{1,4}):([0-5]?[0-9]):|([0-9]{1,4}):(?=[0-5][0-9]))([0-5]?[0-9](?:[.,][0-9]{1,12})?)")
_DATE = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9:]{8})([.,][0-9]{1,12})? ?(Z|[-+][0-9]{2}:?[0-9]{2})?")
_IMAGE = re.compile(r"(?:.*[/\\])?[^0-9/\\]*([0-9]{1,12})[^0-9/\\]*\.(?:jpe?g|png|bmp|tiff?|webp)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_RANGE = re.compile(r"(-?[0-9.,:]+) ?(?:[-\N{EN DASH}]|\.\.) ?(-?[0-9][0-9.,:]*)")
TIME_FORMS = (
    "A frame is a number, or an image's name with one number. A time is a number, m:ss, hh:mm:ss or an ISO date."
)


class Timing(NamedTuple):
    """What is known of one video's time, from the dataset's `fps` and `video_info`, and then from its truth."""

    fps: float | None = None
    frames: int | None = None
    region: range | None = None  # the frames that are scored, if not all
    origin: Decimal | None = None  # the time of frame 0, where times are dates
    annotated: range | None = None  # from the truth's first row to its last
    may_go_on: bool = False  # the truth ends with its last action, and nothing says whether the video does
    is_end_guessed: bool = False  # the truth's rows say only where each label starts


def split_range(cell: str) -> tuple[str, str] | None:
    """Return the two times of `1-30`."""
    found = _RANGE.fullmatch(cell) if len(cell) < 100 else None
    return (found[1], found[2]) if found and is_time(found[1]) and is_time(found[2]) else None


def frame_number(cell: str) -> float | None:
    """Read a number, or the one in an image's name."""
    number = parse_number(cell)
    return float(image[1]) if number is None and (image := _IMAGE.fullmatch(cell[-300:])) else number


def seconds_of_clock(cell: str) -> float | None:
    if clock := _CLOCK.fullmatch(cell):
        return int(clock[1] or 0) * 3600 + int(clock[2] or clock[3]) * 60 + float(clock[4].replace(",", "."))
    return None


def is_time(cell: str) -> bool:
    return frame_number(cell) is not None or bool(_CLOCK.fullmatch(cell) or _DATE.fullmatch(cell))


def rounded(frames: float, rule: str, *, is_end: bool) -> int:
    """Round a time to a frame. The 1e-9 allows for error: 0.29 s at 100 fps is 28.999999999999996 frames."""
    if rule == "outward" and is_end:
        return math.ceil(frames - 1e-9)
    return math.floor(frames + (0.5 if rule == "nearest" else 0) + 1e-9)


class Clock:
    """Converts one video's times, and detects thousands separators."""

    def __init__(self, source: Source, timing: Timing, starts: Sequence[str] = ()) -> None:
        """If `starts` are Unix times or dates, frame 0 is the truth's earliest."""
        if source.unit != "frames" and timing.fps is None:
            raise BadFile("fps", f"`unit: {source.unit}` needs this video's frame rate. Give the dataset's `fps`.")
        self._source, self._fps = source, None if source.unit == "frames" else timing.fps
        self._a_second = 1000 if source.unit == "milliseconds" else 1
        self._marks: set[str] = set()  # "" stands for a number without one
        self._doubtful: tuple[str, PlaceInFile] | None = None
        self._first_frame = source.first_frame or 0
        self.origin: Decimal | None = None
        if starts and self._moment(starts[0]) is not None:
            if source.extent:
                self.origin = min(moment for moment in map(self._moment, starts) if moment is not None)
            elif timing.origin is not None and timing.annotated:
                self.origin, self._first_frame = timing.origin, timing.annotated.start

    def frame(self, cell: str, line: PlaceInFile, *, is_end: bool = False) -> int:
        """Return a time's frame. An end is given as the first frame after its interval."""
        value = self._value(cell, line)
        if self._fps:
            if value * self._fps < -1e-9:
                raise BadFile("time", f"the time {cell} is negative. Times count from the video's start.", line)
            value = rounded(min(value * self._fps, 1e18), self._source.round, is_end=is_end)
        if value - 1 > limits.FRAMES:
            text = f"{cell} is over the limit of {limits.FRAMES:,} frames a video. Check `unit`."
            raise BadFile("size", f"{text} If it is a Unix time, set `extent: annotated` on `ground_truth`.", line)
        if value != int(value):
            remedy = "If these are seconds, set `unit: seconds`; if it has a thousands separator, remove that."
            raise BadFile("time", f"{cell} is not a whole frame. {remedy}", line)
        return int(value) - self._first_frame + (is_end and self._source.end == "inclusive")

    def check(self) -> None:
        """Refuse a number such as 1.000 where the file's other numbers are written in another way."""
        marks = self._marks - {""} if self._fps and self._a_second == 1 else self._marks
        if self._doubtful and len(marks) > 1:
            cell, line = self._doubtful
            text = f"{cell} may have decimals or a thousands separator. Save the file without thousands separators."
            raise BadFile("time", text, line)

    def _value(self, cell: str, line: PlaceInFile) -> float:
        """Read a cell in frames, or else in seconds."""
        if self.origin is not None:
            if (moment := self._moment(cell)) is None:
                raise BadFile(
                    "time", f"{quoted(cell)} is no date or Unix time, as the first row's is. Correct it.", line
                )
            return float(moment - self.origin)
        if (value := parse_number(cell)) is not None:
            self._marks.add(mark := "," if "," in cell else "." if "." in cell else "")
            if mark and self._doubtful is None and _THOUSANDS.fullmatch(cell):
                self._doubtful = cell, line
            return value / self._a_second
        if (value := seconds_of_clock(cell) if self._fps else frame_number(cell)) is not None:
            return value
        if FAILED_FORMULA.fullmatch(cell):
            raise BadFile("formula", f"{quoted(cell)} {FORMULA_REMEDY}", line)
        remedy = TIME_FORMS
        if is_time(cell):
            remedy = "Set `unit: seconds`, with the dataset's `fps`." if not self._fps else "Remove `unit`."
            if self._moment(cell) is not None:
                remedy = "For dates, set `extent: annotated` on `ground_truth`."
        raise BadFile(
            "time", f"{quoted(cell)} is not a {'time in the video' if self._fps else 'frame'}. {remedy}", line
        )

    def _moment(self, cell: str) -> Decimal | None:
        """Return the seconds since 1970, for a date or for a number too large to be a time within a video."""
        if not self._fps:
            return None
        if (number := parse_number(cell)) is not None:
            is_unix_time = number / self._a_second * self._fps > limits.FRAMES and number < 1e15
            return Decimal(cell.replace(",", ".")) / self._a_second if is_unix_time else None
        if not (date := _DATE.fullmatch(cell)):
            return None
        try:
            whole = datetime.strptime(date[1].replace(" ", "T") + (date[3] or "Z"), "%Y-%m-%dT%H:%M:%S%z")
        except ValueError:
            return None
        return int(whole.timestamp()) + Decimal("0" + (date[2] or "").replace(",", "."))
