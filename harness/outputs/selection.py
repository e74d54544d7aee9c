"""Which rows a table or a figure shows, across datasets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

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

    @property
    def rows(self) -> list[Row]:
        return [row for method in self.methods for row in method.rows.values()]


def select(spec: TableSpec, results: Sequence[DatasetResult]) -> Selection:
    """Pick the datasets, rows and metrics that `spec` names. A row with no score on those datasets is left out."""
    by_name = {dataset.name: dataset for dataset in results if dataset.has_rows}
    datasets = [by_name[name] for name in spec.datasets or by_name if name in by_name]
    metrics = spec.metrics or results[0].scorer.metrics
    if not spec.rows:
        return Selection(datasets, {"": ranked_methods(datasets)}, metrics)
    known = methods_by_name(datasets, results)
    groups = {title: [known[name] for name in names if name in known] for title, names in spec.rows.items()}
    return Selection(datasets, groups, metrics)


def ranked_methods(datasets: Sequence[DatasetResult]) -> list[Method]:
    """Order by rank on the first dataset. Methods that have none there go by the next."""
    methods: dict[tuple[str, bool], Method] = {}
    for dataset in datasets:
        for row in rows_of(dataset):
            methods.setdefault((row.name, row.model is None), Method({})).rows[dataset.name] = row

    def ranks(method: Method) -> list[float]:
        rows = (method.rows.get(dataset.name) for dataset in datasets)
        return [row.rank if row and row.rank else math.inf for row in rows]

    return sorted(methods.values(), key=lambda method: (ranks(method), method.is_published))


def methods_by_name(datasets: Sequence[DatasetResult], results: Sequence[DatasetResult]) -> dict[str, Method]:
    """Give each name one meaning: a model on any dataset of the `results` replaces the published method."""
    models = {model.name for dataset in results for model in dataset.models}
    return {each.name: each for each in ranked_methods(datasets) if not (each.is_published and each.name in models)}
