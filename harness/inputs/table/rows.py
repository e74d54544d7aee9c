"""A table's rows: cutting text into them, and keeping those that `where` asks for.

A table with a row for every frame mostly repeats itself. The rows that would follow are written out and compared with
the text, in C. So every character is checked, but Python takes a step a segment and none a row.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from rapidfuzz.distance import Prefix

from harness import limits
from harness.config.source import Layout
from harness.errors import BadFile, PlaceInFile
from harness.inputs.cells import fuzzy_key, nfc, parse_whole_number, unquoted
from harness.inputs.formats.content import check_row_count
from harness.wording import listed, quoted

SAMPLE = 50  # rows from which a file's layout is judged
_SHOWN_VALUES = 10
_NO_VALUE = re.compile(r"|nan|n/a|#[A-Z/0]+[!?]?", re.IGNORECASE)
SEPARATORS = "\t;, "  # the likelier first; the last stands for any white space

_WORD = r""""[^"]*"(?!\S)|\S+"""
_XML = re.compile(r"\s*(?:<[?!]|<\w[^>]*>(?:\s*<|[^<\n]*</))")
_JSON = re.compile(r"\s*(?:\{\s*[\"']|\[\s*(?:[\"'\[{]|[0-9]+,))")
_KEPT_NUMERALS = 2**18
_LARGEST_BLOCK = 2048  # rows

# Given the text, where a row starts and ends, and its cells: how many rows it stands for, and where they end.
Repeats = Callable[[str, int, int, list[str]], tuple[int, int]]


class Row(NamedTuple):
    line: PlaceInFile
    cells: list[str]
    repeats: int = 1  # the rows that it stands for: those below it differ only in their frame
    node: Any = None  # in a JSON file, where its label stands

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""

    def shown(self) -> str:
        return quoted(", ".join(filter(None, self.cells)), 100)


NO_ROW = Row(0, [])
Positions = dict[str, list[int]]  # the cells of each role
CellGetters = dict[str, Callable[[Row], str]]  # by the name under which `where` finds the column


@dataclass(frozen=True)
class Table:
    positions: Positions
    rows: list[Row]
    unread_columns: Callable[[Row], CellGetters]  # those of that row that no key names
    header: Row = NO_ROW
    separator: str | None = None  # None in a JSON file
    step: int = 1  # frames from one row to the next among a row's `repeats`
    empty_videos: dict[str, bool] = field(default_factory=dict)  # named without a row; true if with an empty list

    def text(self, row: Row, role: str) -> str:
        """Return a row's cell for a role. Several cells of one role are joined by a space."""
        positions = self.positions[role]
        if len(positions) == 1:
            return row.cells[positions[0]]
        return " ".join(filter(None, map(row.cell, positions)))


class RowFilter:
    """Keeps the rows that `where` asks for, and remembers the values that it has seen."""

    def __init__(self, layout: Layout) -> None:
        # One video's file may lack some of the values.
        self._needs_every_value = "video" in layout.roles or not layout.roles & {"label", "scores"}
        self._wanted = {name: {_plain(value): value for value in values} for name, values in layout.where.items()}
        self._seen: dict[str, dict[str, str]] = {name: {} for name in layout.where}
        self._has_kept = False

    def keeps(self, values: Sequence[str]) -> bool:
        """Test a row's values, given in the order of `where`."""
        is_kept = True
        for (name, seen), value in zip(self._seen.items(), values, strict=True):
            if value not in seen:
                seen[value] = _plain(value)
            is_kept = is_kept and seen[value] in self._wanted[name]
        self._has_kept = self._has_kept or is_kept
        return is_kept

    def check(self) -> None:
        """Refuse a value that no row has, and rows that were left out for an empty or a mistyped cell."""
        for name, wanted in self._wanted.items():
            seen = self._seen[name]
            lacking = [wanted[plain] for plain in wanted.keys() - seen.values()]
            if lacking and (self._needs_every_value or len(lacking) == len(wanted)):
                there = listed(map(quoted, seen), _SHOWN_VALUES) or "nothing"
                text = f"no row has {quoted(min(lacking))} under `{name}`, which holds {there}."
                raise BadFile("where", f"{text} Correct `where`.")
            alike = set(map(fuzzy_key, wanted))
            left_out = [value for value, plain in seen.items() if plain not in wanted]
            if odd := [quoted(value) for value in left_out if fuzzy_key(value) in alike or _NO_VALUE.fullmatch(value)]:
                text = f"`where` would leave out the rows with {listed(odd)} under `{name}`."
                remedy = "Write a value in each, also under merged cells; or if all belong, list that value too."
                raise BadFile("where", f"{text} {remedy}")
        if self._wanted and not self._has_kept:
            raise BadFile("where", f"no row has the wanted {listed(self._wanted)} at once. Correct `where`.")


