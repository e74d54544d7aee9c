"""Helpers that put counts, lists, names and commands into the words of a message."""

import difflib
import os
import re
import shlex
from collections.abc import Iterable, Sequence

SHOWN = 5  # items of a list, or messages of one kind, that are spelled out


def printable(text: str) -> str:
    """Make control and invisible characters visible: they are often the very fault."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def quoted(value: object, longest: int = 60) -> str:
    text = str(value)
    return f'"{text}"' if len(text) <= longest else f'"{text[:longest]}..."'


def command_line(words: Iterable[object]) -> str:
    """A command to suggest, quoted so that it can be pasted into a POSIX shell and into cmd.exe alike."""
    return " ".join(_shell_word(str(word)) for word in words)


def _shell_word(word: str) -> str:
    if re.fullmatch(r"[\w@+=:,./-]+", word):
        return word
    # Double quotes do not protect these in a POSIX shell, and no spelling suits both, so this system's is used.
    if os.name != "nt" and re.search(r'[$`!"]|\\(\\|\n|\Z)', word):
        return shlex.quote(word)
    return '"' + re.sub(r'(\\*)("|\Z)', lambda found: found[1] * 2 + found[2] * 2, word) + '"'


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = SHOWN) -> str:
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def in_prose(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def nearest(word: str, choices: Iterable[str], most: int = 1, cutoff: float = 0.6) -> list[str]:
    by_lower_case = {choice.casefold(): choice for choice in choices}
    return [by_lower_case[match] for match in difflib.get_close_matches(word.casefold(), by_lower_case, most, cutoff)]


def suggestion(word: str, choices: Iterable[str], most: int = 1) -> str:
    """The remedy for an unknown name: the nearest ones, or else those there are."""
    known = list(choices)
    if close := nearest(word, known, most):
        return f"Did you mean {' or '.join(f'`{choice}`' for choice in close)}?"
    return f"Choose from: {listed(known, 20)}."
