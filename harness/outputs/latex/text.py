"""Any text as LaTeX that prints it under pdflatex, and estimates of the room that it takes, in points."""

import re
import unicodedata
from functools import cache, lru_cache

from harness.config.table_spec import Page
from harness.outputs.table import PLUS_MINUS, Cell

MAY_BREAK = "\N{ZERO WIDTH SPACE}"  # where a long word may be broken

# Where pylatexenc has nothing, needs a package, or would bring in a bitmap font.
_OVERRIDES = {
    **{character: f"\\{character}" for character in "&%$#_"},
    "{": r"\ensuremath{\{}",
    "}": r"\ensuremath{\}}",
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
    MAY_BREAK: r"\allowbreak{}",
    "\N{EN DASH}": "--",
    "\N{NON-BREAKING HYPHEN}": "-",
    **dict.fromkeys("\N{CHECK MARK}\N{HEAVY CHECK MARK}", r"\ensuremath{\checkmark}"),
    **dict.fromkeys("\N{MULTIPLICATION SIGN}\N{BALLOT X}\N{HEAVY BALLOT X}", r"\ensuremath{\times}"),
    "\N{BLACK STAR}": r"\ensuremath{\bigstar}",
    "\N{DAGGER}": r"\ensuremath{\dagger}",
    "\N{DOUBLE DAGGER}": r"\ensuremath{\ddagger}",
    "\N{SECTION SIGN}": r"\ensuremath{\mathsection}",
    "\N{DEGREE SIGN}": r"\ensuremath{^\circ}",
    "\N{MICRO SIGN}": r"\ensuremath{\mu}",
    "\N{LEFTWARDS ARROW}": r"\ensuremath{\leftarrow}",
    "\N{UPWARDS ARROW}": r"\ensuremath{\uparrow}",
    "\N{RIGHTWARDS ARROW}": r"\ensuremath{\rightarrow}",
    "\N{DOWNWARDS ARROW}": r"\ensuremath{\downarrow}",
    "\N{WHITE UP-POINTING TRIANGLE}": r"\ensuremath{\bigtriangleup}",
    "\N{WHITE DOWN-POINTING TRIANGLE}": r"\ensuremath{\bigtriangledown}",
    **{letter: rf"\textcommabelow{{{base}}}" for letter, base in zip("ȘșȚț", "SsTt", strict=True)},
}
# Latin, Greek and symbols. The tests compile every character that these three let through.
BLOCKS = (range(0xA0, 0x180), range(0x370, 0x400), range(0x2000, 0x2A00))
_NEED_T1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲų‚„‹›"  # noqa: RUF001
_NEED_PACKAGES = "ŉΐϒℋℐℒℛℬℰℱℳ⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞↜↝⇅⇵∟∬∭∯∰∱∻∾≆≋≌≙≛≸≹⊧⊨⊫⊶⊷⊹⊾⋘⋙⋨⋰⌆⌕♩♭♮♯"
_UNICODE_ENGINES = r"\ifdefined\Umathchar "
FULL_SIZE = 9  # of the type in a table of scores, before it is shrunk
NOTE_SIZE = 7
SMALLEST_SIZE = 6

# In ems of Computer Modern at 9 points, which is wider than the Times of most venues.
# Any other character is taken to be as wide as a capital.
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


def escape(text: str) -> str:
    # An empty group keeps two dashes, quotes or commas from becoming one sign.
    parts = re.split(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)", unicodedata.normalize("NFC", text))
    return "{}".join("".join(map(_character, part)) for part in parts)


def unsettable(latex: str) -> list[str]:
    """Find the characters that `escape` had to leave to XeLaTeX and LuaLaTeX."""
    return list(dict.fromkeys(part[0] for part in latex.split(_UNICODE_ENGINES)[1:]))


@cache
def _character(character: str) -> str:
    if character in _OVERRIDES or character.isascii():
        return _OVERRIDES.get(character, character)
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    command = get_builtin_uni2latex_dict().get(ord(character))
    if command is None or character in _NEED_PACKAGES or not any(ord(character) in block for block in BLOCKS):
        return rf"{_UNICODE_ENGINES}{character}\else?\fi{{}}"
    return rf"{{\fontencoding{{T1}}\selectfont{command}}}" if character in _NEED_T1 else f"{{{command}}}"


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


def cell_width(cell: Cell, aside_size: int, page: Page) -> float:
    deviation = cell.deviation and PLUS_MINUS + cell.deviation
    gain = cell.gain and f" ({cell.gain.replace('-', '+')})"  # a minus is as wide as a plus
    aside = text_width(deviation + "".join(cell.marks) + gain, aside_size)
    return text_width(cell_text(cell, page), FULL_SIZE) * (_BOLD if cell.emphasis == "best" else 1) + aside


def lines_needed(text: str, size: int, width: float) -> int:
    lines, used = 1, 0.0
    for word in (text_width(word, size) for word in _WORDS.findall(text)):
        if used and used + word > width:
            lines, used = lines + 1, 0.0
        used += word
    return lines
