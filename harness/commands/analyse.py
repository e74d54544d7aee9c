"""The commands that look closer at the scores: compare, audit and diagnose."""

from harness.analysis import audit as auditing
from harness.analysis import diagnosis, significance
from harness.analysis.classes import classes_columns
from harness.analysis.confusion import confusion_columns
from harness.analysis.lengths import lengths_columns
from harness.analysis.scope import compared, no_diagnosis
from harness.cli.invocation import Invocation, cores_for
from harness.config.benchmark import Benchmark
from harness.config.protocol import bundled_protocols
from harness.outputs.tables.audit import audit_tables
from harness.outputs.tables.comparison import comparison_table
from harness.outputs.tables.diagnosis import diagnosis_table
from harness.outputs.writers import text
from harness.outputs.writers.data_files import csv
from harness.results.benchmark_result import BenchmarkResult
from harness.results.columns import Columns


def compare(call: Invocation, baseline: str | None) -> str:
    benchmark = call.load()
    baseline = benchmark.baseline(baseline)
    results = call.evaluate(benchmark)
    comparisons = compared(results.datasets, baseline, call.log, cores_for(benchmark))
    _write(call, "compare", benchmark, results, {"comparison.csv": significance.comparison_columns(comparisons)})
    tables = [comparison_table(each, benchmark.settings.decimals) for each in comparisons]
    return text.render(tables, benchmark.settings.note)


def audit(call: Invocation) -> str:
    benchmark = call.load()
    results = call.evaluate(benchmark, keep_overlays=True)
    audits = auditing.audit(results.datasets, bundled_protocols())
    _write(call, "audit", benchmark, results, {"audit.csv": auditing.audit_columns(audits)})
    tables = [table for each in audits for table in audit_tables(each, benchmark.settings.decimals)]
    return text.render(tables, benchmark.settings.note)


def diagnose(call: Invocation) -> str:
    benchmark = call.load()
    results = call.evaluate(benchmark, keep_overlays=True)
    datasets = results.datasets
    files = {
        "classes.csv": classes_columns(datasets),
        "confusion.csv": confusion_columns(datasets),
        "lengths.csv": lengths_columns(datasets),
    }
    if reason := no_diagnosis(benchmark.protocol):
        _write(call, "diagnose", benchmark, results, files)
        return reason
    diagnoses = diagnosis.diagnose(datasets)
    _write(call, "diagnose", benchmark, results, {"diagnosis.csv": diagnosis.diagnosis_columns(diagnoses), **files})
    tables = [diagnosis_table(each, benchmark.settings.decimals, with_lengths=True) for each in diagnoses]
    return text.render(tables, benchmark.settings.note)


def _write(
    call: Invocation, command: str, benchmark: Benchmark, results: BenchmarkResult, tables: dict[str, Columns]
) -> None:
    call.write(command, benchmark.output, {name: csv(table) for name, table in tables.items()}, results)
    call.tell_of(tables, benchmark.output)
