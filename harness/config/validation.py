"""Checking a section against the fields of a dataclass, key by key, so that every fault is reported."""

import dataclasses
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta

from harness import limits
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.wording import nearest, quoted, suggestion

# A description finishes the sentence "`key` must be ...".
Text = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f\ud800-\udfff]+\Z", description="text on one line")]
Texts = Annotated[tuple[Text, ...], Meta(description="a list of names, such as [a, b]")]
Count = Annotated[int, Meta(ge=0, description="a whole number, 0 or more")]
Step = Annotated[int, Meta(ge=1, le=limits.FRAMES, description=f"a whole number from 1 to {limits.FRAMES:,}")]
Nested = Any  # has keys of its own, which its owner checks

SWITCHES = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def checked(section: Section, *forms: type, log: Log, **types: object) -> dict[str, Any]:
    """The section's valid values, converted to the types of the forms' fields, or to `types` where given."""
    known = {name: hint for form in forms for name, hint in _hints(form).items()} | types
    defaults = {field.name: field.default for form in forms for field in dataclasses.fields(form)}
    values = {}
    for key, value in section.items():
        if key not in known:
            log.error(section.place(key), f"unknown key `{key}`. {suggestion(key, known)}")
        elif value is not None or defaults.get(key) not in (None, (), "", dataclasses.MISSING):
            values[key] = converted(section, key, known[key], log)
    return {key: value for key, value in values.items() if value is not None}


def converted(section: Section, key: str, hint: object, log: Log) -> Any:
    """A key's value as the given type, or None after logging why it is not."""
    try:
        return _convert(section[key], hint)
    except (msgspec.ValidationError, UnicodeError):
        log.error(section.place(key), _complaint(key, section[key], hint))
        return None


def subsection(parent: Section, key: str, example: str, log: Log) -> Section:
    """The mapping under a key; an empty one if there is none."""
    value = parent.get(key)
    if isinstance(value, Section):
        return value
    if value not in (None, []):
        log.error(parent.place(key), f"`{key}` must be a mapping, such as {example}.")
    return Section(parent.place(key))


def is_name(name: str, place: str, log: Log) -> bool:
    """Check a key that the user chose: the name of a model or a split."""
    if name.strip() and name.isprintable():
        return True
    log.error(place, f"the name {quoted(name)} is empty or holds a control character. Rename it.")
    return False


@cache
def _hints(form: type) -> dict[str, object]:
    return get_type_hints(form, include_extras=True)


def _convert(value: object, hint: object) -> object:
    if hint in (bool, bool | None) and isinstance(value, str):
        value = SWITCHES.get(value.lower(), value)
    # With `X | None`, msgspec would take the text "null" for None.
    options = get_args(hint)
    return msgspec.convert(value, options[0] if type(None) in options else hint, strict=False)


def _complaint(key: str, value: object, hint: object) -> str:
    if isinstance(value, list):
        found = quoted(f"[{', '.join(item if isinstance(item, str) else '...' for item in value[:20])}]")
    else:
        found = "empty" if value is None else "another mapping" if isinstance(value, dict) else quoted(value)
    choices = _choices(hint)
    words = [word for word in (value if isinstance(value, list) else [value]) if isinstance(word, str)]
    close = [match for word in words[:20] if word not in choices for match in nearest(word, choices)]
    return f"`{key}` must be {_description(hint)}, but is {found}." + (f" Did you mean `{close[0]}`?" if close else "")


def _choices(hint: object) -> list[str]:
    if get_origin(hint) is Literal:
        return [str(choice) for choice in get_args(hint)]
    return [choice for part in get_args(hint) for choice in _choices(part)]


def _description(hint: object) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return str(parts[-1].description)
    if origin is Literal:
        return " or ".join(f"`{choice}`" for choice in parts)
    if origin is tuple:
        return f"a list, in [ ], of {_description(parts[0])}"
    return "`true` or `false`" if hint is bool else _description(parts[0])
