"""What one figure shows of the results: its rows, with their titles, marks and styles, and its values."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from harness.config.figures import KINDS, FigureSpec
from harness.config.tables import Paper
from harness.errors import Log
from harness.outputs.figures.colours import SeriesStyle
from harness.outputs.figures.tracks import Timeline
from harness.results.benchmark_result import BenchmarkResult
from harness.results.caveats import Caveat, explain_marks, marks
from harness.results.rows import Row, caveats_of, select
from harness.results.tree import DatasetResult
from harness.wording import printable

Record = dict[str, Any]  # a line of a figure's CSV file
Picture = NDArray[np.uint8]  # rows, columns and RGB


class Video(Protocol):
    """A video's pictures. Outputs read no file, so they are handed one of these."""

    size: tuple[int, int]  # width and height
    rate: float  # pictures a second
    label_rate: float

    def pictures(self, positions: Iterable[float], size: tuple[int, int]) -> Iterator[Picture]: ...


@dataclass(frozen=True)
class FigureData:
    name: str  # a timeline that `plot` draws has none
    spec: FigureSpec
    results: BenchmarkResult
    rows: Mapping[str, Mapping[str, Row]]  # by name, in the figure's order, and then by dataset
    log: Log
    open_video: Callable[[Timeline], Video]

    @property
    def place(self) -> str:
        """How messages name the figure."""
        return f"figure {self.name}" if self.name else f"the timeline of {printable(self.spec.video[0])}"

    @property
    def paper(self) -> Paper:
        return self.results.benchmark.paper

    @cached_property
    def datasets(self) -> list[DatasetResult]:
        """Those on which the figure has a row, each with just the figure's models, in the figure's order."""
        by_name = {dataset.name: dataset for dataset in self.results.datasets}
        rows_by_dataset = {name: self.rows_on(name) for name in self.spec.datasets or by_name}
        return [
            replace(by_name[name], models=[row.model for row in rows if row.model])
            for name, rows in rows_by_dataset.items()
            if rows
        ]

    def rows_on(self, dataset: str) -> list[Row]:
        return [rows[dataset] for rows in self.rows.values() if dataset in rows]

    def narrowed_to(self, records: Iterable[Record]) -> "FigureData":
        """Keep only the rows that have a value, so that no mark speaks of what is not drawn."""
        drawn = {(record["model"], record["dataset"]) for record in records}
        kept = {
            name: {dataset: row for dataset, row in rows.items() if (name, dataset) in drawn}
            for name, rows in self.rows.items()
        }
        return replace(self, rows={name: rows for name, rows in kept.items() if rows})

    def first_row(self, name: str) -> Row:
        return next(iter(self.rows[name].values()))

    def marked_title(self, name: str) -> str:
        return self.first_row(name).title + self.marks([name])

    def marks(self, names: Iterable[str]) -> str:
        return marks(self._caveats(names))

    def _caveats(self, names: Iterable[str]) -> set[Caveat]:
        rows = [row for name in names for row in self.rows[name].values()]
        return caveats_of(rows, hide_marks="marks" in self.spec.hide)

    def notes_of_marks(self) -> list[str]:
        return [f"{mark}\N{NO-BREAK SPACE}{text}" for mark, text in explain_marks(self._caveats(self.rows)).items()]

    def style(self, name: str) -> SeriesStyle:
        """Return the style of a row, or of an entry with `vary`. It depends on the benchmark, not on this figure."""
        benchmark, paper = self.results.benchmark, self.paper
        published = sorted({row.method for dataset in self.results.datasets for row in dataset.cited})
        order = [*paper.style_order, *benchmark.model_names, *paper.varied, *benchmark.settings.cite, *published]
        return SeriesStyle(list(dict.fromkeys(order)).index(name))

    def panels(self, records: Iterable[Record], key: str) -> list[tuple[DatasetResult, Any, list[Record]]]:
        """Part the records into a panel for each dataset and each value of `key`."""
        by_dataset = grouped(records, "dataset")
        return [
            (dataset, value, panel)
            for dataset in self.datasets
            for value, panel in grouped(by_dataset[dataset.name], key).items()
        ]


def chosen_rows(spec: FigureSpec, datasets: Sequence[DatasetResult]) -> dict[str, Mapping[str, Row]]:
    """Choose a figure's rows as a table would."""
    if KINDS[spec.kind].needs_labels:
        datasets = [replace(dataset, cited=()) for dataset in datasets]
    return {method.name: method.rows for method in select(spec.table, datasets).methods}


def grouped(records: Iterable[Record], key: str) -> dict[Any, list[Record]]:
    """Group records by a key's values, in the order in which those first occur."""
    groups: dict[Any, list[Record]] = {}
    for record in records:
        groups.setdefault(record[key], []).append(record)
    return groups
