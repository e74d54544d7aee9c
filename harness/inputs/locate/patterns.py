"""The one engine for paths: what on disk fits placeholders, `*` and `**`, and which values it gives them."""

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
_PIECE = re.compile(r"(\{[^{}]*\}|\*+)")
_ENDING = re.compile(r"\.[A-Za-z]\w*$")
_NOT_IN_A_NUMBER = "(?!(?<=[0-9])[0-9])"  # v10 is not v1 and something more


class Match(NamedTuple):
    path: str
    values: dict[str, str]  # of the placeholders


def parts_of(pattern: str) -> tuple[str, ...]:
    return PurePath(os.path.expanduser(pattern)).parts


def is_open(part: str, values: Mapping[str, str]) -> bool:
    """Whether more than one name could fit it."""
    return any(piece[1:-1] not in values for piece in _PIECE.findall(part))


def exists_as_written(folder: str, part: str, values: dict[str, str]) -> bool:
    """If so, a `*` in the part stands for itself."""
    is_filled = all(name in values for name in PLACEHOLDER.findall(part))
    return is_filled and os.path.lexists(os.path.join(folder, fill(part, values)))


def natural_order(value: str) -> tuple[float, list[str], str]:
    """A key to sort by: numbers rise (-1, 1e-3, 2, 10), and then come words (net2, net10)."""
    pieces = [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", value)]
    return float(value) if re.fullmatch(NUMBER, value) else math.inf, pieces, value


def has_ending(part: str) -> bool:
    return _ENDING.search(part) is not None


def any_of(names: Iterable[str]) -> str:
    """The longest first: in `take_2_left`, the video is take_2 and not take."""
    return "|".join(re.escape(name) for name in sorted(map(nfc, names), key=len, reverse=True)) or "(?!)"


def regex_of(part: str, values: Mapping[str, str], shapes: Mapping[str, str]) -> re.Pattern[str]:
    """For names as `nfc` gives them. A file's ending fits in any letter case."""
    regex, pieces = "", _PIECE.split(part)
    for index, piece in enumerate(pieces):
        name = piece[1:-1]
        if index == len(pieces) - 1 and (ending := _ENDING.search(piece)):
            regex += f"{re.escape(nfc(piece[: ending.start()]))}(?i:{re.escape(ending[0])})"
        elif index % 2 == 0:
            regex += re.escape(nfc(piece))
        elif piece.startswith("*"):
            before = _NOT_IN_A_NUMBER if "".join(pieces[:index]).endswith("{video}") else ""
            after = _NOT_IN_A_NUMBER if "".join(pieces[index + 1 :]).startswith("{video}") else ""
            regex += before + shapes.get("*", ".*?") + after
        elif name in values:
            regex += re.escape(nfc(values[name]))
        else:
            group = _group(name)
            regex += f"(?P={group})" if f"(?P<{group}>" in regex else f"(?P<{group}>{shapes.get(name, '.+?')})"
    return re.compile(regex, re.DOTALL)


def _group(placeholder: str) -> str:
    """A regular expression cannot have a group called batch-size."""
    return placeholder if placeholder.isidentifier() else f"_{placeholder.encode().hex()}"


def runs_on(part: str, names: Iterable[str], video: str, values: Mapping[str, str]) -> bool:
    """Whether a `*` or {view} beside {video} fits only by taking letters or digits that touch the video's name."""
    before = r"(?<![^\W_])" if "*{video}" in part or "{view}{video}" in part else ""
    after = r"(?![^\W_])" if "{video}*" in part or "{video}{view}" in part else ""
    if not (before or after):
        return False
    apart = regex_of(part, values, {"video": before + any_of([video]) + after})
    return not any(apart.fullmatch(nfc(name)) for name in names)


def utf8_names(names: Iterable[str], place: str, log: Log) -> list[str]:
    """The names from disk that results can hold. Python keeps a file name's other bytes as halves of characters."""
    kept = []
    for name in names:
        if any("\ud800" <= character <= "\udfff" for character in name):
            log.error(place, f"the name {name} is not UTF-8. Rename it.", "encoding")
        else:
            kept.append(name)
    return kept


@dataclass
class Walk:
    """Its paths are as the user would write them, and start at `above`."""

    shapes: Mapping[str, str]  # what `*` and each open placeholder may be, as a regular expression
    above: str = ""
    faults: dict[str, BadFile] = field(default_factory=dict)  # folders that could not be entered
    passed_over: list[str] = field(default_factory=list)  # names that did not fit a path's last part
    entered: list[dict[str, str]] = field(default_factory=list)  # the values of each folder on the way

    def matches(self, folder: str, parts: Sequence[str], values: dict[str, str]) -> Iterator[Match]:
        """Files, folders and broken links alike."""
        if not parts:
            yield Match(folder, values)
        elif parts[0] == "**" and not exists_as_written(self.full(folder), "**", values):
            for inner in self._below(folder, ()):
                yield from self.matches(inner, parts[1:], values)
        else:
            for match in self._fitting(folder, parts, values):
                if len(parts) == 1:
                    yield match
                elif self._can_enter(match.path):
                    self.entered.append(match.values)
                    yield from self.matches(match.path, parts[1:], match.values)

    def names_in(self, folder: str) -> list[str]:
        """Without what systems and editors leave there."""
        try:
            return sorted(name for name in os.listdir(self.full(folder)) if not name.startswith((".", "~$")))
        except OSError as error:
            self.faults[folder or "."] = unreadable(error)
            return []

    def full(self, path: str) -> str:
        return os.path.join(self.above, path) or "."

    def _fitting(self, folder: str, parts: Sequence[str], values: dict[str, str]) -> Iterator[Match]:
        if exists_as_written(self.full(folder), parts[0], values):
            yield Match(os.path.join(folder, fill(parts[0], values)), values)
            return
        regex = regex_of(parts[0], values, self.shapes)
        groups = {name: _group(name) for name in PLACEHOLDER.findall(parts[0]) if name not in values}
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

    def _below(self, folder: str, visited: tuple[str, ...]) -> Iterator[str]:
        """Links are followed, but not back into a folder above them."""
        real = os.path.realpath(self.full(folder))
        if real not in visited:
            yield folder
            for name in self.names_in(folder):
                path = os.path.join(folder, name)
                if os.path.isdir(self.full(path)) if has_ending(name) else self._can_enter(path):
                    yield from self._below(path, (*visited, real))
