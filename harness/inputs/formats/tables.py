"""Text in columns: finding the separator, the header and the rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from harness.files import read_text
from harness.inputs.decoding import EMPTY_CELL, Decoding, empty_file
from harness.inputs.formats import intervals
from harness.inputs.formats.headers import check_header
from harness.inputs.formats.rows import SEPARATORS, Row, lines_of, parse_number, rows_of
from harness.inputs.formats.times import Clock, is_time
from harness.inputs.labels import HEADINGS
from harness.problems import BadFile, quoted
from harness.scoring.segments import Segments, from_runs

_SAMPLE = 50  # rows from which the layout is judged
_TIME_HEADING = re.compile("start|begin|end|stop|frame|time", re.IGNORECASE)
_NO_NUMBER = re.compile(r"#[A-Z][A-Z/0]*[!?]|#N/?[AVD]|#{4,}|-?(?i:nan|inf|n/?a)")  # a failed formula, not a heading


def read(path: str, decoding: Decoding) -> Segments:
    table = _Table(lines_of(read_text(path)), decoding)
    if not table.times:
        runs = [(label, sum(1 for _ in rows)) for label, rows in groupby(table.label(row) for row in table.rows())]
        return from_runs([label for label, _ in runs], np.cumsum([frames for _, frames in runs]))
    clock = Clock(decoding)
    rows = [
        (row[0], [clock.frame(row[1][column], row[0]) for column in table.times], table.label(row))
        for row in table.rows()
    ]
    clock.check()
    if len(table.times) == 1:
        return intervals.from_first_frames([(line, frames[0], label) for line, frames, label in rows], decoding)
    past_end = 1 if decoding.source.end == "inclusive" else 0
    spans = [intervals.Span(start, end + past_end, label, line) for line, (start, end), label in rows]
    return intervals.from_spans(spans, decoding)


class _Table:
    def __init__(self, lines: list[str], decoding: Decoding) -> None:
        columns = decoding.source.columns
        self.lines, self.decoding = lines, decoding
        self.times = [columns.index(role) for role in ("start", "end", "frame") if role in columns]
        self.label_column = columns.index("label")
        self.width = max([self.label_column, *self.times]) + 1
        self.separator = self._find_separator()
        sample = self._sample(self.separator)
        if not sample:
            raise empty_file()
        first = self._first_timed_row(sample) if self.times else self._first_labelled_row(sample)
        self.header = sample[first - 1][1] if first else []
        if self.header:
            check_header(self.header, sample[first - 1][0], decoding)
        if '""' in lines and not self.times:
            decoding.warn("blank", EMPTY_CELL, lines.index('""') + 1)
        self.first_line = sample[first][0] if first < len(sample) else len(lines) + 1
        self.first_width = len(sample[first][1]) if first < len(sample) else 0
        self.may_split_names = self.separator == " " and self.label_column == len(columns) - 1

    def rows(self) -> Iterator[Row]:
        for line, cells in self._rows(self.separator):
            if line < self.first_line or self._is_comment(cells):
                continue
            if len(cells) < self.width or not cells[self.label_column]:
                raise self._misfit(line)
            yield line, cells

    def label(self, row: Row) -> int:
        line, cells = row
        if self.may_split_names and len(cells) > self.width >= len(self.header):
            self._check_further_words(line, cells)
        try:
            return self.decoding.labels.index(cells[self.label_column])
        except BadFile as fault:
            raise BadFile(fault.kind, fault.text, line) from None

    def _rows(self, separator: str) -> Iterator[Row]:
        return rows_of(self.lines, separator, self.decoding.labels.phrases)

    def _sample(self, separator: str) -> list[Row]:
        return list(islice((row for row in self._rows(separator) if not self._is_comment(row[1])), _SAMPLE))

    def _is_comment(self, cells: Sequence[str]) -> bool:
        if _NO_NUMBER.fullmatch(cells[0]) and len(cells) > 1 and not cells[-1].startswith("#"):
            return False
        return cells[0] == "#" or cells[0].startswith(("# ", "##")) or (cells[0][:1] == "#" and self.label_column > 0)

    def _fits(self, cells: Sequence[str]) -> bool:
        return len(cells) >= self.width and all(is_time(cells[column]) for column in self.times)

    def _find_separator(self) -> str:
        """The one under which most rows fit the columns."""

        def fit(separator: str) -> tuple[int, int]:
            sample = [cells for _, cells in self._sample(separator)]
            if self.width > 1:
                return sum(map(self._fits, sample)), sum(len(cells) >= self.width for cells in sample)
            # A lone column: spaces part cells only where that leaves a number beside the label, or a known class.
            known = sum(self.decoding.labels.knows(cells[0]) for cells in sample)
            parted = [cells for cells in sample if len(cells) > 1]
            return known, sum(separator != " " or parse_number(cells[-1]) is not None for cells in parted)

        return max(SEPARATORS, key=fit)

    def _first_timed_row(self, sample: list[Row]) -> int:
        first = next((index for index, (_, cells) in enumerate(sample) if self._fits(cells)), len(sample))
        if first == len(sample) and (first > 2 or not self._is_header(sample[-1][1])):
            raise self._misfit(sample[min(1, first - 1)][0])
        # Damaged first rows must not pass for a header. Above the header, a title may hold anything.
        for line, cells in reversed(sample[:first]):
            if self._is_header(cells):
                break
            has_class = len(cells) >= self.width and self.decoding.labels.knows(cells[self.label_column])
            times = [cells[column] for column in self.times if column < len(cells)]
            if has_class or any(is_time(cell) or _NO_NUMBER.fullmatch(cell) for cell in times):
                raise self._misfit(line)
            if len(cells) >= self.width:
                break
        return first

    def _is_header(self, cells: Sequence[str]) -> bool:
        return len(cells) >= self.width and all(_TIME_HEADING.search(cells[column]) for column in self.times)

    def _first_labelled_row(self, sample: list[Row]) -> int:
        """With no times to go by: below the last row that is a heading, or has a word above a column of numbers."""
        labels, column = self.decoding.labels, self.label_column
        named = [cells[column] if column < len(cells) else "" for _, cells in sample]
        numeric = [index for index, cell in enumerate(sample[-1][1]) if parse_number(cell) is not None]
        first = 0
        for index, (_, cells) in enumerate(sample[:-1]):
            label, padded = named[index], cells + [""] * len(sample[-1][1])
            words = [at for at in numeric if parse_number(padded[at]) is None and not _NO_NUMBER.fullmatch(padded[at])]
            is_class = bool(label) and (labels.knows(label) or named.count(label) > 1)
            is_heading = not is_class and (label.casefold() in HEADINGS or not label or bool(words))
            is_pandas_header = index == 0 and not cells[0] and sample[1][1][0] == "0"  # its index has no name
            if is_heading or is_pandas_header:
                first = index + 1
            elif is_class:
                break
        if first == 0 and len(sample) > 1 and named[0] and not labels.knows(label := named[0]):
            line = sample[0][0]
            if named.count(label) == 1 and not (labels.is_free and labels.is_truth):
                self.decoding.warn("header", f"{quoted(label)} is not a class, and was taken for a header.", line)
                return 1
            if named.count(label) == 1 and parse_number(label) is None:
                text = f"{quoted(label)} was read as the first frame's label. If it is a header, call it `label`."
                self.decoding.warn("header", text, line)
        return first

    def _check_further_words(self, line: int, cells: Sequence[str]) -> None:
        if parse_number(cells[self.width]) is not None and len(cells) == self.first_width:
            return
        words = quoted(" ".join(cells[self.label_column :]))
        remedy = "If it is one name, list it in a `mapping` or quote it; if not, end `columns` with `_`."
        labels = self.decoding.labels
        if labels.is_free and labels.is_truth and (self.header or len({len(row) for _, row in self._sample(" ")}) > 1):
            raise BadFile("spaces", f"{words} may be one name, or a name and further columns. {remedy}", line)
        self.decoding.warn("spaces", f"what follows the first word of a label was left unread. {remedy}")

    def _misfit(self, line: int) -> BadFile:
        columns = ", ".join(self.decoding.source.columns)
        row = quoted(self.lines[line - 1].strip())
        has_clock = self.times and re.search("[0-9]:[0-9]", row)
        remedy = "Write times as numbers or as hh:mm:ss.sss." if has_clock else "Correct the row, or `columns`."
        return BadFile("row", f"{row} does not fit `columns: [{columns}]`. {remedy}", line)
