"""The rows of a table for a paper, and their unrounded scores."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean, stdev

from harness.analysis.significance import Comparison, PairedTest
from harness.config.table_spec import TableSpec
from harness.results.benchmark_result import spread_columns
from harness.results.citation import Citation
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, Entrant, ModelResult
from harness.scoring.scorer import Scores, mean, minus

AVERAGE = "average"


@dataclass(frozen=True)
class PaperRow:
    """A model or a published method, across datasets."""

    name: str
    entrants: dict[str, Entrant]  # by dataset

    @property
    def models(self) -> list[ModelResult]:
        return [entrant for entrant in self.entrants.values() if isinstance(entrant, ModelResult)]


@dataclass(frozen=True)
class LineScores:
    """One row's scores on one dataset: of one split, or their mean."""

    values: Scores
    deviations: Scores = field(default_factory=dict)
    spreads: Scores = field(default_factory=dict)
    gains: Scores = field(default_factory=dict)
    tests: Mapping[str, PairedTest] = field(default_factory=dict)


@dataclass(frozen=True)
class TableRows:
    """What a table shows of the results."""

    spec: TableSpec
    datasets: Sequence[DatasetResult]
    groups: dict[str, list[PaperRow]]  # by title
    ranks_within_groups: bool = True
    comparisons: Sequence[Comparison] = ()

    @cached_property
    def rows(self) -> list[PaperRow]:
        return [row for rows in self.groups.values() for row in rows]

    @property
    def metrics(self) -> tuple[str, ...]:
        return self.spec.metrics or self.datasets[0].scorer.metrics

    @property
    def splits(self) -> list[str | None]:
        """A row's lines. None stands for the mean."""
        names = dict.fromkeys(split for dataset in self.datasets for split in dataset.splits)
        return [*names, None] if self.spec.by == "split" else [None]

    def scores(self, row: PaperRow, dataset: DatasetResult, split: str | None) -> LineScores | None:
        entrant = row.entrants.get(dataset.name)
        own = self._scores(entrant, dataset, split) if entrant else None
        if own and split is None:
            own = replace(own, tests=self._tests.get(id(entrant), {}))
        base_row = next((each for each in self.rows if each.name == self.spec.difference_from), row)
        base = None if base_row is row else base_row.entrants.get(dataset.name)
        if not (own and entrant and base and _have_the_same_videos(dataset, entrant, base, split)):
            return own
        theirs = self._scores(base, dataset, split)
        return replace(own, gains=minus(own.values, theirs.values)) if theirs else own

    @cached_property
    def _tests(self) -> dict[int, dict[str, PairedTest]]:
        return {
            id(model): {name: tests[name] for name in self.metrics if name in tests}
            for comparison in self.comparisons
            for model, tests in comparison.rivals
        }

    def _scores(self, entrant: Entrant, dataset: DatasetResult, split: str | None) -> LineScores | None:
        if isinstance(entrant, Citation):
            return (
                LineScores(self._printed(dataset.scores_of(entrant)), spreads=self._own(entrant.spreads))
                if split is None
                else None
            )
        splits, scorer = [each for each in entrant.splits if split in (None, each.name)], entrant.scorer
        if not splits:
            return None
        by_seed = entrant.seed_scores if split is None else [scorer.split_scores(each.counts) for each in splits]
        by_seed = [self._printed(scores) for scores in by_seed]
        scores = mean(by_seed)
        defined = [name for name, score in scores.items() if len(by_seed) > 1 and not math.isnan(score)]
        deviations = {name: stdev(each[name] for each in by_seed) for name in defined}
        return LineScores(scores, deviations, self._own(mean([scorer.split_spreads(each.counts) for each in splits])))

    def _own(self, spreads: Scores) -> Scores:
        return {name: spread for name, spread in spreads.items() if name in self.metrics}

    def _printed(self, scores: Scores) -> Scores:
        shown = {name: scores[name] for name in self.metrics}
        return shown | {AVERAGE: fmean(shown.values())} if self.spec.average else shown


def select(spec: TableSpec, results: Sequence[DatasetResult]) -> TableRows:
    """Rows with no score on the table's datasets are left out."""
    by_name = {dataset.name: dataset for dataset in results if dataset.has_rows}
    datasets = [by_name[name] for name in spec.datasets or by_name if name in by_name]
    if not spec.rows:
        scored, cited = ranked_rows(datasets)
        return TableRows(spec, datasets, {"": _by_rank([*scored, *cited], datasets)})
    known = rows_by_name(datasets, results)
    groups = {title: [known[name] for name in names if name in known] for title, names in spec.rows.items()}
    return TableRows(spec, datasets, groups)


