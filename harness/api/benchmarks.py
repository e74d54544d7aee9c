"""Scoring a whole benchmark from Python, and packing it."""

from __future__ import annotations

from concurrent.futures import Executor
from pathlib import Path

from harness.api.call import Call, Datasets, Models, Splits, with_shared_arguments
from harness.api.arguments import PathLike, PathOrKeys, issue_warnings, output_folder
from harness.api.results import Results
from harness.runner.packs.writing import save_packs


@with_shared_arguments
def run(
    benchmark: PathOrKeys | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Results:
    """Score every model of a benchmark, as `tas-harness run` does. It writes nothing.

    Args:
        {shared arguments}

    Returns:
        Results, whose `leaderboard`, `splits`, `videos` and `epochs` are DataFrames, and whose `save` writes the files.

    Raises:
        InputError: for bad input. Its `problems` lists every fault.

    Example:
        >>> results = harness.run(datasets=["gtea"], models={"ours": "results/{dataset}/split_{split}"})
        >>> results.leaderboard
    """
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    scored = call.results(keep_overlays=call.benchmark.paper.needs_overlays, needs_models=False)
    issue_warnings(call.log)
    return Results(**vars(scored), _benchmark=call.benchmark, _log=call.log)


@with_shared_arguments
def pack(
    benchmark: PathOrKeys | None = None,
    output: PathLike | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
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
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    results = call.results()
    with output_folder(output, call.benchmark, call.log) as folder:
        written = save_packs(folder, results)
    issue_warnings(call.log)
    return [folder.path / name for name in written]
