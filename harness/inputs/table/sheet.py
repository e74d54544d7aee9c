"""A table once it is read, and the rows of it that `where` keeps."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from harness.config.layout import Layout
from harness.errors import BadFile, Log, PlaceInFile, located
from harness.inputs.cells import fuzzy_key, nfc, parse_whole_number
from harness.inputs.table.rows import NO_ROW, Row
from harness.wording import listed, quoted

Positions = dict[str, list[int]]  # the cells of each role
Getters = dict[str, Callable[[Row], str]]  # by heading
_SHOWN_VALUES = 10
_NO_VALUE = re.compile(r"|nan|n/a|#[A-Z/0]+[!?]?", re.IGNORECASE)


@dataclass(frozen=True)
class SheetHints:
    """What the reader of a sheet knows beforehand, and where its doubts go."""

    warn: Callable[[str, str, PlaceInFile | None], None]  # is given a kind, a text and a line
    knows: Callable[[str], bool] = lambda name: False  # whether this is a class, or in a list a video
    phrases: Sequence[str] = ()  # the known names that hold a space
    is_truth: bool = True
    takes_any_name: bool = True
    step: int | None = None  # the only one by which rows of frames may be joined; by default the file's usual one


def hints_for(path: str, log: Log) -> SheetHints:
    """For a file that holds no labels."""
    return SheetHints(lambda kind, text, line: log.warn(located(path, line), text, kind))


@dataclass(frozen=True)
class Sheet:
    positions: Positions
    rows: list[Row]
    unread: Callable[[Row], Getters]  # the columns of that row that have no role
    header: Row = NO_ROW
    separator: str | None = None  # None in a JSON file
    step: int = 1  # frames from one row to the next among a row's `repeats`
    empty_videos: dict[str, bool] = field(default_factory=dict)  # named without a row; true if with an empty list

    def text(self, row: Row, role: str) -> str:
        """Several cells of one role are joined by a space."""
        positions = self.positions[role]
        if len(positions) == 1:
            return row.cells[positions[0]]
        return " ".join(row.cells[at] for at in positions if at < len(row.cells) and row.cells[at])


class RowFilter:
    """The rows that `where` keeps. A value that no row has is an error."""

    def __init__(self, layout: Layout, hints: SheetHints) -> None:
        self._warn = hints.warn
        # One video's file may lack some of the values.
        self._needs_every_value = "video" in layout.roles or not layout.roles & {"label", "scores"}
        self._wanted = {name: {_plain(value): value for value in values} for name, values in layout.where.items()}
        self._seen: dict[str, dict[str, str]] = {name: {} for name in layout.where}
        self._has_kept = False

    def keeps(self, values: Sequence[str]) -> bool:
        """`values` are a row's, in the order of `where`."""
        is_kept = True
        for (name, seen), value in zip(self._seen.items(), values, strict=True):
            if value not in seen:
                seen[value] = _plain(value)
            is_kept = is_kept and seen[value] in self._wanted[name]
        self._has_kept = self._has_kept or is_kept
        return is_kept

    def check(self) -> None:
        for name, wanted in self._wanted.items():
            present = set(self._seen[name].values())
            lacking = [value for plain, value in wanted.items() if plain not in present]
            if lacking and (self._needs_every_value or len(lacking) == len(wanted)):
                there = listed(map(quoted, self._seen[name]), _SHOWN_VALUES) or "nothing"
                text = f"no row has {quoted(lacking[0])} under `{name}`, which holds {there}. Correct `where`."
                raise BadFile("where", text)
            alike = set(map(fuzzy_key, wanted))
            others = [value for value, plain in self._seen[name].items() if plain not in wanted]
            if odd := [quoted(value) for value in others if fuzzy_key(value) in alike or _NO_VALUE.fullmatch(value)]:
                text = f"`where` left out the rows with {listed(odd)} under `{name}`."
                self._warn("where", f"{text} If they belong, correct them, or list that value too.", None)
        if self._wanted and not self._has_kept:
            raise BadFile("where", f"no row has the wanted {listed(self._wanted)} at once. Correct `where`.")


def _plain(value: str) -> str:
    """One spelling for numbers, and for truth values, which JSON, Python and spreadsheets each write their own way."""
    if (number := parse_whole_number(value)) is not None:
        return str(number)
    return value.lower() if value.lower() in ("true", "false") else nfc(value)
