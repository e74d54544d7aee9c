"""Mapping files: a class a line, as `id name` or `name id`, or a table or JSON file with its keys."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from harness import limits
from harness.config.layout import Layout
from harness.errors import BadFile, Log, PlaceInFile
from harness.inputs.cells import nfc, parse_number, parse_whole_number, unquoted
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.formats import load_list
from harness.inputs.formats.content import Content, Document
from harness.inputs.headings import is_known_heading
from harness.inputs.table import read_sheet
from harness.inputs.table.header import mapping_columns
from harness.inputs.table.json_rows import follow
from harness.inputs.table.rows import SAMPLE, Cutter, check_text
from harness.inputs.table.sheet import SheetHints, hints_for
from harness.wording import quoted

_GAP = re.compile(r"[\s,;:]+")
_REMEDY = "Write a class a line, as `0 take`."
_COLUMNS = "Name them, as in `mapping: {path: ..., columns: [id, name, _]}`."

ListedClass = tuple[PlaceInFile, int, str]


def mapping_file(folder: Path, path: str) -> Path:
    """C2F-TCN's copy of the usual datasets has mapping.csv in place of mapping.txt."""
    file = folder / os.path.expanduser(path)
    other = file.with_suffix(".csv") if path == "mapping.txt" else file
    return other if other.is_file() and not os.path.lexists(file) else file


def read_mapping(file: Path, names_may_repeat: bool, layout: Layout | None = None, log: Log | None = None) -> ClassMap:
    path, layout = str(file), layout or Layout()
    content, hints = load_list(path, layout), hints_for(path, log or Log())
    entries: Iterable[ListedClass]
    if isinstance(content, Document) and not layout.columns:
        entries = _from_json(content, layout)
    elif isinstance(content, str) and not (layout.columns or layout.where or layout.rows or layout.separator):
        entries = _from_lines(content, layout, hints)
    else:
        entries = _from_columns(content, replace(layout, columns=layout.columns or ("id", "name")), hints)

    names: dict[int, str] = {}
    seen: set[str] = set()
    for line, class_id, name in entries:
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
        remedy = "For a name a line, write `mapping: {path: ..., columns: [name]}`."
        raise BadFile("mapping", f"holds no class with an id. {_REMEDY} {remedy}")
    return ClassMap(path, dict(sorted(names.items())))


def _too_large() -> BadFile:
    limit = f"{limits.CLASSES:,} classes of {limits.LABEL_CHARACTERS} characters"
    return BadFile("mapping", f"is over the limit of {limit}. {_REMEDY}")


def _id(cell: str, line: PlaceInFile) -> int:
    class_id = parse_whole_number(cell)
    if class_id is None:
        raise BadFile("mapping", f"the id {quoted(cell)} is not a whole number. Correct it, or `columns`.", line)
    return class_id


def _from_columns(content: Content, layout: Layout, hints: SheetHints) -> Iterator[ListedClass]:
    sheet = read_sheet(content, layout, hints)
    last = sheet.positions["name"][-1]
    takes_the_rest = sheet.separator == " " and last + 1 >= max(len(layout.columns), len(sheet.header.cells))
    previous = None
    for index, row in enumerate(sheet.rows):
        name = " ".join([sheet.text(row, "name"), *(row.cells[last + 1 :] if takes_the_rest else [])])
        if "id" not in sheet.positions and isinstance(row.line, int) and not layout.where:
            if previous is not None and row.line > previous + 1:
                text = "the line above holds no name, and got no id. If it stands for a class, write one there."
                hints.warn("blank", text, row.line)
            previous = row.line
        yield row.line, _id(sheet.text(row, "id"), row.line) if "id" in sheet.positions else index, name


