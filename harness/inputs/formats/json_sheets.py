"""JSON files: the way to their rows, and the way to each cell within a row."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from harness import limits
from harness.config.layout import Layout
from harness.files import read_text
from harness.inputs.formats.rows import Row
from harness.inputs.formats.sheets import Reader, Selection, Sheet, is_whole_file
from harness.inputs.headings import folded
from harness.problems import BadFile, listed, quoted

_ABSENT = object()
_NO_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


class Node(NamedTuple):
    way: str
    value: Any
    video: str | None = None  # the key that stood for {video} on the way here
    parents: tuple[Any, ...] = ()

    def child(self, key: object, value: object) -> "Node":
        return Node(f"{self.way}/{key}" if self.way else str(key), value, self.video, (self.value, *self.parents))


def is_json(path: str) -> bool:
    return path.lower().endswith(".json")


def read_json(path: str) -> Any:
    text = read_text(path, limits.JSON_BYTES)
    if _depth(text) > limits.JSON_DEPTH:
        raise BadFile("size", f"is nested deeper than the limit of {limits.JSON_DEPTH}. Flatten it.")
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        text = f"is not valid JSON: {error.msg}, at character {error.colno}. Write it again, whole, with json.dump."
        raise BadFile("json", text, error.lineno) from None
    except ValueError:
        raise BadFile("json", "holds a number of thousands of digits. Correct it.") from None


def _depth(text: str) -> int:
    marks = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NO_STRUCTURE).replace(b'""', b"")
    brackets = np.frombuffer(re.sub(rb'"[^"]*(?:"|$)', b"", marks), np.uint8)
    steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
    return int(np.cumsum(steps, dtype=np.int32).max(initial=0))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise BadFile("json", f"has the key {quoted(key)} twice in one object, so one would be lost. Keep one.")
    return found


def follow(document: Any, way: str) -> tuple[list[Node], list[str]]:
    """What the way leads to, and the videos in which it ends early. `{video}` and `*` stand for every key."""
    nodes, lost = [Node("", document)], []
    for step in filter(None, way.split("/")):
        reached: list[Node] = []
        for node in nodes:
            if step == "{video}" and isinstance(node.value, dict):
                reached += [node.child(key, value)._replace(video=key) for key, value in node.value.items()]
            elif step == "*" and isinstance(node.value, dict | list):
                items = node.value.items() if isinstance(node.value, dict) else enumerate(node.value)
                reached += [node.child(key, value) for key, value in items]
            elif (value := _step(node.value, step)) is not _ABSENT:
                reached.append(node.child(step, value))
            elif node.video is not None:
                lost.append(node.video)
        if not reached:
            text = f"the way `{way}` finds no {quoted(step)}: there is {described(nodes[0].value)}. Correct `rows`."
            raise BadFile("rows", text, nodes[0].way)
        nodes = reached
    return nodes, lost


def _step(value: Any, step: str) -> Any:
    if isinstance(value, dict):
        if step in value:
            return value[step]
        alike = [key for key in value if folded(key) == folded(step)]
        return value[alike[0]] if len(alike) == 1 else _ABSENT
    if isinstance(value, list) and step.isdecimal() and len(step) < 10 and int(step) < len(value):
        return value[int(step)]
    return _ABSENT


def described(value: Any) -> str:
    if isinstance(value, dict):
        return f"an object with the keys {listed(map(quoted, value), 10) or '(none)'}"
    return f"a list of {len(value):,}" if isinstance(value, list) else f"the value {quoted(json.dumps(value))}"


def cell_of(node: Node) -> str:
    value = node.value
    if isinstance(value, dict | list):
        text = f"is {described(value)}, where one value is needed. Give the way to it in `rows` and `columns`."
        raise BadFile("row", text, node.way)
    if isinstance(value, str):
        if re.search("[\ud800-\udfff]", value):
            raise BadFile("encoding", "holds half of a character, which is not Unicode text. Correct it.", node.way)
        return value.strip()
    return "" if value is None else json.dumps(value)


def json_sheet(document: Any, layout: Layout, reader: Reader) -> Sheet:
    nodes, lost = follow(document, layout.rows or "")
    columns = layout.columns
    if isinstance(columns, dict):
        ways = [(role, way, way) for role, each in columns.items() for way in each]
    else:  # a row that is an object has no positions, so its keys must be the roles
        ways = [(role, str(at), role) for at, role in enumerate(columns) if role != "_"]
    ways.sort(key=lambda way: way[0] == "scores")  # they take the remaining cells
    roles = [role for role, _, _ in ways]
    if is_keyed := "video" not in roles and "video" in layout.roles:
        roles.insert(0, "video")
    positions = {role: [at for at, each in enumerate(roles) if each == role] for role in roles}

    def rows() -> Iterator[Row]:
        selection = Selection(layout, reader)
        for node in nodes:
            if node.value in ([], None) and node.video is not None:
                lost.append(node.video)
                continue
            for row in _rows_in(node, len(ways)):
                if not layout.where or selection.keeps([_tested(row, way) for way in layout.where]):
                    cells = [cell_of(Node(row.way, row.video))] if is_keyed else []
                    yield Row(row.way, cells + _cells(row, ways))
        selection.check(needs_every_value=is_whole_file(layout))

    return Sheet(positions, rows(), empty_videos=lost)


def _rows_in(node: Node, width: int) -> list[Node]:
    """A list holds rows, unless it is itself one row of several values."""
    if not isinstance(node.value, list) or (width > 1 and node.value and not isinstance(node.value[0], dict | list)):
        return [node]
    return [node.child(index, value) for index, value in enumerate(node.value)]


def _find(row: Node, way: str, *, also_above: bool) -> Node | None:
    """What holds for all of a video's rows may stand once, in an object above them."""
    for start in (row.value, *(row.parents if also_above else ())):
        value = _step(start, way) if isinstance(start, dict) else _ABSENT  # a key may hold a slash
        if value is _ABSENT:
            value = start
            for step in way.split("/"):
                value = _step(value, step)
        if value is not _ABSENT:
            return row.child(way, value)
    return None


def _tested(row: Node, way: str) -> str:
    found = _find(row, way, also_above=True)
    if found is None:
        raise BadFile("where", f"has no `{way}`: there is {described(row.value)}. Correct `where`.", row.way)
    return "null" if found.value is None else cell_of(found)


def _cells(row: Node, ways: Sequence[tuple[str, str, str]]) -> list[str]:
    """Each of `ways` is a role, its way in a row that is a list, and its way in one that is an object."""
    if len(ways) == 1 and not isinstance(row.value, dict | list):
        row = row._replace(value=[row.value]) if ways[0][1] == "0" else row
    cells = []
    for role, in_list, in_object in ways:
        way = in_object if isinstance(row.value, dict) else in_list
        found = _find(row, way, also_above=role == "video")
        if found is None:
            text = f"has no `{way}` for the {role}: there is {described(row.value)}. Correct `rows` or `columns`."
            raise BadFile("row", text, row.way)
        if role == "scores" and isinstance(found.value, list):
            cells += [cell_of(found.child(at, value)) for at, value in enumerate(found.value)]
        elif role == "scores" and isinstance(row.value, list) and in_object == role:
            cells += [cell_of(row.child(at, value)) for at, value in enumerate(row.value) if at >= int(way)]
        elif cell := cell_of(found):
            cells.append(cell)
        else:
            raise BadFile("row", f"is empty, and gives no {role}. Write one, or remove the row.", found.way)
    return cells
