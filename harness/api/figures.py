"""Figures, from Python."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from harness.api.call import Call, Datasets, Models, Splits, with_shared_arguments
from harness.api.arguments import PathLike, PathOrKeys, issue_warnings
from harness.config.benchmark import Benchmark
from harness.config.figures import read_figure
from harness.config.python_values import section_of
from harness.errors import InputError, Log
from harness.inputs.locate.variants import with_figure_rows
from harness.outputs.figures.files import draw_figure
from harness.outputs.figures.options import TimelineOptions
from harness.outputs.figures.tracks import chosen_videos, colours_of, median_video
from harness.api.saving import figure_style
from harness.wording import listed, quoted, suggestion

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from matplotlib.figure import Figure

_FROM_DICT = "(given as a dict)"  # its name in messages, which no figure in a file can have


@with_shared_arguments
def figure(
    benchmark: PathOrKeys | None = None,
    name: str | Mapping[str, Any] | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Figure:
    """Score a benchmark, and draw one figure as `tas-harness run` would. No file is written.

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
    call = Call(benchmark, root, data, datasets, models, protocol, splits, jobs, executor)
    loaded = call.benchmark
    if isinstance(name, Mapping):
        loaded, name = _with_figure(loaded, name, call.log), _FROM_DICT
    elif not isinstance(name, str) or name not in loaded.paper.figures:
        raise InputError(_no_such_figure(loaded, name))
    spec = loaded.paper.figures[name]
    results = call.results(loaded, keep_overlays=spec.needs_overlays)
    drawn, _ = draw_figure(name, spec, results.datasets, figure_style(loaded), call.log)
    issue_warnings(call.log)
    return drawn


def _with_figure(benchmark: Benchmark, keys: Mapping[str, Any], log: Log) -> Benchmark:
    """The benchmark's own figures stay, and so do the looks of their rows."""
    section, paper, settings = section_of(keys, "name"), benchmark.paper, benchmark.settings
    datasets = [*(dataset.name for dataset in benchmark.datasets), *benchmark.left_out.datasets]
    spec = read_figure(section, datasets, benchmark.protocol, log)
    log.raise_problems()
    assert spec is not None
    figures = paper.figures | {_FROM_DICT: with_figure_rows(spec, benchmark.variants)}
    places = paper.figure_places | {(_FROM_DICT, key): place for key, place in section.places.items()}
    return replace(
        benchmark,
        paper=replace(paper, figures=figures, figure_places=places),
        settings=replace(settings, metrics=tuple(dict.fromkeys([*settings.metrics, *spec.scored_metrics]))),
    )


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
    benchmark: PathOrKeys | None = None,
    video: str | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Datasets = (),
    models: Models | None = None,
    protocol: PathLike | None = None,
    splits: Splits = (),
    width: str | float = "page",
    title: bool = True,
    scores: bool = True,
    legend: bool = True,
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

    options = TimelineOptions(width=width, title=title, scores=scores, legend=legend)
    call = Call(benchmark, root, data, datasets, models, protocol, splits)
    chosen = chosen_videos(call.results().datasets, [] if video is None else [video], call.log)
    dataset, loaded = chosen[0][0], call.benchmark
    video = median_video(dataset) if video is None else video
    issue_warnings(call.log)
    return timeline(dataset, video, colours_of(dataset), loaded.settings.decimals, options, loaded.paper.page)
