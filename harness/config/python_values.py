"""A dict from Python, in the form that a YAML file would have given."""

import os
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from harness import limits
from harness.config.yaml_file import Section
from harness.problems import InputError


def section_of(keys: Mapping[Any, object], place: str, depth: int = 0) -> Section:
    """A key's place is the way to it, such as benchmark['models']['ours']."""
    section = Section(place)
    for key, value in keys.items():
        own_place = f"{place}[{key!r}]"
        name = _value(key, own_place, depth + 1)
        if not isinstance(name, str) or name in section:
            raise InputError(f"{own_place}: a key must be a name or a number, and stand once. Rename it.")
        section.put(name, _value(value, own_place, depth + 1), own_place)
    return section


def _value(value: object, place: str, depth: int) -> object:
    if depth > limits.YAML_DEPTH:
        raise InputError(f"{place[:200]}: is nested deeper than the limit of {limits.YAML_DEPTH}. Flatten it.")
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Real):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return section_of(value, place, depth)
    if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim):
        return [_value(item, place, depth + 1) for item in value]
    remedy = "Give text, a number, a path, a list or a dict; to score arrays, use harness.score."
    raise InputError(f"{place}: is a {type(value).__name__}. {remedy}")
