"""The arguments that every function of a benchmark takes, and the steps that those functions share."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from harness.api.arguments import PathLike, PathOrKeys, load
from harness.config.benchmark import Benchmark
from harness.errors import Log
from harness.files import noting_reads
from harness.results.benchmark_result import BenchmarkResult
from harness.runner.evaluate import evaluate

Function = TypeVar("Function", bound=Callable[..., object])
Datasets = Sequence[PathOrKeys]
Models = Mapping[str, PathOrKeys] | Sequence[str]
Splits = Sequence[int | str]

_ARGUMENTS = {
    "benchmark": "a benchmark file, a bundled name, a pack, or a dict of the file's keys.\n"
    "        Leave it out to give only `datasets` and `models`.",
    "root": "the folder at which the benchmark's data and model paths start. By default, the working directory.",
    "data": "the folder that holds each dataset's folder.",
    "datasets": "bundled names, dataset files, or dicts of such a file's keys. With a benchmark, those to keep.",
    "models": "a dict that adds models, each a path or a dict of its keys, such as `predictions`.\n"
    "        Or a list of names, to keep only those of the benchmark's models.",
    "protocol": "a bundled protocol's name, or a protocol file.",
    "splits": "the only splits to score.",
    "jobs": "the number of processes. By default, the work is done in this one.",
    "executor": "a `concurrent.futures.Executor` to do the work, such as a cluster's.",
}


def with_shared_arguments(function: Function) -> Function:
    """Puts the shared arguments that it takes into its docstring, so that a notebook shows each function's whole."""
    taken = inspect.signature(function).parameters
    shared = "\n    ".join(f"{name}: {text}" for name, text in _ARGUMENTS.items() if name in taken)
    function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("{shared arguments}", shared)
    return function


@dataclass(frozen=True)
class Call:
    given: PathOrKeys | None
    root: PathLike | None
    data: PathLike | None
    datasets: Datasets
    models: Models | None
    protocol: PathLike | None
    splits: Splits
    jobs: int | None = None
    executor: Executor | None = None
    log: Log = field(default_factory=Log)

    @cached_property
    def benchmark(self) -> Benchmark:
        with noting_reads(self.log):
            asked = self.given, self.root, self.data, self.datasets, self.models, self.protocol
            return load(*asked, self.jobs, self.log, self.splits)

    def results(
        self, changed: Benchmark | None = None, *, keep_overlays: bool = True, needs_models: bool = True
    ) -> BenchmarkResult:
        """`changed` is scored in place of the benchmark as it was loaded."""
        benchmark = changed or self.benchmark
        if needs_models:
            benchmark.require_models()
        with noting_reads(self.log):
            return evaluate(benchmark, self.log, keep_overlays=keep_overlays, executor=self.executor)
