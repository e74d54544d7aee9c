"""How much room text takes in Computer Modern, which is wider than the Times of most venues."""

import re
import unicodedata
from functools import lru_cache

from harness.outputs.fitting.fitted import MAY_BREAK
from harness.outputs.table import PLUS_MINUS, Cell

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
_CITATION = " [00]"
_WORDS = re.compile(f"[^ {MAY_BREAK}]+ ?")  # what cannot be broken, with the space after it


@lru_cache(maxsize=10_000)
def text_width(text: str, size: int) -> float:
    letters = (character for character in unicodedata.normalize("NFD", text) if not unicodedata.combining(character))
    return size * _STRETCH.get(size, 1) * sum(_EMS.get(letter, _CAPITAL) for letter in letters)


def printed_text(text: str, latex: str) -> str:
    """Roughly what the user's own LaTeX prints, where there is some: a command counts as a letter."""
    return re.sub(r"[{}$^_]", "", re.sub(r"\\[A-Za-z]+", "X", latex)) if latex else text


def cell_text(cell: Cell) -> str:
    return printed_text(cell.text, cell.latex) + (_CITATION if cell.bibkey else "")


def cell_width(cell: Cell, size: int, aside_size: int) -> float:
    deviation = cell.deviation and PLUS_MINUS + cell.deviation
    gain = cell.gain and f" ({cell.gain.replace('-', '+')})"  # a minus is as wide as a plus
    aside = text_width(deviation + "".join(cell.marks) + gain, aside_size)
    return text_width(cell_text(cell), size) * (_BOLD if cell.emphasis == "best" else 1) + aside


def lines_needed(text: str, size: int, width: float) -> int:
    lines, used = 1, 0.0
    for word in (text_width(word, size) for word in _WORDS.findall(text)):
        if used and used + word > width:
            lines, used = lines + 1, 0.0
        used += word
    return lines
