"""A fitted table as floats of booktabs tabulars. Type sizes are in points, since \\small differs by venue."""

from collections.abc import Sequence
from itertools import groupby

from harness.outputs.latex.fitting import PROSE_LINE_SPACE, Fitted, Float, with_digits_in_line
from harness.outputs.latex.text import NOTE_SIZE, SMALLEST_SIZE, escape, line_height
from harness.outputs.table import Cell, Column, Line, Note, Table

# Only TeX knows the paper's font. It spreads every block to one width, and shrinks them all alike if that is too wide.
_MEASURE = r"\def\tasBlock#1#2{\sbox0{#2}\ifdim\wd0>\tasWidth\edef\tasWidth{\the\wd0}\fi}\tasBlocks"
_SET = r"""\def\tasBlock#1#2{{\sbox0{#2}\addtolength{\tabcolsep}{\dimexpr(\tasWidth-\wd0)/#1\relax}%
  \sbox0{\makebox[\tasWidth]{#2}}%
  \ifdim\tasWidth>\linewidth\ifdefined\resizebox\sbox0{\resizebox{0.9999\linewidth}{!}{\usebox0}}\fi\fi
  \leavevmode\usebox0}\par\smallskip}\tasBlocks"""
_AT_MOST_A_LINE = r"\ifdim\tasWidth>\linewidth\edef\tasWidth{\the\linewidth}\fi"
_TOO_SMALL = f"This table is shrunk to under {SMALLEST_SIZE}pt. Set the benchmark's key 'paper' to this venue"
_EMPHASIS = {"best": r"\textbf", "second": r"\underline", "apart": r"\textit"}


def render(fitted: Fitted) -> str:
    environment, setting = "table*" if fitted.spans_columns else "table", fitted.setting
    lines = [_needs(fitted.table)]
    for number, part in enumerate(fitted.floats, 1):
        lines += [rf"\begin{{{environment}}}[tp]", r"\centering", *_caption(fitted.table, number)]
        spacing = rf"\def\arraystretch{{1}}\setlength{{\tabcolsep}}{{{setting.gap / 2}pt}}"
        lines.append(rf"\smallskip{_type(setting.size)}{spacing}%")
        lines += _prose(part) if _wraps(fitted.table) else _scores(part, fitted)
        lines.append(rf"\end{{{environment}}}")
    return "\n".join(lines) + "\n"


def render_bare(table: Table) -> str:
    """Write the tabular alone, with its notes as comments."""
    notes = [f"{note.mark} {note.text}".strip() for note in table.notes]
    comments = [f"% {text}" for text in (*notes, table.signature) if text]
    return "\n".join([_needs(table), *comments, *_tabular(with_digits_in_line(table), r"\scriptsize")]) + "%\n"


def _wraps(table: Table) -> bool:
    return any(column.share for column in table.columns)


def _needs(table: Table) -> str:
    is_shaded = any(line.is_shaded for line in table.lines)
    return r"% Needs \usepackage{booktabs,graphicx,amssymb}" + (r" and \usepackage{xcolor,colortbl}" * is_shaded)


def _type(size: int) -> str:
    return rf"\fontsize{{{size}}}{{{line_height(size)}}}\selectfont"


def _caption(table: Table, number: int) -> list[str]:
    if number == 1:
        return [rf"\caption{{{table.latex_caption.strip() or escape(table.caption)}}}", rf"\label{{{table.label}}}"]
    # It keeps the table's number, but hyperref needs a name of its own for each float.
    return [rf"\addtocounter{{table}}{{-1}}\def\theHtable{{\thetable.part{number}}}", r"\caption{Continued.}"]


def _prose(part: Float) -> list[str]:
    lines = [line for block in part.blocks for line in (*_tabular(block, ""), r"\par\smallskip")]
    return lines + _notes(part.notes, r"\linewidth", after_each=r"\par")


def _scores(part: Float, fitted: Fitted) -> list[str]:
    size, aside_size, gap = fitted.setting
    aside = r"\tasAside" if aside_size < size else ""
    lines = [rf"\def\tasAside{{{_type(aside_size)}}}%"] if aside else []
    lines.append(r"\def\tasBlocks{%")
    for block in part.blocks:
        # Stacked blocks are spread by different amounts, and their names must still stand in line.
        indent = gap / 2 if fitted.is_stacked and block.columns[0].align == "left" else None
        first, *middle, last = _tabular(block, aside, indent)
        margins = 2 * len(block.columns) - (indent is not None)
        lines += [rf"\tasBlock{{{margins}}}{{{first}", *middle, f"{last}}}%"]
    lines += ["}%", rf"\def\tasWidth{{{fitted.widest:.1f}pt}}{_AT_MOST_A_LINE}"]
    if fitted.scale < 1:
        lines.append(rf"\ifdefined\resizebox\edef\tasWidth{{\the\dimexpr{1 / fitted.scale:.4f}\linewidth}}\fi")
    limit = f"{aside_size / SMALLEST_SIZE:.3f}"
    lines += [_MEASURE, rf"\ifdim\tasWidth>{limit}\linewidth\PackageWarning{{tas-harness}}{{{_TOO_SMALL}}}\fi", _SET]
    return [*lines, _AT_MOST_A_LINE, *_notes(part.notes, r"\tasWidth")] if part.notes else lines


