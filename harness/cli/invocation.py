"""What every command is handed, and the steps that they share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from harness.config.benchmark import Benchmark, Request
from harness.errors import Log
from harness.results.benchmark_result import BenchmarkResult
from harness.runner.evaluate import Progress, evaluate
from harness.runner.loading import load
from harness.runner.workers import usable_cores
from harness.outputs.folder import Files, OutputFolder, opened
from harness.wording import listed


@dataclass(frozen=True)
class Invocation:
    request: Request
    progress: Progress
    tell: Callable[[str], None]  # for what is not a result, such as where the files went
    log: Log = field(default_factory=Log)

    def load(self) -> Benchmark:
        return load(self.request, self.log)

    def evaluate(self, benchmark: Benchmark, *, keep_overlays: bool = False) -> BenchmarkResult:
        benchmark.require_models()
        return evaluate(benchmark, self.log, keep_overlays=keep_overlays, progress=self.progress)

    @contextmanager
    def opened(self, output: Path) -> Iterator[OutputFolder]:
        with opened(output, self.log) as folder:
            yield folder
        for note in folder.notes:
            self.tell(f"note: {note}")

    def write(self, command: str, output: Path, files: Files, results: BenchmarkResult | None = None) -> None:
        """`results` are those that the files show."""
        with self.opened(output) as folder:
            folder.put(command, files, results)

    def tell_of(self, written: Iterable[str], output: Path) -> None:
        """A folder stands for its files."""
        names = dict.fromkeys("".join(name.partition("/")[:2]) for name in written)
        self.tell(f"Wrote {listed(names, 4)} in {output}")


def cores_for(benchmark: Benchmark) -> int:
    return benchmark.settings.jobs or usable_cores()
