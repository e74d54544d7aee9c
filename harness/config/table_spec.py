"""What a benchmark asks of one table for a paper."""

from dataclasses import dataclass, field
from typing import Literal

# One row, which all others are set against; or several, of which each other row takes the nearest above it.
Reference = str | tuple[str, ...] | None


@dataclass(frozen=True)
class TableSpec:
    caption: str = ""
    latex_caption: str = ""
    label: str = ""
    rows: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by their group's title; none means all, by rank
    datasets: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    average: bool = False
    highlight: tuple[str, ...] = ()
    difference_from: Reference = None
    baseline: Reference = None
    best: Literal["group", "table", "none"] = "group"
    by: Literal["dataset", "split"] = "dataset"
    width: Literal["column", "page", "bare"] | None = None
    decimals: int | None = None
    hide: tuple[Literal["deviations", "significance", "marks", "signature", "names"], ...] = ()
    heading: str = ""
    latex_headings: dict[str, str] = field(default_factory=dict)  # by tag, metric or dataset

    @property
    def row_names(self) -> list[str]:
        return [name for names in self.rows.values() for name in names]

    @property
    def singled_out(self) -> dict[str, tuple[str, ...]]:
        """The rows that each of these keys names. They must be among the table's own."""
        given = {"highlight": self.highlight, "difference_from": self.difference_from, "baseline": self.baseline}
        return {key: (names,) if isinstance(names, str) else names or () for key, names in given.items()}
