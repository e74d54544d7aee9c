"""What every command is handed, and the commands that score a benchmark and ask its results one question."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path

import yaml

from harness.analysis import audit as auditing
from harness.analysis import diagnosis
from harness.analysis.diagnosis import classes_columns, confusion_columns, lengths_columns, no_diagnosis
from harness.analysis.significance import compared, comparison_columns
from harness.api.figures import plot_spec, timeline_files
from harness.api.results import save_packs, save_run
from harness.config import bundled
from harness.config.benchmark import Benchmark, Request
from harness.config.dataset import bundled_dataset
from harness.config.protocol import bundled_protocols
from harness.errors import InputError, Log
from harness.inputs.published import bundled_citations
from harness.outputs.folder import Files, OutputFolder, opened
from harness.outputs.report.plot_command import PlotCommand
from harness.outputs.tables.analyses import audit_tables, comparison_table, diagnosis_table
from harness.outputs.tables.leaderboard import leaderboards
from harness.outputs.writers import csv, terminal
from harness.results.benchmark_result import BenchmarkResult, Columns
from harness.results.tree import DatasetResult, ModelResult, described
from harness.runner.evaluate import Progress, evaluate
from harness.runner.loading import load
from harness.runner.workers import usable_cores
from harness.scoring.protocol import FAMILIES
from harness.wording import counted, in_prose, listed, printable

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

    def opened(self, path: Path) -> AbstractContextManager[OutputFolder]:
        return opened(path, self.log, lambda note: self.tell(f"note: {note}"))

    def tell_of(self, written: Iterable[str]) -> None:
        """Say where the files went. A folder stands for the files in it."""
        names = dict.fromkeys("".join(name.partition("/")[:2]) for name in written)
        self.tell(f"Wrote {listed(names, 4)} in {self.benchmark.output}")


def run(call: Invocation) -> str:
    given = call.options.baseline
    baseline = None if given is None else call.benchmark.baseline(given)
    results = call.run(keep_overlays=call.benchmark.paper.needs_overlays)
    comparisons = [] if baseline is None else compared(results.datasets, baseline, call.log, call.cores)
    with call.opened(call.benchmark.output) as folder:
        written = save_run(folder, results, comparisons, call.log, call.progress)
    call.tell_of(written)
    return terminal(leaderboards(results, comparisons, brief=True), results.note)


def check(call: Invocation) -> str:
    results, lines = evaluate(call.benchmark, call.log, progress=call.progress), []
    for dataset in results.datasets:
        videos, frames, classes = dataset.size
        size = [counted(videos, "video"), counted(frames, "frame"), counted(classes, "class", "classes")]
        by_split = in_prose([f"{count:,}" for count in dataset.splits.values()])
        lines.append(
            f"{dataset.name}: {', '.join(size)}, {counted(len(dataset.splits), 'split')} (of {by_split} videos)"
        )
        if adjusted := described(dataset.adjustments):
            lines.append(f"  truth: {adjusted}")
        lines += [f"  {model.name}: {_what_was_found(model, dataset)}" for model in dataset.models]
    warnings = f", but {counted(len(results.warnings), 'warning')}" if results.warnings else ""
    return "\n".join(map(printable, [*lines, f"No problems found{warnings}."]))


def _what_was_found(model: ModelResult, dataset: DatasetResult) -> str:
    videos = counted(sum(map(len, model.videos)), "video")
    text = f"{videos} in {len(model.split_names)} of {counted(len(dataset.splits), 'split')}"
    if model.has_seeds:
        text += f", {counted(len(model.seeds), 'seed')}"
    if epochs := {epoch.epoch for seed in model.seeds for epoch in seed.epochs}:
        text += f", {counted(len(epochs), 'epoch')}"
    if adjusted := described(model.adjustments):
        text += f"; {adjusted}" + (", counting every seed" if len(model.seeds) > 1 else "")
    return text


def compare(call: Invocation) -> str:
    baseline = call.benchmark.baseline(call.options.baseline)
    results = call.run()
    comparisons = compared(results.datasets, baseline, call.log, call.cores)
    _save_csv_files(call, {"comparison.csv": comparison_columns(comparisons)}, results)
    return terminal([comparison_table(comparison, results.decimals) for comparison in comparisons], results.note)


def audit(call: Invocation) -> str:
    results = call.run(keep_overlays=True)
    audits = auditing.audit(results.datasets, bundled_protocols())
    _save_csv_files(call, {"audit.csv": auditing.audit_columns(audits)}, results)
    return terminal([table for found in audits for table in audit_tables(found, results.decimals)], results.note)


def diagnose(call: Invocation) -> str:
    results = call.run(keep_overlays=True)
    breakdowns = {
        "classes.csv": classes_columns(results.datasets),
        "confusion.csv": confusion_columns(results.datasets),
        "lengths.csv": lengths_columns(results.datasets),
    }
    if reason := no_diagnosis(call.benchmark.protocol):
        _save_csv_files(call, breakdowns, results)
        return reason
    diagnoses = diagnosis.diagnose(results.datasets)
    _save_csv_files(call, {"diagnosis.csv": diagnosis.diagnosis_columns(diagnoses), **breakdowns}, results)
    return terminal([diagnosis_table(found, results.decimals, with_lengths=True) for found in diagnoses], results.note)


def pack(call: Invocation) -> str:
    results = call.run(keep_overlays=True)
    with call.opened(call.benchmark.output) as folder:
        return "\n".join(str(folder.path / name) for name in save_packs(folder, results))


def _save_csv_files(call: Invocation, tables: Mapping[str, Columns], results: BenchmarkResult) -> None:
    call.save({name: csv(table) for name, table in tables.items()}, results)
    call.tell_of(tables)


def plot(call: Invocation) -> str:
    flags = vars(call.options)
    keys = {key: flags[key] for key in ("format", "width", "title", "scores", "legend", "video_file")}
    spec = plot_spec(video=list(dict.fromkeys(flags["videos"])), frames=_count_or_times(flags["frames"]), **keys)
    results = call.run(keep_overlays=True)
    files = timeline_files(results, spec, call.log, call.progress)
    call.save(files, results)
    return "\n".join(str(call.benchmark.output / name) for name in files)


def _count_or_times(frames: str | None) -> str | list[str] | None:
    """Read `6` as a count, and `2,10.5`, `[2, 10.5]` or `6.0` as times."""
    if frames is None or frames.strip().isdecimal():
        return frames
    return frames.strip("[] ").replace(",", " ").split()


def report(call: Invocation) -> str:
    from harness.outputs.report import page  # jinja2 is slow to import

    benchmark = call.benchmark
    baseline = benchmark.baseline(call.options.baseline)
    results = call.run(keep_overlays=True)
    html = page.render(results, baseline, _plot_command(call.request, benchmark), threads=call.cores)
    call.save({"report.html": html}, results)
    return str(benchmark.output / "report.html")


def _plot_command(request: Request, benchmark: Benchmark) -> PlotCommand:
    added = {row for name, _ in request.models for row in benchmark.variants.get(name, [name])}
    return PlotCommand(
        benchmark=request.benchmark if isinstance(request.benchmark, str) else None,
        flags={"root": request.root, "data": request.data, "protocol": request.protocol},
        datasets=[dataset for dataset in request.datasets if isinstance(dataset, str)],
        splits=request.splits,
        added_paths={entry.name: entry.model.path for entry in benchmark.entries if entry.name in added},
        has_several_datasets=len(benchmark.datasets) > 1,
    )


def list_bundled(call: Invocation) -> str:
    blocks = []
    for kind in [call.options.kind] if call.options.kind else ["benchmarks", "datasets", "protocols", "methods"]:
        entries = dict(_descriptions(kind))
        width = max(map(len, entries))
        blocks.append("\n".join([f"{kind}:", *(f"  {name:{width}}  {text}" for name, text in entries.items())]))
    return "\n\n".join([*blocks, f"Their files are in {bundled.FOLDER}"])


def _descriptions(kind: str) -> Iterator[tuple[str, str]]:
    """Yield the name and description of everything of this kind that is bundled."""
    if kind == "benchmarks":
        for name in bundled.names("benchmark"):
            yield name, yaml.safe_load(bundled.path("benchmark", name).read_bytes()).get("note", "")
    elif kind == "datasets":
        for dataset in map(bundled_dataset, bundled.names("dataset")):
            credit = f", by {dataset.credit}" if dataset.credit else ""
            yield dataset.name, f"{dataset.title}{credit}, {counted(len(dataset.split_names), 'split')}"
    elif kind == "protocols":
        for family in FAMILIES:
            yield from ((protocol.name, f"{family}: {protocol.description}") for protocol in bundled_protocols(family))
    else:
        rows = [row for family in FAMILIES for row in bundled_citations(family)]
        for method in dict.fromkeys(method for method, _ in rows):
            yield method, ", ".join(sorted(dataset for name, dataset in rows if name == method))


COMMANDS = {command.__name__: command for command in (run, check, compare, audit, diagnose, plot, report, pack)}
COMMANDS["list"] = list_bundled
