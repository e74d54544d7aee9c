"""Read one video's labels from a list, an array, a DataFrame or a tensor. No tensor library is imported.

The evaluator and `run` both read through this module, so they agree on what a label is.
"""

import re
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness import limits
from harness.errors import BadFile
from harness.inputs.cells import parse_whole_number
from harness.inputs.decoders.arrays import decode_array
from harness.inputs.decoders.decoded import Context, Decoded
from harness.inputs.formats.content import check_frames
from harness.inputs.labels import name_in_array
from harness.inputs.scores import best_classes
from harness.scoring.segments import Flags, Ints, from_runs, runs_of
from harness.wording import quoted

Label = str | int  # a name or an id
LAST_STAGE = "If the model gives several stages, pass the last: `outputs[-1]`."
BATCH_AXES = "The batch counts as axis 0: give 1 for (B, C, T), or 2 for (B, T, C)."
_VIDEO_AXES = "Count one video's axes: give 0 for (C, T), or 1 for (T, C)."


class Frames(NamedTuple):
    """One side of a video, as it was given."""

    values: NDArray[Any]  # labels of the shape (T,), or scores of the shape (T, C)
    is_real: Flags | None = None  # false where a masked array hides a frame
    headings: list[Label] | None = None  # the class of each column of scores, where a DataFrame names them


class Runs(NamedTuple):
    """Like `Segments`, but with the labels themselves in place of class numbers."""

    labels: list[Label]
    ends: Ints

    @property
    def lengths(self) -> Ints:
        return np.diff(self.ends, prepend=0)

    def key(self) -> tuple[tuple[Label, ...], bytes]:
        """Return a value by which runs can be compared and hashed."""
        return tuple(self.labels), self.ends.tobytes()


def decode_value(value: Any, context: Context) -> Decoded:
    """Decode one video of a model's `predictions` or a dataset's `ground_truth`."""
    labels, class_axis = context.labels, context.source.class_axis
    if class_axis is None:
        frames = read_labels(value, is_truth=labels.is_truth)
    else:
        frames = read_scores(value, class_axis, labels.names, in_batch=False)
    if np.ma.is_masked(value):
        raise BadFile("masked", "has masked frames. Leave out what pads it, and give a label for every frame.")
    if class_axis is None:
        runs = runs_in(frames.values)
    elif labels.ids and not frames.headings:  # the mapping says which class each column is
        return decode_array(np.asarray(as_array(value)), context)
    else:
        runs = runs_in(best_classes(frames.values.T), frames.headings)
    return Decoded(from_runs([labels.class_of_label(str(label)) for label in runs.labels], runs.ends))


def read_labels(video: Any, *, is_truth: bool) -> Frames:
    """Read a label for each frame. Axes of the size 1 are dropped."""
    array = _filled_array(video)
    if array.ndim > 1:
        if array.size != max(array.shape):
            remedy = "for one-hot labels" if is_truth else "for scores, set `class_axis`, or"
            raise BadFile("shape", f"has the shape {array.shape}. Give a label a frame; {remedy} pass their argmax.")
        array = array.reshape(-1)
    check_frames(len(array))
    return Frames(array.data, ~np.ma.getmaskarray(array)) if isinstance(array, np.ma.MaskedArray) else Frames(array)


def read_scores(video: Any, class_axis: int, classes: Collection[str], *, in_batch: bool) -> Frames:
    """Read a score for each class and frame. With `in_batch`, `class_axis` counts the batch as axis 0."""
    array = _filled_array(video)
    has_shape = f"has the shape {array.shape}"
    if array.dtype.kind not in "biuf":
        raise BadFile("type", "does not hold numbers. For labels, leave `class_axis` out.")
    if array.ndim == 1:
        remedy = "For labels, leave `class_axis` out" + ("; to score one video, put it in a list" if in_batch else "")
        raise BadFile("shape", f"{has_shape}, but scores have an axis of frames and one of classes. {remedy}.")
    if sum(size > 1 for size in array.shape) > 2:
        raise BadFile("shape", f"{has_shape}, but one video's scores are (C, T) or (T, C). {LAST_STAGE}")
    axis = class_axis - 1 if in_batch and class_axis > 0 else class_axis
    if not -array.ndim <= axis < array.ndim:
        remedy = BATCH_AXES if in_batch else _VIDEO_AXES
        raise BadFile("shape", f"{has_shape}, so `class_axis={class_axis}` is none of its axes. {remedy}")
    if array.shape[axis] == 1:
        text = f"{has_shape}, so `class_axis={class_axis}` gives it only one class."
        raise BadFile("shape", f"{text} Name the axis of the classes; for labels, leave it out.")
    scores = np.moveaxis(array, axis, -1).reshape(-1, array.shape[axis])
    check_frames(len(scores))
    if isinstance(scores, np.ma.MaskedArray):
        hidden = np.ma.getmaskarray(scores)  # a class that alone is masked cannot win
        return Frames(np.where(hidden, -np.inf, scores.data), np.asarray(~hidden.all(axis=1)))
    return Frames(scores, headings=_class_headings(video.axes[axis], classes) if hasattr(video, "axes") else None)


