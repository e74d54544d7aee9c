"""Mapping files: a class a line, as `id name` or `name id`, or a table or JSON file with its keys."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness import limits
from harness.config.source import Layout
from harness.errors import BadFile, PlaceInFile
from harness.inputs.cells import casefolded, nfc, parse_number, parse_whole_number, unquoted
from harness.inputs.formats import load_list
from harness.inputs.formats.content import Content, Document
from harness.inputs.headings import is_known_heading, names_role
from harness.inputs.labels import ClassMap
from harness.inputs.table import read_table
from harness.inputs.table.header import find_header
from harness.inputs.table.json_table import follow
from harness.inputs.table.rows import SAMPLE, check_table_text, cut_rows
from harness.wording import quoted

_GAP = r"[\s,;:|]+"
_ID_FIRST = re.compile(rf"(?P<id>.+?){_GAP}(?P<name>.+)")
_ID_LAST = re.compile(rf"(?P<name>.*[^\s,;:|]){_GAP}(?P<id>[^\s,;:|]+)")
_REMEDY = "Write a class a line, as `0 take`."


class _Class(NamedTuple):
    line: PlaceInFile
    id: int
    name: str


def mapping_file(folder: Path, path: str) -> Path:
    """Find a mapping. C2F-TCN's copy of the usual datasets has mapping.csv in place of mapping.txt."""
    file = folder / os.path.expanduser(path)
    other = file.with_suffix(".csv") if path == "mapping.txt" else file
    return other if other.is_file() and not os.path.lexists(file) else file


def read_mapping(file: Path, names_may_repeat: bool, layout: Layout | None = None) -> ClassMap:
    layout = layout or Layout()
    content = load_list(str(file), layout)
    classes: Iterable[_Class]
    if isinstance(content, Document) and not layout.columns:
        classes = _from_json(content, layout)
    elif isinstance(content, str) and not (layout.columns or layout.where or layout.rows or layout.separator):
        classes = _from_text(content, layout)
    else:
        classes = _from_columns(content, replace(layout, columns=layout.columns or ("id", "name")))

    names: dict[int, str] = {}
    seen: set[str] = set()
    for line, class_id, name in classes:
        if class_id in names and nfc(names[class_id]) == nfc(name):  # a table of annotations repeats its classes
            continue
        if len(names) >= limits.CLASSES or len(name) > limits.LABEL_CHARACTERS:
            raise _too_large()
        if class_id in names:
            raise BadFile("mapping", f"the id {class_id} is given twice. Give each class its own.", line)
        if nfc(name) in seen and not names_may_repeat:
            raise BadFile("mapping", f"the class {quoted(name)} is listed twice. Keep one line.", line)
        names[class_id] = name
        seen.add(nfc(name))
    if not names:
        remedy = "For a name a line, write `mapping: {path: ..., columns: [name]}`; for another mark, give `separator`."
        raise BadFile("mapping", f"holds no class with an id. {_REMEDY} {remedy}")
    return ClassMap(str(file), dict(sorted(names.items())))


def _too_large() -> BadFile:
    limit = f"{limits.CLASSES:,} classes of {limits.LABEL_CHARACTERS} characters"
    return BadFile("mapping", f"is over the limit of {limit}. {_REMEDY}")


def _id(cell: str, line: PlaceInFile) -> int:
    class_id = parse_whole_number(cell)
    if class_id is None:
        raise BadFile("mapping", f"the id {quoted(cell)} is not a whole number. Correct it, or `columns`.", line)
    return class_id


def _from_columns(content: Content, layout: Layout) -> Iterator[_Class]:
    table = read_table(content, layout)
    last = table.positions["name"][-1]
    takes_the_rest = table.separator == " " and last + 1 >= max(len(layout.columns), len(table.header.cells))
    for position, row in enumerate(table.rows):
        name = " ".join([table.text(row, "name"), *(row.cells[last + 1 :] if takes_the_rest else [])])
        if "id" in table.positions:
            yield _Class(row.line, _id(table.text(row, "id"), row.line), name)
        elif table.separator and not layout.where and row.line != int(table.rows[0].line) + position:
            text = "the line above holds no name, so it is not plain which id this class has."
            raise BadFile("mapping", f"{text} Remove that line, or write its class there.", row.line)
        else:
            yield _Class(row.line, position, name)


