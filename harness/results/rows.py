"""A row of a comparison: one model or published method on one dataset. Every output reads its numbers from here."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from harness.results.caveats import (
    OTHER_VIDEOS,
    Caveat,
    Caveats,
    marks,
    model_caveats,
    published_caveats,
    sweep_caveats,
)
from harness.results.citation import Citation
from harness.results.tree import DatasetResult, ModelResult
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
