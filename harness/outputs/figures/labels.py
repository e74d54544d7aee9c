"""Text that fits its room: wrapped and shortened names, and the numbers along an axis."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile

import numpy as np
from matplotlib.axis import Axis, XAxis
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import Locator, LogLocator, MaxNLocator

from harness.wording import printable

# Both come with matplotlib. The first looks like Times, in which papers are set. The second has more scripts.
FONT, SPARE_FONT = "STIXGeneral", "DejaVu Sans"
TITLE_SIZE, TEXT_SIZE, CLASS_SIZE, VALUE_SIZE = 8.0, 7.0, 6.5, 6.1
LINE_SPACING = 1.2
NO_BREAK = "\N{NO-BREAK SPACE}"
_ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"
_BOX_WIDTH = 1.2  # in ems, of what stands for a character that no font has
_SLACK = 1.02  # for kerning, and for the Times of whoever views an SVG
_BETWEEN_TICK_LABELS = 4.0


def text_width(text: str, size: float) -> float:
    return max(sum(map(_character_width, line)) for line in text.split("\n")) * size * _SLACK


def text_height(text: str, size: float) -> float:
    return (text.count("\n") + 1) * size * LINE_SPACING


def wrap(text: str, size: float, room: float) -> str:
    """Break lines after a space or a joining sign where that is possible, and else within a word."""
    lines, line = [], ""
    for character in NO_BREAK.join(map(printable, text.split(NO_BREAK))):
        while line and character != " " and text_width(line + character, size) > room:
            cut = max(map(line.rfind, " _-/")) + 1 or len(line)
            lines.append(line[:cut].rstrip())
            line = line[cut:]
        line += character
    return "\n".join([*lines, line.rstrip()]).replace(NO_BREAK, " ")


def shorten(names: Sequence[str], size: float, room: float) -> list[str]:
    """Fit each name on one line by cutting out its middle. Names that would then print alike show where they differ."""
    names = [printable(name) for name in names]
    texts = {name: _without_middle(name, size, room) for name in names}
    for text in [text for text, count in Counter(texts.values()).items() if count > 1]:
        alike = [name for name in texts if texts[name] == text]
        start = _shared_length(alike)
        end = _shared_length([name[start:][::-1] for name in alike])
        for name in alike:
            difference = name[start : len(name) - end]
            texts[name] = _without_middle(f"{name[:6]}{_ELLIPSIS}{difference}{_ELLIPSIS}", size, room)
    return [texts[name] for name in names] if len(set(texts.values())) == len(texts) else names


def _shared_length(names: Sequence[str]) -> int:
    """Count the letters with which all names begin."""
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))))


def _without_middle(name: str, size: float, room: float) -> str:
    text, kept = name, min(len(name), int(room))  # no letter is narrower than a point
    while kept > 0 and text_width(text, size) > room:
        kept -= 1
        text = name[: (kept + 1) // 2] + _ELLIPSIS + name[len(name) - kept // 2 :]
    return text


def missing_characters(text: str) -> list[str]:
    return [character for character in dict.fromkeys(text) if character != "\n" and _font_with(character) is None]


def _font_with(character: str) -> FT2Font | None:
    styles = [FontProperties(family=name, style="normal", weight="normal") for name in (FONT, SPARE_FONT)]
    fonts = [get_font(findfont(style)) for style in styles]
    return next((font for font in fonts if font.get_char_index(ord(character))), None)


@cache
def _character_width(character: str) -> float:
    """Measure a character, in ems."""
    if (font := _font_with(character)) is None:
        return _BOX_WIDTH
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / 100


def plain_number(value: float) -> str:
    return f"{value + 0.0:.10g}".replace("-", "\N{MINUS SIGN}")


def set_number_ticks(
    axis: Axis,
    length: float,
    *,
    whole: bool = False,
    preferred: Sequence[float] = (),
    write: Callable[[float], str] = plain_number,
) -> None:
    """Put ticks at the `preferred` values if their labels have room, and else at as many round ones as have."""
    low, high = axis.get_view_interval()
    size_of, usual_room = (text_width, 26) if isinstance(axis, XAxis) else (text_height, 13)
    counts = range(np.clip(int(length / usual_room), 2, 10), 0, -1)
    locators: list[Locator] = []
    if axis.get_scale() == "log" and high >= 8 * low:
        locators += [LogLocator(subs=digits, numticks=5) for digits in ((1, 2, 5), (1, 3))]
        locators += [LogLocator(numticks=count + 1) for count in counts]
    locators += [MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=min(count, 2)) for count in counts]
    for values in [preferred, *(locator.tick_values(low, high) for locator in locators)]:
        ticks = [value for value in values if low <= value <= high]
        first, *places, last = axis.get_transform().transform([low, *ticks, high])
        sizes = np.array([size_of(write(tick), TEXT_SIZE) for tick in ticks])
        gaps = np.diff(places) * length / (last - first) - (sizes[1:] + sizes[:-1]) / 2
        if ticks and (gaps >= _BETWEEN_TICK_LABELS).all():
            axis.set_ticks(ticks, map(write, ticks))
            return