def _from_json(document: Document, layout: Layout) -> Iterator[ListedClass]:
    """A list of names, or an object from ids to names or from names to ids."""
    for node in follow(document, f"{layout.rows or ''}/*"):
        key = node.path.removeprefix(f"{node.group}/")
        is_in_object = node.parent is not None and isinstance(node.parent.value, dict)
        if is_in_object and (isinstance(node.value, int) or parse_whole_number(key) is None):
            yield node.path, _id(node.cell(), node.path), key
        else:
            yield node.path, _id(key, node.path) - bool(document.lines), node.cell()


def _from_lines(text: str, layout: Layout, hints: SheetHints) -> Iterable[ListedClass]:
    """Two columns, as typed by hand: the id is cut off at one end, and the name may hold any mark."""
    check_text(text)
    lines = [
        (number, line.strip().strip(",;").strip())
        for number, line in enumerate(text.split("\n"), 1)
        if unquoted(line) and not line.lstrip().startswith("#")
    ]
    if layout.header is not False and (named := mapping_columns(text)):
        return _from_columns(text, replace(layout, columns=named), hints)
    if len(lines) > limits.CLASSES + SAMPLE or any(len(line) > 2 * limits.LABEL_CHARACTERS for _, line in lines):
        raise _too_large()
    lines = lines[1:] if layout.header and not text.lstrip().startswith("#") else lines
    # Where both columns are numbers, `max` keeps the first reading: the field's own `id name`.
    readings = [[_entry(line, id_first=id_first) for _, line in lines] for id_first in (True, False)]
    reading = max(readings, key=lambda entries: len(entries) - entries.count(None))
    first = next((index for index, entry in enumerate(reading) if entry), len(reading))
    _refuse_further_columns(lines[first:])
    entries: list[ListedClass] = [(number, *entry) for (number, _), entry in zip(lines, reading, strict=True) if entry]
    # Above the first class stand titles and headers, but one of them may be the class that is lacking.
    is_whole = sorted(class_id for _, class_id, _ in entries) == list(range(len(entries)))
    for index, (number, line) in enumerate(lines):
        is_title = index < first - 1 or (index < first and (is_whole or is_known_heading(line) or layout.header))
        if reading[index] is None and (layout.header is False or not is_title):
            remedy = " If it is a title, put # in front." if index < first else ""
            raise BadFile("mapping", f"{quoted(line)} is not an id and a name. {_REMEDY}{remedy}", number)
    _warn_of_numbers(entries, hints)
    return entries


def _refuse_further_columns(lines: list[tuple[int, str]]) -> None:
    for separator in "\t;,":
        cutter = Cutter(separator)
        widths = [sum(map(bool, cutter.cells(line))) for _, line in lines]
        if not widths or min(widths) < 2:
            continue
        # Some names may hold a comma, but hardly all.
        if (min(widths) if separator == "," else max(widths)) > 2:
            text = f"has {max(widths)} columns, and nothing says which are the id and the name. {_COLUMNS}"
            raise BadFile("mapping", text, lines[widths.index(max(widths))][0])
        return


def _warn_of_numbers(entries: list[ListedClass], hints: SheetHints) -> None:
    """`0 take 1204` has a third column, but `0 step 1` has not: its names need their numbers to differ."""
    words = [name.split() for _, _, name in entries]
    if len(words) < 2 or min(map(len, words)) < 2:
        return
    for at, rest in ((-1, slice(-1)), (0, slice(1, None))):
        are_numbers = all(parse_number(each[at]) is not None for each in words)
        if are_numbers and len({tuple(each[rest]) for each in words}) == len(words):
            line, _, name = entries[0]
            hints.warn("mapping", f"{quoted(name)} was read as one name, but looks like two columns. {_COLUMNS}", line)


def _entry(line: str, *, id_first: bool) -> tuple[int, str] | None:
    gaps = list(_GAP.finditer(line))
    if not gaps:
        return None
    gap = gaps[0] if id_first else gaps[-1]
    left, right = unquoted(line[: gap.start()]), unquoted(line[gap.end() :])
    class_id, name = (parse_whole_number(left), right) if id_first else (parse_whole_number(right), left)
    return None if class_id is None or not name else (class_id, name)
