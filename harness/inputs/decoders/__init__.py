"""From what a file holds to each video's labels. A decoder knows no file format, and gives a `Decoded`."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import NDArray

from harness.config.source import Source
from harness.errors import BadFile
from harness.inputs.cells import fuzzy_key
from harness.inputs.decoded import Context, Decoded
from harness.inputs.decoders.arrays import decode_array, decode_list
from harness.inputs.decoders.tables import decode_rows, label_sheet
from harness.inputs.decoders.text import decode_text
from harness.inputs.formats import video_name
from harness.inputs.formats.content import Content, Document, NamedArrays
from harness.inputs.table.json_rows import described, follow, paths_in
from harness.inputs.table.rows import Row
from harness.wording import listed, quoted, suggestion

Decoder = Callable[[Context], Decoded]
_GIVE_ROWS = "Give the path to the rows, such as `rows: database/{video}/annotations`, and their `columns`."


class Videos(NamedTuple):
    """Those of a file that holds many, by their names there."""

    decoders: dict[str, Decoder]
    empty: list[str]  # named, but without a row. Those with an empty list of intervals have a decoder too.


def decode_video(content: Content, context: Context) -> Decoded:
    """A file that holds one video."""
    source = context.source
    if source.columns:
        sheet = label_sheet(content, context)
        if (
            "video" in sheet.positions
            and len(videos := dict.fromkeys(sheet.text(row, "video") for row in sheet.rows)) > 1
        ):
            text = f"is one video's file, but has rows of {listed(videos)}. Name it in `path` without {{video}}."
            raise BadFile("videos", text)
        return decode_rows(sheet.rows, sheet, context)
    if isinstance(content, str):
        return decode_text(content, context)
    if isinstance(content, Document):
        nodes = follow(content, source.rows or "")
        if len(nodes) > 1:
            raise BadFile("rows", f"`rows` leads to {len(nodes):,} places, not to one list of labels. {_GIVE_ROWS}")
        return decode_list(nodes[0], context)
    return decode_array(content[_key(content, context)]() if isinstance(content, dict) else content, context)


def _key(arrays: NamedArrays, context: Context) -> str:
    key = context.source.key
    if key is not None and key not in arrays:
        raise BadFile("key", f"has no array `{key}`. {suggestion(key, arrays)}")
    if key is not None or len(arrays) == 1:
        return key or next(iter(arrays))
    if "pred" in arrays and not context.labels.is_truth:
        return "pred"
    raise BadFile("key", f"holds the arrays {listed(arrays) or '(none)'}. Name the one to read with `key`.")


def videos_in(content: Content, context: Context) -> Videos:
    source = context.source
    if isinstance(content, dict) and not source.columns:
        if source.key is not None:
            raise BadFile("key", "has an array for each video, under the video's name. Remove `key`.")
        return Videos({name: partial(_decode_member, unpack) for name, unpack in content.items()}, [])
    if isinstance(content, Document) and not source.columns:
        return _label_lists(content, source)
    if "video" in source.roles or isinstance(content, dict):
        return _table(content, context)
    remedy = "name the `video` column, as in `columns: [video, start, end, label]`"
    if isinstance(content, Document):
        remedy = f"write {{video}} in `rows`, or {remedy}"
    elif not isinstance(content, str):
        remedy = "save them with `numpy.savez(path, **videos)`"
    text = "is one file, but nothing says which video each label is of. For a file a video, write {video} in the path."
    raise BadFile("videos", f"{text} For many videos, {remedy}.")


def _decode_member(unpack: Callable[[], NDArray[Any]], context: Context) -> Decoded:
    return decode_array(unpack(), context)


def _table(content: Content, context: Context) -> Videos:
    sheet = label_sheet(content, context)
    videos: dict[str, list[Row]] = {}
    at = sheet.positions["video"][0]
    for row in sheet.rows:
        videos.setdefault(row.cells[at], []).append(row)
    first_spellings: dict[str, str] = {}
    for name, rows in videos.items():
        if (other := first_spellings.setdefault(fuzzy_key(video_name(name)) + os.path.dirname(name), name)) != name:
            text = f"{quoted(name)} and {quoted(other)} were taken for two videos. If they are one, spell them alike."
            context.warn("twins", text, rows[0].line)
    empty = [name for name in sheet.empty_videos if name not in videos]
    if context.source.gaps is not None and context.source.has_times:
        videos |= {name: [] for name in empty if sheet.empty_videos[name]}
    return Videos({name: partial(decode_rows, rows, sheet) for name, rows in videos.items()}, empty)


def _label_lists(document: Document, source: Source) -> Videos:
    path = source.rows or ""
    if not path and not isinstance(document.value, dict):
        first = document.value[0] if isinstance(document.value, list) and document.value else None
        remedy = "For rows, give their `columns` in order, as in `columns: [video, start, end, label]`."
        if isinstance(first, dict):
            remedy = f"Its first item has the keys {listed(map(quoted, paths_in(first)), 20)}. Say which is which:"
            remedy += " `columns: {video: ..., start: ..., end: ..., label: ...}`, or with `frame` for a single time."
        raise BadFile("videos", f"is {described(document.value)}, not an object with a list for each video. {remedy}")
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
