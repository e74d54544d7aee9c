"""The command `report`."""

from harness.cli.invocation import Invocation
from harness.config.benchmark import Benchmark, Request
from harness.outputs.report.plot_command import PlotCommand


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
