"""The figures' type: its faces, its sizes, and how much room a text takes. Lengths are in points."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font

from harness.wording import printable

# Both come with matplotlib. The first is cut like Times, which papers are set in; the second has more scripts.
FACE, SPARE_FACE = "STIXGeneral", "DejaVu Sans"
NAME_SIZE, SMALL_SIZE, CLASS_SIZE, SMALLEST_SIZE = 8.0, 7.0, 6.5, 6.1
NO_BREAK = "\N{NO-BREAK SPACE}"
_LEADING, _BELOW_MIDDLE = 1.2, 0.25  # in ems
_BOX = 1.2  # the width, in ems, of what stands for a character that no face has
_SLACK = 1.02  # for kerning, and for the Times of whoever views an SVG


@dataclass(frozen=True)
class Block:
    """Lines of text that fit the room they were broken for."""

    lines: tuple[str, ...]
    size: float

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def width(self) -> float:
        return max(width_of(line, self.size) for line in self.lines)

    @property
    def height(self) -> float:
        return len(self.lines) * line_height(self.size)

    @property
    def style(self) -> dict[str, Any]:
        """A spacing would only shift a single line, by the height of its letters."""
        return style(self.size) | ({"linespacing": _LEADING} if len(self.lines) > 1 else {})

    def baseline(self, middle: float) -> float:
        """Of the last line. Centring by the ink would set `open` higher than `take`."""
        return middle + (len(self.lines) - 1) * self.size * _LEADING / 2 + _BELOW_MIDDLE * self.size


def style(size: float) -> dict[str, Any]:
    """Keywords of a matplotlib Text. Names are text, even $x_1$."""
    families = [FACE, "serif", SPARE_FACE]
    return {"fontsize": size, "fontfamily": families, "parse_math": False, "usetex": False}


def line_height(size: float) -> float:
    return size * _LEADING


def width_of(line: str, size: float) -> float:
    return sum(map(_advance, line)) * size * _SLACK


def wrapped(text: str, size: float, room: float) -> Block:
    """Breaks after a space or a joining sign where it can, and within a word where it must."""
    lines, line, width = [], "", 0.0
    for character in NO_BREAK.join(map(printable, text.split(NO_BREAK))):
        width += width_of(character, size)
        while line and width > room and character != " ":
            cut = max(map(line.rfind, " _-/")) + 1 or len(line)
            lines.append(line[:cut].rstrip())
            line = line[cut:]
            width = width_of(line + character, size)
        line += character
    return Block(tuple(each.replace(NO_BREAK, " ") for each in (*lines, line.rstrip())), size)


def shortened(text: str, size: float, room: float) -> Block:
    """On one line. The middle gives way, since long names often differ only at their ends."""
    line = whole = printable(text)
    kept = min(len(whole), int(room))  # no letter is narrower than a point
    while kept and width_of(line, size) > room:
        kept -= 1
        line = f"{whole[: (kept + 1) // 2]}\N{HORIZONTAL ELLIPSIS}{whole[len(whole) - kept // 2 :]}"
    return Block((line,), size)


def lacking(text: str) -> list[str]:
    """The characters that no face has."""
    return [character for character in dict.fromkeys(text) if character != "\n" and _font_with(character) is None]


def _font_with(character: str) -> FT2Font | None:
    faces = [FontProperties(family=face, style="normal", weight="normal") for face in (FACE, SPARE_FACE)]
    fonts = [get_font(findfont(face)) for face in faces]
    return next((font for font in fonts if font.get_char_index(ord(character))), None)


@cache
def _advance(character: str) -> float:
    """In ems."""
    if (font := _font_with(character)) is None:
        return _BOX
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / 100
