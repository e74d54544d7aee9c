"""Each model against a baseline, with paired intervals and tests over the test videos."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from harness.analysis.intervals import Jackknife, jackknife, margins
from harness.analysis.randomisation import against_baseline, p_values
from harness.analysis.repeats import numbered_videos
from harness.analysis.split_counts import counts_of
from harness.errors import Log
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.scorer import minus
from harness.scoring.segments import Floats
from harness.scoring.selection import TIE
from harness.wording import listed, quoted

DRAWS = 10_000
LEVEL = 0.05


@dataclass(frozen=True)
class PairedTest:
    difference: float
    low: float  # NaN, with `high`, where the videos are too few to show how the difference varies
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


def compare(
    datasets: Sequence[DatasetResult], baseline: str, log: Log, *, or_first: bool = False, threads: int = 1
) -> list[Comparison]:
    """Every model against the baseline, wherever both were scored on the same videos.

    With `or_first`, a dataset that lacks the baseline has its own first model in that place.
    """
    titles = {model.name: model.title for dataset in datasets for model in dataset.models}
    absent = f"the baseline {quoted(titles.get(baseline, baseline))} was not scored here"
    comparisons = []
    for dataset in (dataset for dataset in datasets if dataset.models):
        base = next((model for model in dataset.models if model.name == baseline), None)
        if base is None:
            if not or_first or len(dataset.models) == 1:
                log.warn(dataset.title, f"{absent}, so nothing was compared.")
                continue
            base = dataset.models[0]
            log.warn(dataset.title, f"{absent}, so the first model, {quoted(base.title)}, takes its place.")
        rivals = []
        for model in dataset.models:
            if model.split_names != base.split_names or model.videos != base.videos:
                log.warn(dataset.title, _why_not_compared(model, base))
            elif model is not base:
                rivals.append(model)
        if rivals:
            comparisons.append(Comparison(dataset, base, list(zip(rivals, _tests(rivals, base, threads), strict=True))))
    return comparisons


def comparison_columns(comparisons: Sequence[Comparison]) -> Columns:
    records = [
        {"dataset": each.dataset.name, "model": model.name, "baseline": each.baseline.name, "metric": name}
        | asdict(test)
        | {"significant": test.significant, "complete": model.complete}
        | {"chosen_on_test": model.chosen_on_test or each.baseline.chosen_on_test}
        for each in comparisons
        for model, tests in each.rivals
        for name, test in tests.items()
    ]
    return Columns.of(records, ["dataset", "model", "baseline", "metric"])


def holm(p: Floats) -> Floats:
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1.0)
    return adjusted


def _why_not_compared(model: ModelResult, base: ModelResult) -> str:
    if model.split_names != base.split_names:
        own, theirs = listed(model.split_names, 20), listed(base.split_names, 20)
        text = f"(split {own}) covers other videos than the baseline (split {theirs})"
        return f"{quoted(model.title)} {text}, and was not compared. Give both the same `splits`."
    ours, others = ({video for split in each.videos for video in split} for each in (model, base))
    text = f"has other views than the baseline (only one of them has {listed(sorted(ours ^ others), 3)})"
    return f"{quoted(model.title)} {text}, and was not compared. Give both the same views of each video."


def _tests(rivals: Sequence[ModelResult], base: ModelResult, threads: int) -> list[dict[str, PairedTest]]:
    scorer, videos = base.scorer, numbered_videos(base.videos)
    base_jackknives, base_counts = _jackknives(base), counts_of(base)
    own_margins = [margins(_jackknives(model), base_jackknives, videos, LEVEL) for model in rivals]
    own_counts = [against_baseline(counts_of(model), base_counts) for model in rivals]
    differences = [minus(model.scores, base.scores) for model in rivals]
    tests: list[dict[str, PairedTest]] = [{} for _ in rivals]
    for name, p in p_values(scorer, own_counts, base_counts, differences, videos, DRAWS, threads).items():
        for index, (own_p, p_holm) in enumerate(zip(p.tolist(), holm(p).tolist(), strict=True)):
            difference = differences[index][name]
            low, high = _interval(difference, own_margins[index][name], own_p)
            tests[index][name] = PairedTest(difference, low, high, own_p, p_holm)
    return tests


def _jackknives(model: ModelResult) -> list[Jackknife]:
    by_split = zip(*(seed.splits for seed in model.seeds), strict=True)
    return [jackknife(model.scorer, [split.counts for split in seeds], len(seeds[0].videos)) for seeds in by_split]


def _interval(difference: float, margin: float, p: float) -> tuple[float, float]:
    # A few videos can show one difference by chance, and that is no certainty.
    if math.isnan(difference + margin) or (margin < TIE < abs(difference) and p >= LEVEL):
        return math.nan, math.nan
    margin = margin if margin > TIE else 0.0  # a smaller one is rounding
    widest = max(100.0, abs(difference))
    return max(difference - margin, -widest), min(difference + margin, widest)
