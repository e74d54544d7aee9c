"""A table in no particular format. Its builder decides all that it shows, once, for every writer."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, NamedTuple

NO_VALUE = "\N{EN DASH}"
ON_TEST, OTHER_PROTOCOL, ALTERED = "\N{DAGGER}", "\N{DOUBLE DAGGER}", "\N{SECTION SIGN}"
ROUNDING_SLACK = 1e-9  # 85.35 is stored as 85.3499..., and must still count as a half
TICK, PLUS_MINUS = "\N{CHECK MARK}", "\N{PLUS-MINUS SIGN}"
BETTER, WORSE = "\N{WHITE UP-POINTING TRIANGLE}", "\N{WHITE DOWN-POINTING TRIANGLE}"  # arrows look like daggers


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # set for numbers, which stand at the right
    deviation: str = ""
    emphasis: Literal["", "best", "second", "apart"] = ""  # a score that is apart is not ranked with the others
    marks: tuple[str, ...] = ()
    bar: float | None = None  # its size as a share of the table's largest, for writers that draw
    gain: str = ""
    latex: str = ""  # the user's own, in place of the text
    bibkey: str = ""


@dataclass(frozen=True)
class Line:
    cells: Sequence[Cell]
    is_total: bool = False  # of the lines above it, so it stays put when they are sorted
    is_shaded: bool = False
    continues_row: bool = False  # a further line of the row above, whose name and tags it leaves blank

    def named_as(self, first: "Line") -> "Line":
        """To begin its row in place of `first`."""
        pairs = zip(self.cells, first.cells, strict=True)
        return replace(self, cells=[own if own.text else other for own, other in pairs], continues_row=False)


@dataclass(frozen=True)
class Group:
    """Lines that stand together."""

    lines: Sequence[Line]
    title: str = ""

    @property
    def rows(self) -> list[list[Line]]:
        rows: list[list[Line]] = []
        for line in self.lines:
            if not (rows and line.continues_row):
                rows.append([])
            rows[-1].append(line)
        return rows

    @property
    def rules(self) -> list[bool]:
        """Whether each row has a rule above it, in print: a row of several lines is set off from its neighbours."""
        rows = self.rows
        return [False, *(len(above) > 1 or len(row) > 1 for above, row in pairwise(rows))][: len(rows)]


class Column(NamedTuple):
    title: str
    group: str = ""  # a heading that it shares with its neighbours
    shared_title: str = ""  # in print, one title for it and its like, in place of their own
    align: Literal["left", "centre"] = "centre"  # in print
    title_above: str = ""  # in print, the first line of a title that was broken in two
    share: float = 0.0  # of the printed width, for text that wraps


class Note(NamedTuple):
    mark: str  # may be empty
    text: str


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    groups: Sequence[Group]
    findings: Sequence[str] = ()  # plain sentences on what it shows
    notes: Sequence[Note] = ()
    signature: str = ""
    short_signature: str = ""  # for the terminal
    subtitle: str = ""
    caption: str = ""
    latex_caption: str = ""  # the user's own, in place of the caption
    label: str = ""

    @property
    def heading(self) -> str:
        return f"{self.title}: {self.subtitle}" if self.subtitle else self.title

    @property
    def lines(self) -> list[Line]:
        return [line for group in self.groups for line in group.lines]

    @property
    def wraps(self) -> bool:
        return any(column.share for column in self.columns)

    @property
    def numeric(self) -> list[bool]:
        lines = self.lines
        return [any(line.cells[index].value is not None for line in lines) for index in range(len(self.columns))]


@dataclass
class Footnotes:
    """One table's notes. Lines that share a text share its letter, and letters go in the order of first use."""

    _marks: dict[str, str] = field(default_factory=dict)  # by text

    def mark(self, text: str, symbol: str = "") -> str:
        rounds, letter = divmod(sum(mark.isalnum() for mark in self._marks.values()), 26)
        return self._marks.setdefault(text, symbol or chr(ord("a") + letter) + (str(rounds + 1) if rounds else ""))

    def take(self) -> list[Note]:
        """A symbol with several texts has one note."""
        texts = self._marks.items()
        return [
            Note(mark, " ".join(text for text, own in texts if own == mark)) for mark in in_order(self._marks.values())
        ]


def in_order(marks: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(marks), key=_position))


def _position(mark: str) -> tuple[int, int, str]:
    """Our symbols first, then letters: a to z, then a2."""
    symbols = (ON_TEST, OTHER_PROTOCOL, ALTERED)
    return (symbols.index(mark), 0, "") if mark in symbols else (len(symbols), int(mark[1:] or 1), mark)


def fixed(value: float, decimals: int, *, signed: bool = False) -> str:
    """A half is rounded away from zero, as by hand: a published 85.35 is 85.4."""
    if math.isnan(value):
        return NO_VALUE
    text = f"{value + math.copysign(ROUNDING_SLACK, value):+.{decimals}f}"
    return text[1:] if float(text) == 0 or (value > 0 and not signed) else text


def score_cell(value: float, decimals: int, *, signed: bool = False) -> Cell:
    return Cell(fixed(value, decimals, signed=signed), float(value))


def count_cell(value: float) -> Cell:
    return Cell(f"{value:,.0f}", float(value))


def columns(*titles: str) -> list[Column]:
    return [Column(title) for title in titles]


def emphasised(lines: Sequence[Line]) -> list[Line]:
    """With the best and the second of each column that has several scores.

    They go by the printed text: figures that look equal are treated alike.
    """

    def ranked(cells: Sequence[Cell]) -> list[Cell]:
        rivals = [cell for cell in cells if cell.value is not None and not math.isnan(cell.value) and not cell.emphasis]
        order = sorted({cell.text for cell in rivals}, key=float, reverse=True) if len(rivals) > 1 else []
        return [
            replace(cell, emphasis="best" if cell.text == order[0] else "second")
            if cell.text in order[:2] and cell.value is not None and not cell.emphasis
            else cell
            for cell in cells
        ]

    by_column = [ranked(cells) for cells in zip(*(line.cells for line in lines), strict=True)]
    return [replace(line, cells=cells) for line, cells in zip(lines, zip(*by_column, strict=True), strict=True)]
