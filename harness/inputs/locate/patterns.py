"""What on disk fits a path with placeholders, `*` and `**`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from harness.config.source import fill
from harness.files import broken_link, unreadable
from harness.inputs.cells import composed
from harness.problems import BadFile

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


def has_ending(part: str) -> bool:
    return _ENDING.search(part) is not None


def any_of(names: Iterable[str]) -> str:
    """The longest first: in `take_2_left`, the video is take_2 and not take."""
    return "|".join(re.escape(name) for name in sorted(map(composed, names), key=len, reverse=True)) or "(?!)"


def regex_of(part: str, values: Mapping[str, str], shapes: Mapping[str, str]) -> re.Pattern[str]:
    """For names as `composed` gives them. A file's ending fits in any letter case."""
    regex, pieces = "", _PIECE.split(part)
    for index, piece in enumerate(pieces):
        name = piece[1:-1]
        if index == len(pieces) - 1 and (ending := _ENDING.search(piece)):
            regex += f"{re.escape(composed(piece[: ending.start()]))}(?i:{re.escape(ending[0])})"
        elif index % 2 == 0:
            regex += re.escape(composed(piece))
        elif piece.startswith("*"):
            before = _NOT_IN_A_NUMBER if "".join(pieces[:index]).endswith("{video}") else ""
            after = _NOT_IN_A_NUMBER if "".join(pieces[index + 1 :]).startswith("{video}") else ""
            regex += f"{before}.*?{after}"
        elif name in values:
            regex += re.escape(composed(values[name]))
        else:
            regex += f"(?P={name})" if f"(?P<{name}>" in regex else f"(?P<{name}>{shapes.get(name, '.+?')})"
    return re.compile(regex, re.DOTALL)


def runs_on(part: str, names: Iterable[str], video: str, values: Mapping[str, str]) -> bool:
    """Whether a `*` or {view} beside {video} fits only by taking letters or digits that touch the video's name."""
    before = r"(?<![^\W_])" if "*{video}" in part or "{view}{video}" in part else ""
    after = r"(?![^\W_])" if "{video}*" in part or "{video}{view}" in part else ""
    if not (before or after):
        return False
    apart = regex_of(part, values, {"video": before + any_of([video]) + after})
    return not any(apart.fullmatch(composed(name)) for name in names)


@dataclass
class Walk:
    """Its paths are as the user would write them, and start at `above`."""

    shapes: Mapping[str, str]  # what each open placeholder may be, as a regular expression
    above: str = ""
    faults: dict[str, BadFile] = field(default_factory=dict)  # folders that could not be entered
    passed_over: list[str] = field(default_factory=list)  # names that did not fit a path's last part
    entered: list[dict[str, str]] = field(default_factory=list)  # the values of each folder on the way

    def matches(self, folder: str, parts: Sequence[str], values: dict[str, str]) -> Iterator[Match]:
        """Files, folders and broken links alike."""
        if not parts:
            yield Match(folder, values)
        elif parts[0] == "**":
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
        path = os.path.join(folder, fill(parts[0], values))
        if not is_open(parts[0], values) and os.path.lexists(self.full(path)):
            yield Match(path, values)
            return
        regex = regex_of(parts[0], values, self.shapes)
        for name in self.names_in(folder):
            if found := regex.fullmatch(composed(name)):
                yield Match(os.path.join(folder, name), values | found.groupdict())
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
