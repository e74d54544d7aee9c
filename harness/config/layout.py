"""How a file is cut into rows and columns: the keys that labels, mappings, split lists and `video_info` share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from harness.config.validation import Nested, Text, Texts, checked, converted, subsection
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import quoted, suggestion

ColumnRoles = tuple[str, ...] | dict[str, tuple[str, ...]]  # roles by position, or each role's headings
NESTED = {"columns": Nested, "where": Nested, "separator": Nested}  # for `checked`; `layout_values` reads them
MAY_REPEAT = ("label", "name", "scores")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Layout:
    path: Text = ""
    columns: ColumnRoles = ()
    header: bool | None = None
    separator: str | None = None
    where: dict[str, tuple[str, ...]] = field(default_factory=dict)
    rows: Text | None = None
    sheet: Text | None = None

    @property
    def roles(self) -> set[str]:
        """With `video` where the path to a JSON file's rows names it."""
        return set(self.columns) - {"_"} | ({"video"} if "{video}" in (self.rows or "") else set())


def as_layout(given: str | Layout) -> Layout:
    return Layout(given) if isinstance(given, str) else given


def read_layout(parent: Section, key: str, roles: Sequence[str], log: Log) -> str | Layout | None:
    """A path alone, or a path with its keys."""
    section = parent[key]
    if not isinstance(section, Section):
        path: str | None = converted(parent, key, Text, log)
        return path
    if section.get("path") is None:
        log.error(parent.place(key), f"`path` is missing from `{key}`. Say where the file is.")
    return Layout(**checked(section, Layout, log=log, **NESTED) | layout_values(section, roles, log))


def layout_values(section: Section, roles: Sequence[str], log: Log) -> dict[str, Any]:
    """The checked values of the keys in NESTED."""
    where = subsection(section, "where", "{annotator: r1}", log)
    return {
        "columns": _columns(section, roles, log),
        "where": {heading: _one_or_more(where, heading, log) for heading in where},
        "separator": _separator(section, log),
    }


def _columns(section: Section, roles: Sequence[str], log: Log) -> ColumnRoles:
    given, place = section.get("columns"), section.place("columns")
    columns: ColumnRoles = ()
    if isinstance(given, Section):
        columns = {role: _one_or_more(given, role, log) for role in given}
        used = [role for role, headings in columns.items() for _ in headings]
        known = list(roles)
    else:
        columns = (converted(section, "columns", Texts, log) or ()) if given else ()
        used, known = list(columns), [*roles, "_"]
    faults = [f"has no role `{role}`. {suggestion(role, known)}" for role in columns if role not in known]
    once = [role for role in roles if role not in MAY_REPEAT]
    faults += [f"has `{role}` twice. Keep one, and skip others with `_`." for role in once if used.count(role) > 1]
    if isinstance(columns, tuple) and "scores" in columns[:-1]:
        faults.append("must end with `scores`, which takes all remaining columns. Or give the columns by name.")
    for fault in faults:
        log.error(place, f"`columns` {fault}")
    return () if faults else columns


def _one_or_more(section: Section, key: str, log: Log) -> tuple[str, ...]:
    value = section.nulls.get(key, "") if section[key] is None else section[key]
    if isinstance(value, str):
        return (value,)
    if value == []:
        log.error(section.place(key), f"`{key}` is an empty list. Give it a value.")
    return converted(section, key, Texts, log) or ()


def _separator(section: Section, log: Log) -> str | None:
    given = section.get("separator")
    if given is None:
        return None
    separator = _SEPARATOR_NAMES.get(given, given) if isinstance(given, str) else ""
    if len(separator) == 1 and not separator.isalnum() and separator not in '"\r\n\0':
        return separator
    text = f"`separator` must be `tab`, `space` or one mark in quotes, such as ',', but is {quoted(given)}."
    log.error(section.place("separator"), text)
    return None