def _class_headings(headings: Iterable[Any], classes: Collection[str]) -> list[Label] | None:
    """Return the classes that a DataFrame's headings name, or None if they only count the columns, as p0, p1 do."""
    labels = [plain_label(heading) for heading in headings]
    numbers = [int(found[0]) if (found := re.search("[0-9]+", str(label))) else None for label in labels]
    from_zero = list(range(len(labels)))
    only_count = numbers in (from_zero, [number + 1 for number in from_zero])
    are_classes = labels != from_zero and all(str(label) in classes for label in labels)
    return None if only_count and not are_classes else labels


def runs_in(frames: NDArray[Any], headings: list[Label] | None = None) -> Runs:
    """Find the runs of equal labels. With `headings`, each frame holds the number of a column."""
    try:
        values, ends = runs_of(frames)
        written = values.tolist()
        if frames.dtype.kind in "iu" and not headings:
            return Runs(written, ends)
        plain = {value: headings[value] if headings else plain_label(value) for value in dict.fromkeys(written)}
    except (TypeError, ValueError, RuntimeError) as error:
        raise BadFile("type", f"is not a flat sequence of labels ({error}). Pass a list or an array.") from None
    return joined_runs([plain[value] for value in written], ends)


def joined_runs(labels: list[Label], ends: Ints) -> Runs:
    """Make one run of neighbours that have the same label."""
    joined, stops = runs_of(np.array(labels, dtype=object))
    return Runs(joined.tolist(), ends[stops - 1])


def plain_label(value: Any) -> Label:
    """Read a label as a file's would be read: 3, 3.0 and "3" are one id, and "cut\\n" is the name "cut"."""
    if isinstance(value, str | bytes):
        name = name_in_array(value)
        if len(name) > limits.LABEL_CHARACTERS:
            text = f"holds a label of more than {limits.LABEL_CHARACTERS} characters."
            raise BadFile("size", f"{text} If the labels are whole lines, split them.")
        number = parse_whole_number(name)
        return name if number is None else number
    if is_whole_number(value):
        return int(value)
    remedy = "For scores, set `class_axis`, or pass their argmax." if isinstance(value, Real) else "Correct it."
    raise BadFile("label", f"holds {quoted(repr(value))}, which is no name or id. {remedy}")


def is_whole_number(value: Any) -> bool:
    return isinstance(value, Integral | np.bool_) or (isinstance(value, Real) and float(value).is_integer())


def in_order(labels: Iterable[Label]) -> list[Label]:
    """Sort ids by their value, and names after them."""
    return sorted(labels, key=lambda label: (isinstance(label, str), label))


def items_of(given: Any) -> list[Any]:
    """Return the items of a collection as Python values. A single value counts as a collection of one."""
    if is_tensor(given) or isinstance(given, np.ndarray | np.generic):
        given = as_array(given).tolist()
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return [given]
    return [as_array(item).tolist() if hasattr(item, "dtype") else item for item in given]


def is_tensor(value: Any) -> bool:
    return hasattr(type(value), "detach") and hasattr(value, "cpu")


def as_array(value: Any) -> NDArray[Any]:
    """Convert a list or a tensor to an array. A masked array stays one."""
    try:
        if type(value) is np.ndarray or isinstance(value, np.ma.MaskedArray):
            array = value
        elif is_tensor(value):
            array = _tensor_as_array(value.detach().cpu())
        elif isinstance(value, list | tuple):
            array = _list_as_array(value)
        else:
            array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise BadFile("type", f"cannot be read as an array ({cause}). Pass a list, an array or a tensor.") from None
    # JAX's bfloat16 reaches numpy as a type of its own.
    return array.astype(np.float32) if array.dtype.kind == "V" and "float" in array.dtype.name else array


def _tensor_as_array(tensor: Any) -> NDArray[Any]:
    try:
        return np.asarray(tensor)
    except TypeError:  # numpy has no bfloat16 or float8, and float32 holds both exactly
        return np.asarray(tensor.float())


def _list_as_array(items: list[Any] | tuple[Any, ...]) -> NDArray[Any]:
    if items and is_tensor(items[0]):
        return np.array([as_array(item) for item in items])
    # Beside a name, numpy would turn None and NaN into names too.
    has_names = any(issubclass(kind, str | bytes) for kind in set(map(type, items)))
    array = np.array(items, dtype=object if has_names else None)
    if array.dtype == object and not has_names and any(map(np.ndim, array.flat)):
        raise ValueError("its parts differ in shape")  # numpy before 1.24 only warns of that
    return array


def _filled_array(video: Any) -> NDArray[Any]:
    array = as_array(video)
    if array.ndim == 0:
        raise BadFile("shape", "is not a sequence of labels. Give a label for every frame.")
    if array.size == 0:
        raise BadFile("empty", "is empty. Give a label for every frame.")
    return array
