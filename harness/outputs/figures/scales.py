"""An axis of numbers: its range, and ticks whose labels have room. Lengths are in points."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from matplotlib.ticker import MaxNLocator

from harness.config.figure_spec import MULTIPLIERS
from harness.outputs.figures.lettering import SMALL_SIZE, line_height, width_of

OVERHANG = 3.0  # how far a label may reach past the end of its axis
_BETWEEN_LABELS, _PER_TICK_ACROSS, _PER_TICK_UP = 3.0, 26.0, 13.0

Ticks = dict[float, str]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_log: bool = False
    units: Collection[str] = ("",)  # the signs that the author wrote after these numbers, such as M or %
    is_whole: bool = False  # its ticks are whole numbers

    @classmethod
    def around(cls, values: Sequence[float], margin: float, *, is_log: bool = False) -> "Scale":
        """`margin` is the share of the values' span that is added at each end."""
        low, high = (math.log10(end) if is_log else end for end in (min(values), max(values)))
        spare = margin * (high - low) if high - low > 1e-9 * abs(high) else 0.5 if is_log else abs(high) / 20 or 1.0
        return cls(10 ** (low - spare), 10 ** (high + spare), True) if is_log else cls(low - spare, high + spare)

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        if self.is_log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def ticks_up(self, length: float) -> Ticks:
        return self._ticks(
            self._round_values(length / _PER_TICK_UP), length, lambda _: line_height(SMALL_SIZE), math.inf
        )

    def ticks_across(self, length: float, preferred: Sequence[float] = ()) -> Ticks:
        """At the `preferred` values, if they all have room."""
        own = self._ticks(iter([preferred]), length, _width, OVERHANG)
        if len(own) == len(preferred) > 0:
            return own
        return self._ticks(self._round_values(length / _PER_TICK_ACROSS), length, _width, OVERHANG)

    def _ticks(
        self, choices: Iterator[Sequence[float]], length: float, size_of: Callable[[str], float], overhang: float
    ) -> Ticks:
        """The first choice whose labels keep apart, without any that reach too far past an end."""
        for values in choices:
            inside = [value for value in values if -1e-9 <= self.share(value) <= 1 + 1e-9]
            ticks, spans = {}, []
            for value, label in zip(inside, self._labels(inside), strict=True):
                middle, half = self.share(value) * length, size_of(label) / 2
                if -overhang <= middle - half and middle + half <= length + overhang:
                    ticks[value] = label
                    spans.append((middle - half, middle + half))
            if ticks and all(first[1] + _BETWEEN_LABELS <= second[0] for first, second in pairwise(spans)):
                return ticks
        return {}

    def _round_values(self, most: float) -> Iterator[Sequence[float]]:
        """Choices of ticks, from many to few."""
        if self.is_log and self.high >= 8 * self.low:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            for digits in ((1, 2, 5), (1, 3)) if len(powers) <= 4 else ():
                yield [float(f"{digit}e{power}") for power in powers for digit in digits]
            for step in range(1, len(powers)):
                yield [float(f"1e{power}") for power in powers if power % step == 0]
        for bins in range(max(2, min(int(most), 10)), 0, -1):
            locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=self.is_whole)
            values = [float(f"{value:.12g}") for value in locator.tick_values(self.low, self.high)]
            yield [value for value in values if value > 0 or not self.is_log]

    def _labels(self, values: Sequence[float]) -> list[str]:
        """Exponents are written as in 1e-4, since raised digits would be too small to print."""
        units = sorted(self.units, key=lambda unit: (MULTIPLIERS.get(unit, 1), unit))
        has_tiny = any(0 < abs(value) < 1e-3 for value in values)
        labels = []
        for value in values:
            unit = next((each for each in reversed(units) if MULTIPLIERS.get(each, 1) <= abs(value)), units[0])
            number = value / MULTIPLIERS.get(unit, 1)
            if (has_tiny and 0 < abs(number) < 0.01) or abs(number) >= 1e6:
                digits, _, power = f"{number:.9e}".partition("e")
                text = f"{float(digits):.10g}e{int(power)}"
            else:
                text = f"{number + 0.0:.10g}"
            labels.append(text.replace("-", "\N{MINUS SIGN}") + (unit if number else ""))
        return labels


def _width(label: str) -> float:
    return width_of(label, SMALL_SIZE)
