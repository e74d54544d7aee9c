"""The commands that ask a benchmark's results one question and return the text to print, and `list`."""

from collections.abc import Mapping

from harness.analysis import audit as auditing
from harness.analysis import diagnosis
from harness.analysis.classes import classes_columns, confusion_columns
from harness.analysis.diagnosis import lengths_columns, no_diagnosis
from harness.analysis.significance import compared, comparison_columns
from harness.api.figures import plot_spec, timeline_files
from harness.api.saving import save_packs, save_run
from harness.cli.invocation import Invocation
from harness.config import bundled
from harness.config.dataset import bundled_dataset
from harness.config.protocol import bundled_protocols
from harness.config.yaml_file import read_yaml
from harness.errors import Log
from harness.inputs.published.citations import bundled_citations
from harness.outputs.tables.analyses import audit_tables, comparison_table, diagnosis_table
from harness.outputs.tables.leaderboard import leaderboards
from harness.outputs.writers import csv, terminal
from harness.results.adjustments import described
from harness.results.benchmark_result import BenchmarkResult
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult
from harness.runner.evaluate import evaluate
from harness.scoring.protocol import FAMILIES
from harness.wording import counted, in_prose, printable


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
    if epochs := {each.epoch for seed in model.seeds for each in seed.epochs}:
        text += f", {counted(len(epochs), 'epoch')}"
    if adjusted := described(model.adjustments):
        text += f"; {adjusted}" + (", counting every seed" if len(model.seeds) > 1 else "")
    return text


def compare(call: Invocation) -> str:
    baseline = call.benchmark.baseline(call.options.baseline)
    results = call.run()
    comparisons = compared(results.datasets, baseline, call.log, call.cores)
    _save_csv_files(call, {"comparison.csv": comparison_columns(comparisons)}, results)
    return terminal([comparison_table(each, results.decimals) for each in comparisons], results.note)


def audit(call: Invocation) -> str:
    results = call.run(keep_overlays=True)
    audits = auditing.audit(results.datasets, bundled_protocols())
    _save_csv_files(call, {"audit.csv": auditing.audit_columns(audits)}, results)
    return terminal([table for each in audits for table in audit_tables(each, results.decimals)], results.note)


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
    return terminal([diagnosis_table(each, results.decimals, with_lengths=True) for each in diagnoses], results.note)


def pack(call: Invocation) -> str:
    results = call.run(keep_overlays=True)
    with call.opened(call.benchmark.output) as folder:
        return "\n".join(str(folder.path / name) for name in save_packs(folder, results))


def _save_csv_files(call: Invocation, tables: Mapping[str, Columns], results: BenchmarkResult) -> None:
    call.save({name: csv(table) for name, table in tables.items()}, results)
    call.tell_of(tables)


def list_bundled(call: Invocation) -> str:
    catalogues = {"benchmarks": _benchmarks, "datasets": _datasets, "protocols": _protocols, "methods": _methods}
    blocks = []
    for kind in [call.options.kind] if call.options.kind else catalogues:
        entries = catalogues[kind]()
        width = max(map(len, entries))
        blocks.append("\n".join([f"{kind}:", *(f"  {name:{width}}  {text}" for name, text in entries.items())]))
    return "\n\n".join([*blocks, f"Their files are in {bundled.FOLDER}"])


def _benchmarks() -> dict[str, str]:
    sections = {name: read_yaml(bundled.path("benchmark", name), Log()) for name in bundled.names("benchmark")}
    return {name: section.get("note", "") for name, section in sections.items() if section}


def _datasets() -> dict[str, str]:
    return {
        each.name: ", ".join(
            filter(None, [each.title, each.credit and f"by {each.credit}", counted(len(each.split_names), "split")])
        )
        for each in map(bundled_dataset, bundled.names("dataset"))
    }


def _methods() -> dict[str, str]:
    datasets: dict[str, list[str]] = {}
    for method, dataset in (key for family in FAMILIES for key in bundled_citations(family)):
        datasets.setdefault(method, []).append(dataset)
    return {method: ", ".join(sorted(names)) for method, names in datasets.items()}


def _protocols() -> dict[str, str]:
    return {each.name: f"{family}: {each.description}" for family in FAMILIES for each in bundled_protocols(family)}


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
