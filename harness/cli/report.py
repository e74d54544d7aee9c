"""The command `report`."""

from harness.analysis.audit import audit
from harness.analysis.diagnosis import diagnose, no_diagnosis
from harness.analysis.significance import NOTHING_TO_COMPARE, compare
from harness.cli.invocation import Invocation
from harness.config.benchmark import Benchmark, Request
from harness.config.protocol import bundled_protocols
from harness.errors import Log
from harness.outputs.report.plot_command import PlotCommand
from harness.outputs.tables.analyses import audit_tables, comparison_table, diagnosis_table
from harness.outputs.tables.leaderboard import leaderboards, split_tables


def report(call: Invocation) -> str:
    from harness.outputs.report import page  # jinja2 is slow to import

    benchmark = call.benchmark
    baseline, decimals = benchmark.baseline(call.options.baseline), benchmark.settings.decimals
    results = call.run(keep_overlays=True)
    datasets, left_out = results.datasets, Log()
    comparisons = compare(datasets, baseline, left_out, or_first=True, threads=call.cores)
    alone = [dataset.title for dataset in datasets if [model.name for model in dataset.models] == [baseline]]
    undiagnosed = no_diagnosis(benchmark.protocol)
    contents = page.Contents(
        name=benchmark.name,
        note=benchmark.settings.note,
        leaderboard=leaderboards(results, comparisons),
        splits=split_tables(datasets, decimals),
        differences=[comparison_table(each, decimals) for each in comparisons],
        audit=[table for each in audit(datasets, bundled_protocols()) for table in audit_tables(each, decimals)],
        diagnosis=[] if undiagnosed else [diagnosis_table(each, decimals) for each in diagnose(datasets)],
        remarks={
            "differences": [*(f"{title}: {NOTHING_TO_COMPARE}." for title in alone), *left_out.warnings.lines()],
            "diagnosis": [undiagnosed] if undiagnosed else [],
        },
    )
    html = page.render(results, contents, _plot_command(call.request, benchmark), decimals)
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
