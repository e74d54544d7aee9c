"""The significance tests that a table for a paper shows."""

from collections.abc import Sequence
from dataclasses import replace

from harness.analysis.significance import Comparison, compare
from harness.errors import Log
from harness.outputs.tables.paper_rows import TableRows
from harness.wording import quoted


def with_tests(shown: TableRows, of_the_run: Sequence[Comparison], log: Log) -> TableRows:
    """Against the table's own `baseline`, or else against that of the run, where the table has that row."""
    names, baseline = {row.name for row in shown.rows if row.models}, shown.spec.baseline
    if baseline is None:
        on_show = {dataset.name for dataset in shown.datasets}
        kept = [each for each in of_the_run if each.baseline.name in names and each.dataset.name in on_show]
        return replace(shown, comparisons=kept)
    if names <= {baseline}:
        log.warn("", f"it has no scored row to test against its baseline, {quoted(baseline)}.")
    # Holm's correction is over the models that `compare` is given.
    datasets = [replace(own, models=[each for each in own.models if each.name in names]) for own in shown.datasets]
    return replace(shown, comparisons=compare(datasets, baseline, log))