def rows_by_name(datasets: Sequence[DatasetResult], results: Sequence[DatasetResult]) -> dict[str, PaperRow]:
    """A model on any dataset of the `results` takes the place of the published method of its name."""
    scored, cited = ranked_rows(datasets)
    models = {model.name for dataset in results for model in dataset.models}
    return {row.name: row for row in [*scored, *(row for row in cited if row.name not in models)]}


def ranked_rows(datasets: Sequence[DatasetResult]) -> tuple[list[PaperRow], list[PaperRow]]:
    """The scored rows and the cited ones, each by rank."""
    scored: dict[str, PaperRow] = {}
    cited: dict[str, PaperRow] = {}
    for dataset in datasets:
        for model in dataset.models:
            scored.setdefault(model.name, PaperRow(model.name, {})).entrants[dataset.name] = model
        for citation in dataset.cited:
            cited.setdefault(citation.method, PaperRow(citation.method, {})).entrants[dataset.name] = citation
    return _by_rank(list(scored.values()), datasets), _by_rank(list(cited.values()), datasets)


def _by_rank(rows: list[PaperRow], datasets: Sequence[DatasetResult]) -> list[PaperRow]:
    """By rank on the first dataset; rows that have none there go by the next."""
    ranks = [{id(entrant): rank for rank, entrant in dataset.standings()} for dataset in datasets]

    def position(row: PaperRow) -> list[float]:
        entrants = [row.entrants.get(dataset.name) for dataset in datasets]
        return [own.get(id(entrant)) or math.inf for own, entrant in zip(ranks, entrants, strict=True)]

    return sorted(rows, key=position)


def videos_behind(dataset: DatasetResult, entrant: Entrant) -> Hashable:
    """Equal for two rows whose means are over the same videos. Only between those is there a gain."""
    if isinstance(entrant, Citation) or dataset.is_ranked(entrant):
        return "all"
    return frozenset(zip(entrant.split_names, entrant.videos, strict=True))


def _have_the_same_videos(dataset: DatasetResult, first: Entrant, second: Entrant, split: str | None) -> bool:
    if split is None or isinstance(first, Citation) or isinstance(second, Citation):
        return videos_behind(dataset, first) == videos_behind(dataset, second)
    ours, theirs = (dict(zip(model.split_names, model.videos, strict=True)) for model in (first, second))
    return ours.get(split) == theirs.get(split)


def paper_columns(shown: TableRows, *, has_every_metric: bool = False) -> Columns:
    """A record for each dataset and line, unrounded. The average is always that of the printed metrics."""
    records = _records(shown)
    if has_every_metric:
        every = _records(replace(shown, spec=replace(shown.spec, metrics=())))
        records = [wider | printed for wider, printed in zip(every, records, strict=True)]
    return Columns.of(records, ["dataset", "model"])


def _records(shown: TableRows) -> list[dict[str, object]]:
    records = []
    for dataset in shown.datasets:
        for title, rows in shown.groups.items():
            for row in (row for row in rows if dataset.name in row.entrants):
                for split in shown.splits:
                    if scores := shown.scores(row, dataset, split):
                        keys: dict[str, object] = {"dataset": dataset.name, "model": row.name}
                        if shown.spec.by == "split":
                            keys["split"] = "mean" if split is None else split
                        own = _record(row.entrants[dataset.name], scores, shown.spec.tags)
                        records.append(keys | own | {"group": title})
    return records


def _record(entrant: Entrant, scores: LineScores, tags: Sequence[str]) -> dict[str, object]:
    record: dict[str, object] = dict(scores.values)
    record |= {f"{name}_sd": value for name, value in scores.deviations.items()}
    record |= spread_columns(scores.spreads)
    record |= {f"{name}_difference": value for name, value in scores.gains.items()}
    record |= {f"{name}_p_holm": test.p_holm for name, test in scores.tests.items()}
    if isinstance(entrant, Citation):
        is_known = bool(entrant.code_selection)
        record |= {"source": "cited", "complete": True, "chosen_on_test": entrant.chosen_on_test if is_known else None}
        record["same_protocol"] = entrant.same_dataset and entrant.same_protocol
    else:
        record |= {"source": "scored", "complete": entrant.complete, "chosen_on_test": entrant.chosen_on_test}
        record["same_protocol"] = True
    taken = {"dataset", "model", "split", "group", *record}
    return record | {f"tag_{tag}" if tag in taken else tag: entrant.tags.get(tag) for tag in tags}
