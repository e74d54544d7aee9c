"""Passing over rows that only repeat the one above them, as a table with a row for every frame does.

The rows that would follow are written out and compared with the text, in C. So every character is checked, but Python
takes a step a segment and none a row.
"""

from collections.abc import Iterable
from functools import cache

from rapidfuzz.distance import Prefix

from harness.inputs.table.rows import Repeats

_KEPT_NUMERALS = 2**18
_LARGEST_BLOCK = 2048  # rows


def equal_rows(text: str, start: int, end: int, cells: list[str]) -> tuple[int, int]:
    line, count, size = text[start : end + 1], 1, 1
    while size and line.endswith("\n"):
        if text.startswith(line * size, end + 1):
            count, end, size = count + size, end + len(line) * size, min(2 * size, _LARGEST_BLOCK)
        else:
            size //= 2
    return count, end


def counting_rows(separator: str, column: int, step: int) -> Repeats:
    """For rows that are equal but for a frame in `column`, which rises by `step`."""

    def repeats(text: str, start: int, end: int, cells: list[str]) -> tuple[int, int]:
        numeral = cells[column] if column < len(cells) else ""
        parts = text[start : end + 1].split(separator)
        if not (
            numeral.isdecimal() and len(numeral) < 10 and parts[column : column + 1] in ([numeral], [numeral + "\n"])
        ):
            return 1, end
        if parts[:column] != cells[:column] or end == len(text):  # quotes or padding: the parts are not the cells
            return 1, end
        head = "".join(part + separator for part in parts[:column])
        tail = text[start + len(head) + len(numeral) : end + 1]
        frame, count, size = int(numeral), 1, 16
        if not text.startswith(f"{head}{frame + step}{tail}", end + 1):
            return 1, end
        while True:
            first = frame + count * step
            block = head + (tail + head).join(_numerals(first, first + size * step, step)) + tail
            if not text.startswith(block, end + 1):
                agreed = Prefix.similarity(block, text[end + 1 : end + 1 + len(block)])
                return count + block.count("\n", 0, agreed), end + 1 + block.rfind("\n", 0, agreed)
            count, end, size = count + size, end + len(block), min(4 * size, _LARGEST_BLOCK)

    return repeats


def _numerals(first: int, stop: int, step: int) -> Iterable[str]:
    if stop > _KEPT_NUMERALS:
        return map(str, range(first, stop, step))
    return _numerals_below(1 << stop.bit_length())[first:stop:step]


@cache
def _numerals_below(stop: int) -> list[str]:
    half = _numerals_below(stop // 2) if stop > 1024 else []
    return [*half, *map(str, range(len(half), stop))]
