"""A table's rows as HTML. In the template, the thousands of rows of many models took several times as long."""

from collections.abc import Sequence
from html import escape

from harness.outputs.table import Cell, Line

_EMPHASIS_TAGS = {"best": "strong", "second": "u"}


def html_rows(lines: Sequence[Line]) -> str:
    return "".join(map(_row, lines))


def _row(line: Line) -> str:
    start = '<tr class="total">' if line.is_total else "<tr>"
    cells = (_cell(cell, is_first=not index) for index, cell in enumerate(line.cells))
    return f"{start}{''.join(cells)}</tr>\n"


def _cell(cell: Cell, *, is_first: bool) -> str:
    """The scripts sort by data-value."""
    text = escape(cell.text)
    marks = f"<sup>{escape(','.join(cell.marks))}</sup>" if cell.marks else ""
    if cell.value is None:
        start, end = ('th scope="row"', "th") if is_first else ("td", "td")
        return f'<{start} data-value="{text}">{text}{marks}</{end}>'
    if tag := _EMPHASIS_TAGS.get(cell.emphasis):
        text = f"<{tag}>{text}</{tag}>"
    deviation = f"<small> \N{PLUS-MINUS SIGN} {escape(cell.deviation)}</small>" if cell.deviation else ""
    bar = "" if cell.bar is None else _bar(cell.bar)
    return f'<td class="number" data-value="{cell.value}">{text}{deviation}{marks}{bar}</td>'


def _bar(share: float) -> str:
    kind = "gain" if share < 0 else "loss"
    return f'<span class="cost"><i class="{kind}" style="width:{100 * abs(share):.1f}%"></i></span>'
