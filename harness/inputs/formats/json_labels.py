"""One video's labels in a JSON file: a list with a label or a row of scores for each frame, or rows with `columns`."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from harness.config.source import Source, fill
from harness.inputs.decoding import Decoding, check_frames
from harness.inputs.formats import tables
from harness.inputs.formats.arrays import segments_of_array
from harness.inputs.formats.json_sheets import Node, cell_of, described, follow, json_sheet, read_json
from harness.inputs.formats.sheets import Reader
from harness.problems import BadFile
from harness.scoring.segments import Segments, from_runs

_REMEDY = "Give the way to its rows, such as `rows: database/{video}/annotations`, and their `columns`."


def read(path: str, decoding: Decoding) -> Segments:
    document, source = read_json(path), with_filled_rows(decoding)
    source = replace(source, rows=fill(source.rows or "", {"video": decoding.video}))
    if source.columns:
        return tables.only_video(json_sheet(document, source, Reader(decoding.warn)), decoding)
    nodes, _ = follow(document, source.rows or "")
    if len(nodes) > 1:
        raise BadFile("rows", f"`rows` leads to {len(nodes):,} places, not to one list of labels. {_REMEDY}")
    return segments_of_list(nodes[0], decoding)


def with_filled_rows(decoding: Decoding) -> Source:
    source = decoding.source
    return replace(source, rows=source.rows and fill(source.rows, decoding.values))


def segments_of_list(node: Node, decoding: Decoding) -> Segments:
    values = node.value
    if not isinstance(values, list) or (values and isinstance(values[0], dict)):
        found = f"a list of rows, each {described(values[0])}" if isinstance(values, list) else described(values)
        raise BadFile("rows", f"is {found}, not a list of labels. {_REMEDY}", node.way)
    check_frames(len(values), node.way)
    if values and isinstance(values[0], list):
        return _from_nested_lists(node, decoding)
    labels, ends, frames = [], [], 0
    for value, run in groupby(values):
        frame = node.child(frames, value)
        if not (label := cell_of(frame)):
            raise BadFile("label", "is empty. Give every frame a label.", frame.way)
        if isinstance(value, float) and not value.is_integer() and not decoding.labels.knows(label):
            raise BadFile("label", f"is {label}, which is not an id. Save whole ids, or names.", frame.way)
        try:
            labels.append(decoding.labels.index(label))
        except BadFile as fault:
            fault.line = frame.way
            raise
        frames += len(list(run))
        ends.append(frames)
    return from_runs(labels, ends)


def _from_nested_lists(node: Node, decoding: Decoding) -> Segments:
    """As `tolist` gives a batch of one, or scores. Whole numbers that are not one-hot are likelier intervals."""
    if len(node.value) == 1 and len(node.value[0]) > 3 and not isinstance(node.value[0][0], list | float):
        return segments_of_list(node.child(0, node.value[0]), decoding)
    try:
        array = np.array(node.value)
    except ValueError:
        array = np.array([None])
    if not array.size or not (array.dtype.kind in "fb" or (array.dtype.kind == "i" and np.isin(array, (0, 1)).all())):
        text = "holds lists, not a label a frame. Say what they hold, such as `columns: [start, end, label]`."
        raise BadFile("rows", text, node.way)
    return segments_of_array(array, decoding)
