"""The command `plot`."""

from harness.cli.invocation import Invocation
from harness.outputs.figures.options import TimelineOptions
from harness.outputs.figures.tracks import chosen_videos, colours_of
from harness.outputs.file_names import safe_name


def plot(call: Invocation) -> str:
    from harness.outputs.figures.saving import saved  # matplotlib is slow to import
    from harness.outputs.figures.timeline import timeline

    flags = call.options
    videos, format = flags.videos, flags.format
    options = TimelineOptions(width=flags.width, title=flags.title, scores=flags.scores, legend=flags.legend)
    benchmark = call.benchmark
    results = call.run(keep_overlays=True)
    datasets = results.datasets
    colours = {dataset.name: colours_of(dataset) for dataset in datasets}
    decimals, files = benchmark.settings.decimals, {}
    for dataset, video in chosen_videos(datasets, videos, call.log):
        figure = timeline(dataset, video, colours[dataset.name], decimals, options, benchmark.paper.page)
        files[f"timelines/{safe_name(dataset.name)}/{safe_name(video)}.{format}"] = saved(figure, format, call.log)
    call.save(files, results)
    return "\n".join(str(benchmark.output / name) for name in files)
