"""An array or a JSON list, with a label for each frame or a score for each class and frame."""

from itertools import groupby
from operator import eq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.errors import BadFile
from harness.inputs.decoders.decoded import Context, Decoded
from harness.inputs.formats.content import check_frames, empty_file
from harness.inputs.labels import Labels, name_in_array
from harness.inputs.scores import NO_CLASS, best_classes
from harness.inputs.table.json_table import Node, described
from harness.scoring.segments import Ints, Segments, from_runs, runs_of


def decode_array(array: NDArray[Any], context: Context) -> Decoded:
    if array.ndim != 1:
        axes = array.ndim - array.shape.count(1)
        if axes > 2:
            raise BadFile("shape", f"has the shape {array.shape}. Save ids (T,), or one stage's scores (C, T).")
        if axes == 2 or (context.source.class_axis is not None and array.ndim):
            return _decode_scores(array, context)
        array = array.reshape(-1)
    run_values, ends = runs_of(array)
    known = context.labels.caches["array"]
    numbers = [
        known[value] if value in known else _class_of_value(value, context.labels) for value in run_values.tolist()
    ]
    return Decoded(_segments(numbers, ends))


def _segments(classes: list[int], ends: Ints) -> Segments:
    """Join equal neighbours only if there are any, which is rare and slow."""
    has_equal_neighbours = any(map(eq, classes, classes[1:]))
    return from_runs(classes, ends) if has_equal_neighbours else Segments(np.array(classes, np.int64), ends)


def _class_of_value(value: float | str | bytes, labels: Labels) -> int:
    if isinstance(value, str | bytes):
        label = name_in_array(value)
    elif float(value).is_integer():
        label = str(int(value))
    else:
        shown = "NaN" if np.isnan(value) else value
        raise BadFile("array", f"holds {shown}, which is not an id. Save whole ids (T,), or scores (C, T).")
    number = labels.caches["array"][value] = labels.class_of_label(label)
    return number


def _decode_scores(array: NDArray[Any], context: Context) -> Decoded:
    labels, ids, source = context.labels, context.labels.ids, context.source
    if array.dtype.kind in "US":
        raise BadFile("shape", f"holds text of shape {array.shape}. Save one name a frame.")
    if source.class_axis is None and _holds_intervals(array):
        remedy = "Save them as CSV, with `columns: [start, end, label]`. If they are scores, give `class_axis`."
        raise BadFile("shape", f"its rows {array.shape} look like intervals, which are not read from arrays. {remedy}")
    has_class_axis = ids is not None and len(ids.names) in array.shape
    if array.dtype.kind != "b" and not has_class_axis and array.max() > 1 and (array == array.round()).all():
        text = f"holds whole numbers of the shape {array.shape}, which may be the ids of several videos."
        raise BadFile("shape", f"{text} Save each video's ids (T,) as an array of its own.")
    if ids is None:
        raise BadFile("shape", f"holds scores {array.shape}, but nothing says which class is which. Give a `mapping`.")
    axis = _class_axis(array.shape, len(ids.names), source.class_axis, ids.file)
    scores = array.swapaxes(axis, 0).reshape(len(ids.names), -1)
    best = best_classes(scores, is_truth=labels.is_truth, has_gaps=source.gaps is not None)
    columns, ends = runs_of(best)
    segments = _segments(
        [context.gap_class() if at == NO_CLASS else labels.class_of_column(at) for at in columns.tolist()], ends
    )
    gaps = np.count_nonzero(best == NO_CLASS) if source.gaps is not None else 0
    return Decoded(segments).adjusted(segments, "gaps", int(gaps), source.gaps)


def _holds_intervals(array: NDArray[Any]) -> bool:
    """Tell whether these are rows of start, end and a whole id, in order of time."""
    if array.shape[1:] != (3,):
        return False
    starts, ends, ids = array.T
    is_in_order = starts[0] >= 0 and (starts[1:] > starts[:-1]).all() and (starts <= ends).all()
    return bool(is_in_order and ends[-1] > 1 and (ids == ids.round()).all())


def _class_axis(shape: tuple[int, ...], classes: int, given: int | None, mapping: str) -> int:
    fitting = [axis for axis, size in enumerate(shape) if size == classes and given in (None, axis, axis - len(shape))]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        axes = " or ".join(f"`class_axis: {axis}`" for axis in fitting)
        raise BadFile("shape", f"its scores {shape} have as many frames as classes. Say which is which: {axes}.")
    if classes in shape:
        text = f"its scores have the shape {shape}, and `class_axis: {given}` does not have the {classes} classes."
        raise BadFile("shape", f"{text} If they are on axis {shape.index(classes)}, give that as `class_axis`.")
    text = f"its scores have the shape {shape}, and no axis has the {classes} classes of {mapping}."
    raise BadFile("shape", f"{text} Give a model with other classes its own `mapping`.")


def decode_list(node: Node, context: Context) -> Decoded:
    values = node.value
    if values == []:
        raise empty_file()
    if not isinstance(values, list) or isinstance(values[0], dict):
        found = f"a list of rows, each {described(values[0])}" if isinstance(values, list) else described(values)
        raise BadFile("rows", f"is {found}, not a list of labels. Give `rows` and `columns`.", node.path)
    check_frames(len(values), node.path)
    if isinstance(values[0], list):
        return _decode_nested_lists(node, context)
    labels, ends, frames = [], [], 0
    for value, run in groupby(values):
        frame = node.child(node.lines[frames] if node.lines else frames, value)
        if not (label := frame.cell()):
            raise BadFile("label", "is empty. Give every frame a label.", frame.path)
        if isinstance(value, float) and not value.is_integer() and not context.labels.is_known(label):
            raise BadFile("label", f"is {label}, which is not an id. Save whole ids, or names.", frame.path)
        labels.append(context.labels.class_of_label(label, frame.path))
        frames += len(list(run))
        ends.append(frames)
    return Decoded(from_runs(labels, ends))


def _decode_nested_lists(node: Node, context: Context) -> Decoded:
    """Decode a batch of one, or scores, from `tolist`. Whole numbers that are not one-hot are likelier intervals."""
    if len(node.value) == 1 and len(node.value[0]) > 3 and not isinstance(node.value[0][0], list | float):
        return decode_list(node.child(0, node.value[0]), context)
    try:
        array = np.array(node.value)
    except ValueError:
        array = np.array([None])
    if not array.size or not (array.dtype.kind in "fb" or (array.dtype.kind == "i" and np.isin(array, (0, 1)).all())):
        text = "holds lists, not a label a frame. Say what they hold, such as `columns: [start, end, label]`."
        raise BadFile("rows", text, node.path)
    return decode_array(array, context)
