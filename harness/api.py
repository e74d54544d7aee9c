"""What `import harness` offers. Nothing here writes a file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.config.benchmark import Benchmark, Request, load_benchmark
from harness.config.protocol import DEFAULT, load_protocol
from harness.inputs.arguments import Label, read_arguments
from harness.problems import InputWarning, Log
from harness.results.dataframes import Results
from harness.runner.evaluate import evaluate
from harness.scoring.scorer import Scorer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PathLike = str | os.PathLike[str]


def score(
    truths: Iterable[Any],
    predictions: Iterable[Any],
    background: Iterable[Label] | None = None,
    padding: Iterable[Label] = (),
    protocol: PathLike = DEFAULT,
    *,
    dataset: str | None = None,
) -> dict[str, float]:
    """The protocol's scores of one split, from 0 to 100: by default f1_10, f1_25, f1_50, edit and acc.

    `truths` and `predictions` hold the same videos in the same order, each a list or array of names or of ids.
    `background` is ["background"] for names, and must be given for ids. `protocol` is a bundled name or a file;
    `dataset` matters only to one that thins some datasets' frames. Raises InputError for bad input.
    """
    log = Log()
    rules = load_protocol(os.fspath(protocol), Path(), "protocol", log)
    if rules.score_every and dataset is None:
        thinned = ", ".join(rules.score_every)
        log.warn(f"protocol {rules.name}", f"it thins the frames of {thinned} only. Say which this is with `dataset=`.")
    overlay, roles = read_arguments(truths, predictions, background, padding, (dataset or "").casefold(), log)
    scorer = Scorer(replace(rules, score_every={name.casefold(): n for name, n in rules.score_every.items()}), roles)
    _issue_warnings(log)
    return scorer.split_scores(scorer.count(overlay))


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
    results = evaluate(_load(benchmark, root, data, datasets, models, protocol, jobs, log), log, executor=executor)
    _issue_warnings(log)
    return results


def plot(
    benchmark: PathLike | None = None,
    video: str | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Sequence[PathLike] = (),
    models: Mapping[str, PathLike] | None = None,
    protocol: PathLike | None = None,
) -> Figure:
    """One video's timelines as a matplotlib Figure; by default the first model's median video on the first dataset."""
    from harness.outputs.figures.timeline import timeline
    from harness.outputs.figures.tracks import chosen_videos, colours_of

    log = Log()
    loaded = _load(benchmark, root, data, datasets, models, protocol, None, log)
    loaded.require_models()
    results = evaluate(loaded, log, keep_overlays=True)
    chosen = chosen_videos(results.datasets, [] if video is None else [video], log)
    dataset = chosen[0][0]
    names = [name for owner, name in chosen if owner is dataset]
    _issue_warnings(log)
    return timeline(dataset, names[len(names) // 2], colours_of(dataset), loaded.settings.decimals)


def _load(
    benchmark: PathLike | None,
    root: PathLike | None,
    data: PathLike | None,
    datasets: Sequence[PathLike],
    models: Mapping[str, PathLike] | None,
    protocol: PathLike | None,
    jobs: int | None,
    log: Log,
) -> Benchmark:
    def text(path: PathLike | None) -> str | None:
        return None if path is None else os.fspath(path)

    names = [os.fspath(name) for name in ([datasets] if isinstance(datasets, str | os.PathLike) else datasets)]
    paths = [(str(name), os.fspath(path)) for name, path in (models or {}).items()]
    loaded = load_benchmark(
        Request(text(benchmark), text(root), text(data), names, paths, text(protocol), jobs=jobs), log
    )
    # A library must not start processes unasked: under `spawn` they would run the caller's script again.
    return replace(loaded, settings=replace(loaded.settings, jobs=loaded.settings.jobs or 1))


def _issue_warnings(log: Log) -> None:
    for line in log.warnings.lines():
        warnings.warn(line, InputWarning, stacklevel=3)
