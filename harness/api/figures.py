"""Timelines, from Python."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from harness.api.loading import PathLike, PathOrKeys, issue_warnings, load
from harness.outputs.figures.options import FigureOptions, inches_of
from harness.problems import Log
from harness.runner.evaluate import evaluate

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    benchmark: PathOrKeys | None = None,
    video: str | None = None,
    *,
    root: PathLike | None = None,
    data: PathLike | None = None,
    datasets: Sequence[PathLike] = (),
    models: Mapping[str, PathOrKeys] | None = None,
    protocol: PathLike | None = None,
    splits: Sequence[int | str] = (),
    width: str | float = "page",
    title: bool = True,
    scores: bool = True,
    legend: bool = True,
) -> Figure:
    """One video's timelines as a matplotlib Figure; by default the first model's median video on the first dataset.

    `width` is "column", "page" or a number of inches. Its `savefig` keeps that width, and embeds TrueType fonts.
    """
    from harness.outputs.figures.timeline import timeline
    from harness.outputs.figures.tracks import chosen_videos, colours_of

    options = FigureOptions(inches=inches_of(width), title=title, scores=scores, legend=legend)
    log = Log()
    loaded = load(benchmark, root, data, datasets, models, protocol, None, log, splits)
    loaded.require_models()
    results = evaluate(loaded, log, keep_overlays=True)
    chosen = chosen_videos(results.datasets, [] if video is None else [video], log)
    dataset = chosen[0][0]
    names = [name for owner, name in chosen if owner is dataset]
    issue_warnings(log)
    return timeline(dataset, names[len(names) // 2], colours_of(dataset), loaded.settings.decimals, options)
