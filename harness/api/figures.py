"""Figures and timelines, for Python and as files. matplotlib is slow to import, so only drawing imports it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from harness.api.arguments import (
    PathLike,
    ResultsOrBenchmark,
    RunOptions,
    issuing_warnings,
    results_of,
    with_shared_arguments,
)
from harness.config.benchmark import Benchmark, expanded
from harness.config.figures import FigureSpec, read_figure, read_keys
from harness.config.python_values import plain_value, section_of
from harness.config.source import fill
from harness.config.yaml_file import Section
from harness.errors import InputError, Log
from harness.files import safe_name
from harness.inputs.published import citations_for
from harness.inputs.video import Video, require_pyav
from harness.outputs.figures.data import FigureData, chosen_rows
from harness.outputs.figures.tracks import Timeline, typical_videos, videos_of
from harness.outputs.folder import Content, Files
from harness.outputs.writers import csv
from harness.results.benchmark_result import BenchmarkResult, Columns
from harness.results.rows import model_rows
from harness.runner.evaluate import Progress
from harness.runner.figure_checks import check_figures
from harness.runner.loading import with_figure_rows
from harness.wording import listed, quoted, suggestion

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from typing_extensions import Unpack

_FROM_DICT = "(given as a dict)"  # its name in messages, which no figure in a file can have


@with_shared_arguments
def figure(
    benchmark: ResultsOrBenchmark = None,
    name: str | Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> Figure:
    """Draw one figure as `tas-harness run` would. No file is written.

    Args:
        {shared arguments}
        name: one of the benchmark's `figures`, or a dict of a figure's keys, such as {"kind": "confusion"}.
            The kinds are timeline, curve, classes, confusion, lengths and errors.

    Returns:
        A matplotlib Figure, as wide as the column or the page of the benchmark's `paper`. A notebook shows it as it
        is. Its `savefig` keeps that width, and embeds TrueType fonts.

    Raises:
        InputError: for bad input, and for a figure that has nothing to show or does not fit on a page.

    Example:
        >>> harness.figure("paper.yaml", "per-class").savefig("per-class.pdf")
        >>> harness.figure("paper.yaml", {"kind": "errors", "rows": ["base", "ours"], "width": "column"})
    """
    from harness.outputs.figures.drawing import draw_figure

    def with_figure(loaded: Benchmark) -> Benchmark:
        if isinstance(name, Mapping):
            return _with_figure(loaded, name, log)
        if not isinstance(name, str) or name not in loaded.paper.figures:
            raise InputError(_no_such_figure(loaded, name))
        return loaded

    with issuing_warnings() as log:
        results = results_of(benchmark, options, log, prepare=with_figure)
        if isinstance(name, Mapping) and isinstance(benchmark, BenchmarkResult):
            results = _checked_for_figures(results, log)
        key = name if isinstance(name, str) else _FROM_DICT
        return draw_figure(_figure_data(key, results, log))[0]


def _figure_data(name: str, results: BenchmarkResult, log: Log) -> FigureData:
    spec = results.benchmark.paper.figures[name]
    rows = chosen_rows(spec, results.datasets)
    return FigureData(name, spec, results, rows, log, _video_opener(spec, results.benchmark))


def _video_opener(spec: FigureSpec, benchmark: Benchmark) -> Callable[[Timeline], Video]:
    """Return a function that opens a timeline's `video_file`. A figure may be drawn again, so it opens each once."""
    opened = cache(Video)

    def open_video(timeline: Timeline) -> Video:
        if spec.format == "mp4":
            require_pyav()
        dataset, video = timeline.dataset, timeline.video
        path = benchmark.root / expanded(fill(spec.video_file, {"dataset": dataset.name, "video": video}))
        start = dataset.video_starts.get(video, dataset.video_starts.get(video.rpartition("/")[0]))
        return opened(path, timeline.frames, timeline.fps, start)

    return open_video


def _with_figure(benchmark: Benchmark, keys: Mapping[str, Any], log: Log) -> Benchmark:
    """Add the figure of a dict. The benchmark's own figures stay, and so do the styles of their rows."""
    section, paper = section_of(keys, "name"), benchmark.paper
    datasets = [*(dataset.name for dataset in benchmark.datasets), *benchmark.left_out.datasets]
    spec = read_figure(section, datasets, benchmark.protocol, log)
    log.raise_problems()
    assert spec is not None
    figures = paper.figures | {_FROM_DICT: with_figure_rows(spec, benchmark.variants)}
    places = paper.figure_places | {(_FROM_DICT, key): place for key, place in section.places.items()}
    return replace(benchmark, paper=replace(paper, figures=figures, figure_places=places))


def _checked_for_figures(results: BenchmarkResult, log: Log) -> BenchmarkResult:
    """Check a figure that was added after the run as the run would have, and add the published rows that it names."""
    differences = {dataset.name: dataset.difference_from_usual for dataset in results.datasets}
    cited, _ = citations_for(results.benchmark, differences, log)
    check_figures(results.benchmark, cited, {dataset.name: dataset.split_videos for dataset in results.datasets}, log)
    datasets = [
        replace(dataset, cited=[row for row in cited if row.dataset == dataset.name]) for dataset in results.datasets
    ]
    return replace(results, datasets=datasets)


