"""Rows in JSON: `rows` is the path to them, and each column a path within a row."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from harness.config.source import Layout
from harness.errors import BadFile
from harness.inputs.cells import casefolded
from harness.inputs.formats.content import Document, check_row_count
from harness.inputs.table.rows import CellGetters, Row, RowFilter, Table
from harness.wording import listed, quoted

_ABSENT = object()
_STAR = re.compile(r"(?<![^/])\*(?![^/])")
_MOST_FIELDS = 100  # an object with more keys is a collection


class Node(NamedTuple):
    """A value in a JSON file, with the way to it."""

    path: str
    value: Any
    video: str | None = None  # the key that stood for {video} in the path to here
    parent: "Node | None" = None
    group: str = ""  # the path of the nearest list that was gone through
    lines: Sequence[int] = ()  # which name its items, in place of their positions

    def child(self, key: object, value: object, group: str | None = None) -> "Node":
        return Node(f"{self.path}/{key}" if self.path else str(key), value, self.video, self, group or self.group)

    def items(self) -> list["Node"]:
        pairs = self.value.items() if isinstance(self.value, dict) else zip(self.lines or count(), self.value)  # noqa: B905
        return [self.child(key, value, self.path) for key, value in pairs]

    def upwards(self) -> list["Node"]:
        return [self, *self.parent.upwards()] if self.parent else [self]

    def find(self, path: str) -> "Node | None":
        if not path:
            return self
        value = self.value
        for step in [path] if isinstance(value, dict) and path in value else path.split("/"):  # a key may hold a slash
            value = _step(value, step)
        if value is _ABSENT and "/" in path:
            value = _step(self.value, path)
        return None if value is _ABSENT else self.child(path, value)

    def find_upwards(self, path: str) -> "Node | None":
        return self.find(path) or (self.parent.find_upwards(path) if self.parent else None)

    def cell(self) -> str:
        value = self.value
        if isinstance(value, dict | list):
            remedy = "Give the path to one value in `rows` and `columns`; `*` goes through a list."
            raise BadFile("row", f"is {described(value)}, where one value is needed. {remedy}", self.path)
        if isinstance(value, str):
            if not value.isascii() and re.search("[\ud800-\udfff]", value):
                raise BadFile("encoding", "holds half of a character, which is not Unicode. Correct it.", self.path)
            return value.strip()
        return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


class _Column(NamedTuple):
    role: str
    in_list: str  # its path in a row that is a list
    in_object: str
    height: int = 0  # how far above the row it stands


def follow(document: Document, path: str) -> list[Node]:
    """Return what a path leads to. `{video}` and `*` stand for every key. A video that lacks it has no value."""
    nodes, lost = [Node("", document.value, lines=document.lines)], []
    for step in filter(None, path.split("/")):
        reached: list[Node] = []
        for node in nodes:
            if step == "{video}" and isinstance(node.value, dict):
                reached += [item._replace(video=key) for key, item in zip(node.value, node.items(), strict=True)]
            elif step == "*" and isinstance(node.value, dict | list):
                reached += node.items()
            elif found := node.find(step):
                reached.append(found)
            elif node.video is not None:
                lost.append(node._replace(value=None))
        if not reached:
            text = f"JSON path `{path}`: key {quoted(step)} not found in {described(nodes[0].value)}. Correct `rows`."
            raise BadFile("rows", text, nodes[0].path)
        nodes = reached
    return nodes + lost


def _step(value: Any, step: str) -> Any:
    if isinstance(value, dict):
        if step in value:
            return value[step]
        alike = [key for key in value if casefolded(key) == casefolded(step)]
        return value[alike[0]] if len(alike) == 1 else _ABSENT
    if isinstance(value, list) and step.isdecimal() and len(step) < 10 and int(step) < len(value):
        return value[int(step)]
    return _ABSENT


def described(value: Any) -> str:
    if isinstance(value, dict):
        return f"an object with the keys {listed(map(quoted, value), 10) or '(none)'}"
    return f"a list of {len(value):,}" if isinstance(value, list) else f"the value {quoted(json.dumps(value))}"


def read_json_table(document: Document, layout: Layout) -> Table:
    if isinstance(layout.columns, dict):
        columns = [_Column(role, path, path) for role, paths in layout.columns.items() for path in paths]
    else:  # a row that is an object has no positions, so its keys must be the roles
        columns = [_Column(role, str(at), role) for at, role in enumerate(layout.columns) if role != "_"]
    columns.sort(key=lambda column: column.role == "scores")  # they take the remaining cells
    video_path = next((column.in_object for column in columns if column.role == "video"), None)
    is_keyed = "video" in layout.roles and video_path is None
    roles = ["video"] * is_keyed + [column.role for column in columns]
    places = follow(document, layout.rows or "")
    records = [row for place in places for row in _rows_in(place, len(columns))]
    columns = [_with_height(column, records) for column in columns]
    row_filter, empty_videos = RowFilter(layout), {}
    rows: list[Row] = []

    def note_empty(node: Node, *, is_list: bool) -> None:
        named = video_path and node.find_upwards(video_path)
        video = named.cell() if named else node.video
        tested = [node.find_upwards(path) for path in layout.where]
        if video is not None and (None in tested or row_filter.keeps([_tested(node, path) for path in layout.where])):
            empty_videos[video] = is_list

    label_at = roles.index("label") - is_keyed if "label" in roles else 0
    for record in records:
        if layout.where and not row_filter.keeps([_tested(record, path) for path in layout.where]):
            continue
        before, key = len(rows), [Node(record.path, record.video).cell()] if is_keyed else []
        line = int(record.path) if document.lines and record.path.isdecimal() else record.path
        for nodes in _through_lists([_start(record, column, len(columns)) for column in columns]):
            rows.append(Row(line, key + _cells(record, columns, nodes), 1, nodes[label_at] if nodes else record))
            check_row_count(len(rows))
        if len(rows) == before:
            note_empty(record, is_list=True)
    for place in places:
        if place.value in ([], None):
            note_empty(place, is_list=place.value == [])
    row_filter.check()
    _refuse_unread_items(records, columns)
    positions = {role: [at for at, each in enumerate(roles) if each == role] for role in roles}
    return Table(positions, rows, partial(_unread_columns, columns, layout), empty_videos=empty_videos)


def _rows_in(place: Node, width: int) -> list[Node]:
    """Return the rows at a place. A list holds rows, unless it is itself one row of several values."""
    value = place.value
    if isinstance(value, list) and not (width > 1 and value and not isinstance(value[0], dict | list)):
        return place.items()
    return [] if value is None else [place]


def _with_height(column: _Column, records: Sequence[Node]) -> _Column:
    """Find how far above the rows a column stands, if no row has it. One that only some rows lack is a fault."""
    path, nodes = _STAR.split(column.in_object)[0].strip("/"), records
    are_lists_by_position = column.in_list != column.in_object and records and not isinstance(records[0].value, dict)
    if column.role == "video" or are_lists_by_position or path.partition("/")[0].isdecimal():
        return column
    for height in count():
        if any(node.find(path) for node in nodes):
            return column._replace(height=height)
        if not (nodes := list({id(node.parent): node.parent for node in nodes if node.parent}.values())):
            break
    return column


def _start(record: Node, column: _Column, width: int) -> tuple[Node, list[str]]:
    """Return where a column leads before its first `*`, and the paths after each `*`."""
    path = column.in_object if isinstance(record.value, dict) else column.in_list
    if width == 1 and path == "0" and not isinstance(record.value, dict | list):
        return record, []
    first, *rest = [part.strip("/") for part in _STAR.split(path)] if "*" in path else [path]
    start = record.upwards()[: column.height + 1][-1] if column.height else record
    found = start.find_upwards(first) if column.role == "video" else start.find(first)
    if found is None:
        text = f"has no `{first}` for the {column.role}: it is {described(start.value)}. Correct `rows` or `columns`."
        raise BadFile("row", text, start.path)
    return found, rest


def _through_lists(starts: list[tuple[Node, list[str]]]) -> Iterator[list[Node]]:
    """Yield a row for each item of the lists that `*` goes through, all in step."""
    lists = [node for node, rest in starts if rest]
    if not lists:
        yield [node for node, _ in starts]
        return
    for node in lists:
        if not isinstance(node.value, list):
            raise BadFile("row", f"is {described(node.value)}, but `*` needs a list. Correct `columns`.", node.path)
        if len(node.value) != len(lists[0].value):
            text = f"has {len(node.value):,} items, but {lists[0].path} has {len(lists[0].value):,}."
            raise BadFile("row", f"{text} Lists that `*` goes through must be equally long.", node.path)
    for at in range(len(lists[0].value)):
        yield from _through_lists([_item(node, at, rest) if rest else (node, rest) for node, rest in starts])


def _item(node: Node, at: int, rest: list[str]) -> tuple[Node, list[str]]:
    item = node.child(at, node.value[at], node.path)
    if (found := item.find(rest[0])) is None:
        raise BadFile("row", f"has no `{rest[0]}`: it is {described(item.value)}. Correct `columns`.", item.path)
    return found, rest[1:]


def _cells(record: Node, columns: Sequence[_Column], nodes: Sequence[Node]) -> list[str]:
    cells = []
    for column, node in zip(columns, nodes, strict=True):
        if column.role == "scores" and isinstance(node.value, list):
            cells += [item.cell() for item in node.items()]
        elif column.role == "scores" and isinstance(record.value, list) and column.in_object == "scores":
            cells += [item.cell() for item in record.items()[int(column.in_list) :]]
        elif cell := node.cell():
            cells.append(cell)
        else:
            raise BadFile("row", f"is empty, and gives no {column.role}. Write one, or remove the row.", node.path)
    return cells


def _tested(record: Node, path: str) -> str:
    found = record.find_upwards(path)
    if found is None:
        raise BadFile("where", f"has no `{path}`: it is {described(record.value)}. Correct `where`.", record.path)
    return "null" if found.value is None else found.cell()


def _refuse_unread_items(records: Sequence[Node], columns: Sequence[_Column]) -> None:
    """Refuse `spans/0/from` where the list holds more spans. `at/0` and `at/1` read the two ends of one."""
    read: dict[tuple[str, int, bool], set[str]] = {}
    for column in columns:
        for step in re.finditer(r"/([0-9]+)(?![^/])", column.in_object.partition("*")[0]):
            path = column.in_object[: step.start()]
            read.setdefault((path, column.height, column.role == "label"), set()).add(step[1])
    for (path, height, is_label), items in read.items():
        found = [record.upwards()[: height + 1][-1].find(path) for record in records]
        lists = [node for node in found if node and isinstance(node.value, list)]
        longest = max(lists, key=lambda node: len(node.value), default=None)
        # Labels whose lists are all equally long are a choice among a top five, or of a verb beside its noun.
        is_a_choice = is_label and len(lists) > 1 and len({len(node.value) for node in lists}) == 1
        all_read = {item for (other, _, _), each in read.items() if other == path for item in each}
        if longest and len(longest.value) >= 2 * len(all_read) and not is_a_choice:
            text = f"is a list of {len(longest.value):,}, but only item {listed(sorted(items))} would be read."
            remedy = f"To read every item, write `{path}/*` in `columns`; or remove the others."
            raise BadFile("unread", f"{text} {remedy}", longest.path)


def _unread_columns(columns: Sequence[_Column], layout: Layout, first: Row) -> CellGetters:
    def cell(key: str, row: Row) -> str:
        node = row.node
        while node and not (isinstance(node.value, dict) and key in node.value):
            node = node.parent
        return "" if node is None or node.value[key] is None else str(node.value[key])

    objects = [node.value for node in first.node.upwards() if isinstance(node.value, dict)]
    read = {casefolded(path.rpartition("/")[2]) for path in [*(each.in_object for each in columns), *layout.where]}
    pairs = [pair for fields in objects if len(fields) <= _MOST_FIELDS for pair in fields.items()]
    keys = [key for key, value in pairs if casefolded(key) not in read and not isinstance(value, dict | list)]
    return {key: partial(cell, key) for key in keys}
