"""The command `plot`."""

from harness.api.figures import plot_spec, timeline_files
from harness.cli.invocation import Invocation


def plot(call: Invocation) -> str:
    keys = {key: getattr(call.options, key) for key in ("format", "width", "title", "scores", "legend")}
    spec = plot_spec(call.options.videos, **keys)
    results = call.run(keep_overlays=True)
    files = timeline_files(results, spec, call.log, call.progress)
    call.save(files, results)
    return "\n".join(str(call.benchmark.output / name) for name in files)
