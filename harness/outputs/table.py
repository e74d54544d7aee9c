"""A table in no particular format. Its builder decides all that it shows, once, for every writer."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

NO_VALUE = "\N{EN DASH}"
ON_TEST = "\N{DAGGER}"
BETTER, WORSE = "\N{WHITE UP-POINTING TRIANGLE}", "\N{WHITE DOWN-POINTING TRIANGLE}"  # arrows look like daggers


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # set for numbers, which stand at the right
    deviation: str = ""
    emphasis: Literal["", "best", "second"] = ""
    marks: tuple[str, ...] = ()
    bar: float | None = None  # its size as a share of the table's largest, for writers that draw


@dataclass(frozen=True)
class Line:
    cells: Sequence[Cell]
    is_total: bool = False  # of the lines above it, so it stays put when they are sorted


@dataclass(frozen=True)
class Group:
    """Lines that stand together."""

    lines: Sequence[Line]
    title: str = ""


class Column(NamedTuple):
    title: str
    group: str = ""  # a heading that it shares with its neighbours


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
    subtitle: str = ""
    caption: str = ""
    label: str = ""
    below: Sequence["Table"] = ()  # further columns, for which there is no room beside these

    @property
    def heading(self) -> str:
        return f"{self.title}: {self.subtitle}" if self.subtitle else self.title

    @property
    def lines(self) -> list[Line]:
        return [line for group in self.groups for line in group.lines]

    @property
    def numeric(self) -> list[bool]:
        lines = self.lines
        return [any(line.cells[index].value is not None for line in lines) for index in range(len(self.columns))]


@dataclass
class Footnotes:
    """Gives each text one letter, in however many tables it stands."""

    _marks: dict[str, str] = field(default_factory=dict)
    _used: dict[str, str] = field(default_factory=dict)

    def mark(self, text: str, symbol: str = "") -> str:
        if not symbol:
            rounds, letter = divmod(len(self._marks), 26)
            symbol = self._marks.setdefault(text, chr(ord("a") + letter) + (str(rounds + 1) if rounds else ""))
        self._used[symbol] = text
        return symbol

    def take(self) -> list[Note]:
        """The notes used since the last call."""
        used, self._used = self._used, {}
        return in_order(Note(mark, text) for mark, text in used.items())


def in_order(notes: Iterable[Note]) -> list[Note]:
    """Letters first (a to z, then a2), then symbols, then notes without a mark."""

    def position(note: Note) -> tuple[bool, bool, str, str]:
        return not note.mark.isalnum(), not note.mark, note.mark[1:], note.mark

    return sorted(dict.fromkeys(notes), key=position)


def fixed(value: float, decimals: int, *, signed: bool = False) -> str:
    if math.isnan(value):
        return NO_VALUE
    text = f"{value:+.{decimals}f}"
    return text[1:] if float(text) == 0 or (value > 0 and not signed) else text


def score_cell(value: float, decimals: int, *, signed: bool = False) -> Cell:
    return Cell(fixed(value, decimals, signed=signed), float(value))


def count_cell(value: float) -> Cell:
    return Cell(f"{value:,.0f}", float(value))


def columns(*titles: str) -> list[Column]:
    return [Column(title) for title in titles]


def emphasised(lines: Sequence[Line]) -> list[Line]:
    """With each column's best and second. They go by the printed text: figures that look equal are treated alike."""

    def ranked(cells: Sequence[Cell]) -> list[Cell]:
        printed = {cell.text for cell in cells if cell.value is not None and not math.isnan(cell.value)}
        order = sorted(printed, key=float, reverse=True)
        return [
            replace(cell, emphasis="best" if cell.text in order[:1] else "second") if cell.text in order[:2] else cell
            for cell in cells
        ]

    by_column = [ranked(cells) for cells in zip(*(line.cells for line in lines), strict=True)]
    return [replace(line, cells=cells) for line, cells in zip(lines, zip(*by_column, strict=True), strict=True)]
