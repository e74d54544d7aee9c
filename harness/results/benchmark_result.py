"""A whole benchmark's result, and its scores and segments as columns for CSV files and DataFrames."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from harness.config.benchmark import Benchmark
from harness.results.rows import Row, rows_of
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.overlay import changes
from harness.scoring.scorer import Scorer, average
from harness.scoring.segments import Ints

if TYPE_CHECKING:
    import pandas as pd

DataFrame: TypeAlias = "pd.DataFrame"

# Beside missing values, these columns do not become floats. A seed's name may be any text.
_WHOLE_NUMBERS = ("rank", "seeds", "epoch")
_SEED = "seed"


@dataclass(frozen=True)
class Columns:
    arrays: Mapping[str, NDArray[Any]]

    @classmethod
    def of(cls, records: Sequence[Mapping[str, object]], first: Sequence[str]) -> Columns:
        """Make a column of each key that a record has, beginning with those in `first`."""
        arrays = {}
        for key in dict.fromkeys([*first, *(key for record in records for key in record)]):
            values = [record.get(key) for record in records]
            is_kept = key in (*_WHOLE_NUMBERS, _SEED)
            arrays[key] = np.array(values, float if not is_kept and _needs_floats(values) else object)
        return cls(arrays)

    def dataframe(self) -> DataFrame:
        # pandas takes longer to import than a model takes to score, so no command loads it.
        import pandas as pd

        def typed(key: str, values: NDArray[Any]) -> pd.Series[Any]:
            column = pd.Series(values, dtype=values.dtype)
            if key in _WHOLE_NUMBERS and column.isna().any():
                return column.astype("Int64")
            return column if key == _SEED and column.isna().any() else column.infer_objects()

        return pd.DataFrame({key: typed(key, values) for key, values in self.arrays.items()})


def _needs_floats(values: Sequence[object]) -> bool:
    """Tell whether these are numbers of which some are missing or not whole."""
    present = [value for value in values if value is not None]
    if not present or not all(isinstance(value, Real) and not isinstance(value, bool) for value in present):
        return False
    return len(present) < len(values) or not all(isinstance(value, Integral) for value in present)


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

    def with_metrics(self, metrics: Sequence[str]) -> BenchmarkResult:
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


Part = dict[str, NDArray[Any]]


def segments_columns(datasets: Sequence[DatasetResult], without_splits: Collection[str] = ()) -> Columns:
    """List the segments as a timeline shows them: classes are merged and clusters matched, but no frame is cut."""
    keys = key_columns([model for dataset in datasets for model in dataset.models])
    parts = []

    def add(values: dict[str, object], segments: Part) -> None:
        parts.append({key: np.full(len(segments["end"]), values.get(key), object) for key in keys} | segments)

    for dataset in datasets:
        becomes = np.array(dataset.scorer.roles.becomes)
        for (name, videos), truth in zip(dataset.split_videos.items(), dataset.truth, strict=True):
            if name not in without_splits:
                segments = _segments(truth.video, truth.ends, becomes[truth.labels], videos, dataset.classes)
                add(split_keys(dataset.name, None, None, name, None), segments)
        for model in dataset.models:
            for seed in model.seeds:
                for split in seed.splits:
                    overlay = model.scorer.shown_frames(split.overlay)
                    segments = _segments(overlay.video, overlay.ends(), overlay.predicted, split.videos, split.classes)
                    add(split_keys(dataset.name, model.name, seed.name, split.name, split.epoch), segments)
    return Columns({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _segments(video: Ints, ends: Ints, labels: Ints, videos: Sequence[str], classes: Sequence[str]) -> Part:
    """Join neighbouring pieces that have the same label."""
    is_last = np.roll(changes(video, labels), -1)
    video, ends, labels = video[is_last], ends[is_last], labels[is_last]
    starts = np.where(changes(video), 0, np.roll(ends, 1))
    names = np.array(videos, object)[video]
    return {"video": names, "start": starts, "end": ends, "label": np.array(classes, object)[labels]}
