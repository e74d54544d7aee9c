"""What tables and figures have in common: a name that becomes a file's, and a choice of rows and datasets."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from harness.config.validation import Texts, converted, is_name
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import quoted, suggestion


def read_rows(section: Section, log: Log) -> dict[str, tuple[str, ...]]:
    given = section.get("rows")
    if given is None:
        return {}
    if isinstance(given, Section):
        titles = [title for title in given if not title or is_name(title, given.place(title), log)]
        groups = {title: converted(given, title, Texts, log) for title in titles}
    else:
        groups = {"": converted(section, "rows", Texts, log)}
    if not groups or () in groups.values():
        log.error(section.place("rows"), "`rows`, or one of its groups, is empty. Name its rows, or remove it.")
    return {title: names for title, names in groups.items() if names}


def check_repeats(lists: Mapping[str, Sequence[str]], section: Section, log: Log) -> None:
    for key, names in lists.items():
        if twice := [each for index, each in enumerate(names) if each in names[:index]]:
            log.error(section.place(key), f"`{key}` names {quoted(twice[0])} twice. Keep one.")


def check_datasets(names: Sequence[str], known: Collection[str] | None, place: str, log: Log) -> None:
    """`known` is None where some datasets could not be read."""
    for name in names:
        if known is not None and name not in known:
            log.error(place, f"the benchmark has no dataset {quoted(name)}. {suggestion(name, known)}")


def is_file_name(name: str, noun: str, taken: Iterable[str], place: str, log: Log) -> bool:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 ._-]{0,99}", name):
        remedy = "Use only English letters, digits, spaces, `.`, `_` and `-`, and begin with a letter or digit."
        log.error(place, f"the {noun}'s name {quoted(name)} would be its files' name. {remedy}")
    elif name.casefold() in [each.casefold() for each in taken]:
        log.error(place, f"another {noun} is already written as {quoted(name)}. Rename this one.")
    else:
        return True
    return False
