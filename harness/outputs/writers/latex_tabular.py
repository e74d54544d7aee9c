"""One block of a table as a booktabs tabular."""

from collections.abc import Callable, Sequence
from itertools import groupby

from harness.outputs.fitting.prose import LINE_SPACE
from harness.outputs.table import Cell, Column, Line, Table
from harness.outputs.writers.latex_text import escape

_EMPHASIS = {"best": r"\textbf", "second": r"\underline", "apart": r"\textit"}


def tabular(table: Table, aside: str, indent: float | None = None) -> list[str]:
    """`aside` sets the type of marks, deviations and gains. `indent` fixes the margin before the first column."""
    width, edge = len(table.columns), "" if indent is None else rf"@{{\hspace{{{indent}pt}}}}"
    # A shaded line would stick out of a margin that @ has narrowed. colortbl, which shades it, also offers >.
    is_shaded = any(line.is_shaded for line in table.lines)
    start = rf">{{\hspace{{\dimexpr{indent}pt-\tabcolsep}}}}" if edge and is_shaded else edge
    alignments = start + "".join(map(_alignment, table.columns))
    lines = [rf"\begin{{tabular}}{{{alignments}}}", r"\toprule", *_head(table.columns)]
    for group in (group for group in table.groups if group.lines):
        lines.append(r"\midrule")
        if group.title:
            lines.append(_row([rf"\multicolumn{{{width}}}{{{edge}l}}{{\emph{{{escape(group.title)}}}}}"]))
        for row, has_rule in zip(group.rows, group.rules, strict=True):
            lines += [r"\midrule"] * has_rule
            for line in row:
                lines += [rf"\cmidrule(l){{2-{width}}}"] * (line.is_total and line.continues_row)
                lines.append(_prose_line(line) if table.wraps else _line(line, aside))
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _alignment(column: Column) -> str:
    if column.share:
        return rf"p{{\dimexpr{column.share * 0.999:.4f}\linewidth-2\tabcolsep}}"
    return "l" if column.align == "left" else "c"


def _head(columns: Sequence[Column]) -> list[str]:
    lines = []
    if any(column.group for column in columns):
        spans = _spans(columns, lambda column: (column.group, ""))
        lines.append(_row([_spanning(own[0].group, len(own)) for _, own in spans]))
        rules = [rf"\cmidrule(lr){{{first}-{first + len(own) - 1}}}" for first, own in spans if own[0].group]
        lines.append(" ".join(rules))
    if any(column.title_above for column in columns):
        lines.append(_row([escape(column.title_above) for column in columns]))
    spans = _spans(columns, lambda column: (column.group, column.shared_title) if column.shared_title else None)
    return [*lines, _row([_spanning(own[0].shared_title or own[0].title, len(own)) for _, own in spans])]


def _spans(columns: Sequence[Column], key: Callable[[Column], object]) -> list[tuple[int, list[Column]]]:
    """Neighbours with one key, other than None, and the number of the first of them."""
    spans = []
    for _, members in groupby(enumerate(columns, 1), lambda pair: key(pair[1]) or pair[0]):
        numbers, own = zip(*members, strict=True)
        spans.append((numbers[0], list(own)))
    return spans


def _spanning(title: str, columns: int) -> str:
    if not title:
        return " & ".join([""] * columns)
    return rf"\multicolumn{{{columns}}}{{c}}{{{escape(title)}}}" if columns > 1 else escape(title)


def _prose_line(line: Line) -> str:
    cells = [rf"\raggedright {_cell(cell, '', before_citation=' ')}" for cell in line.cells]
    return " & ".join(cells) + rf" \tabularnewline\addlinespace[{LINE_SPACE}pt]"


def _line(line: Line, aside: str) -> str:
    shade = r"\rowcolor{black!10}" if line.is_shaded else ""
    return shade + _row([_cell(cell, aside) for cell in line.cells])


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell, aside: str, before_citation: str = "~") -> str:
    text = f"{{{cell.latex}}}" if cell.latex[:1] in ("[", "*") else cell.latex or escape(cell.text)
    if cell.emphasis:
        text = f"{_EMPHASIS[cell.emphasis]}{{{text}}}"
    if cell.bibkey:
        text += rf"{before_citation}\cite{{{cell.bibkey}}}"
    if cell.deviation:
        text += rf"{{{aside}$\pm${cell.deviation}}}"
    text += raised("".join(cell.marks), aside)
    if cell.gain:
        text += rf"\,{{{aside}({cell.gain.replace('-', '$-$')})}}"
    return text


def raised(marks: str, aside: str) -> str:
    """By hand: a superscript of small type would be under 6 points."""
    return rf"\raisebox{{0.4ex}}[0pt][0pt]{{{aside}{escape(marks)}}}" if marks else ""
