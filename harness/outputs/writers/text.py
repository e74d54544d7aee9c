"""Tables for a terminal."""

import unicodedata
from collections.abc import Sequence

from harness.outputs.table import PLUS_MINUS, Cell, Table
from harness.wording import printable


def render(tables: Sequence[Table], note: str = "") -> str:
    return "\n\n".join(filter(None, [note, *map(_table, tables)]))


def _table(table: Table) -> str:
    numeric = table.numeric
    rows = [[(column.title, "") for column in table.columns]]
    rows += [[_cell(cell) for cell in line.cells] for line in table.lines]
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
        body += [laid_out([_cell(cell) for cell in line.cells]) for line in group.lines]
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


def _cell(cell: Cell) -> tuple[str, str]:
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
