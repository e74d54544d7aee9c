"""A table in no particular format. Its builder decides text, emphasis and marks once, for every writer."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

NO_VALUE = "\N{EN DASH}"
ON_TEST = "\N{DAGGER}"
BETTER, WORSE = "\N{WHITE UP-POINTING TRIANGLE}", "\N{WHITE DOWN-POINTING TRIANGLE}"  # arrows look like daggers
APART = "Not ranked: splits are missing"


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # set for numbers, which stand at the right
    deviation: str = ""
    emphasis: str = ""  # "best" or "second"
    marks: tuple[str, ...] = ()
    bar: float | None = None  # its size as a share of the table's largest, for writers that draw


@dataclass(frozen=True)
class Line:
    cells: Sequence[Cell]
    key: tuple[str, str] = ("", "")  # the source and the model, by which tables are joined side by side


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    lines: Sequence[Line]
    apart: Sequence[Line] = ()
    findings: Sequence[str] = ()  # plain sentences on what it shows
    notes: Sequence[tuple[str, str]] = ()  # a mark, which may be empty, and its text
    signature: str = ""
    subtitle: str = ""

    @property
    def heading(self) -> str:
        return f"{self.title}: {self.subtitle}" if self.subtitle else self.title

    @property
    def numeric(self) -> list[bool]:
        lines = [*self.lines, *self.apart]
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

    def take(self) -> list[tuple[str, str]]:
        """The notes used since the last call."""
        used, self._used = self._used, {}
        return in_order(used.items())


def in_order(notes: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return sorted(dict.fromkeys(notes), key=lambda note: (not note[0].isalnum(), not note[0], note[0][1:], note[0]))


def fixed(value: float, decimals: int, signed: bool = False) -> str:
    if math.isnan(value):
        return NO_VALUE
    text = f"{value:+.{decimals}f}"
    return text[1:] if float(text) == 0 or (value > 0 and not signed) else text


def number(value: float, decimals: int, signed: bool = False) -> Cell:
    return Cell(fixed(value, decimals, signed), float(value))


def count(value: float) -> Cell:
    return Cell(f"{value:,.0f}", float(value))


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
