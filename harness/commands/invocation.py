"""What every command is handed, and the steps that they share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.atomic import Stale, write_all
from harness.config.benchmark import Benchmark, Request
from harness.config.benchmark_file import load_benchmark
from harness.inputs.locate.variants import with_variants
from harness.problems import Log, listed
from harness.results.dataframes import Results
from harness.runner.evaluate import Progress, evaluate


@dataclass(frozen=True)
class Invocation:
    request: Request
    progress: Progress
    tell: Callable[[str], None]  # for what is not a result, such as where the files went
    log: Log = field(default_factory=Log)

    def load(self) -> Benchmark:
        return with_variants(load_benchmark(self.request, self.log), self.log)

    def evaluate(self, benchmark: Benchmark, *, keep_overlays: bool = False) -> Results:
        benchmark.require_models()
        return evaluate(benchmark, self.log, keep_overlays=keep_overlays, progress=self.progress)

    def write(self, folder: Path, files: Mapping[str, str | bytes], remove: Stale = ()) -> None:
        write_all(folder, files, remove)
        self.tell(f"Wrote {listed(files, 10)} in {folder}")
