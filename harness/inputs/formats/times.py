"""A table's times as frames counted from 0."""

import math
import re

from harness.inputs.decoding import Decoding, check_frames
from harness.inputs.formats.rows import parse_number
from harness.problems import BadFile, quoted

_CLOCK = re.compile(r"([0-9]{1,4}):([0-5]?[0-9]):([0-5]?[0-9](?:[.,][0-9]{1,12})?)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_time(cell: str) -> bool:
    return parse_number(cell) is not None or _CLOCK.fullmatch(cell) is not None


class Clock:
    """Converts the times of one file, and watches for marks that may part thousands."""

    def __init__(self, decoding: Decoding) -> None:
        self._first_frame = decoding.source.first_frame
        self._fps = decoding.fps if decoding.source.unit == "seconds" else None
        self._marks: set[str] = set()  # "" stands for a number without one
        self._doubtful: tuple[str, int] | None = None

    def frame(self, cell: str, line: int) -> int:
        value = self._value(cell, line)
        if self._fps:
            value = value * self._fps + 0.5 + 1e-9  # so that a tie goes up whichever way the product was rounded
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
        marks = self._marks - {""} if self._fps else self._marks
        if self._doubtful and len(marks) > 1:
            cell, line = self._doubtful
            text = f"the mark in {cell} may part decimals or thousands. Save the file without thousands separators."
            raise BadFile("time", text, line)

    def _value(self, cell: str, line: int) -> float:
        if self._fps and (clock := _CLOCK.fullmatch(cell)):
            return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
        value = parse_number(cell)
        if value is None:
            remedy = "Write a plain number, or hh:mm:ss with `unit: seconds`."
            raise BadFile("time", f"{quoted(cell)} is not a {'time' if self._fps else 'frame'}. {remedy}", line)
        mark = "," if "," in cell else "." if "." in cell else ""
        self._marks.add(mark)
        if mark and self._doubtful is None and _THOUSANDS.fullmatch(cell):
            self._doubtful = cell, line
        return value
