"""Paired intervals and tests over test videos. Every draw recomputes the leaderboard's own figure."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import product

import numpy as np

from harness.problems import Log, listed, quoted
from harness.results.dataframes import DataFrame, dataframe
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.metrics.by_class import ByClass
from harness.scoring.scorer import ScoreArrays, Tallies, Totals, mean, minus
from harness.scoring.segments import Floats
from harness.scoring.selection import TIE

DRAWS = 10_000
SEED = 0
LEVEL = 0.05
_CELLS = 1_000_000  # draws x videos held at once


@dataclass(frozen=True)
class PairedTest:
    difference: float
    low: float
    high: float
    p: float
    p_holm: float

    @property
    def significant(self) -> bool:
        return self.p_holm < LEVEL


@dataclass(frozen=True)
class Comparison:
    dataset: DatasetResult
    baseline: ModelResult
    rivals: list[tuple[ModelResult, dict[str, PairedTest]]]  # with a test for each metric


def compare(datasets: Sequence[DatasetResult], baseline: str, log: Log) -> list[Comparison]:
    """Every model against the baseline, wherever both were scored on the same videos."""
    comparisons = []
    for dataset in datasets:
        base = next((model for model in dataset.models if model.name == baseline), None)
        if base is None:
            if dataset.models:
                log.warn(dataset.name, f"the baseline {quoted(baseline)} was not scored here, so nothing was compared.")
            continue
        rivals = []
        for model in dataset.models:
            if model.split_names != base.split_names:
                own, theirs = listed(model.split_names, 20), listed(base.split_names, 20)
                text = f"{quoted(model.name)} (split {own}) covers other videos than the baseline (split {theirs})"
                log.warn(dataset.name, f"{text}, and was not compared. Give both the same `splits`.")
            elif model is not base:
                rivals.append(model)
        if rivals:
            comparisons.append(Comparison(dataset, base, list(zip(rivals, _tests(rivals, base), strict=True))))
    return comparisons


def comparison_dataframe(comparisons: Sequence[Comparison]) -> DataFrame:
    records = [
        {"dataset": each.dataset.name, "model": model.name, "baseline": each.baseline.name, "metric": name}
        | asdict(test)
        | {"significant": test.significant, "complete": model.complete}
        | {"chosen_on_test": model.chosen_on_test or each.baseline.chosen_on_test}
        for each in comparisons
        for model, tests in each.rivals
        for name, test in tests.items()
    ]
    return dataframe(records, ["dataset", "model", "baseline", "metric"])


def holm(p: Floats) -> Floats:
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1.0)
    return adjusted


def _tests(rivals: Sequence[ModelResult], base: ModelResult) -> list[dict[str, PairedTest]]:
    resampled, swapped = _draw(rivals, base)
    tests: list[dict[str, PairedTest]] = [{} for _ in rivals]
    for name, base_score in base.scores.items():
        difference = np.array([model.scores[name] - base_score for model in rivals])
        low, high = np.percentile(resampled[name], [100 * LEVEL / 2, 100 - 100 * LEVEL / 2], axis=1)
        # A draw whose score is undefined counts as extreme, which can only raise p.
        milder = np.abs(swapped[name]) < np.abs(difference)[:, None] - TIE
        p = np.where(np.isnan(difference), np.nan, (1 + DRAWS - milder.sum(axis=1)) / (1 + DRAWS))
        for own, values in zip(tests, np.transpose([difference, low, high, p, holm(p)]).tolist(), strict=True):
            own[name] = PairedTest(*values)
    return tests


def _dense(values: Floats | ByClass) -> Floats:
    if not isinstance(values, ByClass):
        return values
    rows = np.zeros((len(values), values.cells.columns))
    rows[values.cells.video, values.cells.column] = values.values
    return rows


class _Matrix:
    """A split's counts side by side, so that one product sums them all for many draws."""

    def __init__(self, tallies: Tallies) -> None:
        counts = {tally: {name: _dense(values) for name, values in own.items()} for tally, own in tallies.items()}
        self._shapes = {(tally, name): own[name].shape[1:] for tally, own in counts.items() for name in own}
        columns = [values.reshape(len(values), -1) for own in counts.values() for values in own.values()]
        self._edges = np.cumsum([column.shape[1] for column in columns])[:-1]
        self.values = np.hstack(columns).astype(np.float64)
        self.total = self.values.sum(axis=0)

    def counts(self, sums: Floats) -> Totals:
        counts: Totals = {}
        for ((tally, name), shape), part in zip(self._shapes.items(), np.split(sums, self._edges, axis=1), strict=True):
            counts.setdefault(tally, {})[name] = part.reshape(len(sums), *shape)
        return counts


def _draw(rivals: Sequence[ModelResult], base: ModelResult) -> tuple[ScoreArrays, ScoreArrays]:
    """Differences from the baseline, as (model, draw): over resampled videos, and over swapped ones."""
    scorer, random = base.scorer, np.random.default_rng(SEED)
    sizes = [len(split.videos) for split in base.seeds[0].splits]
    base_seeds, *rival_seeds = (
        [[_Matrix(split.counts) for split in seed.splits] for seed in model.seeds] for model in (base, *rivals)
    )
    layout = base_seeds[0][0]

    def over_splits(sums: Sequence[Floats]) -> ScoreArrays:
        return mean([scorer.finish(layout.counts(own)) for own in sums])

    def weighted(seeds: list[list[_Matrix]], weights: list[Floats]) -> list[list[Floats]]:
        return [[weight @ split.values for weight, split in zip(weights, seed, strict=True)] for seed in seeds]

    def after_swap(own: list[_Matrix], given: list[Floats], taken: list[Floats]) -> ScoreArrays:
        return over_splits([split.total + (plus - less) for split, less, plus in zip(own, given, taken, strict=True)])

    resampled, swapped = ({name: np.empty((len(rivals), DRAWS)) for name in scorer.metrics} for _ in range(2))
    step = max(1, _CELLS // max(sum(sizes), len(layout.total) * len(sizes) // 10))  # metrics by class are wide
    for first in range(0, DRAWS, step):
        draws = min(step, DRAWS - first)
        times = [_times_drawn(random, draws, videos) for videos in sizes]
        coins = [random.integers(0, 2, (draws, videos), np.uint8).astype(np.float64) for videos in sizes]
        base_scores = mean([over_splits(sums) for sums in weighted(base_seeds, times)])
        base_sides = list(zip(base_seeds, weighted(base_seeds, coins), strict=True))
        for index, seeds in enumerate(rival_seeds):
            own_scores = mean([over_splits(sums) for sums in weighted(seeds, times)])
            pairs = product(zip(seeds, weighted(seeds, coins), strict=True), base_sides)
            gaps = [
                minus(after_swap(own, ours, theirs), after_swap(other, theirs, ours))
                for (own, ours), (other, theirs) in pairs
            ]
            for name, gap in mean(gaps).items():
                resampled[name][index, first : first + draws] = own_scores[name] - base_scores[name]
                swapped[name][index, first : first + draws] = gap
    return resampled, swapped


def _times_drawn(random: np.random.Generator, draws: int, videos: int) -> Floats:
    """How often each video comes up when as many are drawn with replacement."""
    cells = random.integers(0, videos, (draws, videos)) + videos * np.arange(draws)[:, None]
    return np.bincount(cells.ravel(), minlength=draws * videos).reshape(draws, videos).astype(np.float64)
