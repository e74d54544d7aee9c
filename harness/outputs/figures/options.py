"""What a user chooses of a figure. Nothing here needs matplotlib, so a bad choice is refused before any scoring."""

from contextlib import suppress
from dataclasses import dataclass

from harness.problems import InputError, quoted

WIDTHS = {"column": 3.25, "page": 6.875}  # in inches, as in a CVPR paper
NARROWEST, WIDEST = 1, 50


@dataclass(frozen=True, kw_only=True)
class FigureOptions:
    inches: float
    title: bool
    scores: bool
    legend: bool


def inches_of(width: str | float) -> float:
    with suppress(TypeError, ValueError):
        inches = float(WIDTHS.get(str(width), width))
        if NARROWEST <= inches <= WIDEST:
            return inches
    raise InputError(
        f"{quoted(width)} is not a figure's width. Give `column`, `page`, or a number of inches from {NARROWEST} to "
        f"{WIDEST}, such as 5.5."
    )
