"""A whole benchmark, from Python."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from harness.api.loading import PathLike, issue_warnings, load
from harness.problems import Log
from harness.results.dataframes import Results
from harness.runner.evaluate import evaluate

if TYPE_CHECKING:
    pass


def run(
    benchmark: PathLike | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Sequence[PathLike] = (),
    models: Mapping[str, PathLike] | None = None,
    protocol: PathLike | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Results:
    """Score a benchmark: a file, a bundled name, or `datasets` and `models` in its place.

    The keywords are the flags of `tas-harness run`. The work is done in this process unless `jobs` or `executor`
    says otherwise. The result's `leaderboard`, `splits`, `videos` and `epochs` are DataFrames.
    """
    log = Log()
    results = evaluate(load(benchmark, root, data, datasets, models, protocol, jobs, log), log, executor=executor)
    issue_warnings(log)
    return results
