"""Tables as GitHub-flavoured Markdown."""

import html
import re
from collections.abc import Sequence

from harness.outputs.table import Cell, Line, Table

# An underscore between letters or digits is already plain text. The colon and dot would make links.
_SPECIAL = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )")


def render(tables: Sequence[Table], note: str = "") -> str:
    return "\n\n".join(filter(None, [escape(note), *map(_table, tables)])) + "\n"


def escape(text: str) -> str:
    return html.escape(_SPECIAL.sub(r"\\\g<0>", text), quote=False)


def _table(table: Table) -> str:
    blocks = [f"## {escape(table.heading)}"]
    for group in (group for group in table.groups if group.lines):
        if group.title:
            blocks.append(f"{escape(group.title)}.")
        blocks.append(_grid(table, group.lines))
    blocks += map(escape, table.findings)
    if table.notes:
        blocks.append("\n".join("- " + f"{_marks([mark])} {escape(text)}".strip() for mark, text in table.notes))
    if "`" in table.signature or "<" in table.signature:
        return "\n\n".join([*blocks, escape(table.signature)])
    return "\n\n".join([*blocks, f"`{table.signature}`"])


def _grid(table: Table, lines: Sequence[Line]) -> str:
    rows = [
        [column.title for column in table.columns],
        ["---:" if is_number else "---" for is_number in table.numeric],
        *([_cell(cell) for cell in line.cells] for line in lines),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell) -> str:
    text = escape(cell.text) if cell.value is None else cell.text
    if cell.emphasis == "best":
        text = f"**{text}**"
    deviation = f" \N{PLUS-MINUS SIGN} {cell.deviation}" if cell.deviation else ""
    return f"{text}{deviation} {_marks(cell.marks)}".strip()


def _marks(marks: Sequence[str]) -> str:
    letters = ",".join(mark for mark in marks if mark.isalnum())
    return "".join(mark for mark in marks if not mark.isalnum()) + (f"<sup>{letters}</sup>" if letters else "")
