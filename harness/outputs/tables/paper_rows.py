"""The rows of a table for a paper, and their unrounded figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, stdev

from harness.results.citation import Citation
from harness.results.columns import Columns
from harness.results.dataframes import spread_columns
from harness.results.tree import DatasetResult, Entrant, ModelResult
from harness.scoring.scorer import Scores, mean, minus
from harness.table_spec import TableSpec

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
class Figures:
    """One row's scores on one dataset: of one split, or their mean."""

    scores: Scores
    deviations: Scores = field(default_factory=dict)
    spreads: Scores = field(default_factory=dict)
    gains: Scores = field(default_factory=dict)


@dataclass(frozen=True)
class Selection:
    """What a table shows of the results."""

    spec: TableSpec
    datasets: Sequence[DatasetResult]
    groups: dict[str, list[PaperRow]]  # by title
    ranks_within_groups: bool = True

    @property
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

    def figures(self, row: PaperRow, dataset: DatasetResult, split: str | None) -> Figures | None:
        entrant = row.entrants.get(dataset.name)
        own = self._figures(entrant, dataset, split) if entrant else None
        base_row = next((each for each in self.rows if each.name == self.spec.difference_from), row)
        base = None if base_row is row else base_row.entrants.get(dataset.name)
        if not (own and entrant and base and _have_the_same_videos(dataset, entrant, base, split)):
            return own
        theirs = self._figures(base, dataset, split)
        return replace(own, gains=minus(own.scores, theirs.scores)) if theirs else own

    def _figures(self, entrant: Entrant, dataset: DatasetResult, split: str | None) -> Figures | None:
        if isinstance(entrant, Citation):
            return (
                Figures(self._shown(dataset.scores_of(entrant)), spreads=self._own(entrant.spreads))
                if split is None
                else None
            )
        splits, scorer = [each for each in entrant.splits if split in (None, each.name)], entrant.scorer
        if not splits:
            return None
        by_seed = entrant.seed_scores if split is None else [scorer.split_scores(each.counts) for each in splits]
        by_seed = [self._shown(scores) for scores in by_seed]
        scores = mean(by_seed)
        defined = [name for name, score in scores.items() if len(by_seed) > 1 and not math.isnan(score)]
        deviations = {name: stdev(each[name] for each in by_seed) for name in defined}
        return Figures(scores, deviations, self._own(mean([scorer.split_spreads(each.counts) for each in splits])))

    def _own(self, spreads: Scores) -> Scores:
        return {name: spread for name, spread in spreads.items() if name in self.metrics}

    def _shown(self, scores: Scores) -> Scores:
        shown = {name: scores[name] for name in self.metrics}
        return shown | {AVERAGE: fmean(shown.values())} if self.spec.average else shown


def select(spec: TableSpec, results: Sequence[DatasetResult]) -> Selection:
    """Rows with no score on the table's datasets are left out."""
    by_name = {dataset.name: dataset for dataset in results if dataset.has_rows}
    datasets = [by_name[name] for name in spec.datasets or by_name if name in by_name]
    scored, cited = ranked_rows(datasets)
    if not spec.rows:
        return Selection(spec, datasets, {"": _by_rank([*scored, *cited], datasets)})
    is_model = {model.name for dataset in results for model in dataset.models}
    known = {row.name: row for row in cited if row.name not in is_model} | {row.name: row for row in scored}
    groups = {title: [known[name] for name in names if name in known] for title, names in spec.rows.items()}
    return Selection(spec, datasets, groups)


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


def _have_the_same_videos(dataset: DatasetResult, first: Entrant, second: Entrant, split: str | None) -> bool:
    if isinstance(first, Citation) or isinstance(second, Citation):
        return dataset.is_ranked(first) and dataset.is_ranked(second)
    ours, theirs = (dict(zip(model.split_names, model.videos, strict=True)) for model in (first, second))
    return ours == theirs if split is None else ours.get(split) == theirs.get(split)


def paper_columns(selection: Selection) -> Columns:
    """A record for each dataset and line, unrounded."""
    records = []
    for dataset in selection.datasets:
        for title, rows in selection.groups.items():
            for row in (row for row in rows if dataset.name in row.entrants):
                for split in selection.splits:
                    if figures := selection.figures(row, dataset, split):
                        keys: dict[str, object] = {"dataset": dataset.name, "model": row.name}
                        if selection.spec.by == "split":
                            keys["split"] = "mean" if split is None else split
                        own = _record(row.entrants[dataset.name], figures, selection.spec.tags)
                        records.append(keys | own | {"group": title})
    return Columns.of(records, ["dataset", "model"])


def _record(entrant: Entrant, figures: Figures, tags: Sequence[str]) -> dict[str, object]:
    record: dict[str, object] = dict(figures.scores)
    record |= {f"{name}_sd": value for name, value in figures.deviations.items()}
    record |= spread_columns(figures.spreads)
    record |= {f"{name}_difference": value for name, value in figures.gains.items()}
    if isinstance(entrant, Citation):
        is_known = bool(entrant.code_selection)
        record |= {"source": "cited", "complete": True, "chosen_on_test": entrant.chosen_on_test if is_known else None}
        record["same_protocol"] = entrant.same_dataset and entrant.same_protocol
    else:
        record |= {"source": "scored", "complete": entrant.complete, "chosen_on_test": entrant.chosen_on_test}
        record["same_protocol"] = True
    taken = {"dataset", "model", "split", "group", *record}
    return record | {f"tag_{tag}" if tag in taken else tag: entrant.tags.get(tag) for tag in tags}
