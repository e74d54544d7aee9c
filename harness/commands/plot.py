"""The command `plot`."""

from collections.abc import Sequence

from harness.commands.invocation import Invocation
from harness.outputs.figures.options import FigureOptions
from harness.outputs.figures.tracks import chosen_videos, colours_of


def plot(call: Invocation, videos: Sequence[str], format: str, options: FigureOptions) -> str:
    from harness.outputs.figures.saving import file_name, saved  # matplotlib is slow to import
    from harness.outputs.figures.timeline import timeline

    benchmark = call.load()
    results = call.evaluate(benchmark, keep_overlays=True)
    datasets = results.datasets
    colours = {dataset.name: colours_of(dataset) for dataset in datasets}
    files = {}
    for dataset, video in chosen_videos(datasets, videos, call.log):
        figure = timeline(dataset, video, colours[dataset.name], benchmark.settings.decimals, options)
        files[file_name(dataset.name, video, format)] = saved(figure, format, call.log)
    call.write("plot", benchmark.output, files, results)
    return "\n".join(str(benchmark.output / name) for name in files)
