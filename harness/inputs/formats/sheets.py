"""The one way from a file to rows whose cells have roles, for labels, mappings, split lists and `video_info`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from harness.config.layout import Layout
from harness.inputs.cells import composed, loosely, parse_whole_number
from harness.inputs.formats.rows import Row
from harness.problems import BadFile, Line, listed, quoted

Positions = dict[str, list[int]]  # the cells of each role
_SHOWN_VALUES = 10
_NO_VALUE = re.compile(r"|nan|n/a|#[A-Z/0]+[!?]?", re.IGNORECASE)


@dataclass(frozen=True)
class Reader:
    """What the reader of a sheet knows beforehand, and where its doubts go."""

    warn: Callable[[str, str, Line | None], None]  # is given a kind, a text and a line
    knows: Callable[[str], bool] = lambda name: False  # whether this is a class, or in a list a video
    phrases: Sequence[str] = ()  # the known names that hold a space
    is_truth: bool = True
    takes_any_name: bool = True
    step: int | None = None  # the only one by which rows of frames may be joined; by default the file's usual one


@dataclass
class Sheet:
    positions: Positions
    rows: Iterator[Row]
    header: Row = field(default_factory=lambda: Row(0, []))
    separator: str | None = None  # None in a JSON file
    step: int = 1  # frames from one row to the next among a row's `repeats`
    empty_videos: list[str] = field(default_factory=list)  # named, but without a row; known once `rows` are read

    def text(self, row: Row, role: str) -> str:
        """Several cells of one role are joined by a space."""
        positions = self.positions[role]
        if len(positions) == 1:
            return row.cells[positions[0]]
        return " ".join(row.cells[at] for at in positions if at < len(row.cells) and row.cells[at])


class Selection:
    """The rows that `where` keeps. A value that no row has is an error."""

    def __init__(self, layout: Layout, reader: Reader) -> None:
        self._warn = reader.warn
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

    def check(self, *, needs_every_value: bool) -> None:
        for name, wanted in self._wanted.items():
            present = set(self._seen[name].values())
            lacking = [value for plain, value in wanted.items() if plain not in present]
            if lacking and (needs_every_value or len(lacking) == len(wanted)):
                there = listed(map(quoted, self._seen[name]), _SHOWN_VALUES) or "nothing"
                text = f"no row has {quoted(lacking[0])} under `{name}`, which holds {there}. Correct `where`."
                raise BadFile("where", text)
            alike = set(map(loosely, wanted))
            others = [value for value, plain in self._seen[name].items() if plain not in wanted]
            if odd := [quoted(value) for value in others if loosely(value) in alike or _NO_VALUE.fullmatch(value)]:
                text = f"`where` left out the rows with {listed(odd)} under `{name}`."
                self._warn("where", f"{text} If they belong, correct them, or list that value too.", None)
        if self._wanted and not self._has_kept:
            raise BadFile("where", f"no row has the wanted {listed(self._wanted)} at once. Correct `where`.")


def _plain(value: str) -> str:
    """One spelling for numbers, and for truth values, which JSON, Python and spreadsheets each write their own way."""
    if (number := parse_whole_number(value)) is not None:
        return str(number)
    return value.lower() if value.lower() in ("true", "false") else composed(value)


def is_whole_file(layout: Layout) -> bool:
    """Whether a file is all that `where` chooses from. One video's file may lack some of the values."""
    return "video" in layout.roles or not layout.roles & {"label", "scores"}
