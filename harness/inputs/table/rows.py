"""Cutting text into rows, and rows into cells, as spreadsheets and scripts write them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from harness import limits
from harness.errors import BadFile, PlaceInFile
from harness.inputs.cells import unquoted

SEPARATORS = "\t;, "  # the likelier first; the last stands for any white space
SAMPLE = 50  # rows from which a file's layout is judged

_WORD = r""""[^"]*"(?!\S)|\S+"""
_MARKUP = re.compile(
    r"\s*(?:(?P<XML><[?!]|<\w[^>]*>(?:\s*<|[^<\n]*</))|(?P<JSON>\{\s*[\"']|\[\s*(?:[\"'\[{]|[0-9]+,)))"
)
_LONGEST_CELL = 10_000  # within which a quote that is open at a line's end must close

# Given the text, where a row starts and ends, and its cells: how many rows it stands for, and where they end.
Repeats = Callable[[str, int, int, list[str]], tuple[int, int]]


class Row(NamedTuple):
    line: PlaceInFile
    cells: list[str]
    repeats: int = 1  # the rows that it stands for: those below it differ only in their frame
    node: Any = None  # where its label stands, in a JSON file


NO_ROW = Row(0, [])


class Cutter:
    """Cuts at one separator. Between spaces, each of `phrases` stays one cell."""

    def __init__(self, separator: str, phrases: Iterable[str] = ()) -> None:
        self.separator = separator
        self._words = word_pattern(phrases) if separator == " " else None
        mark = re.escape(separator)
        self._open_quote = re.compile(rf'(?:^|{mark}) *"(?:[^"]|"")*$')
        self._closing_quote = re.compile(rf'(?:[^"]|"")*" *(?={mark}|\n|\Z)')

    def cells(self, line: str) -> list[str]:
        if self._words:
            cells = [unquoted(word) for word in self._words.findall(line)]
        else:
            cells = [cell.strip() for cell in (self._quoted_cells(line) if '"' in line else line.split(self.separator))]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def rows(self, text: str, repeats: Repeats | None = None) -> Iterator[Row]:
        """The rows that hold something."""
        start, number = 0, 1
        while start < len(text):
            end = _line_end(text, start)
            line, lines, count = text[start:end], 1, 1
            if '"' in line and line.count('"') % 2 and not self._words:
                end = self._record_end(text, start, end)
                lines += text.count("\n", start, end)
                line = re.sub(r" *\n\s*", " ", text[start:end])
            if cells := self.cells(line):
                if repeats and lines == 1:
                    count, end = repeats(text, start, end, cells)
                yield Row(number, cells, count)
            start, number = end + 1, number + lines * count

    def _record_end(self, text: str, start: int, first_end: int) -> int:
        """A quoted cell may hold line breaks. A stray quote must not swallow the rows below it."""
        end = first_end
        while end - start < _LONGEST_CELL and self._open_quote.search(text[start:end]):
            closing = self._closing_quote.match(text, end, end + _LONGEST_CELL)
            if closing is None:
                return first_end
            end = _line_end(text, closing.end())
            if text.count('"', start, end) % 2 == 0:
                break
        marks = max(len(self.cells(text[start:end].replace("\n", " "))) - 1, 1)
        whole_rows = sum(line.count(self.separator) >= marks for line in text[start:end].split("\n"))
        return end if whole_rows < 2 else first_end

    def _quoted_cells(self, line: str) -> list[str]:
        try:
            return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        except csv.Error:  # a cell too long to be a label or a time
            return [line]


def _line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end


def check_row_count(rows: int) -> None:
    if rows > limits.TABLE_ROWS:
        raise BadFile("size", f"has more than the limit of {limits.TABLE_ROWS:,} rows. Save the labels as .npy.")


def check_text(text: str) -> None:
    """Refuse text that is no table, or too long for one."""
    refuse_markup(text)
    if len(text) > limits.TABLE_ROWS:
        check_row_count(text.count("\n"))


def refuse_markup(text: str) -> None:
    found = _MARKUP.match(text)
    if found and found["XML"] and ("</" in text or "/>" in text):
        raise BadFile("format", "holds XML, a format that is not read. Export the annotations as CSV.")
    if found and found["JSON"]:
        raise BadFile("format", "holds JSON or a Python list. Save it as JSON, under a name that ends in .json.")


def word_pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(phrases, key=len, reverse=True)
    return re.compile("".join(rf"{re.escape(phrase)}(?!\S)|" for phrase in longest_first) + _WORD, re.IGNORECASE)
