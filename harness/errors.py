"""Problems and warnings as data, so that all of them reach the user at once."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.wording import SHOWN, counted, printable

NAMED = 10  # further messages of one kind whose place is still given
_ABSENT = "absent"  # the kind of a problem that `Log.absent` tells
SAID_ONCE = "said once"  # begins the kind of a message that one cause would repeat for every file or split

PlaceInFile = int | str  # where in a file: a line's number, or the way within a JSON file or an archive


class InputError(ValueError):
    """Bad input. `problems` holds a line for each: its place, its cause and its remedy."""

    def __init__(self, message: str, problems: Sequence[str] = (), warnings: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems) or (message,)
        self.warnings = tuple(warnings)


class InputWarning(UserWarning):
    """Input that was scored, but may not be what was meant."""


class BadFile(Exception):
    """What is wrong with one file. The caller knows which file, and logs it; `culprit` names another one instead."""

    def __init__(self, kind: str, text: str, line: PlaceInFile | None = None, *, culprit: str | None = None) -> None:
        super().__init__(text)
        self.kind, self.text, self.line, self.culprit = kind, text, line, culprit


@dataclass
class Messages:
    """Messages by scope and kind. A fault that thousands of files share stays a few lines long."""

    kept: dict[tuple[str, str], list[tuple[str, str]]] = field(default_factory=dict)
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, scope: str, kind: str, place: str, text: str) -> None:
        kept = self.kept.setdefault((scope, kind), [])
        if (place, text) not in kept and not (kept and kind.startswith(SAID_ONCE)):
            self.counts[scope, kind] += 1
            if len(kept) < SHOWN + NAMED:
                kept.append((place, text))

    def absorb(self, other: "Messages") -> None:
        for key, kept in other.kept.items():
            for place, text in kept:
                self.add(*key, place, text)
            self.counts[key] += other.counts[key] - len(kept)

    def by_scope(self) -> dict[str, list[str]]:
        scopes: dict[str, list[str]] = {}
        for (scope, kind), kept in self.kept.items():
            lines = scopes.setdefault(scope, [])
            lines += [printable(f"{place}: {text}" if place else text) for place, text in kept[:SHOWN]]
            if more := self.counts[scope, kind] - len(kept[:SHOWN]):
                places = ", ".join(place for place, _ in kept[SHOWN:]) + (", ..." if more > NAMED else "")
                lines.append(printable(f"and {more:,} more of this kind: {places}"))
        return scopes

    def lines(self) -> list[str]:
        return [f"{scope}: {line}" if scope else line for scope, lines in self.by_scope().items() for line in lines]

    def count(self, scope: str) -> int:
        return sum(count for (owner, _), count in self.counts.items() if owner == scope)


@dataclass(frozen=True)
class Log:
    """Gathers problems and warnings. `about` gives a view of the same log that files them under a heading."""

    scope: str = ""
    problems: Messages = field(default_factory=Messages)
    warnings: Messages = field(default_factory=Messages)
    files_read: "array[int]" = field(default_factory=lambda: array("q"))  # not a set: a sweep reads half a million

    def about(self, scope: str) -> "Log":
        return Log(scope, self.problems, self.warnings, self.files_read)

    def error(self, place: str, text: str, kind: str = "") -> None:
        self.problems.add(self.scope, kind or text, place, text)

    def absent(self, place: str, text: str) -> None:
        self.error(place, text, _ABSENT)

    def warn(self, place: str, text: str, kind: str = "") -> None:
        self.warnings.add(self.scope, kind or text, place, text)

    def bad_file(self, path: object, fault: BadFile) -> None:
        self.error(fault.culprit or located(path, fault.line), fault.text, fault.kind)

    def absorb(self, other: "Log") -> None:
        self.problems.absorb(other.problems)
        self.warnings.absorb(other.warnings)
        self.files_read.extend(other.files_read)

    @property
    def failed(self) -> bool:
        """Whether this scope has a problem."""
        return self.problems.count(self.scope) > 0

    @property
    def has_absences(self) -> bool:
        """Whether any scope lacks a split, or all of its data."""
        return any(kind == _ABSENT for _, kind in self.problems.counts)

    def raise_problems(self, advice: str = "") -> None:
        blocks = []
        for scope, lines in self.problems.by_scope().items():
            heading = counted(self.problems.count(scope), "problem") + (f" in {scope}" if scope else "")
            blocks.append("\n  ".join([heading, *lines]))
        if blocks:
            message = "\n".join([*blocks, advice]).rstrip()
            raise InputError(message, self.problems.lines(), self.warnings.lines())


def located(path: object, line: PlaceInFile | None) -> str:
    return f"{path}:{line}" if line else str(path)
