"""A table in no particular format. Its builder decides all that it shows, once, for every writer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

NO_VALUE = "\N{EN DASH}"
ROUNDING_SLACK = 1e-9  # 85.35 is stored as 85.3499..., and must still count as a half
TICK, PLUS_MINUS = "\N{CHECK MARK}", "\N{PLUS-MINUS SIGN}"
BETTER, WORSE = "\N{WHITE UP-POINTING TRIANGLE}", "\N{WHITE DOWN-POINTING TRIANGLE}"  # arrows look like daggers


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # set for numbers, which stand at the right
    padding: str = ""  # the digits that a published score lacks: blanks as wide keep the decimal points in line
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
        """Take the name and tags of its row's first line, so that it can stand at the top of a block."""
        pairs = zip(self.cells, first.cells, strict=True)
        return replace(self, cells=[cell if cell.text else above for cell, above in pairs], continues_row=False)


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
        """Whether each line has a rule above it, in print: a row of several lines is set off from its neighbours."""
        rules: list[bool] = []
        for above, row in pairwise([[], *self.rows]):
            rules += [bool(above) and max(len(above), len(row)) > 1] + [False] * (len(row) - 1)
        return rules


class Column(NamedTuple):
    title: str
    group: str = ""  # a heading that it shares with its neighbours
    # The rest is for print alone.
    latex: str = ""  # the user's own, in place of the title
    group_latex: str = ""
    shared_title: str = ""  # one title for it and its like, in place of their own
    align: Literal["left", "centre"] = "centre"
    share: float = 0.0  # of the table's width, for text that wraps

    @property
    def title_lines(self) -> tuple[str, str]:
        """In print, a score's title such as "Boundary F1 (5 frames)" takes two lines. Others leave the upper empty."""
        name, _, detail = self.title.partition(" (")
        return (name, f"({detail}") if detail and self.group and not self.latex else ("", self.title)


class Note(NamedTuple):
    mark: str  # may be empty
    text: str
    parts: Sequence[Cell] = ()  # the same text, where it names rows, since those may have LaTeX names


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
    def cells_by_column(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(line.cells for line in self.lines), strict=True))

    @property
    def numeric(self) -> list[bool]:
        return [any(cell.value is not None for cell in cells) for cells in self.cells_by_column]


def fixed(value: float, decimals: int, *, signed: bool = False) -> str:
    """Round a half away from zero, as by hand: a published 85.35 is 85.4."""
    if math.isnan(value):
        return NO_VALUE
    text = f"{value + math.copysign(ROUNDING_SLACK, value):+.{decimals}f}"
    return text[1:] if float(text) == 0 or (value > 0 and not signed) else text


def score_cell(value: float, decimals: int, *, signed: bool = False) -> Cell:
    return Cell(fixed(value, decimals, signed=signed), float(value))


def columns(*titles: str) -> list[Column]:
    return [Column(title) for title in titles]


def emphasised(lines: Sequence[Line], *, with_second: bool = True) -> list[Line]:
    """Mark the best and the second in each column that has several scores. Scores that print alike are equal."""

    def in_column(cells: Sequence[Cell]) -> list[Cell]:
        rivals = {
            index: float(cell.text)
            for index, cell in enumerate(cells)
            if cell.value is not None and not math.isnan(cell.value) and cell.emphasis != "apart"
        }
        best = sorted(set(rivals.values()), reverse=True)[: 1 + with_second] if len(rivals) > 1 else []
        return [
            replace(cell, emphasis="best" if rivals[index] == best[0] else "second")
            if rivals.get(index) in best
            else cell
            for index, cell in enumerate(cells)
        ]

    by_column = map(in_column, zip(*(line.cells for line in lines), strict=True))
    return [replace(line, cells=cells) for line, cells in zip(lines, zip(*by_column, strict=True), strict=True)]
