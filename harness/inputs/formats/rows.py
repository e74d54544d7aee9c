"""Cutting lines into cells, and cells into numbers, as spreadsheets and scripts write them."""

import csv
import re
from collections.abc import Iterable, Iterator

from harness import limits
from harness.problems import BadFile

SEPARATORS = "\t;, "  # in the order in which they are tried; the last stands for any white space
Row = tuple[int, list[str]]  # a line's number and its cells

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}(?:[.,][0-9]{0,30})?|[.,][0-9]{1,30})(?:[eE][-+]?[0-9]{1,3})?")
_WORD = r""""[^"]*"(?!\S)|\S+"""


def lines_of(text: str) -> list[str]:
    if text.count("\n") > limits.TABLE_ROWS:
        raise BadFile("size", f"has more than the limit of {limits.TABLE_ROWS:,} rows. Save the labels as .npy.")
    return text.split("\n")


def rows_of(lines: Iterable[str], separator: str, phrases: Iterable[str] = ()) -> Iterator[Row]:
    """The rows that hold something. Between spaces, each of `phrases` stays one cell."""
    words = word_pattern(phrases)
    for number, line in enumerate(lines, 1):
        if separator == " ":
            cells = [unquoted(word) for word in words.findall(line)]
        else:
            cells = [
                cell.strip() for cell in (_quoted_cells(line, separator) if '"' in line else line.split(separator))
            ]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def word_pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(phrases, key=len, reverse=True)
    return re.compile("".join(rf"{re.escape(phrase)}(?!\S)|" for phrase in longest_first) + _WORD, re.IGNORECASE)


def _quoted_cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell too long to be a label or a time
        return [line]


def unquoted(cell: str) -> str:
    """A lone cell, without the quotes and empty neighbours that a spreadsheet adds."""
    cell = cell.strip().strip(",;").strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "\"'":
        return cell[1:-1].replace('""', '"').strip()
    return cell


def parse_number(cell: str) -> float | None:
    """A decimal number, written with a point or a comma."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def parse_whole_number(cell: str) -> int | None:
    """An integer, also as `3.0` or `3.000e+00`."""
    value = parse_number(cell)
    return int(value) if value is not None and abs(value) < 2**53 and value.is_integer() else None
