"""A table as a booktabs float."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from harness.outputs.table import BETTER, NO_VALUE, ON_TEST, WORSE, Cell, Table

_SYMBOLS = {ON_TEST: r"\dagger", BETTER: r"\bigtriangleup", WORSE: r"\bigtriangledown"}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    # After a row's end, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    NO_VALUE: "--",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}"): f"$\\{name}$"
        for name in _GREEK.split()
    },
    **{
        unicodedata.lookup(f"GREEK CAPITAL LETTER {name.replace('Lambda', 'Lamda')}"): f"$\\{name}$"
        for name in ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega")
    },
}


def render(table: Table) -> str:
    notes = [_marks([mark] if mark.isalnum() else list(mark)) + escape(text) for mark, text in table.notes]
    lines = [
        r"% Needs \usepackage{booktabs}. With \usepackage{graphicx}, a table that is too wide shrinks to fit.",
        r"\begin{table*}[t]",
        r"\centering",
        rf"\caption{{{escape(table.caption)}}}",
        rf"\label{{{table.label}}}",
        r"\smallskip\small\setlength{\tabcolsep}{3.5pt}",
        *map(_tabular, [table, *table.below]),
        r"\begin{minipage}{\linewidth}\scriptsize\raggedright",
        *(rf"{line}\par" for line in notes),
        r"\end{minipage}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def escape(text: str) -> str:
    unligated = re.sub(r"(?<=([-',]))(?=\1)", "\0", unicodedata.normalize("NFC", text))
    return "".join(_ESCAPES.get(character, character) for character in unligated).replace("\0", "{}")


def _tabular(table: Table) -> str:
    width = len(table.columns)
    headings, rules, first = [], [], 1
    for title, members in groupby(table.columns, lambda column: column.group):
        size = len(list(members))
        if title:
            headings.append(rf"\multicolumn{{{size}}}{{c}}{{{escape(title)}}}")
            rules.append(rf"\cmidrule(lr){{{first}-{first + size - 1}}}")
        else:
            headings += [""] * size
        first += size
    lines = [rf"\sbox0{{\begin{{tabular}}{{l{'c' * (width - 1)}}}", r"\toprule", _row(headings), " ".join(rules)]
    lines.append(_row([escape(column.title) for column in table.columns]))
    for group in (group for group in table.groups if group.lines):
        lines.append(r"\midrule")
        if group.title:
            lines.append(_row([rf"\multicolumn{{{width}}}{{l}}{{\emph{{{escape(group.title)}}}}}"]))
        lines += [_row([_cell(cell) for cell in line.cells]) for line in group.lines]
    lines += [
        r"\bottomrule",
        r"\end{tabular}}%",
        r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
        r"\leavevmode\usebox0\par\smallskip",
    ]
    return "\n".join(lines)


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell) -> str:
    command = {"best": r"\textbf", "second": r"\underline"}.get(cell.emphasis)
    text = f"{command}{{{cell.text}}}" if command else escape(cell.text)
    return text + (rf"{{\scriptsize\,$\pm$\,{cell.deviation}}}" if cell.deviation else "") + _marks(cell.marks)


def _marks(marks: Sequence[str]) -> str:
    shown = ",".join(f"${_SYMBOLS[mark]}$" if mark in _SYMBOLS else mark for mark in marks)
    return rf"\textsuperscript{{{shown}}}" if shown else ""
