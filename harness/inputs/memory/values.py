"""From a caller's lists, arrays and tensors to numpy's arrays and plain labels. No tensor library is imported."""

import os
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness import limits
from harness.errors import BadFile, InputError
from harness.inputs.cells import parse_whole_number
from harness.inputs.labels import name_in_array, plain_spelling
from harness.wording import quoted

Label = str | int  # a name or an id
VideoName = str | int
BATCH_PADDING = -100  # what PyTorch's losses ignore
TOO_MANY_LABELS = (
    f"the labels pass the limit of {limits.CLASSES:,} classes of {limits.LABEL_CHARACTERS} characters. "
    "Are they frame numbers, or whole lines?"
)
_UNORDERED_OR_TEXT = (str, bytes, Mapping, AbstractSet)


def as_array(value: Any) -> NDArray[Any]:
    """A masked array stays one."""
    array = _converted(value)
    # JAX's bfloat16 reaches numpy as a type of its own.
    return array.astype(np.float32) if array.dtype.kind == "V" and "float" in array.dtype.name else array


def _converted(value: Any) -> NDArray[Any]:
    if isinstance(value, np.ndarray):
        return value if isinstance(value, np.ma.MaskedArray) else np.asarray(value)
    try:
        if _is_tensor(value):
            return _of_tensor(value)
        if not isinstance(value, list | tuple):
            return np.asarray(value)
        if value and _is_tensor(value[0]):
            return np.array([as_array(each) for each in value])
        # As objects, a list's names and ids stay apart; numpy would make text of both.
        has_names = any(issubclass(kind, str | bytes) for kind in set(map(type, value)))
        array = np.array(value, dtype=object if has_names else None)
        if array.dtype == object and not has_names and any(map(np.ndim, array.flat)):
            raise ValueError("its parts differ in shape")  # numpy before 1.24 only warns of that
        return array
    except (TypeError, ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise BadFile("type", f"cannot be read as an array ({cause}). Pass a list, an array or a tensor.") from None


def _is_tensor(value: Any) -> bool:
    return hasattr(type(value), "detach") and hasattr(value, "cpu")


def _of_tensor(tensor: Any) -> NDArray[Any]:
    tensor = tensor.detach().cpu()
    try:
        return np.asarray(tensor)
    except TypeError:  # numpy has no bfloat16 or float8, and float32 holds both exactly
        return np.asarray(tensor.float())


def videos_in(argument: str, batch: Any) -> list[Any]:
    """A batch's items, along its first axis."""
    try:
        if _is_tensor(batch):
            batch = batch.unbind() if getattr(batch, "is_nested", False) else as_array(batch)
    except BadFile as fault:
        raise InputError(f"{argument} {fault.text}") from None
    if isinstance(batch, _UNORDERED_OR_TEXT) or not isinstance(batch, Iterable) or getattr(batch, "ndim", 1) == 0:
        raise InputError(f"{argument} must be a list of videos, or an array or tensor whose first axis is the batch.")
    videos = list(batch)
    if videos and argument != "mask" and (np.isscalar(videos[0]) or getattr(videos[0], "ndim", 1) == 0):
        remedy = "To score one video, put it in a list: [labels]."
        raise InputError(f"{argument} must be a list of videos, but its first item is a single value. {remedy}")
    return videos


def plain_label(value: Any) -> Label:
    """An id as an int, and a name as a file's would be read: "a\\n" is "a", and "0.0" is "0"."""
    if isinstance(value, str | bytes):
        if len(name := name_in_array(value)) > limits.LABEL_CHARACTERS:
            raise BadFile("size", TOO_MANY_LABELS)
        return plain_spelling(name)
    if _is_whole(value):
        return int(value)
    remedy = "For scores, set `class_axis`, or pass their argmax." if isinstance(value, Real) else "Correct it."
    raise BadFile("label", f"holds {quoted(repr(value))}, which is no name or id. {remedy}")


def are_ids(labels: Iterable[Label]) -> bool:
    """Also as text: ids that were read from a file and never converted are still ids."""
    return all(isinstance(label, int) or parse_whole_number(label) is not None for label in labels)


def in_order(labels: Iterable[Label]) -> list[Label]:
    return sorted(labels, key=lambda label: (isinstance(label, str), label))


def is_negative(label: Label) -> bool:
    return (label if isinstance(label, int) else parse_whole_number(label) or 0) < 0


def items_of(given: Any) -> list[Any]:
    """The plain values of a collection, or of one value that stands alone."""
    if _is_tensor(given) or isinstance(given, np.ndarray | np.generic):
        given = as_array(given).tolist()
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return [given]
    return [as_array(item).tolist() if _is_tensor(item) or hasattr(item, "dtype") else item for item in given]


def video_names(videos: Any) -> list[VideoName]:
    if isinstance(videos, Mapping | AbstractSet):
        raise BadFile("name", "must be a list, in the order of the batch.")
    return [_video_name(name) for name in items_of(videos)]


def _video_name(name: Any) -> VideoName:
    if isinstance(name, str | bytes | os.PathLike):
        return os.fsdecode(name)
    if _is_whole(name):
        return int(name)
    if isinstance(name, list | tuple) and name:
        parts = video_names(name)
        return parts[0] if len(parts) == 1 else "/".join(map(str, parts))
    raise BadFile("name", f"holds {quoted(repr(name))}. Give each video's name, or its index in the dataset.")


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral | np.bool_) or (isinstance(value, Real) and float(value).is_integer())
