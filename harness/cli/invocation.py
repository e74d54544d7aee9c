"""What every command is handed: its flags, its log, and the steps of scoring and saving."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path

from harness.config.benchmark import Benchmark, Request
from harness.errors import InputError, Log
from harness.outputs.folder import Files, OutputFolder, opened
from harness.results.benchmark_result import BenchmarkResult
from harness.runner.evaluate import Progress, evaluate
from harness.runner.loading import load
from harness.runner.workers import usable_cores
from harness.wording import listed

DEFAULT_BENCHMARK = "benchmark.yaml"  # the file that `init` writes


def request_of(options: Namespace) -> Request:
    """Gather the flags that say what to score."""
    request = Request(
        **{field.name: getattr(options, field.name) for field in fields(Request) if field.name in options}
    )
    if "benchmark" not in options or request.benchmark or request.datasets or request.models or request.only_models:
        return request
    if not os.path.exists(DEFAULT_BENCHMARK):
        raise InputError(
            f"no benchmark is named, and there is no {DEFAULT_BENCHMARK} here. "
            "Write one with `tas-harness init`, name another, or give --dataset NAME and --model NAME=PATH."
        )
    return replace(request, benchmark=DEFAULT_BENCHMARK)


@dataclass(frozen=True)
class Invocation:
    options: Namespace
    request: Request
    log: Log
    progress: Progress
    tell: Callable[[str], None]  # for what is not a result, such as where the files went

    @cached_property
    def benchmark(self) -> Benchmark:
        return load(self.request, self.log)

    @property
    def cores(self) -> int:
        return self.benchmark.settings.jobs or usable_cores()

    def run(self, *, keep_overlays: bool = False) -> BenchmarkResult:
        """Score the benchmark. Overlays cost memory, and only questions about the labels themselves need them."""
        self.benchmark.require_models()
        return evaluate(self.benchmark, self.log, keep_overlays=keep_overlays, progress=self.progress)

    def save(self, files: Files, results: BenchmarkResult) -> None:
        """Write files that show these results into the benchmark's output folder."""
        with self.opened(self.benchmark.output) as folder:
            folder.put(self.options.command, files, results)

    @contextmanager
    def opened(self, path: Path) -> Iterator[OutputFolder]:
        with opened(path, self.log) as folder:
            yield folder
        for note in folder.notes:
            self.tell(f"note: {note}")

    def tell_of(self, written: Iterable[str]) -> None:
        """Say where the files went. A folder stands for the files in it."""
        names = dict.fromkeys("".join(name.partition("/")[:2]) for name in written)
        self.tell(f"Wrote {listed(names, 4)} in {self.benchmark.output}")
