"""Scoring a benchmark from Python, and the files that `run` and `pack` write, for the command line too."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.analysis.significance import Comparison, compared, comparison_columns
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
from harness.api.figures import figure_files
from harness.config.benchmark import Benchmark, expanded
from harness.errors import InputError, Log
from harness.files import safe_name
from harness.outputs.folder import Content, OutputFolder, opened
from harness.outputs.folder.record import Written, benchmark_key, named_parts
from harness.outputs.paper_files import paper_files
from harness.outputs.table import fixed
from harness.outputs.tables.leaderboard import leaderboards
from harness.outputs.writers import csv, csv_in_parts, markdown, run_record
from harness.results.benchmark_result import BenchmarkResult, DataFrame
from harness.runner.evaluate import Progress, no_progress
from harness.runner.packs import ENDING, pack_bytes
from harness.wording import listed, quoted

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
        with issuing_warnings() as log, opened(_output_folder(folder, self), log) as output:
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
        with opened(_output_folder(output, results), log) as folder:
            return [folder.path / name for name in save_packs(folder, results)]


def _output_folder(given: PathLike | None, results: BenchmarkResult) -> Path:
    path = path_of(given, "the output folder")
    return results.benchmark.output if path is None else expanded(path)


def save_run(
    folder: OutputFolder,
    results: BenchmarkResult,
    comparisons: Sequence[Comparison],
    log: Log,
    progress: Progress = no_progress,
) -> list[str]:
    """Write the leaderboard, the CSV files and the paper. Return their paths in the folder."""
    earlier_paper = _earlier_paper(folder, results.benchmark)
    files: dict[str, Content] = {
        "leaderboard.csv": csv(results.leaderboard_columns()),
        "leaderboard.md": markdown(leaderboards(results, comparisons), results.note),
    }
    is_narrower = _is_narrower(results.benchmark, earlier_paper)
    if is_narrower:
        files["leaderboard.tex"] = paper_files(_without_paper(results), comparisons, log)["leaderboard.tex"]
    else:
        files |= {**paper_files(results, comparisons, log), **figure_files(results, log, progress)}
    files["splits.csv"] = csv(results.splits_columns())
    files["videos.csv"] = csv_in_parts(results.videos_columns())
    if any(seed.epochs for _, model in results.models() for seed in model.seeds):
        files["epochs.csv"] = csv(results.epochs_columns())
    if comparisons:
        files["comparison.csv"] = csv(comparison_columns(comparisons))
    baseline = comparisons[0].baseline.name if comparisons else None
    warnings = list(dict.fromkeys([*results.warnings, *log.warnings.lines()]))
    files["run.json"] = run_record(results, list(files), baseline, warnings)
    skipped = results.benchmark.skipped
    folder.put("run", files, results, spared=earlier_paper if is_narrower or skipped else ())
    if is_narrower:
        folder.tell(
            "this run lacks something that the folder's tables and figures show, so it kept the fuller run's tables/, "
            "figures/ and numbers.tex, unless its scores contradict them. What it did not score was not checked: "
            "after retraining, run the whole benchmark. For a paper of this run alone, give another --output."
        )
    elif skipped:
        rows = dict.fromkeys(row for rows in skipped.values() for row in rows)
        folder.tell(f"skipped {listed(skipped, 10)}, since --model leaves out {listed(rows, 3)}.")
    return list(files)


def save_packs(folder: OutputFolder, results: BenchmarkResult) -> list[str]:
    """Write a pack for each model. Return their paths in the folder."""
    files: dict[str, bytes] = {}
    for name in dict.fromkeys(model.name for _, model in results.models()):
        file = f"packs/{safe_name(name)}{ENDING}"
        if file.casefold() in map(str.casefold, files):
            raise InputError(f"the model {quoted(name)} differs from another only in letter case. Rename one.")
        files[file] = pack_bytes(results, name, folder.path / file)
    folder.put("pack", files, results)
    return list(files)


def _earlier_paper(folder: OutputFolder, benchmark: Benchmark) -> dict[str, Written]:
    """Find the paper's files on record, but not those of another benchmark file, which will be set aside."""
    key = benchmark_key(benchmark, folder.path)
    paper = {
        name: written
        for name, written in folder.record.items()
        if name.startswith(("tables/", "figures/", "numbers.tex")) and not (key and written.is_of_other_benchmark(key))
    }
    # Every run writes a provenance table, for leaderboard.tex. That alone is no paper.
    return paper if any(not name.startswith("tables/provenance.") for name in paper) else {}


def _is_narrower(benchmark: Benchmark, paper: Mapping[str, Written]) -> bool:
    """Tell whether this run leaves out something that the paper's files show, or has only flags to go by."""
    shown = {part for written in paper.values() for part in written.parts}
    is_flags_alone = not (benchmark.file or benchmark.paper.row_choices or benchmark.skipped)
    return bool(paper) and (is_flags_alone or not shown.isdisjoint(named_parts(*benchmark.left_out)))


def _without_paper(results: BenchmarkResult) -> BenchmarkResult:
    paper = replace(results.benchmark.paper, tables={}, figures={})
    return replace(results, benchmark=replace(results.benchmark, paper=paper))
