"""Paired intervals and tests over test videos. Every draw recomputes the leaderboard's own figure."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from harness.problems import InputError, Log, listed, quoted, suggestion
from harness.results import Record, Results, Row, table_of
from harness.scoring.metrics import Counts
from harness.scoring.scorer import mean
from harness.scoring.segments import Floats
from harness.scoring.selection import TIE

DRAWS = 10_000
SEED = 0
LEVEL = 0.05
COLUMNS = ["dataset", "model", "baseline", "metric", "difference", "low", "high", "p", "p_holm", "significant"]
_CELLS = 1_000_000  # draws x videos held at once


def compare(results: Results, baseline: str, log: Log) -> pd.DataFrame:
    """Every model against the baseline, wherever both were scored on the same videos."""
    records: list[Record] = []
    for board in results.boards:
        base = next((row for row in board.rows if row.model == baseline), None)
        if base is None:
            if board.rows:
                log.warn(board.name, f"the baseline {quoted(baseline)} was not scored here, so nothing was compared.")
            continue
        rivals = []
        for row in board.rows:
            if row.split_names != base.split_names:
                own, theirs = listed(row.split_names, 20), listed(base.split_names, 20)
                text = f"{quoted(row.model)} (split {own}) covers other videos than the baseline (split {theirs})"
                log.warn(board.name, f"{text}, and was not compared. Give both the same `splits`.")
            elif row is not base:
                rivals.append(row)
        records += [{"dataset": board.name, **record} for record in _records(rivals, base)]
    return table_of(records, COLUMNS)


def check_baseline(baseline: str, models: Sequence[str]) -> None:
    if baseline not in models:
        remedy = suggestion(baseline, models)
        raise InputError(f"--baseline: {quoted(baseline)} is not a scored model; cited rows have no videos. {remedy}")


def holm(p: Floats) -> Floats:
    """Holm's correction along the first axis."""
    order = np.argsort(p, axis=0, kind="stable")
    scaled = np.take_along_axis(p, order, axis=0) * np.arange(len(p), 0, -1)[:, None]
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(np.maximum.accumulate(scaled, axis=0), 1.0), axis=0)
    return adjusted


def _records(rivals: Sequence[Row], base: Row) -> list[Record]:
    if not rivals:
        return []
    resampled, swapped = _draw(rivals, base)
    difference = np.array([row.scores - base.scores for row in rivals])
    low, high = np.percentile(resampled, [100 * LEVEL / 2, 100 - 100 * LEVEL / 2], axis=1)
    # A draw whose score is undefined counts as extreme, which can only raise p.
    milder = np.abs(swapped) < np.abs(difference)[:, None] - TIE
    p = np.where(np.isnan(difference), np.nan, (1 + DRAWS - milder.sum(axis=1)) / (1 + DRAWS))
    figures = {"difference": difference, "low": low, "high": high, "p": p, "p_holm": holm(p)}
    return [
        {"model": row.model, "baseline": base.model, "metric": metric}
        | {name: float(values[index, column]) for name, values in figures.items()}
        | {"significant": bool(figures["p_holm"][index, column] < LEVEL)}
        | {"complete": row.complete, "chosen_on_test": row.chosen_on_test or base.chosen_on_test}
        for index, row in enumerate(rivals)
        for column, metric in enumerate(base.scorer.metrics)
    ]


class _Matrix:
    """A split's counts side by side, so that one product sums them all for many draws."""

    def __init__(self, counts: Counts) -> None:
        self._shapes = {name: values.shape[1:] for name, values in counts.items()}
        columns = [values.reshape(len(values), -1) for values in counts.values()]
        self._edges = np.cumsum([column.shape[1] for column in columns])[:-1]
        self.values = np.hstack(columns).astype(np.float64)
        self.total = self.values.sum(axis=0)

    def counts(self, sums: Floats) -> Counts:
        parts = zip(self._shapes.items(), np.split(sums, self._edges, axis=1), strict=True)
        return {name: part.reshape(len(sums), *shape) for (name, shape), part in parts}


def _draw(rivals: Sequence[Row], base: Row) -> tuple[Floats, Floats]:
    """Differences from the baseline, as (model, draw, metric): over resampled videos, and over swapped ones."""
    scorer, random = base.scorer, np.random.default_rng(SEED)
    sizes = [len(scored.videos) for scored in base.runs[0].splits]
    base_seeds, *rival_seeds = (
        [[_Matrix(scored.counts) for scored in run.splits] for run in row.runs] for row in (base, *rivals)
    )
    layout = base_seeds[0][0]

    def figure(sums: Sequence[Floats]) -> Floats:
        return scorer.figure(map(layout.counts, sums))

    def weighted(seeds: list[list[_Matrix]], weights: list[Floats]) -> list[list[Floats]]:
        return [[weight @ split.values for weight, split in zip(weights, seed, strict=True)] for seed in seeds]

    def after_swap(own: list[_Matrix], given: list[Floats], taken: list[Floats]) -> Floats:
        return figure([split.total + (plus - minus) for split, minus, plus in zip(own, given, taken, strict=True)])

    resampled, swapped = np.empty((2, len(rivals), DRAWS, len(scorer.metrics)))
    step = max(1, _CELLS // max(sum(sizes), len(layout.total) * len(sizes) // 10))  # metrics by class are wide
    for first in range(0, DRAWS, step):
        draws = min(step, DRAWS - first)
        times = [_times_drawn(random, draws, videos) for videos in sizes]
        coins = [random.integers(0, 2, (draws, videos), np.uint8).astype(np.float64) for videos in sizes]
        base_figure = mean([figure(sums) for sums in weighted(base_seeds, times)])
        base_sides = list(zip(base_seeds, weighted(base_seeds, coins), strict=True))
        for index, seeds in enumerate(rival_seeds):
            own_figure = mean([figure(sums) for sums in weighted(seeds, times)])
            resampled[index, first : first + draws] = own_figure - base_figure
            pairs = product(zip(seeds, weighted(seeds, coins), strict=True), base_sides)
            swapped[index, first : first + draws] = mean(
                [
                    after_swap(own, ours, theirs) - after_swap(other, theirs, ours)
                    for (own, ours), (other, theirs) in pairs
                ]
            )
    return resampled, swapped


def _times_drawn(random: np.random.Generator, draws: int, videos: int) -> Floats:
    """How often each video comes up when as many are drawn with replacement."""
    cells = random.integers(0, videos, (draws, videos)) + videos * np.arange(draws)[:, None]
    return np.bincount(cells.ravel(), minlength=draws * videos).reshape(draws, videos).astype(np.float64)
