"""A whole benchmark's result, and its rows and columns for CSV files and DataFrames."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.results.citation import Citation
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, Entrant, ModelResult
from harness.scoring.scorer import average

Record = dict[str, object]


@dataclass(frozen=True, repr=False)
class BenchmarkResult:
    """The scores of a whole benchmark."""

    datasets: Sequence[DatasetResult]
    metrics: tuple[str, ...]
    configuration: dict[str, Any]
    warnings: Sequence[str] = ()

    @property
    def signatures(self) -> dict[str, str]:
        """For each dataset, one line of all that can move its scores."""
        return {dataset.name: dataset.signature for dataset in self.datasets}

    def leaderboard_columns(self) -> Columns:
        records = [_standing(dataset, *standing) for dataset in self.datasets for standing in dataset.standings()]
        columns = ["dataset", "model", *self.metrics, "splits", "complete", "source", "rank"]
        return Columns.of(records, columns, whole=["rank", "seeds"])

    def splits_columns(self) -> Columns:
        records = [
            split_keys(dataset.name, model.name, seed.name, split.name, split.epoch)
            | model.scorer.split_scores(split.counts)
            | {"videos": len(split.videos)}
            | spread_columns(model.scorer.split_spreads(split.counts))
            for dataset, model in self.models()
            for seed in model.seeds
            for split in seed.splits
        ]
        return Columns.of(records, [*self._key_columns(), *self.metrics], whole=["epoch"], names=["seed"])

    def videos_columns(self) -> Columns:
        parts, names = [], self._key_columns()
        for dataset, model in self.models():
            shown = [(tally.name, column) for tally in model.scorer.tallies() for column in tally.columns]
            for seed in model.seeds:
                for split in seed.splits:
                    keys = split_keys(dataset.name, model.name, seed.name, split.name, split.epoch)
                    parts.append(
                        {key: np.full(len(split.videos), keys.get(key), object) for key in names}
                        | {"video": np.array(split.videos, object)}
                        | model.scorer.video_scores(split.counts)
                        | {column: split.counts[tally][column][:] for tally, column in shown}
                    )
        if not parts:
            return Columns.of([], [*names, "video", *self.metrics])
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return Columns(columns, whole=["epoch"], names=["seed"])

    def epochs_columns(self) -> Columns:
        records = []
        for dataset, model in self.models():
            for seed in model.seeds:
                chosen = {(split.epoch, split.name) for split in seed.splits}
                for each in seed.epochs:
                    record = split_keys(dataset.name, model.name, seed.name, each.split, each.epoch) | each.scores
                    record["selected"] = (each.epoch, each.split) in chosen
                    records.append(record | ({} if each.validation is None else {"validation": each.validation}))
        return Columns.of(records, [*self._key_columns(), *self.metrics], names=["seed"])

    def models(self) -> list[tuple[DatasetResult, ModelResult]]:
        return [(dataset, model) for dataset in self.datasets for model in dataset.models]

    def _key_columns(self) -> list[str]:
        return key_columns([model for _, model in self.models()])


def key_columns(models: Sequence[ModelResult]) -> list[str]:
    """Those that tell these models' splits apart."""
    optional = {"seed": any(model.has_seeds for model in models), "epoch": any(model.has_epochs for model in models)}
    return ["dataset", "model", "split", *(name for name, is_needed in optional.items() if is_needed)]


def split_keys(dataset: str, model: str | None, seed: str | None, split: str, epoch: int | None) -> Record:
    keys: Record = {"dataset": dataset, "model": model, "split": _number_or_name(split)}
    keys |= {} if seed is None else {"seed": _number_or_name(seed)}
    return keys | ({} if epoch is None else {"epoch": epoch})


def spread_columns(spreads: Mapping[str, float]) -> dict[str, float]:
    return {f"{name}_spread": spread for name, spread in spreads.items()}


def _standing(dataset: DatasetResult, rank: int | None, entrant: Entrant) -> Record:
    record: Record = {"dataset": dataset.name, **dataset.scores_of(entrant), "rank": rank}
    record |= spread_columns(entrant.spreads)
    if isinstance(entrant, Citation):
        return record | {
            "model": entrant.method,
            "splits": len(dataset.splits),
            "complete": True,
            "source": "cited",
            "chosen_on_test": entrant.chosen_on_test if entrant.code_selection else None,
            "reference": entrant.source,
            "first_hand": entrant.first_hand,
        }
    record |= {"model": entrant.name, "splits": len(entrant.split_names), "complete": entrant.complete}
    record |= {"source": "scored", "chosen_on_test": entrant.chosen_on_test}
    if entrant.has_seeds:
        record["seeds"] = len(entrant.seeds)
        record |= {f"{name}_sd": entrant.deviations.get(name, math.nan) for name in entrant.scores}
    if entrant.gain is not None:
        record["gain_over_last"] = average(list(entrant.gain.values()))
    return record


def _number_or_name(name: str) -> int | str:
    return int(name) if name.isdecimal() and len(name) < 19 and str(int(name)) == name else name
