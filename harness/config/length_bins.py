"""The benchmark key `length_bins`: the edges at which segments are sorted by their length."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

from msgspec import Meta

from harness import limits
from harness.errors import Log

Edges = Annotated[
    tuple[Annotated[float, Meta(gt=0, le=limits.FRAMES)], ...],
    Meta(min_length=1, max_length=1000, description="a list of 1 to 1,000 lengths above 0, such as [1, 2, 5]"),
]


def check_edges(edges: Sequence[float], place: str, log: Log) -> None:
    for before, after in pairwise(edges):
        if after <= before:
            text = f"`length_bins` must rise, but {after:.10g} follows {before:.10g}."
            log.error(place, f"{text} List each edge once, from short to long.")
            return
