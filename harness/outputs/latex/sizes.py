"""Estimates of the room that text takes, in points. They go by Computer Modern, which is wider than Times."""

import re
import unicodedata
from functools import lru_cache

from harness.config.venues import Page
from harness.outputs.latex.text import MAY_BREAK
from harness.outputs.table import PLUS_MINUS, Cell

FULL_SIZE = 9  # of the type in a table of scores, before it is shrunk
NOTE_SIZE = 7
SMALLEST_SIZE = 6

# In ems, at 9 points. Any other character is taken to be as wide as a capital.
_WIDTHS = {
    0.0: MAY_BREAK,
    0.29: "il.,:;'![]",
    0.35: "fj- ",
    0.41: "rstI()",
    0.46: "cez\N{DAGGER}\N{DOUBLE DAGGER}\N{SECTION SIGN}",
    0.515: "0123456789ago/{}_*?\N{EN DASH}",
    0.57: "bdhknpquvxyJS",
    0.74: "wBCEFLPTZ",
    0.93: "mM@%\N{WHITE UP-POINTING TRIANGLE}\N{WHITE DOWN-POINTING TRIANGLE}",
    1.06: "W\N{EM DASH}",
}
_EMS = {character: ems for ems, characters in _WIDTHS.items() for character in characters}
_CAPITAL = 0.8
_STRETCH = {7: 1.12, 8: 1.04}  # small type is wide for its size
_BOLD = 1.16
_WORDS = re.compile(f"[^ {MAY_BREAK}]+ ?")  # what cannot be broken, with the space after it


def line_height(size: int) -> float:
    return round(1.2 * size, 1)


@lru_cache(maxsize=10_000)
def text_width(text: str, size: int) -> float:
    letters = (character for character in unicodedata.normalize("NFD", text) if not unicodedata.combining(character))
    return size * _STRETCH.get(size, 1) * sum(_EMS.get(letter, _CAPITAL) for letter in letters)


def printed_text(text: str, latex: str) -> str:
    """Return roughly what the user's own LaTeX prints, where there is some: a command counts as a letter."""
    return re.sub(r"[{}$^_]", "", re.sub(r"\\[A-Za-z]+", "X", latex)) if latex else text


def cell_text(cell: Cell, page: Page) -> str:
    citation = " (Authors et al., 2000)" if page.cites_by_author else " [00]"
    return printed_text(cell.text + cell.padding, cell.latex) + (citation if cell.bibkey else "")


def cell_width(cell: Cell, size: int, aside_size: int, page: Page) -> float:
    deviation = cell.deviation and PLUS_MINUS + cell.deviation
    gain = cell.gain and f" ({cell.gain.replace('-', '+')})"  # a minus is as wide as a plus
    aside = text_width(deviation + "".join(cell.marks) + gain, aside_size)
    return text_width(cell_text(cell, page), size) * (_BOLD if cell.emphasis == "best" else 1) + aside


def lines_needed(text: str, size: int, width: float) -> int:
    lines, used = 1, 0.0
    for word in (text_width(word, size) for word in _WORDS.findall(text)):
        if used and used + word > width:
            lines, used = lines + 1, 0.0
        used += word
    return lines
