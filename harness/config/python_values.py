"""A dict from Python, in the form that a YAML file would have given."""

import os
from collections.abc import Mapping
from dataclasses import fields
from numbers import Real
from typing import Any

import numpy as np

from harness import limits
from harness.config.model import Model
from harness.config.source import InMemory, Source
from harness.config.yaml_file import Section
from harness.errors import InputError

Way = tuple[str, ...]  # the keys from a benchmark down to a value, with "" for a place in a list


def section_of(keys: Mapping[Any, object], place: str, way: Way = ()) -> Section:
    """Convert a dict. A key's place is as the caller would write it, such as benchmark['models']['ours']."""
    section = Section(place)
    for key, value in keys.items():
        key_place = f"{place}[{key!r}]"
        name = plain_value(key, key_place, (*way, ""))
        if not isinstance(name, str) or name in section:
            raise InputError(f"{key_place}: a key must be a name or a number, and stand once. Rename it.")
        section.put(name, plain_value(value, key_place, (*way, name)), key_place)
    return section


def plain_value(value: Any, place: str, way: Way) -> Any:
    """Return text, a list of plain values or a Section. Labels in memory stay as they are."""
    if len(way) > limits.YAML_DEPTH:
        raise InputError(f"{place[:200]}: is nested deeper than the limit of {limits.YAML_DEPTH}. Flatten it.")
    match way:
        case ("models", _, "predictions") | ("models", _, "datasets", _, "predictions") if value is not None:
            if not (callable(value) or hasattr(value, "keys")):
                remedy = "Give a dict from each video to its labels, or a function (dataset, split, video)."
                raise InputError(f"{place}: is a {type(value).__name__}. {remedy}")
            return InMemory("predictions", value)
        case ("models", _) if callable(value) or _holds_videos(value, Model):
            return section_of({"predictions": value}, place, way)
        case ("datasets", _, "ground_truth") if _holds_videos(value, Source):
            return InMemory("ground_truth", value)
        case ("datasets", _, "ground_truth") if callable(value) or (isinstance(value, Mapping) and not value):
            raise InputError(f"{place}: names no video. Give a dict from each video to its labels, or a path.")
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Real):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return section_of(value, place, way)
    if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim):
        return [plain_value(item, place, (*way, "")) for item in value]
    remedy = "Give text, a number, a path, a list or a dict. Labels go under `predictions` or `ground_truth`."
    raise InputError(f"{place}: is a {type(value).__name__}. {remedy}")


def _holds_videos(value: Any, form: type) -> bool:
    """Tell whether it is a mapping from videos to labels, rather than the keys of `form`."""
    if not hasattr(value, "keys") or not (names := list(value.keys())):
        return False
    # A video may be called `end`. A misspelt `path` has text, and should get its spelling.
    keys = {key.name for key in fields(form)}.intersection(names)
    is_keys = {"path", "predictions", "datasets"}.intersection(names) or 2 * len(keys) > len(names)
    return not is_keys and not isinstance(value[names[0]], str | os.PathLike)
