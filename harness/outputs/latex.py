"""The leaderboard as one booktabs table, with datasets side by side as papers set them."""

import re
import unicodedata
from collections.abc import Sequence

from harness.outputs.table import APART, BETTER, NO_VALUE, ON_TEST, WORSE, Cell, Line, Table, in_order

_COLUMNS = 15  # scores side by side; further datasets go below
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


def render(tables: Sequence[Table], note: str = "") -> str:
    abreast = max(1, _COLUMNS // (len(tables[0].columns) - 1))
    blocks = [_tabular(tables[first : first + abreast]) for first in range(0, len(tables), abreast)]
    notes = [
        f"{_marks(list(mark) if not mark.isalnum() else [mark])}{escape(text)}"
        for mark, text in in_order(note for table in tables for note in table.notes)
    ]
    notes += [f"{escape(table.title)}: {escape(table.signature)}" for table in tables]
    caption = " ".join(
        filter(None, [escape(note), "Means over splits. The best is in bold, and the second underlined."])
    )
    lines = [
        r"% Needs \usepackage{booktabs}. With \usepackage{graphicx}, a table that is too wide shrinks to fit.",
        r"\begin{table*}[t]",
        r"\centering",
        rf"\caption{{{caption}}}",
        r"\label{tab:leaderboard}",
        r"\smallskip\small\setlength{\tabcolsep}{3.5pt}",
        *blocks,
        r"\begin{minipage}{\linewidth}\scriptsize\raggedright",
        *(rf"{line}\par" for line in notes),
        r"\end{minipage}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def escape(text: str) -> str:
    unligated = re.sub(r"(?<=([-',]))(?=\1)", "\0", unicodedata.normalize("NFC", text))
    return "".join(_ESCAPES.get(character, character) for character in unligated).replace("\0", "{}")


def _tabular(tables: Sequence[Table]) -> str:
    scores = len(tables[0].columns) - 1
    width = 1 + scores * len(tables)
    lines = [
        rf"\sbox0{{\begin{{tabular}}{{l{'c' * (width - 1)}}}",
        r"\toprule",
        _row(["", *(rf"\multicolumn{{{scores}}}{{c}}{{{escape(table.title)}}}" for table in tables)]),
        " ".join(rf"\cmidrule(lr){{{first}-{first + scores - 1}}}" for first in range(2, width + 1, scores)),
        _row([tables[0].columns[0], *(escape(column) for table in tables for column in table.columns[1:])]),
    ]
    for source in ("cited", "scored"):
        if rows := _side_by_side([[line for line in table.lines if line.key[0] == source] for table in tables], scores):
            lines += [r"\midrule", *rows]
    if rows := _side_by_side([table.apart for table in tables], scores):
        lines += [r"\midrule", _row([rf"\multicolumn{{{width}}}{{l}}{{\emph{{{APART}}}}}"]), *rows]
    lines += [
        r"\bottomrule",
        r"\end{tabular}}%",
        r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
        r"\leavevmode\usebox0\par\smallskip",
    ]
    return "\n".join(lines)


def _side_by_side(blocks: Sequence[Sequence[Line]], scores: int) -> list[str]:
    by_key = [{line.key: line for line in block} for block in blocks]
    rows = []
    for key in dict.fromkeys(key for block in by_key for key in block):
        names = [block[key].cells[0] for block in by_key if key in block]
        marks = [mark for mark, _ in in_order((mark, "") for name in names for mark in name.marks)]
        cells = [
            cell for block in by_key for cell in (block[key].cells[1:] if key in block else [Cell(NO_VALUE)] * scores)
        ]
        rows.append(_row([escape(names[0].text) + _marks(marks), *map(_cell, cells)]))
    return rows


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell) -> str:
    command = {"best": r"\textbf", "second": r"\underline"}.get(cell.emphasis)
    text = f"{command}{{{cell.text}}}" if command else escape(cell.text)
    return text + (rf"{{\scriptsize\,$\pm$\,{cell.deviation}}}" if cell.deviation else "") + _marks(cell.marks)


def _marks(marks: Sequence[str]) -> str:
    shown = ",".join(f"${_SYMBOLS[mark]}$" if mark in _SYMBOLS else mark for mark in marks)
    return rf"\textsuperscript{{{shown}}}" if shown else ""
