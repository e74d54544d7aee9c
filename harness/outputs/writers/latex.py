"""A table as a booktabs float."""

from collections.abc import Callable, Sequence
from itertools import groupby

from harness.outputs.table import Cell, Column, Line, Note, Table
from harness.outputs.writers.latex_text import breakable, escape

_ASIDES = {"smaller": r"\scriptsize", "small": r"\footnotesize", "same": ""}
_EMPHASIS = {"best": r"\textbf", "second": r"\underline", "apart": r"\textit"}


def render(table: Table) -> str:
    size = _ASIDES[table.asides]
    if table.width == "bare":
        notes = [f"{mark} {text}".strip() for mark, text in table.notes]
        comments = [f"% {text}" for text in (*notes, table.signature)]
        return "\n".join([_needs(table), *comments, *_tabular(table, size)]) + "%\n"
    environment = "table" if table.width == "column" else "table*"
    wraps = any(column.share for column in table.columns)
    if wraps:
        body = [r"\smallskip\footnotesize\setlength{\tabcolsep}{3pt}", *(_tabular(table, size) if table.lines else [])]
        body[-1] += r"\par\smallskip"
        notes = [rf"{breakable(note.text)}\par" for note in table.notes]
    else:
        body = [
            r"\smallskip\small",
            *(line for panel in (table, *table.below) for line in _to_width(panel, size, table.gap)),
        ]
        notes = [*map(_note, table.notes), escape(table.signature)]
    lines = [
        _needs(table),
        rf"\begin{{{environment}}}[{'tp' if wraps else 't'}]",
        r"\centering",
        rf"\caption{{{table.latex_caption.strip() or escape(table.caption)}}}",
        rf"\label{{{table.label}}}",
        *body,
        r"\begin{minipage}{\linewidth}\scriptsize\raggedright",
        *notes,
        r"\end{minipage}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"


def _needs(table: Table) -> str:
    is_shaded = any(line.is_shaded for panel in (table, *table.below) for line in panel.lines)
    return r"% Needs \usepackage{booktabs,graphicx,amssymb}" + (r" and \usepackage[table]{xcolor}" if is_shaded else "")


def _to_width(table: Table, size: str, gap: float) -> list[str]:
    """Only TeX knows the paper's font: it measures the table, then spreads its columns or shrinks it."""
    first, *middle, last = _tabular(table, size)
    return [
        rf"\def\scoretable{{{first}",
        *middle,
        f"{last}}}%",
        rf"\setlength{{\tabcolsep}}{{{gap / 2}pt}}\sbox0{{\scoretable}}%",
        r"\ifdim\wd0<\linewidth",
        rf"  \addtolength{{\tabcolsep}}{{\dimexpr(\linewidth-\wd0-0.1pt)/{2 * len(table.columns)}\relax}}%",
        r"  \ifdim\tabcolsep>14pt \setlength{\tabcolsep}{14pt}\fi\sbox0{\scoretable}%",
        r"\else\ifdefined\resizebox\sbox0{\resizebox{0.9999\linewidth}{!}{\usebox0}}\fi\fi",
        r"\leavevmode\usebox0\par\smallskip",
    ]


def _tabular(table: Table, size: str) -> list[str]:
    width = len(table.columns)
    lines = [rf"\begin{{tabular}}{{{''.join(map(_alignment, table.columns))}}}", r"\toprule", *_head(table.columns)]
    for group in (group for group in table.groups if group.lines):
        lines.append(r"\midrule")
        if group.title:
            lines.append(_row([rf"\multicolumn{{{width}}}{{l}}{{\emph{{{escape(group.title)}}}}}"]))
        for line in group.lines:
            if line.is_total:
                lines.append(rf"\cmidrule(l){{2-{width}}}")
            lines.append(_line(line, table.columns, size))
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


def _line(line: Line, columns: Sequence[Column], size: str) -> str:
    if any(column.share for column in columns):
        cells = [rf"\raggedright {_cell(cell, size, breakable)}" for cell in line.cells]
        return " & ".join(cells) + r" \tabularnewline\addlinespace[2pt]"
    shade = r"\rowcolor{black!10}" if line.is_shaded else ""
    return shade + _row([_cell(cell, size, escape) for cell in line.cells])


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell, size: str, as_text: Callable[[str], str]) -> str:
    text = f"{{{cell.latex}}}" if cell.latex[:1] in ("[", "*") else cell.latex or as_text(cell.text)
    if cell.emphasis:
        text = f"{_EMPHASIS[cell.emphasis]}{{{text}}}"
    if cell.bibkey:
        text += rf"~\cite{{{cell.bibkey}}}"
    if cell.deviation:
        text += rf"{{{size}$\pm${cell.deviation}}}"
    text += _marks("".join(cell.marks), size)
    if cell.gain:
        text += rf"\,{{{size}({cell.gain.replace('-', '$-$')})}}"
    return text


def _note(note: Note) -> str:
    return _marks(note.mark, "") + escape(note.text)


def _marks(marks: str, size: str) -> str:
    """Raised by hand: a superscript of small type would be under 6 points."""
    return rf"\raisebox{{0.4ex}}[0pt][0pt]{{{size}{escape(marks)}}}" if marks else ""
