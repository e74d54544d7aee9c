"""Tables as GitHub-flavoured Markdown."""

import html
import re
from collections.abc import Sequence

from harness.outputs.table import PLUS_MINUS, Cell, Table

# An underscore between letters or digits is already plain text. The colon and dot would make links.
_SPECIAL = re.compile(r"[\\`*\[\]|~$#]|@(?!\d+\b)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )")


def render(tables: Sequence[Table], note: str = "") -> str:
    return "\n\n".join(filter(None, [escape(note), *map(_table, tables)])) + "\n"


def escape(text: str) -> str:
    return html.escape(_SPECIAL.sub(r"\\\g<0>", text), quote=False)


def _table(table: Table) -> str:
    blocks = [f"## {escape(table.heading)}", escape(table.caption), _grid(table)]
    blocks += map(escape, table.findings)
    if table.notes:
        blocks.append("\n".join("- " + f"{_marks([mark])} {escape(text)}".strip() for mark, text, _ in table.notes))
    if table.signature:
        is_safe = "`" not in table.signature and "<" not in table.signature
        blocks.append(f"`{table.signature}`" if is_safe else escape(table.signature))
    return "\n\n".join(filter(None, blocks))


def _grid(table: Table) -> str:
    rows = [
        [escape(f"{column.group} {column.title}".strip()) for column in table.columns],
        ["---:" if is_number else "---" for is_number in table.numeric],
    ]
    for group in (group for group in table.groups if group.lines):
        if group.title:
            rows.append([f"*{escape(group.title)}*", *("" for _ in table.columns[1:])])
        for line in group.lines:
            name, *others = map(_cell, line.cells)
            rows.append([f"<mark>{name}</mark>" if line.is_shaded and name else name, *others])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell) -> str:
    text = escape(cell.text) if cell.value is None else cell.text
    text = {"best": f"**{text}**", "apart": f"*{text}*"}.get(cell.emphasis, text)
    parts = [
        text,
        cell.deviation and f"{PLUS_MINUS} {cell.deviation}",
        _marks(cell.marks),
        cell.gain and f"({cell.gain})",
    ]
    return " ".join(filter(None, parts))


def _marks(marks: Sequence[str]) -> str:
    letters = ",".join(mark for mark in marks if mark.isalnum())
    return "".join(mark for mark in marks if not mark.isalnum()) + (f"<sup>{letters}</sup>" if letters else "")