def _notes(notes: Sequence[Note], width: str, after_each: str = "") -> list[str]:
    texts = [
        _raised(note.mark, "") + "".join(_text(part.text, part.latex) for part in note.parts or [Cell(note.text)])
        for note in notes
    ]
    start = rf"\begin{{minipage}}{{{width}}}{_type(NOTE_SIZE)}\raggedright"
    return [start, *(text + after_each for text in texts), r"\end{minipage}"] if notes else []


def _tabular(table: Table, aside: str, indent: float | None = None) -> list[str]:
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
        for line, has_rule in zip(group.lines, group.rules, strict=True):
            if has_rule:
                lines.append(r"\midrule")
            if line.is_total and line.continues_row:
                lines.append(rf"\cmidrule(l){{2-{width}}}")
            lines.append(_prose_line(line) if _wraps(table) else _line(line, aside))
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _alignment(column: Column) -> str:
    if column.share:
        return rf"p{{\dimexpr{column.share * 0.999:.4f}\linewidth-2\tabcolsep}}"
    return "l" if column.align == "left" else "c"


def _head(columns: Sequence[Column]) -> list[str]:
    """Write the datasets' headings with a rule under each, and then the columns' titles."""
    headings, rules, titles, last = [], [], [], 0
    for group, members in groupby(columns, lambda column: column.group):
        run = list(members)
        first, last = last + 1, last + len(run)
        headings += [_spanning(_text(group, run[0].group_latex), len(run))] if group else [""] * len(run)
        if group:
            rules.append(rf"\cmidrule(lr){{{first}-{last}}}")
        for shared, sharing in groupby(run, lambda column: column.shared_title):
            separate = [_text(column.title_lines[1], column.latex) for column in sharing]
            titles += [_spanning(escape(shared), len(separate))] if shared else separate
    lines = [_row(headings), " ".join(rules)] if rules else []
    above = [escape(column.title_lines[0]) for column in columns]
    return [*lines, _row(above), _row(titles)] if any(above) else [*lines, _row(titles)]


def _spanning(title: str, columns: int) -> str:
    return rf"\multicolumn{{{columns}}}{{c}}{{{title}}}" if columns > 1 else title


def _prose_line(line: Line) -> str:
    cells = [rf"\raggedright {_cell(cell, '', before_citation=' ')}" for cell in line.cells]
    return " & ".join(cells) + rf" \tabularnewline\addlinespace[{PROSE_LINE_SPACE}pt]"


def _line(line: Line, aside: str) -> str:
    shade = r"\rowcolor{black!10}" if line.is_shaded else ""
    return shade + _row([_cell(cell, aside) for cell in line.cells])


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _text(text: str, latex: str) -> str:
    """Prefer the user's own LaTeX. Braces keep a declaration, or a bracket after a row's end, from reaching further."""
    return f"{{{latex}}}" if latex else escape(text)


def _cell(cell: Cell, aside: str, before_citation: str = "~") -> str:
    text = _text(cell.text, cell.latex)
    if cell.emphasis:
        text = f"{_EMPHASIS[cell.emphasis]}{{{text}}}"
    if cell.padding:
        text += rf"\phantom{{{cell.padding}}}"
    if cell.bibkey:  # under natbib, \cite may print no brackets
        text += rf"{before_citation}\ifdefined\citep\citep{{{cell.bibkey}}}\else\cite{{{cell.bibkey}}}\fi{{}}"
    if cell.deviation:
        text += rf"{{{aside}$\pm${cell.deviation}}}"
    text += _raised("".join(cell.marks), aside)
    if cell.gain:
        text += rf"\,{{{aside}({cell.gain.replace('-', '$-$')})}}"
    return text


def _raised(marks: str, aside: str) -> str:
    # A superscript of small type would be under 6 points.
    return rf"\raisebox{{0.4ex}}[0pt][0pt]{{{aside}{escape(marks)}}}" if marks else ""
