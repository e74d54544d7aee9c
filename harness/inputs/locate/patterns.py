"""The one scan of a path: what on disk fits its placeholders, `*` and `**`, and which values that gives them."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from harness.config.source import PLACEHOLDER, fill
from harness.errors import BadFile, Log
from harness.files import broken_link, unreadable
from harness.inputs.cells import nfc

NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_WILDCARD = re.compile(r"(\{[^{}]*\}|\*+)")
_ENDING = re.compile(r"\.[A-Za-z]\w*$")
_NOT_IN_A_NUMBER = "(?!(?<=[0-9])[0-9])"  # v10 is not v1 and something more


class Match(NamedTuple):
    """A file or folder, and the value that it gives each placeholder."""

    path: str
    values: dict[str, str]


def parts_of(pattern: str) -> tuple[str, ...]:
    return PurePath(os.path.expanduser(pattern)).parts


def has_wildcard(part: str, values: Mapping[str, str]) -> bool:
    """Tell whether a part of a path has a `*`, or a placeholder without a value."""
    return any(piece[1:-1] not in values for piece in _WILDCARD.findall(part))


def has_ending(part: str) -> bool:
    return _ENDING.search(part) is not None


def exists_as_written(folder: str, part: str, values: dict[str, str]) -> bool:
    """Tell whether the folder holds exactly this name. If so, a `*` in it stands for itself."""
    is_filled = all(name in values for name in PLACEHOLDER.findall(part))
    return is_filled and os.path.lexists(os.path.join(folder, fill(part, values)))


def natural_order(value: str) -> tuple[float, list[str], str]:
    """Return a key to sort by: numbers rise (-1, 1e-3, 2, 10), and then come words (net2, net10)."""
    pieces = [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", value)]
    return float(value) if re.fullmatch(NUMBER, value) else math.inf, pieces, value


def any_of(names: Iterable[str]) -> str:
    """Return a regular expression that tries the longest name first: `take_2_left` is of take_2, not of take."""
    return "|".join(re.escape(name) for name in sorted(map(nfc, names), key=len, reverse=True)) or "(?!)"


def regex_of(part: str, values: Mapping[str, str], shapes: Mapping[str, str]) -> re.Pattern[str]:
    """Compile a part of a path, for names as `nfc` gives them. A file's ending fits in any letter case.

    `shapes` holds a regular expression for `*`, and for any placeholder that may not be just any text.
    """
    regex, pieces = "", [piece for piece in _WILDCARD.split(part) if piece]
    for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False):
        name = piece[1:-1]
        if piece.startswith("*"):
            regex += _NOT_IN_A_NUMBER if PLACEHOLDER.fullmatch(before) else ""
            regex += shapes.get("*", ".*?")
            regex += _NOT_IN_A_NUMBER if PLACEHOLDER.fullmatch(after) else ""
        elif PLACEHOLDER.fullmatch(piece) and name in values:
            regex += re.escape(nfc(values[name]))
        elif PLACEHOLDER.fullmatch(piece):
            group = _group_name(name)
            regex += f"(?P={group})" if f"(?P<{group}>" in regex else f"(?P<{group}>{shapes.get(name, '.+?')})"
        elif not after and (ending := _ENDING.search(piece)):
            regex += f"{re.escape(nfc(piece[: ending.start()]))}(?i:{re.escape(ending[0])})"
        else:
            regex += re.escape(nfc(piece))
    return re.compile(regex, re.DOTALL)


def _group_name(placeholder: str) -> str:
    """Return a name that a regular expression allows, as it does not allow batch-size."""
    return placeholder if placeholder.isidentifier() else f"_{placeholder.encode().hex()}"


def utf8_names(names: Iterable[str], place: str, log: Log) -> list[str]:
    """Keep the names that are UTF-8, and refuse the others, which no result file could hold."""
    kept = []
    for name in names:
        if any("\ud800" <= character <= "\udfff" for character in name):
            log.error(place, f"the name {name} is not UTF-8. Rename it.", "encoding")
        else:
            kept.append(name)
    return kept


@dataclass
class Scan:
    """Finds matches, and notes what else it met on the way. Its paths are as the user would write them."""

    shapes: Mapping[str, str]  # as for `regex_of`
    working_folder: str = ""  # where relative paths start
    faults: dict[str, BadFile] = field(default_factory=dict)  # folders that could not be entered
    passed_over: list[str] = field(default_factory=list)  # names that did not fit a path's last part
    entered: list[dict[str, str]] = field(default_factory=list)  # the values of each folder on the way

    def matches(self, folder: str, parts: Sequence[str], values: dict[str, str]) -> Iterator[Match]:
        """Yield the files, folders and broken links below a folder that fit the parts of a path."""
        if not parts:
            yield Match(folder, values)
        elif parts[0] == "**" and not exists_as_written(self.full(folder), "**", values):
            for inner in self._folders_from(folder, ()):
                yield from self.matches(inner, parts[1:], values)
        else:
            for match in self._first_part_matches(folder, parts, values):
                if len(parts) == 1:
                    yield match
                elif self._can_enter(match.path):
                    self.entered.append(match.values)
                    yield from self.matches(match.path, parts[1:], match.values)

    def names_in(self, folder: str) -> list[str]:
        """List a folder, without the hidden files that systems and editors leave there."""
        try:
            return sorted(name for name in os.listdir(self.full(folder)) if not name.startswith((".", "~$")))
        except OSError as error:
            self.faults[folder or "."] = unreadable(error)
            return []

    def full(self, path: str) -> str:
        return os.path.join(self.working_folder, path) or "."

    def _first_part_matches(self, folder: str, parts: Sequence[str], values: dict[str, str]) -> Iterator[Match]:
        if exists_as_written(self.full(folder), parts[0], values):
            yield Match(os.path.join(folder, fill(parts[0], values)), values)
            return
        regex = regex_of(parts[0], values, self.shapes)
        groups = {name: _group_name(name) for name in PLACEHOLDER.findall(parts[0]) if name not in values}
        for name in self.names_in(folder):
            if found := regex.fullmatch(nfc(name)):
                found = regex.fullmatch(name) or found  # a value must name its file again, accents and all
                yield Match(os.path.join(folder, name), values | {key: found[group] for key, group in groups.items()})
            elif len(parts) == 1:
                self.passed_over.append(os.path.join(folder, name))

    def _can_enter(self, path: str) -> bool:
        if os.path.isdir(self.full(path)):
            return True
        if os.path.islink(self.full(path)) and not os.path.exists(self.full(path)):
            self.faults[path] = broken_link(self.full(path))
        return False

    def _folders_from(self, folder: str, visited: tuple[str, ...]) -> Iterator[str]:
        """Yield a folder and all those below it. Links are followed, but not back into a folder above them."""
        real = os.path.realpath(self.full(folder))
        if real not in visited:
            yield folder
            for name in self.names_in(folder):
                path = os.path.join(folder, name)
                # A broken link with a file's ending was no folder, so it hides nothing.
                if os.path.isdir(self.full(path)) if has_ending(name) else self._can_enter(path):
                    yield from self._folders_from(path, (*visited, real))
