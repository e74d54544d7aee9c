"""Mapping files: a class a line, as `id name` or `name id`, or a table or JSON file with its keys."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from harness import limits
from harness.config.layout import Layout
from harness.files import read_text
from harness.inputs.cells import composed, parse_number, parse_whole_number, unquoted
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.dataset.sheets import read_sheet, reader_for
from harness.inputs.formats import refusal
from harness.inputs.formats.json_sheets import cell_of, follow, is_json, read_json
from harness.inputs.formats.rows import SAMPLE, SEPARATORS, Cutter, lines_of, refuse_markup
from harness.inputs.formats.sheets import Reader
from harness.inputs.headings import folded, is_known_heading, names_role
from harness.problems import BadFile, Line, Log, quoted

_GAP = re.compile(r"[\s,;:]+")
_REMEDY = "Write a class a line, as `0 take`."
_COLUMNS = "Name them, as in `mapping: {path: ..., columns: [id, name, _]}`."

Entry = tuple[Line, int, str]


def read_mapping(file: Path, names_may_repeat: bool, layout: Layout | None = None, log: Log | None = None) -> ClassMap:
    path, layout = str(file), layout or Layout()
    reader = reader_for(path, log or Log())
    if fault := refusal(path):
        raise fault
    entries: Iterable[Entry]
    if layout.columns:
        entries = _from_columns(path, layout, reader)
    elif is_json(path):
        entries = _from_json(path, layout)
    elif layout.where or layout.rows or layout.separator:
        entries = _from_columns(path, replace(layout, columns=("id", "name")), reader)
    else:
        entries = _from_lines(path, layout, reader)

    names: dict[int, str] = {}
    seen: set[str] = set()
    for line, class_id, name in entries:
        if len(names) >= limits.CLASSES or len(name) > limits.LABEL_CHARACTERS:
            raise _too_large()
        if class_id in names:
            raise BadFile("mapping", f"the id {class_id} is given twice. Give each class its own.", line)
        if composed(name) in seen and not names_may_repeat:
            raise BadFile("mapping", f"the class {quoted(name)} is listed twice. Keep one line.", line)
        names[class_id] = name
        seen.add(composed(name))
    if not names:
        remedy = "For a name a line, write `mapping: {path: ..., columns: [name]}`."
        raise BadFile("mapping", f"holds no class with an id. {_REMEDY} {remedy}")
    return ClassMap(path, dict(sorted(names.items())))


def _too_large() -> BadFile:
    limit = f"{limits.CLASSES:,} classes of {limits.LABEL_CHARACTERS} characters"
    return BadFile("mapping", f"is over the limit of {limit}. {_REMEDY}")


def _id(cell: str, line: Line) -> int:
    class_id = parse_whole_number(cell)
    if class_id is None:
        raise BadFile("mapping", f"the id {quoted(cell)} is not a whole number. Correct it, or `columns`.", line)
    return class_id


def _from_columns(path: str, layout: Layout, reader: Reader) -> Iterator[Entry]:
    sheet = read_sheet(path, layout, reader)
    last = sheet.positions["name"][-1]
    takes_the_rest = sheet.separator == " " and last + 1 >= max(len(layout.columns), len(sheet.header.cells))
    previous = None
    for index, row in enumerate(sheet.rows):
        name = " ".join([sheet.text(row, "name"), *(row.cells[last + 1 :] if takes_the_rest else [])])
        if "id" not in sheet.positions and isinstance(row.line, int) and not layout.where:
            if previous is not None and row.line > previous + 1:
                text = "the line above holds no name, and got no id. If it stands for a class, write one there."
                reader.warn("blank", text, row.line)
            previous = row.line
        yield row.line, _id(sheet.text(row, "id"), row.line) if "id" in sheet.positions else index, name


def _from_json(path: str, layout: Layout) -> Iterator[Entry]:
    """A list of names, or an object from ids to names or from names to ids."""
    nodes, _ = follow(read_json(path), f"{layout.rows or ''}/*")
    for node in nodes:
        parent = node.parents[0]
        key = node.way.rpartition("/")[2] if layout.rows else node.way
        if isinstance(parent, dict) and (isinstance(node.value, int) or parse_whole_number(key) is None):
            yield node.way, _id(cell_of(node), node.way), key
        else:
            yield node.way, _id(key, node.way), cell_of(node)


def _from_lines(path: str, layout: Layout, reader: Reader) -> Iterable[Entry]:
    """Two columns, as typed by hand: the id is cut off at one end, and the name may hold any mark."""
    text = read_text(path)
    refuse_markup(text)
    lines = [
        (number, line.strip().strip(",;").strip())
        for number, line in enumerate(lines_of(text), 1)
        if unquoted(line) and not line.lstrip().startswith("#")
    ]
    if len(lines) > limits.CLASSES + SAMPLE:
        raise _too_large()
    if layout.header is not False and (named := _named_columns(text)):
        return _from_columns(path, replace(layout, columns=named), reader)
    if any(len(line) > limits.LABEL_CHARACTERS for _, line in lines):
        raise _too_large()
    lines = lines[1:] if layout.header and not text.lstrip().startswith("#") else lines
    # Where both columns are numbers, `max` keeps the first reading: the field's own `id name`.
    readings = [[_entry(line, id_first=id_first) for _, line in lines] for id_first in (True, False)]
    reading = max(readings, key=lambda entries: len(entries) - entries.count(None))
    first = next((index for index, entry in enumerate(reading) if entry), len(reading))
    _refuse_further_columns(lines[first:])
    entries: list[Entry] = [(number, *entry) for (number, _), entry in zip(lines, reading, strict=True) if entry]
    # Above the first class stand titles and headers, but one of them may be the class that is lacking.
    is_whole = sorted(class_id for _, class_id, _ in entries) == list(range(len(entries)))
    for index, (number, line) in enumerate(lines):
        is_title = index < first - 1 or (index < first and (is_whole or is_known_heading(line) or layout.header))
        if reading[index] is None and (layout.header is False or not is_title):
            remedy = " If it is a title, put # in front." if index < first else ""
            raise BadFile("mapping", f"{quoted(line)} is not an id and a name. {_REMEDY}{remedy}", number)
    _warn_of_numbers(entries, reader)
    return entries


def _named_columns(text: str) -> dict[str, tuple[str, ...]] | None:
    """A header is believed where it names one column for each role."""
    for separator in SEPARATORS:
        rows = list(islice(Cutter(separator).rows(text), SAMPLE))
        for index, (_, cells, _) in enumerate(rows[:-1]):
            if any(parse_number(cell) is not None for cell in cells):
                continue
            ids = [cell for cell in cells if names_role(cell, "id")]
            names = [cell for cell in cells if names_role(cell, "name") and cell not in ids]
            ids = [cell for cell in ids if folded(cell) == "id"] or ids
            names = [cell for cell in names if folded(cell) == "name"] or names
            is_table = all(len(row.cells) == len(cells) for row in rows[index + 1 :]) and "#" not in cells[0]
            if len(ids) == len(names) == 1 and is_table:
                at = cells.index(ids[0])
                if all(parse_whole_number(row.cells[at]) is not None for row in rows[index + 1 :]):
                    return {"id": (ids[0],), "name": (names[0],)}
    return None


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


def _warn_of_numbers(entries: list[Entry], reader: Reader) -> None:
    """`0 take 1204` has a third column, but `0 step 1` has not: its names need their numbers to differ."""
    words = [name.split() for _, _, name in entries]
    if len(words) < 2 or min(map(len, words)) < 2:
        return
    for at, rest in ((-1, slice(-1)), (0, slice(1, None))):
        are_numbers = all(parse_number(each[at]) is not None for each in words)
        if are_numbers and len({tuple(each[rest]) for each in words}) == len(words):
            line, _, name = entries[0]
            reader.warn("mapping", f"{quoted(name)} was read as one name, but looks like two columns. {_COLUMNS}", line)


def _entry(line: str, *, id_first: bool) -> tuple[int, str] | None:
    gaps = list(_GAP.finditer(line))
    if not gaps:
        return None
    gap = gaps[0] if id_first else gaps[-1]
    left, right = unquoted(line[: gap.start()]), unquoted(line[gap.end() :])
    class_id, name = (parse_whole_number(left), right) if id_first else (parse_whole_number(right), left)
    return None if class_id is None or not name else (class_id, name)
