"""What `harness.run` returns."""

import html
from dataclasses import dataclass, field
from pathlib import Path

from harness.analysis.scope import compared
from harness.api.arguments import PathLike, issue_warnings, output_folder
from harness.config.benchmark import Benchmark
from harness.errors import Log
from harness.outputs.table import fixed
from harness.results.benchmark_result import BenchmarkResult
from harness.results.columns import DataFrame
from harness.api.saving import save_run


@dataclass(frozen=True, repr=False, kw_only=True)
class Results(BenchmarkResult):
    """The scores of a benchmark, as `harness.run` returns them. A notebook shows the leaderboard.

    Attributes:
        leaderboard, splits, videos, epochs: DataFrames, with the columns of the CSV files of those names.
        signatures: for each dataset, one line that names every setting which can move its scores.

    Example:
        >>> results = harness.run(datasets=["gtea"], models={"ours": "results/{dataset}/split_{split}"})
        >>> results.leaderboard[["model", "f1_50"]]
        >>> results.save("results/latest")
    """

    _benchmark: Benchmark = field(compare=False)
    _log: Log = field(compare=False)  # it knows the files that were read

    def __repr__(self) -> str:
        return f"<Results on {', '.join(self.signatures)}: see .leaderboard, .splits, .videos and .epochs>"

    def _repr_html_(self) -> str:
        settings, board = self._benchmark.settings, self.leaderboard
        shown = board.astype(object).where(board.notna(), "")
        table = shown.to_html(index=False, border=0, float_format=lambda score: fixed(score, settings.decimals))
        lines = [settings.note, *self.signatures.values()]
        return table + "".join(f"<p><small>{html.escape(line)}</small></p>" for line in lines if line)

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
        benchmark, log = self._benchmark, Log(files_read=self._log.files_read)
        benchmark.require_models()
        comparisons = [] if baseline is None else compared(self.datasets, benchmark.baseline(baseline), log)
        with output_folder(folder, benchmark, log) as output:
            written = save_run(output, benchmark, self, comparisons, log)
        issue_warnings(log)
        return [output.path / name for name in written]
