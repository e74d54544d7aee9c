"""A table that was fitted to a page, as the LaTeX writer takes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.outputs.table import Note, Table

FULL_SIZE = 9  # of the type in a table of scores, before it is shrunk
NOTE_SIZE = 7
SMALLEST_SIZE = 6
MAY_BREAK = "\N{ZERO WIDTH SPACE}"  # where a long word may be broken


@dataclass(frozen=True)
class Float:
    """What stands on one page: blocks, one below the other, each with its own head; then notes."""

    blocks: Sequence[Table]
    notes: Sequence[Note]


@dataclass(frozen=True)
class Fitted:
    table: Table  # for its caption and label
    floats: Sequence[Float]
    spans_columns: bool
    gap: float  # the least between two columns
    size: int = FULL_SIZE
    aside_size: int = FULL_SIZE  # of marks, deviations and gains
    scale: float = 1.0  # the most that it may have; TeX shrinks it further if it is still too wide
    widest: float = 0.0  # spread further than this, its columns would stand too far apart
    is_stacked: bool = False  # its columns are shared among several blocks


def line_height(size: int) -> float:
    return round(1.2 * size, 1)
