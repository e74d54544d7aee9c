"""A table's times as frames counted from 0."""

import math
import re

from harness.config.source import Source
from harness.inputs.cells import parse_number
from harness.inputs.decoding import check_frames
from harness.problems import BadFile, Line, quoted

_CLOCK = re.compile(r"([0-9]{1,4}):([0-5]?[0-9]):([0-5]?[0-9](?:[.,][0-9]{1,12})?)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_RANGE = re.compile(r"(-?[0-9.,:]+) ?(?:[-\N{EN DASH}]|\.\.) ?(-?[0-9][0-9.,:]*)")


def split_range(cell: str) -> tuple[str, str] | None:
    """The two times of `1-30`."""
    found = _RANGE.fullmatch(cell) if len(cell) < 100 else None
    return (found[1], found[2]) if found and is_time(found[1]) and is_time(found[2]) else None


def nearest_frame(seconds: float, fps: float) -> float:
    """To be rounded down. A tie goes up whichever way the product was rounded."""
    return seconds * fps + 0.5 + 1e-9


def seconds_of_clock(cell: str) -> float | None:
    clock = _CLOCK.fullmatch(cell)
    return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", ".")) if clock else None


def is_time(cell: str) -> bool:
    return parse_number(cell) is not None or _CLOCK.fullmatch(cell) is not None


class Clock:
    """Converts the times of one file, and watches for marks that may part thousands."""

    def __init__(self, source: Source, fps: float | None) -> None:
        if source.unit != "frames" and fps is None:
            raise BadFile("fps", f"`unit: {source.unit}` needs this video's frame rate. Give the dataset's `fps`.")
        self._first_frame = source.first_frame
        self._fps = None if source.unit == "frames" else fps
        self._a_second = 1000 if source.unit == "milliseconds" else 1
        self._marks: set[str] = set()  # "" stands for a number without one
        self._doubtful: tuple[str, Line] | None = None

    def frame(self, cell: str, line: Line) -> int:
        value = self._value(cell, line)
        if self._fps:
            value = nearest_frame(value, self._fps)
            if value < 0.5:
                raise BadFile("time", f"the time {cell} is negative. Times count from the video's start.", line)
        check_frames(value - 1, line)
        if not self._fps and not value.is_integer():
            remedy = "If these are seconds, set `unit: seconds`; if the mark parts thousands, save the file without."
            raise BadFile("time", f"{cell} is not a whole frame. {remedy}", line)
        # An empty inclusive interval at the very start ends one frame before the first.
        return math.floor(value) - self._first_frame

    def check(self) -> None:
        """Refuse a number such as 1.000 where the file's other numbers are written in another way."""
        marks = self._marks - {""} if self._fps and self._a_second == 1 else self._marks
        if self._doubtful and len(marks) > 1:
            cell, line = self._doubtful
            text = f"the mark in {cell} may part decimals or thousands. Save the file without thousands separators."
            raise BadFile("time", text, line)

    def _value(self, cell: str, line: Line) -> float:
        if self._fps and (seconds := seconds_of_clock(cell)) is not None:
            return seconds
        value = parse_number(cell)
        if value is None:
            remedy = "Write a plain number, or hh:mm:ss with `unit: seconds`."
            raise BadFile("time", f"{quoted(cell)} is not a {'time' if self._fps else 'frame'}. {remedy}", line)
        mark = "," if "," in cell else "." if "." in cell else ""
        self._marks.add(mark)
        if mark and self._doubtful is None and _THOUSANDS.fullmatch(cell):
            self._doubtful = cell, line
        return value / self._a_second