def _from_json(document: Document, layout: Layout) -> Iterator[_Class]:
    """Read a list of names, or an object from ids to names or from names to ids."""
    for node in follow(document, f"{layout.rows or ''}/*"):
        key = node.path.removeprefix(f"{node.group}/")
        is_in_object = node.parent is not None and isinstance(node.parent.value, dict)
        if is_in_object and (isinstance(node.value, int) or parse_whole_number(key) is None):
            yield _Class(node.path, _id(node.cell(), node.path), key)
        else:
            yield _Class(node.path, _id(key, node.path) - bool(document.lines), node.cell())


def _from_text(text: str, layout: Layout) -> Iterable[_Class]:
    """Read a mapping that has no keys: by a header that names the id and the name, or else as two columns."""
    check_table_text(text)
    _, header = find_header(text, ["id", "name"], spelling=_role_of)
    ids, names = ([cell for cell in header.cells if _role_of(cell) == role] for role in ("id", "name"))
    ids, names = ([cell for cell in cells if casefolded(cell) in ("id", "name")] or cells for cells in (ids, names))
    is_header = len(ids) == len(names) == 1 and all(parse_number(cell) is None for cell in header.cells)
    if is_header and layout.header is not False and not text.split("\n")[int(header.line) - 1].startswith("#"):
        return _from_columns(text, replace(layout, columns={"id": (ids[0],), "name": (names[0],)}))

    numbered = enumerate((line.strip().strip(",;").strip() for line in text.split("\n")), 1)
    lines = [(number, line) for number, line in numbered if unquoted(line) and not line.startswith("#")]
    if len(lines) > limits.CLASSES + SAMPLE or any(len(line) > 2 * limits.LABEL_CHARACTERS for _, line in lines):
        raise _too_large()
    return _two_columns(lines[1:] if layout.header and not text.lstrip().startswith("#") else lines, layout)


def _role_of(heading: str) -> str:
    return next((role for role in ("id", "name") if names_role(heading, role)), "")


def _two_columns(lines: list[tuple[int, str]], layout: Layout) -> list[_Class]:
    """Read lines as typed by hand: the id is cut off at one end, and the name may hold any mark."""
    readings = [[_class_on(number, line, form) for number, line in lines] for form in (_ID_FIRST, _ID_LAST)]
    # Where both columns are numbers, `max` keeps the first reading: the field's own `id name`.
    reading = max(readings, key=lambda classes: len(classes) - classes.count(None))
    classes = [each for each in reading if each]
    if not classes:
        return []
    first = reading.index(classes[0])
    _refuse_a_third_column(classes, [line for _, line in lines[first:]])
    # Above the first class stand titles and a header, but the last of them may be the class that is lacking.
    lacks_no_id = sorted(each.id for each in classes) == list(range(len(classes)))
    for at, (number, line) in enumerate(lines):
        is_title = at < first - 1 or (at < first and (lacks_no_id or is_known_heading(line) or layout.header))
        if reading[at] is None and (layout.header is False or not is_title):
            remedy = " If it is a title, put # in front." if at < first else ""
            raise BadFile("mapping", f"{quoted(line)} is not an id and a name. {_REMEDY}{remedy}", number)
    return classes


def _class_on(number: int, line: str, form: re.Pattern[str]) -> _Class | None:
    found = form.fullmatch(line)
    class_id, name = (parse_whole_number(unquoted(found["id"])), unquoted(found["name"])) if found else (None, "")
    return _Class(number, class_id, name) if class_id is not None and name else None


def _refuse_a_third_column(classes: list[_Class], lines: list[str]) -> None:
    """Refuse `0,take,verb` and `0 take 1204`. In `0 step 1` the names need their numbers to differ."""
    widths = {mark: [len(row.cells) for line in lines for row in cut_rows(line, mark)] for mark in "\t;|,"}
    mark = next((mark for mark in widths if min(widths[mark]) > 1), "")
    has_third = bool(mark) and (min if mark == "," else max)(widths[mark]) > 2  # some names hold a comma, hardly all
    words = [each.name.split() for each in classes]
    for at, rest in ((-1, slice(-1)), (0, slice(1, None))) if not mark and len(words) > 1 else ():
        are_numbers = all(len(each) > 1 and parse_number(each[at]) is not None for each in words)
        has_third |= are_numbers and len({tuple(each[rest]) for each in words}) == len(words)
    if has_third:
        widest = max(classes, key=lambda each: each.name.count(mark or " "))
        text = f"{quoted(widest.name)} looks like several columns, and nothing says which is the name."
        remedy = "Name them, as in `mapping: {path: ..., columns: [id, name, _]}`."
        raise BadFile("mapping", f"{text} {remedy}", widest.line)
