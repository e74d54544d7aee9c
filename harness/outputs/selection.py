"""Which rows a table or a figure shows, across datasets."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.config.table_spec import TableSpec
from harness.results.rows import Row, rows_of
from harness.results.tree import DatasetResult


@dataclass(frozen=True, eq=False)
class Method:
    """A model or a published method, with its row on each dataset that it has. The two may share a name."""

    rows: dict[str, Row]  # by dataset

    @property
    def first(self) -> Row:
        """For what is the same on every dataset."""
        return next(iter(self.rows.values()))

    @property
    def name(self) -> str:
        return self.first.name

    @property
    def title(self) -> str:
        return self.first.title

    @property
    def is_published(self) -> bool:
        return self.first.citation is not None


@dataclass(frozen=True)
class Selection:
    datasets: Sequence[DatasetResult]
    groups: dict[str, list[Method]]  # by title
    metrics: tuple[str, ...]

    @property
    def methods(self) -> list[Method]:
        return [method for methods in self.groups.values() for method in methods]

    @cached_property
    def by_name(self) -> dict[str, Method]:
        """Where a model and a published method share a name, it means the model."""
        return {method.name: method for method in sorted(self.methods, key=lambda method: not method.is_published)}

    @property
    def rows(self) -> list[Row]:
        return [row for method in self.methods for row in method.rows.values()]


def select(spec: TableSpec, results: Sequence[DatasetResult]) -> Selection:
    """Pick the datasets, rows and metrics that `spec` names. A row with no score on those datasets is left out."""
    by_name = {dataset.name: dataset for dataset in results if dataset.has_rows}
    datasets = [by_name[name] for name in spec.datasets or by_name if name in by_name]
    metrics = spec.metrics or results[0].metrics
    if not spec.rows:
        return Selection(datasets, {"": _ranked_methods(datasets)}, metrics)
    # In `rows`, a model on any dataset of the run takes the place of the published method of its name.
    models = {model.name for dataset in results for model in dataset.models}
    methods = [method for method in _ranked_methods(datasets) if not (method.is_published and method.name in models)]
    known = {method.name: method for method in methods}
    groups = {title: [known[name] for name in names if name in known] for title, names in spec.rows.items()}
    return Selection(datasets, groups, metrics)


def _ranked_methods(datasets: Sequence[DatasetResult]) -> list[Method]:
    """Order by rank on the first dataset. Methods that have none there go by the next."""
    methods: dict[tuple[str, bool], Method] = {}
    for dataset in datasets:
        for row in rows_of(dataset):
            methods.setdefault((row.name, row.model is None), Method({})).rows[dataset.name] = row

    def ranks(method: Method) -> list[float]:
        rows = (method.rows.get(dataset.name) for dataset in datasets)
        return [row.rank if row and row.rank else math.inf for row in rows]

    return sorted(methods.values(), key=lambda method: (ranks(method), method.is_published))


def seed_range(counts: Collection[int]) -> str:
    """Say how many seeds some rows have, as in "3 seeds" or "2 to 5 seeds"."""
    return f"{min(counts)} to {max(counts)} seeds" if min(counts) < max(counts) else f"{max(counts)} seeds"
