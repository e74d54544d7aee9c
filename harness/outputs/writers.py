"""Tables for a terminal and as Markdown, and data as CSV and JSON. A writer escapes and joins, and decides nothing."""

import html
import json
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from harness.outputs.table import PLUS_MINUS, Cell, Table
from harness.results.benchmark_result import BenchmarkResult, Columns
from harness.version import __version__
from harness.wording import printable

# An underscore between letters or digits is already plain text. The colon and dot would make links.
_MARKDOWN_SPECIAL = re.compile(
    r"[\\`*\[\]|~$#]|@(?!\d+\b)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )"
)
FORMAT = 1
_ROWS_AT_ONCE = 50_000
_FORMULA_STARTS = ("=", "+", "-", "@")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def terminal(tables: Sequence[Table], note: str = "") -> str:
    return "\n\n".join(filter(None, [note, *map(_terminal_table, tables)]))


def _terminal_table(table: Table) -> str:
    numeric = table.numeric
    rows = [[(column.title, "") for column in table.columns]]
    rows += [[_terminal_cell(cell) for cell in line.cells] for line in table.lines]
    widths = [[max(_width(row[index][part]) for row in rows) for part in (0, 1)] for index in range(len(numeric))]

    def laid_out(row: list[tuple[str, str]]) -> str:
        cells = []
        for (text, suffix), (width, suffix_width), is_number in zip(row, widths, numeric, strict=True):
            padding = " " * (width - _width(text))
            cells.append((padding + text if is_number else text + padding) + suffix.ljust(suffix_width))
        return "  ".join(cells).rstrip()

    header, body = laid_out(rows[0]), []
    for group in table.groups:
        if group.title and group.lines:
            body.append(f"({group.title})")
        body += [laid_out([_terminal_cell(cell) for cell in line.cells]) for line in group.lines]
    notes = [f"[{mark}] {text}" if mark.isalnum() else f"{mark} {text}".strip() for mark, text, _ in table.notes]
    if any(cell.emphasis == "best" for line in table.lines for cell in line.cells):
        notes.insert(0, "* Best in its column.")
    rule = "-" * max(map(_width, [header, *body]))
    lines = [
        table.heading,
        rule,
        header,
        *body,
        rule,
        *table.findings,
        *notes,
        table.short_signature or table.signature,
    ]
    return "\n".join(map(printable, lines))


def _terminal_cell(cell: Cell) -> tuple[str, str]:
    """Return the text, and for a number what follows it, which must not shift its digits."""
    marks = "".join(mark for mark in cell.marks if not mark.isalnum())
    if letters := [mark for mark in cell.marks if mark.isalnum()]:
        marks += f" [{','.join(letters)}]"
    if cell.value is None:
        return cell.text + marks, ""
    deviation = f" {PLUS_MINUS} {cell.deviation}" if cell.deviation else ""
    return cell.text + " " * len(cell.padding), deviation + ("*" if cell.emphasis == "best" else "") + marks


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(unicodedata.combining(character) > 0 for character in text)


def markdown(tables: Sequence[Table], note: str = "") -> str:
    return "\n\n".join(filter(None, [_escape(note), *map(_markdown_table, tables)])) + "\n"


def _escape(text: str) -> str:
    return html.escape(_MARKDOWN_SPECIAL.sub(r"\\\g<0>", text), quote=False)


def _markdown_table(table: Table) -> str:
    blocks = [f"## {_escape(table.heading)}", _escape(table.caption), _markdown_grid(table)]
    blocks += map(_escape, table.findings)
    if table.notes:
        blocks.append(
            "\n".join("- " + f"{_markdown_marks([mark])} {_escape(text)}".strip() for mark, text, _ in table.notes)
        )
    if table.signature:
        is_safe = "`" not in table.signature and "<" not in table.signature
        blocks.append(f"`{table.signature}`" if is_safe else _escape(table.signature))
    return "\n\n".join(filter(None, blocks))


def _markdown_grid(table: Table) -> str:
    rows = [
        [_escape(f"{column.group} {column.title}".strip()) for column in table.columns],
        ["---:" if is_number else "---" for is_number in table.numeric],
    ]
    for group in (group for group in table.groups if group.lines):
        if group.title:
            rows.append([f"*{_escape(group.title)}*", *("" for _ in table.columns[1:])])
        for line in group.lines:
            name, *others = map(_markdown_cell, line.cells)
            rows.append([f"<mark>{name}</mark>" if line.is_shaded and name else name, *others])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _markdown_cell(cell: Cell) -> str:
    text = _escape(cell.text) if cell.value is None else cell.text
    text = {"best": f"**{text}**", "apart": f"*{text}*"}.get(cell.emphasis, text)
    parts = [
        text,
        cell.deviation and f"{PLUS_MINUS} {cell.deviation}",
        _markdown_marks(cell.marks),
        cell.gain and f"({cell.gain})",
    ]
    return " ".join(filter(None, parts))


def _markdown_marks(marks: Sequence[str]) -> str:
    letters = ",".join(mark for mark in marks if mark.isalnum())
    return "".join(mark for mark in marks if not mark.isalnum()) + (f"<sup>{letters}</sup>" if letters else "")


def csv(table: Columns) -> str:
    return "".join(csv_in_parts(table))


def csv_in_parts(table: Columns) -> Iterator[str]:
    """Write some rows at a time, so that a long table's text is never held whole."""
    yield ",".join(map(_spelled, table.arrays)) + "\n"
    for first in range(0, max(map(len, table.arrays.values())), _ROWS_AT_ONCE):
        columns = [_written(column[first : first + _ROWS_AT_ONCE]) for column in table.arrays.values()]
        yield "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def _written(column: NDArray[Any]) -> list[str]:
    """Spell each distinct value once, which saves most of the time."""
    if column.dtype == object:
        cells = column.tolist()
        spellings = {value: "" if value is None else _spelled(value) for value in set(cells)}
        return [spellings[value] for value in cells]
    values, places = np.unique(column, return_inverse=True)
    numbers = np.array(["" if math.isnan(value) else str(value) for value in values.tolist()], object)
    return cast(list[str], numbers[places].tolist())


def _spelled(value: object) -> str:
    """Quote a value. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else str(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def run_record(results: BenchmarkResult, files: Sequence[str], baseline: str | None, warnings: Sequence[str]) -> str:
    record = {
        "format": FORMAT,
        "version": __version__,
        "configuration": results.configuration,
        "baseline": baseline,
        "signatures": results.signatures,
        "warnings": list(warnings),
        "files": sorted(files),
    }
    return json.dumps(record, indent=2, ensure_ascii=False) + "\n"
