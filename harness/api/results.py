"""Scoring a benchmark from Python, and saving its results."""

from __future__ import annotations

import html
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from harness.analysis.significance import compared
from harness.api.arguments import (
    PathLike,
    PathOrKeys,
    ResultsOrBenchmark,
    RunOptions,
    issuing_warnings,
    path_of,
    results_of,
    with_shared_arguments,
)
from harness.api.saving import save_packs, save_run
from harness.config.benchmark import expanded
from harness.errors import Log
from harness.outputs.folder import OutputFolder, opened
from harness.outputs.table import fixed
from harness.results.benchmark_result import BenchmarkResult
from harness.results.columns import DataFrame

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Results(BenchmarkResult):
    """The scores of a benchmark, as `harness.run` returns them. A notebook shows the leaderboard.

    `harness.compare`, `figure` and the other functions take it in the benchmark's place, and then read nothing again.

    Attributes:
        leaderboard, splits, videos, epochs: DataFrames, with the columns of the CSV files of those names.
        signatures: for each dataset, one line that names every setting which can move its scores.

    Example:
        >>> results = harness.run(datasets=["gtea"], models={"ours": "results/{dataset}/split_{split}"})
        >>> results.leaderboard[["model", "f1_50"]]
        >>> results.save("results/latest")
    """

    def __repr__(self) -> str:
        return f"<Results on {', '.join(self.signatures)}: see .leaderboard, .splits, .videos and .epochs>"

    def _repr_html_(self) -> str:
        board = self.leaderboard
        shown = board.astype(object).where(board.notna(), "")
        for column in map(str, board.select_dtypes(float)):
            cells = zip(shown[column], self.rows(), strict=True)
            shown[column] = [
                "" if cell == "" else fixed(cell, row.decimals(column, self.decimals)) for cell, row in cells
            ]
        notes = [
            f"<p><small>{html.escape(line)}</small></p>" for line in (self.note, *self.signatures.values()) if line
        ]
        return shown.to_html(index=False, border=0) + "".join(notes)

    @property
    def leaderboard(self) -> DataFrame:
        """A row for each dataset and model."""
        return self.leaderboard_columns().dataframe()

    @property
    def splits(self) -> DataFrame:
        """A row for each split of each model and seed."""
        return self.splits_columns().dataframe()

    @property
    def videos(self) -> DataFrame:
        """A row for each video, with the counts behind its scores."""
        return self.videos_columns().dataframe()

    @property
    def epochs(self) -> DataFrame:
        """A row for each epoch and split of a sweep; empty where there is none."""
        return self.epochs_columns().dataframe()

    def save(self, folder: PathLike | None = None, *, baseline: str | None = None) -> list[Path]:
        """Write what `tas-harness run` would: the leaderboard, the CSV files, and the paper's tables and figures.

        Args:
            folder: where the files go. By default, the benchmark's `output`.
            baseline: a model to test the others against, as with `--baseline`.

        Returns:
            The files that were written.

        Raises:
            InputError: if the folder cannot be written to, or a file there is one of the run's own inputs.

        Example:
            >>> harness.run("paper.yaml").save("results/paper")
        """
        self.benchmark.require_models()
        with issuing_warnings() as log, _output_folder(folder, self, log) as output:
            comparisons = [] if baseline is None else compared(self.datasets, self.benchmark.baseline(baseline), log)
            return [output.path / name for name in save_run(output, self, comparisons, log)]


def run(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Sequence[PathOrKeys] = (),
    models: Mapping[str, PathOrKeys] | Sequence[str] | None = None,
    protocol: PathLike | None = None,
    splits: Sequence[int | str] = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Results:
    """Score every model of a benchmark, as `tas-harness run` does. It writes nothing.

    Args:
        benchmark: a benchmark file, a bundled name, a pack, or a dict of the file's keys.
            Leave it out to give only `datasets` and `models`.
        root: the folder at which the benchmark's data and model paths start. By default, the working directory.
        data: the folder that holds each dataset's folder.
        datasets: bundled names, dataset files, or dicts of such a file's keys. With a benchmark, those to keep.
        models: a dict that adds models, each a path or a dict of its keys, such as `predictions`.
            Or a list of names, to keep only those of the benchmark's models.
        protocol: a bundled protocol's name, or a protocol file.
        splits: the only splits to score.
        jobs: the number of processes. By default, the work is done in this one.
        executor: a `concurrent.futures.Executor` to do the work, such as a cluster's.

    Returns:
        Results, which hold the scores as DataFrames, and which the other functions take in the benchmark's place.

    Raises:
        InputError: for bad input. Its `problems` lists every fault.

    Example:
        >>> results = harness.run(datasets=["gtea"], models={"ours": "results/{dataset}/split_{split}"})
        >>> results.leaderboard
    """
    options = RunOptions(
        root=root,
        data=data,
        datasets=datasets,
        models=models,
        protocol=protocol,
        splits=splits,
        jobs=jobs,
        executor=executor,
    )
    with issuing_warnings() as log:
        return Results(**vars(results_of(benchmark, options, log, needs_models=False)))


@with_shared_arguments
def pack(
    benchmark: ResultsOrBenchmark = None, output: PathLike | None = None, **options: Unpack[RunOptions]
) -> list[Path]:
    """Save each model's predictions as one small file, as `tas-harness pack` does.

    Args:
        {shared arguments}
        output: the output folder. By default, the benchmark's `output`.

    Returns:
        The packs' files, each packs/<model>.pack.json in the output folder. Such a file can stand as a model's path.

    Raises:
        InputError: for bad input, or if a pack that is already there would lose a split or a seed.

    Example:
        >>> harness.pack("paper.yaml", output="shared")
    """
    with issuing_warnings() as log:
        results = results_of(benchmark, options, log)
        with _output_folder(output, results, log) as folder:
            return [folder.path / name for name in save_packs(folder, results)]


@contextmanager
def _output_folder(given: PathLike | None, results: BenchmarkResult, log: Log) -> Iterator[OutputFolder]:
    """Open the output folder. Python has no terminal for its notes, so they become warnings."""
    path = path_of(given, "the output folder")
    with opened(results.benchmark.output if path is None else expanded(path), log) as folder:
        yield folder
    for note in folder.notes:
        log.warn("", note)
