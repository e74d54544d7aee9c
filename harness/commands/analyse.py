"""The commands that look closer at the scores: compare, audit and diagnose."""

from harness.analysis import audit as auditing
from harness.analysis import diagnosis, significance
from harness.analysis.classes import classes_columns
from harness.analysis.confusion import confusion_columns
from harness.analysis.lengths import lengths_columns
from harness.analysis.scope import no_diagnosis, nothing_to_compare
from harness.commands.invocation import Invocation
from harness.config.benchmark import Benchmark
from harness.config.protocol import bundled_protocols
from harness.outputs.tables.audit import audit_tables
from harness.outputs.tables.comparison import comparison_table
from harness.outputs.tables.diagnosis import diagnosis_table
from harness.outputs.writers import text
from harness.outputs.writers.data_files import csv
from harness.results.dataframes import Results


def compared(
    call: Invocation, benchmark: Benchmark, given: str | None
) -> tuple[Results, list[significance.Comparison]]:
    baseline = benchmark.baseline(given)
    results = call.evaluate(benchmark)
    comparisons = significance.compare(results.datasets, baseline, call.log)
    if not comparisons:
        raise nothing_to_compare(baseline, call.log)
    return results, comparisons


def compare(call: Invocation, baseline: str | None) -> str:
    benchmark = call.load()
    _, comparisons = compared(call, benchmark, baseline)
    call.write(benchmark.output, {"comparison.csv": csv(significance.comparison_columns(comparisons))})
    tables = [comparison_table(each, benchmark.settings.decimals) for each in comparisons]
    return text.render(tables, benchmark.settings.note)


def audit(call: Invocation) -> str:
    benchmark = call.load()
    audits = auditing.audit(call.evaluate(benchmark, keep_overlays=True).datasets, bundled_protocols())
    call.write(benchmark.output, {"audit.csv": csv(auditing.audit_columns(audits))})
    tables = [table for each in audits for table in audit_tables(each, benchmark.settings.decimals)]
    return text.render(tables, benchmark.settings.note)


def diagnose(call: Invocation) -> str:
    benchmark = call.load()
    datasets = call.evaluate(benchmark, keep_overlays=True).datasets
    files = {
        "classes.csv": csv(classes_columns(datasets)),
        "confusion.csv": csv(confusion_columns(datasets)),
        "lengths.csv": csv(lengths_columns(datasets)),
    }
    if reason := no_diagnosis(benchmark.protocol):
        call.write(benchmark.output, files, ["diagnosis.csv"])
        return reason
    diagnoses = diagnosis.diagnose(datasets)
    call.write(benchmark.output, {"diagnosis.csv": csv(diagnosis.diagnosis_columns(diagnoses)), **files})
    tables = [diagnosis_table(each, benchmark.settings.decimals, with_lengths=True) for each in diagnoses]
    return text.render(tables, benchmark.settings.note)
