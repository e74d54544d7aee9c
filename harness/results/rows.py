"""A row of a comparison, from which every output reads its numbers; and the rows that a table or a figure shows."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from harness.config.table_spec import TableSpec
from harness.results.caveats import (
    OTHER_VIDEOS,
    Caveat,
    Caveats,
    marks,
    model_caveats,
    published_caveats,
    sweep_caveats,
)
from harness.results.tree import Citation, DatasetResult, ModelResult
from harness.scoring.scorer import Scores, mean, minus

AVERAGE = "average"  # the name under which `with_average` adds its score
Videos = Mapping[str, tuple[str, ...]]  # by split


@dataclass(frozen=True, eq=False, repr=False)
class Row:
    """It has either a `model` or a `citation`."""

    dataset: DatasetResult
    name: str
    title: str
    tags: Mapping[str, str | None]
    seed_scores: Sequence[Scores]  # each seed's mean over splits; NaN for what a published row does not report
    spreads: Scores  # each score's own ±, where its family or its source has one
    caveats: Caveats
    videos: Videos
    usual_videos: Videos  # those of the rows that are ranked
    rank: int | None = None  # rows that lack a headline score, or have other videos, have none
    model: ModelResult | None = None
    citation: Citation | None = None

    @cached_property
    def scores(self) -> Scores:
        return mean(self.seed_scores)

    @cached_property
    def deviations(self) -> Scores:
        """The sample standard deviations over seeds; empty with only one."""
        names = self.scores if len(self.seed_scores) > 1 else ()
        return {name: float(np.std([scores[name] for scores in self.seed_scores], ddof=1)) for name in names}

    @property
    def plus_minus(self) -> Scores:
        """What is printed after each score: its own spread where there is one, else its deviation over seeds."""
        return self.spreads or self.deviations

    @cached_property
    def has_usual_videos(self) -> bool:
        return self.videos == self.usual_videos

    @property
    def marked_title(self) -> str:
        return self.title + marks(self.caveats)

    def decimals(self, column: str, wanted: int) -> int:
        """Return the decimals to print of a score or its `_spread`: of a published one, no more than it has."""
        return min(wanted, self.citation.decimals.get(column, wanted)) if self.citation else wanted

    def gains_over(self, other: Row) -> Scores:
        """Subtract the other row's scores. There is no gain between rows that were scored on different videos."""
        return minus(self.scores, other.scores) if self.videos == other.videos else {}

    def with_average(self, metrics: Sequence[str]) -> Row:
        """Add the mean of these metrics, as the score AVERAGE."""
        seeds = [scores | {AVERAGE: fmean(scores[name] for name in metrics)} for scores in self.seed_scores]
        return replace(self, seed_scores=seeds)

    def on_split(self, name: str) -> Row | None:
        """Narrow the row to one split, if it has scores of its own there."""
        if self.model is None or name not in self.videos:
            return None
        scorer, counts = self.model.scorer, [split.counts for split in self.model.splits if split.name == name]
        return replace(
            self,
            seed_scores=[scorer.split_scores(seed) for seed in counts],
            spreads=mean([scorer.split_spreads(seed) for seed in counts]),
            videos={name: self.videos[name]},
            usual_videos={name: self.usual_videos[name]},
            rank=None,
        )


def rows_of(dataset: DatasetResult) -> list[Row]:
    """Return the dataset's rows, best first. Those without a rank follow, and those of other videos come last."""
    usual = _usual_videos(dataset)
    rows = [*_scored_rows(dataset, usual), *(published_row(dataset, citation, usual) for citation in dataset.cited)]
    return sorted(_ranked(rows), key=lambda row: (not row.has_usual_videos, row.rank or math.inf))


def model_rows(dataset: DatasetResult) -> dict[str, Row]:
    """Return the rows of the scored models by name, in the benchmark's order."""
    by_name = {row.name: row for row in rows_of(dataset) if row.model}
    return {model.name: by_name[model.name] for model in dataset.models}


def caveats_of(rows: Iterable[Row], *, hide_marks: bool = False) -> set[Caveat]:
    """Gather the caveats that a table or a figure shows for these rows."""
    return {caveat for row in rows for caveat in row.caveats if not hide_marks or caveat in OTHER_VIDEOS}


def _ranked(rows: Sequence[Row]) -> list[Row]:
    """Rank by the mean of the headline scores, where higher is better. Equal rows share a rank."""
    means = {row: round(row.dataset.scorer.headline_mean(row.scores), 9) for row in rows if row.has_usual_videos}
    means = {row: value for row, value in means.items() if not math.isnan(value)}
    ascending = sorted(means.values())
    ranks = {row: 1 + len(ascending) - bisect_right(ascending, value) for row, value in means.items()}
    return [replace(row, rank=ranks.get(row)) for row in rows]


def _usual_videos(dataset: DatasetResult) -> Videos:
    """Find each split's videos as most models have them. Models with camera views may differ in those."""
    complete = [model for model in dataset.models if model.complete]
    uses = Counter((model.split_names, model.videos) for model in complete or dataset.models)
    usual: dict[str, tuple[str, ...]] = {}
    for splits, videos in sorted(uses, key=lambda each: (uses[each], sum(map(len, each[1]))), reverse=True):
        usual = dict(zip(splits, videos, strict=True)) | usual
    return dataset.split_videos | usual


def _scored_rows(dataset: DatasetResult, usual: Videos) -> list[Row]:
    uneven: dict[str, Caveats] = {}
    for sweep in {model.varied_from for model in dataset.models} - {""}:
        uneven |= sweep_caveats([model for model in dataset.models if model.varied_from == sweep])
    rows = []
    for model in dataset.models:
        videos = dict(zip(model.split_names, model.videos, strict=True))
        caveats = model_caveats(model, dataset, has_usual_videos=videos == usual) | uneven.get(model.name, {})
        row = Row(
            dataset,
            name=model.name,
            title=model.title,
            tags=model.tags,
            seed_scores=model.seed_scores,
            spreads=model.spreads,
            caveats=caveats,
            videos=videos,
            usual_videos=usual,
            model=model,
        )
        rows.append(row)
    return rows


def published_row(dataset: DatasetResult, citation: Citation, usual: Videos) -> Row:
    return Row(
        dataset,
        name=citation.method,
        title=citation.method,
        tags=citation.tags,
        seed_scores=[{name: citation.scores.get(name, math.nan) for name in dataset.scorer.metrics}],
        spreads=citation.spreads,
        caveats=published_caveats(citation, dataset),
        videos=usual,
        usual_videos=usual,
        citation=citation,
    )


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
