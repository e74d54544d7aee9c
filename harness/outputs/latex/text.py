"""Any text as LaTeX that prints it, under pdflatex with no package but amssymb."""

import re
import unicodedata
from functools import cache

MAY_BREAK = "\N{ZERO WIDTH SPACE}"  # where a long word may be broken

# Where pylatexenc has nothing, needs a package, or would bring in a bitmap font.
_OWN = {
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


def escape(text: str) -> str:
    # An empty group keeps two dashes, quotes or commas from becoming one sign.
    parts = re.split(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)", unicodedata.normalize("NFC", text))
    return "{}".join("".join(map(_character, part)) for part in parts)


def unsettable(latex: str) -> list[str]:
    """Find the characters that `escape` had to leave to XeLaTeX and LuaLaTeX."""
    return list(dict.fromkeys(part[0] for part in latex.split(_UNICODE_ENGINES)[1:]))


@cache
def _character(character: str) -> str:
    if character in _OWN or character.isascii():
        return _OWN.get(character, character)
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    command = get_builtin_uni2latex_dict().get(ord(character))
    if command is None or character in _NEED_PACKAGES or not any(ord(character) in block for block in BLOCKS):
        return rf"{_UNICODE_ENGINES}{character}\else?\fi{{}}"
    return rf"{{\fontencoding{{T1}}\selectfont{command}}}" if character in _NEED_T1 else f"{{{command}}}"
