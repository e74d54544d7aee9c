"""A whole benchmark's result, and its rows and columns for CSV files and DataFrames."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from harness.config.benchmark import Benchmark
from harness.results.columns import Columns
from harness.results.rows import Row, rows_of
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.scorer import Scorer, average

Record = dict[str, object]


@dataclass(frozen=True, repr=False)
class BenchmarkResult:
    """A benchmark and its scores: all that an analysis or an output needs."""

    benchmark: Benchmark
    datasets: Sequence[DatasetResult]
    warnings: Sequence[str] = ()
    files_read: Sequence[int] = field(default=(), compare=False)  # by `file_id`, so that no output replaces them

    @property
    def metrics(self) -> tuple[str, ...]:
        return self.benchmark.metrics

    @property
    def decimals(self) -> int:
        return self.benchmark.settings.decimals

    @property
    def note(self) -> str:
        return self.benchmark.settings.note

    @property
    def configuration(self) -> dict[str, Any]:
        return self.benchmark.record()

    @property
    def signatures(self) -> dict[str, str]:
        """For each dataset, one line that names every setting which can move its scores."""
        return {dataset.name: dataset.signature for dataset in self.datasets}

    def rows(self) -> list[Row]:
        """List the rows of the leaderboard, dataset by dataset and best first."""
        return [row for dataset in self.datasets for row in rows_of(dataset)]

    def models(self) -> list[tuple[DatasetResult, ModelResult]]:
        return [(dataset, model) for dataset in self.datasets for model in dataset.models]

    def with_metrics(self, metrics: Sequence[str]) -> "BenchmarkResult":
        """Count further metrics from the kept overlays, for a table or a figure."""
        return replace(self, datasets=[dataset.with_metrics(metrics) for dataset in self.datasets])

    def leaderboard_columns(self) -> Columns:
        columns = ["dataset", "model", *self.metrics, "splits", "complete", "source", "rank"]
        return Columns.of([_leaderboard_record(row) for row in self.rows()], columns)

    def splits_columns(self) -> Columns:
        scorers = self._scorers()
        records = [
            split_keys(dataset.name, model.name, seed.name, split.name, split.epoch)
            | scorers[dataset.name].split_scores(split.counts)
            | {"videos": len(split.videos)}
            | spread_columns(scorers[dataset.name].split_spreads(split.counts))
            for dataset, model in self.models()
            for seed in model.seeds
            for split in seed.splits
        ]
        return Columns.of(records, [*self._key_columns(), *self.metrics])

    def videos_columns(self) -> Columns:
        parts, names, scorers = [], self._key_columns(), self._scorers()
        for dataset, model in self.models():
            scorer = scorers[dataset.name]
            counts = [(tally.name, column) for tally in scorer.tallies() for column in tally.columns]
            for seed in model.seeds:
                for split in seed.splits:
                    keys = split_keys(dataset.name, model.name, seed.name, split.name, split.epoch)
                    parts.append(
                        {key: np.full(len(split.videos), keys.get(key), object) for key in names}
                        | {"video": np.array(split.videos, object)}
                        | scorer.video_scores(split.counts)
                        | {column: split.counts[tally][column][:] for tally, column in counts}
                    )
        if not parts:
            return Columns.of([], [*names, "video", *self.metrics])
        return Columns({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def epochs_columns(self) -> Columns:
        records = []
        for dataset, model in self.models():
            for seed in model.seeds:
                chosen = {(split.epoch, split.name) for split in seed.splits}
                for scored in seed.epochs:
                    record = split_keys(dataset.name, model.name, seed.name, scored.split, scored.epoch)
                    record |= {name: scored.scores[name] for name in dataset.metrics}
                    record["selected"] = (scored.epoch, scored.split) in chosen
                    records.append(record | ({} if scored.validation is None else {"validation": scored.validation}))
        return Columns.of(records, [*self._key_columns(), *self.metrics])

    def _key_columns(self) -> list[str]:
        return key_columns([model for _, model in self.models()])

    def _scorers(self) -> dict[str, Scorer]:
        """Make each dataset a scorer that lacks the metrics which only a table or a figure names."""
        return {dataset.name: replace(dataset.scorer, extra_metrics=dataset.metrics) for dataset in self.datasets}


def key_columns(models: Sequence[ModelResult]) -> list[str]:
    """Name the columns that tell these models' splits apart."""
    optional = {"seed": any(model.has_seeds for model in models), "epoch": any(model.has_epochs for model in models)}
    return ["dataset", "model", "split", *(name for name, is_needed in optional.items() if is_needed)]


def split_keys(dataset: str, model: str | None, seed: str | None, split: str, epoch: int | None) -> Record:
    keys: Record = {"dataset": dataset, "model": model, "split": _number_or_name(split)}
    keys |= {} if seed is None else {"seed": _number_or_name(seed)}
    return keys | ({} if epoch is None else {"epoch": epoch})


def spread_columns(spreads: Mapping[str, float]) -> dict[str, float]:
    return {f"{name}_spread": spread for name, spread in spreads.items()}


def _leaderboard_record(row: Row) -> Record:
    metrics = row.dataset.metrics
    record: Record = {"dataset": row.dataset.name, "model": row.name, "splits": len(row.videos), "rank": row.rank}
    record |= {name: row.scores[name] for name in metrics}
    record |= spread_columns({name: spread for name, spread in row.spreads.items() if name in metrics})
    if citation := row.citation:
        record |= {"complete": True, "source": "cited"}
        record["chosen_on_test"] = citation.chosen_on_test if citation.code_selection else None
        record |= {"reference": citation.source, "first_hand": citation.first_hand}
    if model := row.model:
        record |= {"complete": model.complete, "source": "scored", "chosen_on_test": model.chosen_on_test}
        if model.has_seeds:
            record["seeds"] = len(model.seeds)
            record |= {f"{name}_sd": row.deviations.get(name, math.nan) for name in metrics}
        if model.gain is not None:
            record["gain_over_last"] = average(list(model.gain.values()))
    return record


def _number_or_name(name: str) -> int | str:
    return int(name) if name.isdecimal() and len(name) < 19 and str(int(name)) == name else name
