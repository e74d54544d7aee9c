"""Tables for a terminal."""

import unicodedata
from collections.abc import Sequence

from harness.outputs.notes import adjustments, row_adjustments
from harness.outputs.table import APART, Cell, Table, joined
from harness.problems import counted, printable
from harness.results import Results


def render(tables: Sequence[Table], note: str = "") -> str:
    return "\n\n".join(filter(None, [note, *map(_table, tables)]))


def _table(table: Table) -> str:
    numeric = table.numeric
    rows = [[(column, "") for column in table.columns]]
    rows += [[_cell(cell) for cell in line.cells] for line in (*table.lines, *table.apart)]
    widths = [[max(_width(row[index][part]) for row in rows) for part in (0, 1)] for index in range(len(numeric))]

    def laid_out(row: list[tuple[str, str]]) -> str:
        cells = []
        for (text, suffix), (width, suffix_width), is_number in zip(row, widths, numeric, strict=True):
            padding = " " * (width - _width(text))
            cells.append((padding + text if is_number else text + padding) + suffix.ljust(suffix_width))
        return "  ".join(cells).rstrip()

    header, *body = map(laid_out, rows)
    if table.apart:
        body.insert(len(table.lines), f"({APART})")
    notes = [f"[{mark}] {text}" if mark.isalnum() else f"{mark} {text}".strip() for mark, text in table.notes]
    if any(cell.emphasis == "best" for line in table.lines for cell in line.cells):
        notes.insert(0, "* Best in its column.")
    rule = "-" * max(map(_width, [header, *body]))
    lines = [table.heading, rule, header, *body, rule, *table.findings, *notes, table.signature]
    return "\n".join(map(printable, lines))


def _cell(cell: Cell) -> tuple[str, str]:
    """The text, and for a number what follows it, which must not shift its digits."""
    marks = "".join(mark for mark in cell.marks if not mark.isalnum())
    if letters := [mark for mark in cell.marks if mark.isalnum()]:
        marks += f" [{','.join(letters)}]"
    if cell.value is None:
        return cell.text + marks, ""
    deviation = f" \N{PLUS-MINUS SIGN} {cell.deviation}" if cell.deviation else ""
    return cell.text, deviation + "*" * (cell.emphasis == "best") + marks


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(unicodedata.combining(character) > 0 for character in text)


def inventory(results: Results) -> str:
    """What `check` found."""
    lines = []
    for board in results.boards:
        size = board.size
        found = [counted(size["videos"], "video"), counted(size["frames"], "frame")]
        found += [counted(size["classes"], "class", "classes"), counted(len(board.splits), "split")]
        lines.append(
            f"{board.name}: {', '.join(found)} (of {joined([f'{n:,}' for n in board.splits.values()])} videos)"
        )
        if text := adjustments(board.adjusted, board.settings):
            lines.append(f"  truth: {text}")
        for row in board.rows:
            videos = sum(len(scored.videos) for scored in row.runs[0].splits)
            found = [f"{counted(videos, 'video')} in {len(row.split_names)} of {counted(len(board.splits), 'split')}"]
            if row.has_seeds:
                found.append(counted(len(row.runs), "seed"))
            if epochs := {each.epoch for run in row.runs for each in run.epochs}:
                found.append(counted(len(epochs), "epoch"))
            lines.append(f"  {row.model}: " + "; ".join(filter(None, [", ".join(found), row_adjustments(row)])))
    warnings = f", but {counted(len(results.warnings), 'warning')}" if results.warnings else ""
    return "\n".join(map(printable, [*lines, f"No problems found{warnings}."]))
