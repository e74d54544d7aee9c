"""Figures, from Python."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from harness.api.arguments import ResultsOrBenchmark, RunOptions, issuing_warnings, results_of, with_shared_arguments
from harness.config.benchmark import Benchmark
from harness.config.figures import read_figure
from harness.config.python_values import section_of
from harness.errors import InputError, Log
from harness.inputs.locate.variants import with_figure_rows
from harness.outputs.figures import files
from harness.outputs.figures.files import draw_figure
from harness.outputs.figures.options import TimelineOptions
from harness.outputs.figures.subject import FigureStyle
from harness.outputs.figures.tracks import chosen_videos, colours_of, median_video
from harness.outputs.folder import Files
from harness.results.benchmark_result import BenchmarkResult
from harness.runner.evaluate import Progress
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

    def with_figure(loaded: Benchmark) -> Benchmark:
        if isinstance(name, Mapping):
            return _with_figure(loaded, name, log)
        if not isinstance(name, str) or name not in loaded.paper.figures:
            raise InputError(_no_such_figure(loaded, name))
        return loaded

    with issuing_warnings() as log:
        results = results_of(benchmark, options, log, prepare=with_figure)
        key, style = name if isinstance(name, str) else _FROM_DICT, figure_style(results.benchmark)
        return draw_figure(key, results.benchmark.paper.figures[key], results.datasets, style, log)[0]


def figure_files(results: BenchmarkResult, log: Log, progress: Progress) -> Files:
    """Draw the benchmark's figures, as the files that `run` writes."""
    return files.figure_files(results.datasets, results.benchmark.paper.figures, figure_style(results.benchmark), log)


def figure_style(benchmark: Benchmark) -> FigureStyle:
    paper, settings = benchmark.paper, benchmark.settings
    rows = dict.fromkeys([*paper.look_order, *benchmark.model_names, *paper.varied, *settings.cite])
    return FigureStyle(paper.page, settings.decimals, list(rows), paper.varied)


def _with_figure(benchmark: Benchmark, keys: Mapping[str, Any], log: Log) -> Benchmark:
    """The benchmark's own figures stay, and so do the looks of their rows."""
    section, paper = section_of(keys, "name"), benchmark.paper
    datasets = [*(dataset.name for dataset in benchmark.datasets), *benchmark.left_out.datasets]
    spec = read_figure(section, datasets, benchmark.protocol, log)
    log.raise_problems()
    assert spec is not None
    figures = paper.figures | {_FROM_DICT: with_figure_rows(spec, benchmark.variants)}
    places = paper.figure_places | {(_FROM_DICT, key): place for key, place in section.places.items()}
    return replace(benchmark, paper=replace(paper, figures=figures, figure_places=places))


def _no_such_figure(benchmark: Benchmark, name: object) -> str:
    if lost := benchmark.skipped.get(f"figure {name}"):
        return f"the figure {quoted(name)} shows {listed(lost)}, which `models` leaves out. Name those there too."
    as_dict = 'a dict of a figure\'s keys, such as {"kind": "errors"}'
    if not benchmark.paper.figures:
        return f"the benchmark has no `figures`. As `name`, give {as_dict}."
    if not isinstance(name, str):
        return f"`name` must be one of the benchmark's figures ({listed(benchmark.paper.figures, 20)}), or {as_dict}."
    return f"the benchmark has no figure {quoted(name)}. {suggestion(name, benchmark.paper.figures)}"


@with_shared_arguments
def plot(
    benchmark: ResultsOrBenchmark = None,
    video: str | None = None,
    *,
    width: str | float = "page",
    title: bool = True,
    scores: bool = True,
    legend: bool = True,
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

    Returns:
        A matplotlib Figure. A notebook shows it as it is. Its `savefig` keeps the width, and embeds TrueType fonts.

    Raises:
        InputError: for bad input, such as a video on which no model was scored.

    Example:
        >>> harness.plot("paper.yaml", "S1_Cheese_C1", width="column", title=False).savefig("cheese.pdf")
    """
    from harness.outputs.figures.timeline import timeline  # matplotlib is slow to import

    layout = TimelineOptions(width=width, title=title, scores=scores, legend=legend)
    with issuing_warnings() as log:
        results = results_of(benchmark, options, log)
        dataset, loaded = (
            chosen_videos(results.datasets, [] if video is None else [video], log)[0][0],
            results.benchmark,
        )
        video = median_video(dataset) if video is None else video
        return timeline(dataset, video, colours_of(dataset), loaded.settings.decimals, layout, loaded.paper.page)
