"""The commands that score: run and check."""

from harness.analysis.scope import compared
from harness.cli.invocation import Invocation, cores_for
from harness.outputs.inventory import inventory
from harness.outputs.writers import text
from harness.runner.evaluate import evaluate
from harness.api.saving import leaderboards, save_run


def run(call: Invocation, baseline: str | None = None) -> str:
    benchmark = call.load()
    baseline = None if baseline is None else benchmark.baseline(baseline)
    results = call.evaluate(benchmark, keep_overlays=benchmark.paper.needs_overlays)
    comparisons = [] if baseline is None else compared(results.datasets, baseline, call.log, cores_for(benchmark))
    with call.opened(benchmark.output) as folder:
        written = save_run(folder, benchmark, results, comparisons, call.log)
    call.tell_of(written, benchmark.output)
    tables = leaderboards(results, benchmark.settings.decimals, comparisons, brief=True)
    return text.render(tables, benchmark.settings.note)


def check(call: Invocation) -> str:
    return inventory(evaluate(call.load(), call.log, progress=call.progress))
