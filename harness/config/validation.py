"""Checking a section against the types of a dataclass's fields, down to its innermost keys.

Every fault is reported at its own line, and checking goes on. A type says how a value is written:

    a dataclass       a mapping of its fields
    dict[K, V]        a mapping whose keys the user chooses
    tuple[X, ...]     a list
    A | B             the first of these that fits
    Section           a mapping that the caller checks itself
"""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta

from harness import limits
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import nearest, quoted, suggestion


class Fault(Exception):
    """Why a value of the right type cannot be used. Its text follows the key's name."""


class Written(NamedTuple):
    """Marks a field that is written as another type.

    `read` gives the field's value. It raises ValueError if the value does not fit the description, or else a Fault.
    """

    hint: Any
    read: Callable[[Any], Any]
    description: str


def as_tuple(value: object) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


# A description finishes the sentence "`key` must be ...".
Text = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f\ud800-\udfff]+\Z", description="text on one line")]
Texts = Annotated[tuple[Text, ...], Meta(description="a list of names, such as [a, b]")]
SomeTexts = Annotated[tuple[Text, ...], Meta(min_length=1, description="a list of one or more names, such as [a, b]")]
OneOrMore = Annotated[tuple[str, ...], Written(Text | SomeTexts, as_tuple, "a name, or a list of one or more names")]
_SomeCells = Annotated[tuple[str, ...], Meta(min_length=1)]
Cells = Annotated[tuple[str, ...], Written(str | _SomeCells, as_tuple, "a value, or a list of one or more")]
Count = Annotated[int, Meta(ge=0, description="a whole number, 0 or more")]
Step = Annotated[int, Meta(ge=1, le=limits.FRAMES, description=f"a whole number from 1 to {limits.FRAMES:,}")]

_SWITCHES = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_MISFITS = (msgspec.ValidationError, ValueError)


def checked(section: Section, form: type, *, log: Log, **types: object) -> dict[str, Any]:
    """Return the section's valid values, as the types of the form's fields. `types` adds keys, or replaces types."""
    known = _hints(form) | types
    defaults = {field.name: field.default for field in dataclasses.fields(form)}
    values = {}
    for key, value in section.items():
        if key not in known:
            log.error(section.place(key), f"unknown key `{key}`. {suggestion(key, known)}")
        elif value is not None or defaults.get(key) not in (None, (), "", dataclasses.MISSING):
            values[key] = converted(section, key, known[key], log)
    return {key: value for key, value in values.items() if value is not None}


def converted(section: Section, key: str, hint: object, log: Log) -> Any:
    """Return a key's value as the given type, or None after logging why it is not."""
    return _converted(section[key], hint, f"`{key}`", section.place(key), log)


def subsection(parent: Section, key: str, example: str, log: Log) -> Section:
    """Return the mapping under a key, or an empty one if there is none."""
    value = parent.get(key)
    if isinstance(value, Section):
        return value
    if value not in (None, []):
        log.error(parent.place(key), f"`{key}` must be a mapping, such as {example}.")
    return Section(parent.place(key))


def is_name(name: str, place: str, log: Log) -> bool:
    """Check a name that the user chose, and that tables will show."""
    if name.strip() and name.isprintable():
        return True
    log.error(place, f"the name {quoted(name)} is empty or holds a control character. Rename it.")
    return False


@cache
def _hints(form: type) -> dict[str, object]:
    return get_type_hints(form, include_extras=True)


def _converted(value: object, hint: object, subject: str, place: str, log: Log) -> Any:
    try:
        return _convert(value, hint, log)
    except _MISFITS:
        log.error(place, f"{subject} must be {_description(hint)}, but is {_shown(value)}.{_correction(value, hint)}")
    except Fault as fault:
        log.error(place, f"{subject} {fault}")
    return None


def _convert(value: Any, hint: Any, log: Log) -> Any:
    """Raise one of _MISFITS if the value does not fit. A fault within a mapping is logged at its key instead."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint is Any:
        return value
    if origin is Annotated and isinstance(parts[-1], Written):
        return parts[-1].read(_convert(value, parts[-1].hint, log))
    if origin is Annotated and get_origin(parts[0]) in (dict, Union, UnionType):
        return _convert(value, parts[0], log)
    if origin in (Union, UnionType):
        for option in _options(hint):
            with suppress(*_MISFITS):
                return _convert(value, option, log)
        raise ValueError
    if origin is tuple:
        return tuple(_convert(item, parts[0], log) for item in _expect(value, list))
    if origin is dict:
        return _convert_mapping(_as_section(value), parts[0], parts[1], log)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return hint(**checked(_as_section(value), hint, log=log))
    if origin is None and hint not in (str, int, float, bool):
        return _expect(value, hint)
    if hint is bool and isinstance(value, str):
        value = _SWITCHES.get(value.lower(), value)
    return msgspec.convert(value, hint, strict=False)


def _convert_mapping(section: Section, key_hint: object, hint: object, log: Log) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in section.items():
        if _converted(key, key_hint, "this key", section.place(key), log) is None:
            continue
        if value is None and NoneType in get_args(hint):
            values[key] = None
            continue
        if value is None and hint == Cells:
            value = section.nulls.get(key, "")  # as in `where: {rater: null}`, which means that very word
        elif value is None and dataclasses.is_dataclass(hint):
            value = Section(section.place(key))
        if (result := _converted(value, hint, f"`{key}`", section.place(key), log)) is not None:
            values[key] = result
    return values


def _expect(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise ValueError
    return value


def _as_section(value: object) -> Section:
    section: Section = Section("") if value == [] else _expect(value, Section)
    return section


def _options(union: object) -> list[object]:
    return [option for option in get_args(union) if option is not NoneType]


def _description(hint: object) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return str(parts[-1].description)
    if origin is Literal:
        return " or ".join(f"`{choice}`" for choice in parts)
    if origin in (Union, UnionType):
        return " or ".join(map(_description, _options(hint)))
    if origin is tuple:
        return f"a list, in [ ], of {_description(parts[0])}"
    if dataclasses.is_dataclass(hint):
        return f"a mapping with the keys {', '.join(field.name for field in dataclasses.fields(hint))}"
    return "`true` or `false`" if hint is bool else "text" if hint is str else "a mapping"


def _shown(value: object) -> str:
    if isinstance(value, list):
        return quoted(f"[{', '.join(item if isinstance(item, str) else '...' for item in value[:20])}]")
    if isinstance(value, dict):
        return "another mapping"
    return quoted(value) if value else "empty"


def _correction(value: object, hint: object) -> str:
    """Suggest the choice that a misspelt word is nearest to, or the quotes that keep a backslash."""
    if isinstance(value, str) and not value.isprintable():
        return " If it has a backslash, as LaTeX does, put it in single quotes."
    choices = _choices(hint)
    words = [word for word in (value if isinstance(value, list) else [value]) if isinstance(word, str)]
    close = [match for word in words[:20] if word not in choices for match in nearest(word, choices)]
    return f" Did you mean `{close[0]}`?" if close else ""


def _choices(hint: object) -> list[str]:
    if get_origin(hint) is Literal:
        return [str(choice) for choice in get_args(hint)]
    return [choice for part in get_args(hint) for choice in _choices(part)]
