"""Text that fits its room: wrapped and shortened names, and the numbers along an axis."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, takewhile

from matplotlib.axis import Axis, XAxis
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import MaxNLocator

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
    """Fit each name on one line, so that no two print alike."""
    alike: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(map(printable, names)):
        alike[_without_middle(name, size, room)].append(name)
    shortened: dict[str, str] = {}
    for text, group in alike.items():
        shortened.update(zip(group, [text] if len(group) == 1 else _differences(group, size, room), strict=True))
    return [shortened[printable(name)] for name in names]


def _without_middle(name: str, size: float, room: float) -> str:
    text, kept = name, min(len(name), int(room))  # no letter is narrower than a point
    while kept > 0 and text_width(text, size) > room:
        kept -= 1
        text = name[: (kept + 1) // 2] + _ELLIPSIS + name[len(name) - kept // 2 :]
    return text


def _differences(names: Sequence[str], size: float, room: float) -> Sequence[str]:
    """Show how the names begin, and then the words in which they differ. Where that is not enough, show them whole."""
    start = _shared_start(names)
    end = _shared_start([name[len(start) :][::-1] for name in names])[::-1]
    # Whole words read best, so the shared letters of a word stay where they are few.
    start = re.sub(r"(?<=[ _-])[^ _-]{,8}$", "", start)
    end = re.sub(r"^[^ _-]{,8}(?=[ _-])", "", end)
    before, after = start[:6] + _ELLIPSIS * (len(start) > 6), _ELLIPSIS * bool(end)
    room -= text_width(before + after, size)
    texts = [before + _without_middle(name[len(start) : len(name) - len(end)], size, room) + after for name in names]
    return texts if len(set(texts)) == len(names) else names


def _shared_start(names: Sequence[str]) -> str:
    return "".join(letters[0] for letters in takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False)))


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


def plain_numbers(values: Sequence[float]) -> list[str]:
    return [f"{value + 0.0:.10g}".replace("-", "\N{MINUS SIGN}") for value in values]


def set_number_ticks(
    axis: Axis,
    length: float,
    *,
    whole: bool = False,
    preferred: Sequence[float] = (),
    write: Callable[[Sequence[float]], list[str]] = plain_numbers,
) -> None:
    """Put ticks at the `preferred` values if their labels have room, and else at round ones."""
    low, high = axis.get_view_interval()
    is_across = isinstance(axis, XAxis)
    scale = axis.get_transform().transform
    points_per_unit = length / (scale([high])[0] - scale([low])[0])
    most = int(length / (26 if is_across else 13))
    choices: Iterable[Sequence[float]] = _round_values(low, high, most, whole=whole)
    if axis.get_scale() == "log":
        choices = chain(_round_powers(low, high), choices)
    for values in chain([preferred], choices):
        ticks = [value for value in values if low <= value <= high]
        labels = write(ticks)
        sizes = [(text_width if is_across else text_height)(label, TEXT_SIZE) for label in labels]
        gaps = [
            (second - first) * points_per_unit - (first_size + second_size) / 2
            for (first, first_size), (second, second_size) in pairwise(zip(scale(ticks), sizes, strict=True))
        ]
        if ticks and min(gaps, default=math.inf) >= _BETWEEN_TICK_LABELS:
            axis.set_ticks(ticks, labels)
            return
    axis.set_ticks([])


def _round_values(low: float, high: float, most: int, *, whole: bool) -> Iterator[list[float]]:
    """Yield choices of ticks, from many to few."""
    for bins in range(max(2, min(most, 10)), 0, -1):
        locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=min(bins, 2))
        yield [float(f"{value:.12g}") for value in locator.tick_values(low, high)]


def _round_powers(low: float, high: float) -> Iterator[list[float]]:
    """Yield choices of ticks for a log axis, from many to few. A narrow range has none."""
    if high < 8 * low:
        return
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1, 2, 5), (1, 3)) if len(powers) <= 4 else ():
        yield [float(f"{digit}e{power}") for power in powers for digit in digits]
    for step in range(1, len(powers)):
        yield [float(f"1e{power}") for power in powers if power % step == 0]
