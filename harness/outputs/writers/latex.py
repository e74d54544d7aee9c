"""A fitted table as LaTeX floats. Type sizes are given in points, since \\small and its like differ by venue."""

from collections.abc import Sequence

from harness.outputs.fitting.fitted import NOTE_SIZE, SMALLEST_SIZE, Fitted, Float, line_height
from harness.outputs.table import Table
from harness.outputs.writers.latex_tabular import raised, tabular
from harness.outputs.writers.latex_text import escape

# Only TeX knows the paper's font. It spreads every block to one width, and shrinks them all alike if that is too wide.
_MEASURE = r"\def\tasBlock#1#2{\sbox0{#2}\ifdim\wd0>\tasWidth\edef\tasWidth{\the\wd0}\fi}\tasBlocks"
_SET = r"""\def\tasBlock#1#2{{\sbox0{#2}\addtolength{\tabcolsep}{\dimexpr(\tasWidth-\wd0)/#1\relax}%
  \sbox0{\makebox[\tasWidth]{#2}}%
  \ifdim\tasWidth>\linewidth\ifdefined\resizebox\sbox0{\resizebox{0.9999\linewidth}{!}{\usebox0}}\fi\fi
  \leavevmode\usebox0}\par\smallskip}\tasBlocks"""
_AT_MOST_A_LINE = r"\ifdim\tasWidth>\linewidth\edef\tasWidth{\the\linewidth}\fi"
_TOO_SMALL = f"This table is shrunk to under {SMALLEST_SIZE}pt. Set the benchmark's key 'paper' to this venue"


def render(fitted: Fitted) -> str:
    environment = "table*" if fitted.spans_columns else "table"
    lines = [_needs(fitted.table)]
    for number, own in enumerate(fitted.floats, 1):
        lines += [rf"\begin{{{environment}}}[tp]", r"\centering", *_caption(fitted.table, number)]
        lines.append(
            rf"\smallskip{_type(fitted.size)}\def\arraystretch{{1}}\setlength{{\tabcolsep}}{{{fitted.gap / 2}pt}}%"
        )
        lines += _prose(own) if fitted.table.wraps else _scores(own, fitted)
        lines.append(rf"\end{{{environment}}}")
    return "\n".join(lines) + "\n"


def render_bare(table: Table) -> str:
    """The tabular alone, with its notes as comments."""
    notes = [f"{mark} {text}".strip() for mark, text in table.notes]
    comments = [f"% {text}" for text in (*notes, table.signature) if text]
    return "\n".join([_needs(table), *comments, *tabular(table, r"\scriptsize")]) + "%\n"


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


def _prose(own: Float) -> list[str]:
    lines = [line for block in own.blocks for line in (*tabular(block, ""), r"\par\smallskip")]
    return lines + _notes([rf"{escape(note.text)}\par" for note in own.notes], r"\linewidth")


def _scores(own: Float, fitted: Fitted) -> list[str]:
    aside = r"\tasAside" if fitted.aside_size < fitted.size else ""
    lines = [rf"\def\tasAside{{{_type(fitted.aside_size)}}}%"] if aside else []
    lines.append(r"\def\tasBlocks{%")
    for block in own.blocks:
        # Stacked blocks are spread by different amounts, and their names must still stand in line.
        indent = fitted.gap / 2 if fitted.is_stacked and block.columns[0].align == "left" else None
        first, *middle, last = tabular(block, aside, indent)
        margins = 2 * len(block.columns) - (indent is not None)
        lines += [rf"\tasBlock{{{margins}}}{{{first}", *middle, f"{last}}}%"]
    lines += ["}%", rf"\def\tasWidth{{{fitted.widest:.1f}pt}}{_AT_MOST_A_LINE}"]
    if fitted.scale < 1:
        lines.append(rf"\ifdefined\resizebox\edef\tasWidth{{\the\dimexpr{1 / fitted.scale:.4f}\linewidth}}\fi")
    limit = f"{fitted.aside_size / SMALLEST_SIZE:.3f}"
    lines += [_MEASURE, rf"\ifdim\tasWidth>{limit}\linewidth\PackageWarning{{tas-harness}}{{{_TOO_SMALL}}}\fi", _SET]
    notes = [raised(mark, "") + escape(text) for mark, text in own.notes]
    return lines + ([_AT_MOST_A_LINE, *_notes(notes, r"\tasWidth")] if notes else [])


def _notes(notes: Sequence[str], width: str) -> list[str]:
    return [rf"\begin{{minipage}}{{{width}}}{_type(NOTE_SIZE)}\raggedright", *notes, r"\end{minipage}"] if notes else []
