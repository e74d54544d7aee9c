"""From what a file holds to each video's labels. A decoder knows no file format, and gives a `Decoded`."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import NDArray

from harness.config.source import Source
from harness.errors import BadFile
from harness.inputs.cells import fuzzy_key
from harness.inputs.decoders.arrays import decode_array, decode_list
from harness.inputs.decoders.decoded import Context, Decoded
from harness.inputs.decoders.tables import decode_rows, read_label_table
from harness.inputs.decoders.text import decode_text
from harness.inputs.formats import video_name
from harness.inputs.formats.content import Content, Document, NamedArrays
from harness.inputs.table.json_table import described, follow
from harness.inputs.table.rows import Row
from harness.wording import counted, listed, quoted, suggestion

Decoder = Callable[[Context], Decoded | None]
_GIVE_ROWS = "Give the path to the rows, such as `rows: database/{video}/annotations`, and their `columns`."


class Videos(NamedTuple):
    """Those of a file that holds many, by their names there."""

    decoders: dict[str, Decoder]
    empty: list[str]  # named, but without a row. Those with an empty list of intervals have a decoder too.


def decode_video(content: Content, context: Context) -> Decoded:
    """Decode a file that holds one video."""
    source = context.source
    if source.columns:
        table = read_label_table(content, context)
        videos = dict.fromkeys(table.text(row, "video") for row in table.rows) if "video" in table.positions else {}
        if len(videos) > 1:
            text = f"is one video's file, but has rows of {listed(videos)}. Name it in `path` without {{video}}."
            raise BadFile("videos", text)
        return decode_rows(table.rows, table, context)
    if isinstance(content, str):
        return decode_text(content, context)
    if isinstance(content, Document):
        nodes = follow(content, source.rows or "")
        if len(nodes) > 1:
            raise BadFile("rows", f"`rows` leads to {len(nodes):,} places, not to one list of labels. {_GIVE_ROWS}")
        return decode_list(nodes[0], context)
    if isinstance(content, dict):
        return _decode_member(content[_key(content, context)], context)
    return decode_array(content, context)


def _key(arrays: NamedArrays, context: Context) -> str:
    key = context.source.key
    if key is not None and key not in arrays:
        raise BadFile("key", f"has no array `{key}`. {suggestion(key, arrays)}")
    if key is not None or len(arrays) == 1:
        return key or next(iter(arrays))
    if "pred" in arrays and not context.labels.is_truth:
        return "pred"
    raise BadFile("key", f"holds the arrays {listed(arrays) or '(none)'}. Name the one to read with `key`.")


def videos_in(content: Content, context: Context, in_order: Sequence[str]) -> Videos:
    """Find the videos of a file that holds many. `in_order` is the split's list, for a file that names no video."""
    source = context.source
    if isinstance(content, dict) and not source.columns:
        if source.key is not None:
            return _videos_in_cells(content[_key(content, context)](), source.key, in_order)
        return Videos({name: partial(_decode_member, unpack) for name, unpack in content.items()}, [])
    if isinstance(content, Document) and not source.columns:
        return _label_lists(content, source)
    if "video" in source.roles or isinstance(content, dict):
        return _videos_in_table(content, context)
    remedy = "name the `video` column, as in `columns: [video, start, end, label]`"
    if isinstance(content, Document):
        remedy = f"write {{video}} in `rows`, or {remedy}"
    elif not isinstance(content, str):
        remedy = "save them with `numpy.savez(path, **videos)`"
    text = "is one file, but nothing says which video each label is of. For a file a video, write {video} in the path."
    raise BadFile("videos", f"{text} For many videos, {remedy}.")


def _decode_member(unpack: Callable[[], NDArray[Any] | list[NDArray[Any]]], context: Context) -> Decoded:
    array = unpack()
    if isinstance(array, list):
        text = f"holds a cell array of {len(array):,} arrays, not one video's labels."
        raise BadFile("array", f"{text} For a split's videos, name it with `key`, in a path without {{video}}.")
    return decode_array(array, context)


def _videos_in_cells(cells: NDArray[Any] | list[NDArray[Any]], key: str, in_order: Sequence[str]) -> Videos:
    """Pair the cells of a MATLAB cell array with the videos of a split's list."""
    if not isinstance(cells, list):
        text = f"`{key}` is one array of the shape {cells.shape}, but the path names a file of many videos."
        remedy = "Write {video} in the path; or save a cell array, or an array under each video's name and no `key`."
        raise BadFile("key", f"{text} {remedy}")
    if not in_order:
        text = f"`{key}` is a cell array, which does not name its {len(cells):,} videos."
        remedy = "List them in its order under the dataset's `splits`. Several splits need {split} in the path."
        raise BadFile("key", f"{text} {remedy}")
    if len(cells) != len(in_order):
        text = f"`{key}` has {len(cells):,} cells, but the split lists {counted(len(in_order), 'video')}."
        raise BadFile("key", f"{text} Give the list that this file was made from.")
    return Videos({video: partial(decode_array, cell) for video, cell in zip(in_order, cells, strict=True)}, [])


def _videos_in_table(content: Content, context: Context) -> Videos:
    table = read_label_table(content, context)
    videos: dict[str, list[Row]] = {}
    at = table.positions["video"][0]
    for row in table.rows:
        videos.setdefault(row.cells[at], []).append(row)
    first_spellings: dict[str, str] = {}
    for name, rows in videos.items():
        if (other := first_spellings.setdefault(fuzzy_key(video_name(name)) + os.path.dirname(name), name)) != name:
            text = f"{quoted(name)} and {quoted(other)} may be one video, or two."
            raise BadFile("twins", f"{text} Spell them alike, or rename one.", rows[0].line)
    empty = [name for name in table.empty_videos if name not in videos]
    if context.source.gaps is not None and context.source.has_times:
        videos |= {name: [] for name in empty if table.empty_videos[name]}
    return Videos({name: partial(decode_rows, rows, table) for name, rows in videos.items()}, empty)


def _label_lists(document: Document, source: Source) -> Videos:
    path = source.rows or ""
    if not path and not isinstance(document.value, dict):
        first = document.value[0] if isinstance(document.value, list) and document.value else document.value
        text = f"is no object with a list for each video, but starts with {described(first)}."
        raise BadFile("videos", f"{text} For rows, give their `columns`: `video`, `start`, `end` and `label`.")
    nodes = follow(document, path if "{video}" in path else f"{path}/{{video}}")
    if not any(isinstance(node.value, list) for node in nodes):
        raise BadFile("rows", f"is {described(nodes[0].value)}, not a video's labels. {_GIVE_ROWS}", nodes[0].path)
    decoders: dict[str, Decoder] = {}
    for node in nodes:
        if node.value not in ([], None):
            if node.video in decoders:
                raise BadFile("twice", "is a second list for its video. Make `rows` more exact.", node.path)
            decoders[node.video or ""] = partial(decode_list, node)
    return Videos(decoders, [node.video or "" for node in nodes if node.video not in decoders])