def _no_such_figure(benchmark: Benchmark, name: object) -> str:
    if lost := benchmark.skipped.get(f"figure {name}"):
        return f"the figure {quoted(name)} shows {listed(lost)}, which `models` leaves out. Name those there too."
    names = suggestion(str(name), benchmark.paper.figures) if benchmark.paper.figures else ""
    as_dict = '`name` may also be a dict of a figure\'s keys, such as {"kind": "errors"}.'
    return f"the benchmark has no figure {quoted(name)}. {as_dict} {names}".rstrip()


@with_shared_arguments
def plot(
    benchmark: ResultsOrBenchmark = None,
    video: str | None = None,
    *,
    width: str | float = "page",
    title: bool = True,
    scores: bool = True,
    legend: bool = True,
    video_file: PathLike | None = None,
    frames: int | Sequence[float] | None = None,
    **options: Unpack[RunOptions],
) -> Figure:
    """Draw one video's timelines: the truth, and below it each model's prediction. No file is written.

    Args:
        {shared arguments}
        video: its name. By default, the first model's median video on the first dataset.
        width: "column" or "page" of the benchmark's `paper`, or a number of inches from 1 to 50.
        title: whether to name the video, dataset, split and protocol above the bars.
        scores: whether to show each model's scores on this video.
        legend: whether to show the key to the classes' colours.
        video_file: the video, or a folder of its numbered images, for stills above the bars. It may hold {dataset}
            and {video}.
        frames: the number of stills, by default 6. Or a list of their times, in the unit of the axis.

    Returns:
        A matplotlib Figure. A notebook shows it as it is. Its `savefig` keeps the width, and embeds TrueType fonts.

    Raises:
        InputError: for bad input, such as a video on which no model was scored.

    Example:
        >>> harness.plot("paper.yaml", "S1_Cheese_C1", width="column", title=False).savefig("cheese.pdf")
    """
    from harness.outputs.figures.drawing import draw_figure

    parts = {"title": title, "scores": scores, "legend": legend}
    spec = plot_spec(video=video, width=width, video_file=video_file, frames=frames, **parts)
    with issuing_warnings() as log:
        return draw_figure(_plotted(results_of(benchmark, options, log), spec, log, median_only=True)[0])[0]


def plot_spec(**keys: object) -> FigureSpec:
    """Check what `plot` is asked for as a timeline's keys, before anything is scored."""
    section, log = Section("plot"), Log()
    for key, value in {"kind": "timeline", **keys}.items():
        if value is not None:
            section.put(key, plain_value(value, key, ()), "--" + key.replace("_", "-"))
    spec = read_keys("timeline", section, log)
    log.raise_problems()
    return spec


def _plotted(results: BenchmarkResult, spec: FigureSpec, log: Log, *, median_only: bool = False) -> list[FigureData]:
    """Make a figure of each video on each dataset that has it, with the models in the order of --model."""
    order = {name: place for place, name in enumerate(results.benchmark.asked_models)}
    figures, known = [], set[str]()
    for dataset in results.datasets:
        dataset = replace(dataset, models=sorted(dataset.models, key=lambda model: order.get(model.name, 0)))
        rows = {name: {dataset.name: row} for name, row in model_rows(dataset).items()}
        scored, typical = videos_of(dataset), typical_videos(dataset)
        known |= scored
        for video in spec.video or dict.fromkeys(typical[1:2] if median_only else typical):
            if video in scored:
                of_video = replace(spec, datasets=(dataset.name,), video=(video,))
                figures.append(FigureData("", of_video, results, rows, log, _video_opener(spec, results.benchmark)))
    for video in spec.video:
        if video not in known:
            remedy = suggestion(video, sorted(known), most=3)
            log.error("--video", f"no model was scored on a video {quoted(video)}. {remedy}")
    log.raise_problems()
    return figures


def timeline_files(results: BenchmarkResult, spec: FigureSpec, log: Log, progress: Progress) -> Files:
    """Draw the timelines that `plot` writes."""
    from harness.outputs.figures.drawing import figure_file

    files: dict[str, Content] = {}
    for data in _plotted(results, spec, log):
        (dataset,), (video,) = data.spec.datasets, data.spec.video
        files[f"timelines/{safe_name(dataset)}/{safe_name(video)}.{spec.format}"], _ = figure_file(data, progress)
    return files


def figure_files(results: BenchmarkResult, log: Log, progress: Progress) -> Files:
    """Draw the benchmark's figures, as the files that `run` writes."""
    if not results.benchmark.paper.figures:
        return {}
    from harness.outputs.figures.drawing import figure_file
    from harness.outputs.figures.sheet import NotDrawn

    files: dict[str, Content] = {}
    for name, spec in results.benchmark.paper.figures.items():
        try:
            picture, records = figure_file(_figure_data(name, results, log), progress)
        except NotDrawn as fault:
            log.warn("", str(fault))
        else:
            files[f"figures/{name}.{spec.format}"] = picture
            files[f"figures/{name}.csv"] = csv(Columns.of(records, []))
    return files