def _plain(value: str) -> str:
    """Return one spelling for numbers, and for the truth values of JSON, Python and spreadsheets."""
    if (number := parse_whole_number(value)) is not None:
        return str(number)
    return value.lower() if value.lower() in ("true", "false") else nfc(value)


def cut_rows(
    text: str, separator: str, phrases: Iterable[str] = (), repeats: Repeats | None = None, below_line: int = 0
) -> Iterator[Row]:
    """Yield the rows that hold something. Between spaces, each of `phrases` stays one cell."""
    start, position, number = 0, 0, 1

    def lines() -> Iterator[str]:
        nonlocal position
        while position < len(text):
            line_start, position = position, text.find("\n", position) + 1 or len(text)
            yield text[line_start:position]

    if separator == " ":
        records: Iterable[list[str]] = map(word_pattern(phrases).findall, lines())
    else:
        records = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    clean = unquoted if separator == " " else str.strip
    try:
        for record in records:
            cells, height, count = list(map(clean, record)), text.count("\n", start, position - 1) + 1, 1
            if height > 1:
                cells = _on_one_line(cells, text[start:position], separator)
            while cells and not cells[-1]:
                cells.pop()
            if cells and number > below_line:
                if repeats and height == 1 and text[position - 1] == "\n":
                    count, end = repeats(text, start, position - 1, cells)
                    position = end + 1
                yield Row(number, cells, count)
            start, number = position, number + height * count
    except csv.Error as error:
        raise BadFile("row", f"is not a table ({error}). Check its quotes.", number) from None


def _on_one_line(cells: list[str], written: str, separator: str) -> list[str]:
    """Join the lines of quoted cells, unless a stray quote has swallowed whole rows."""
    if sum(line.count(separator) >= max(len(cells) - 1, 1) for line in written.split("\n")) > 1:
        raise csv.Error("a quote that opens here holds the rows below it")
    next(csv.reader([written], delimiter=separator, skipinitialspace=True, strict=True))
    return [re.sub(r" *\n\s*", " ", cell) for cell in cells]


def word_pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for the cells between spaces: a known phrase, a quoted name, or a word."""
    longest_first = sorted(phrases, key=len, reverse=True)
    return re.compile("".join(rf"{re.escape(phrase)}(?!\S)|" for phrase in longest_first) + _WORD, re.IGNORECASE)


def check_table_text(text: str) -> None:
    """Refuse text that is no table, or too long for one."""
    refuse_markup(text)
    check_row_count(text.count("\n") if len(text) > limits.TABLE_ROWS else 0)


def refuse_markup(text: str) -> None:
    if _XML.match(text) and ("</" in text or "/>" in text):
        raise BadFile("format", "holds XML, a format that is not read. Export the annotations as CSV.")
    if _JSON.match(text):
        raise BadFile("format", "holds JSON or a Python list. Save it as JSON, under a name that ends in .json.")


def equal_rows(text: str, start: int, end: int, cells: list[str]) -> tuple[int, int]:
    """Pass over the rows that equal this one."""
    line, count, size = text[start : end + 1], 1, 1
    while size:
        if text.startswith(line * size, end + 1):
            count, end, size = count + size, end + len(line) * size, min(2 * size, _LARGEST_BLOCK)
        else:
            size //= 2
    return count, end


def counting_rows(separator: str, column: int, step: int) -> Repeats:
    """Pass over the rows that are equal but for a frame in `column`, which rises by `step`."""

    def repeats(text: str, start: int, end: int, cells: list[str]) -> tuple[int, int]:
        numeral = cells[column] if column < len(cells) else ""
        parts = text[start : end + 1].split(separator)
        if not (
            numeral.isdecimal() and len(numeral) < 10 and parts[column : column + 1] in ([numeral], [numeral + "\n"])
        ):
            return 1, end
        if parts[:column] != cells[:column]:  # quotes or padding: the parts are not the cells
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
