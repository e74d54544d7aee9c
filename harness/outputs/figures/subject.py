"""What one figure shows of the results: the rows that a table would have, with their names, marks and looks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from harness.config.figure_spec import FigureSpec, VariedEntry
from harness.config.venues import Page
from harness.errors import Log
from harness.outputs.figures.colours import SeriesStyle
from harness.outputs.table import in_order
from harness.outputs.tables.paper_marks import mark_notes, marks_of
from harness.outputs.tables.paper_rows import PaperRow, TableRows
from harness.results.tree import DatasetResult, ModelResult

Record = dict[str, Any]  # a line of a figure's CSV file


@dataclass(frozen=True)
class FigureStyle:
    """What a paper's figures share."""

    page: Page
    decimals: int
    look_order: Sequence[str]  # names of rows and of varied entries; each one's place is the number of its look
    varied: Mapping[str, VariedEntry]  # by name


@dataclass(frozen=True)
class Subject:
    name: str
    spec: FigureSpec
    table: TableRows
    style: FigureStyle
    log: Log

    @property
    def place(self) -> str:
        return f"figure {self.name}"

    @cached_property
    def rows(self) -> dict[str, PaperRow]:
        """By name. Where a model and a published method share one, it means the model, as it does in `rows`."""
        scored = {row.name for row in self.table.rows if row.models}
        return {row.name: row for row in self.table.rows if row.models or row.name not in scored}

    @cached_property
    def datasets(self) -> list[DatasetResult]:
        """Those on which some row has a score, each with just the figure's models, in the figure's order."""
        datasets = []
        for dataset in self.table.datasets:
            if entrants := [row.entrants[dataset.name] for row in self.rows.values() if dataset.name in row.entrants]:
                datasets.append(replace(dataset, models=[each for each in entrants if isinstance(each, ModelResult)]))
        return datasets

    def title(self, row: str) -> str:
        return self.plain_title(row) + self.marks([row])

    def plain_title(self, row: str) -> str:
        models = self.rows[row].models
        return models[0].title if models else row

    def marks(self, rows: Iterable[str]) -> str:
        # The table's own datasets: whether a row has the usual views depends on the models that are not shown too.
        marks = (marks_of(self.rows[row], self.table.datasets, self.spec.hide) for row in rows)
        return "".join(in_order(mark for own in marks for mark in own))

    def notes(self, rows: Iterable[str]) -> list[str]:
        """What the marks of these rows mean."""
        notes = mark_notes([self.rows[row] for row in rows], self.table.datasets, self.spec.hide)
        return [f"{note.mark}\N{NO-BREAK SPACE}{note.text}" for note in notes]

    def look(self, name: str) -> SeriesStyle:
        published = sorted({row.method for dataset in self.table.datasets for row in dataset.cited})
        return SeriesStyle(list(dict.fromkeys([*self.style.look_order, *published])).index(name))


def of_dataset(records: Sequence[Record], dataset: DatasetResult, **keys: object) -> list[Record]:
    """The records of one panel."""
    wanted = {"dataset": dataset.name, **keys}.items()
    return [record for record in records if wanted <= record.items()]


def distinct(records: Iterable[Record], key: str) -> list[Any]:
    return list(dict.fromkeys(record[key] for record in records))
