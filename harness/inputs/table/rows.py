"""A table once it is read, and the rows of it that `where` keeps."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from harness.config.source import Layout
from harness.errors import BadFile, PlaceInFile
from harness.inputs.cells import fuzzy_key, nfc, parse_whole_number
from harness.wording import listed, quoted

SAMPLE = 50  # rows from which a file's layout is judged
_SHOWN_VALUES = 10
_NO_VALUE = re.compile(r"|nan|n/a|#[A-Z/0]+[!?]?", re.IGNORECASE)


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
