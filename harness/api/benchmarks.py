"""A whole benchmark, from Python. The functions repeat their keywords, since those are their public signatures."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor

from harness.analysis import audit as auditing
from harness.analysis import diagnosis, significance
from harness.analysis.scope import no_diagnosis, nothing_to_compare
from harness.api.loading import PathLike, PathOrKeys, issue_warnings, load
from harness.config.protocol import bundled_protocols
from harness.problems import Log
from harness.results.columns import DataFrame
from harness.results.dataframes import Results
from harness.runner.evaluate import evaluate


def run(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Sequence[PathLike] = (),
    models: Mapping[str, PathOrKeys] | None = None,
    protocol: PathLike | None = None,
    splits: Sequence[int | str] = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Results:
    """Score a benchmark: a file, a bundled name, a dict of the file's keys, or `datasets` and `models` in its place.

    The keywords are the flags of `tas-harness run`. The work is done in this process unless `jobs` or `executor`
    says otherwise. The result's `leaderboard`, `splits`, `videos` and `epochs` are DataFrames.
    """
    log = Log()
    loaded = load(benchmark, root, data, datasets, models, protocol, jobs, log, splits)
    results = evaluate(loaded, log, executor=executor)
    issue_warnings(log)
    return results


def compare(
    benchmark: PathOrKeys | None = None,
    baseline: str | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Sequence[PathLike] = (),
    models: Mapping[str, PathOrKeys] | None = None,
    protocol: PathLike | None = None,
    splits: Sequence[int | str] = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """Paired tests of every model against `baseline`, by default the first: the table of comparison.csv."""
    log = Log()
    loaded = load(benchmark, root, data, datasets, models, protocol, jobs, log, splits)
    baseline = loaded.baseline(baseline)
    comparisons = significance.compare(evaluate(loaded, log, executor=executor).datasets, baseline, log)
    if not comparisons:
        raise nothing_to_compare(baseline, log)
    issue_warnings(log)
    return significance.comparison_columns(comparisons).dataframe()


def audit(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Sequence[PathLike] = (),
    models: Mapping[str, PathOrKeys] | None = None,
    protocol: PathLike | None = None,
    splits: Sequence[int | str] = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """The scores under every bundled protocol of the benchmark's family: the table of audit.csv."""
    log = Log()
    loaded = load(benchmark, root, data, datasets, models, protocol, jobs, log, splits)
    loaded.require_models()
    results = evaluate(loaded, log, keep_overlays=True, executor=executor)
    issue_warnings(log)
    return auditing.audit_columns(auditing.audit(results.datasets, bundled_protocols())).dataframe()


def diagnose(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Sequence[PathLike] = (),
    models: Mapping[str, PathOrKeys] | None = None,
    protocol: PathLike | None = None,
    splits: Sequence[int | str] = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DataFrame:
    """The points lost to each kind of error: the table of diagnosis.csv."""
    log = Log()
    loaded = load(benchmark, root, data, datasets, models, protocol, jobs, log, splits)
    loaded.require_models()
    results = evaluate(loaded, log, keep_overlays=True, executor=executor)
    if reason := no_diagnosis(loaded.protocol):
        log.warn("", reason)
    issue_warnings(log)
    return diagnosis.diagnosis_columns([] if reason else diagnosis.diagnose(results.datasets)).dataframe()
