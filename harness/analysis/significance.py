"""Models against a baseline, with paired tests and intervals over the test videos.

An interval is Student's t over all test videos, with a jackknife for scores that are not means.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np

from harness.analysis.randomisation import ModelCounts, p_values
from harness.errors import InputError, Log
from harness.results.benchmark_result import Columns
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.scorer import TIE, ScoreArrays, Scorer, Scores, Tallies, mean, minus
from harness.scoring.segments import Floats, Ints
from harness.wording import listed, quoted

DRAWS = 10_000
LEVEL = 0.05
NOTHING_TO_COMPARE = "no other model was scored on the same videos as the baseline"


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


Tests = dict[str, PairedTest]  # by metric


class Comparison(NamedTuple):
    dataset: DatasetResult
    baseline: ModelResult
    rivals: list[tuple[ModelResult, Tests]]


class Jackknife(NamedTuple):
    """One split's scores, as means over seeds."""

    whole: Scores
    without_each: ScoreArrays  # with each video left out in turn


def compare(
    datasets: Sequence[DatasetResult], baseline: str, log: Log, *, or_first: bool = False, threads: int = 1
) -> list[Comparison]:
    """Test every model against the baseline, wherever both were scored on the same videos.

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
        rivals = [model for model in dataset.models if model is not base]
        comparisons += compare_groups(dataset, [(base, rivals)], log, threads)
    return comparisons


def compared(datasets: Sequence[DatasetResult], baseline: str, log: Log, threads: int = 1) -> list[Comparison]:
    """Compare for a user who asked for tests, so that it is an error if there is nothing to test."""
    if comparisons := compare(datasets, baseline, log, threads=threads):
        return comparisons
    remedy = "Add a model with its datasets and splits, or give another --baseline."
    raise InputError(f'{NOTHING_TO_COMPARE}, "{baseline}". {remedy}', warnings=log.warnings.lines())


def compare_groups(
    dataset: DatasetResult, groups: Sequence[tuple[ModelResult, Sequence[ModelResult]]], log: Log, threads: int = 1
) -> list[Comparison]:
    """Test each baseline's rivals against it. Holm's correction is over all of them, for each metric."""
    comparisons = []
    for base, models in groups:
        if rivals := [model for model in models if _is_comparable(model, base, dataset, log)]:
            comparisons.append(Comparison(dataset, base, list(zip(rivals, _test(rivals, base, threads), strict=True))))
    by_rival = [tests for comparison in comparisons for _, tests in comparison.rivals]
    for name in dataset.scorer.metrics:
        corrected = holm(np.array([tests[name].p for tests in by_rival]))
        for tests, p_holm in zip(by_rival, corrected.tolist(), strict=True):
            tests[name] = replace(tests[name], p_holm=p_holm)
    return comparisons


def comparison_columns(comparisons: Sequence[Comparison]) -> Columns:
    records = [
        {"dataset": dataset.name, "model": model.name, "baseline": baseline.name, "metric": name}
        | asdict(tests[name])
        | {"significant": tests[name].significant, "complete": model.complete}
        | {"chosen_on_test": model.chosen_on_test or baseline.chosen_on_test}
        for dataset, baseline, rivals in comparisons
        for model, tests in rivals
        for name in dataset.metrics
    ]
    return Columns.of(records, ["dataset", "model", "baseline", "metric"])


def holm(p: Floats) -> Floats:
    """Correct p-values for their number, by Holm's step-down method."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1.0)
    return adjusted


def count_repeated_videos(model: ModelResult) -> int:
    """Count the videos that are in several splits. Each is one observation, however often it is scored."""
    return int(np.count_nonzero(np.bincount(np.concatenate(_numbered_videos(model))) > 1))


def _numbered_videos(model: ModelResult) -> list[Ints]:
    """Number each split's videos. A video has the same number in every split."""
    numbers: dict[str, int] = {}
    return [np.array([numbers.setdefault(video, len(numbers)) for video in split], np.int64) for split in model.videos]


def _is_comparable(model: ModelResult, base: ModelResult, dataset: DatasetResult, log: Log) -> bool:
    if (model.split_names, model.videos) == (base.split_names, base.videos):
        return True
    ours, theirs = ({video for split in side.videos for video in split} for side in (model, base))
    example = f" (only one of them has {listed(sorted(ours ^ theirs), 3)})" if ours != theirs else ""
    fault = f"covers other videos than the baseline{example}, and was not compared"
    remedy = "It has other splits or other views: give both the same `splits`, and the same views of each video."
    log.warn(dataset.title, f"{quoted(model.title)} {fault}. {remedy}")
    return False


def _test(rivals: Sequence[ModelResult], base: ModelResult, threads: int) -> list[Tests]:
    """Test each rival, as yet without Holm's correction."""
    videos, base_jackknives = _numbered_videos(base), _jackknives(base)
    differences = [minus(model.scores, base.scores) for model in rivals]
    all_p = p_values(base.scorer, list(map(_counts, rivals)), _counts(base), differences, videos, DRAWS, threads)
    tests = []
    for model, difference, p in zip(rivals, differences, all_p, strict=True):
        margin = margins(_jackknives(model), base_jackknives, videos, LEVEL)
        tests.append({name: _paired_test(difference[name], margin[name], p[name]) for name in p})
    return tests


def _counts(model: ModelResult) -> ModelCounts:
    return list(zip(*([split.counts for split in seed.splits] for seed in model.seeds), strict=True))


def _jackknives(model: ModelResult) -> list[Jackknife]:
    by_split = zip(_counts(model), model.videos, strict=True)
    return [jackknife(model.scorer, seeds, len(videos)) for seeds, videos in by_split]


def _paired_test(difference: float, margin: float, p: float) -> PairedTest:
    # A few videos can all show one difference by chance, and that is no certainty.
    if math.isnan(difference + margin) or (margin < TIE < abs(difference) and p >= LEVEL):
        return PairedTest(difference, math.nan, math.nan, p, p)
    margin = margin if margin > TIE else 0.0  # a smaller one is rounding
    widest = max(100.0, abs(difference))
    return PairedTest(difference, max(difference - margin, -widest), min(difference + margin, widest), p, p)


def jackknife(scorer: Scorer, seeds: Sequence[Tallies], videos: int) -> Jackknife:
    whole = mean([scorer.split_scores(counts) for counts in seeds])
    if videos == 1:  # nothing would be left to score
        return Jackknife(whole, {name: np.array([score]) for name, score in whole.items()})
    return Jackknife(whole, mean([scorer.scores_without_each_video(counts) for counts in seeds]))


def margins(model: Sequence[Jackknife], baseline: Sequence[Jackknife], videos: Sequence[Ints], level: float) -> Scores:
    """Return half the width of each difference's interval, or NaN with one video. `videos` numbers each split's."""
    pairs = list(zip(model, baseline, strict=True))
    whole = [minus(ours.whole, theirs.whole) for ours, theirs in pairs]
    without_each = [minus(ours.without_each, theirs.without_each) for ours, theirs in pairs]

    def margin(name: str) -> float:
        # A split that has none of a metric's classes is no part of its score.
        splits = [place for place, split in enumerate(whole) if not math.isnan(split[name])]
        pseudo_values = [_pseudo_values(whole[place][name], without_each[place][name]) for place in splits]
        differences = [whole[place][name] for place in splits]
        return _margin(differences, pseudo_values, [videos[place] for place in splits], level) if splits else math.nan

    return {name: margin(name) for name in whole[0]}


def _pseudo_values(difference: float, without_each: Floats) -> Floats:
    """Estimate each video's difference. Where the score is a mean over videos, the estimate is exact."""
    # If the score is undefined without a video, that video is all of its split.
    influence: Floats = np.where(np.isnan(without_each), 0.0, difference - without_each)
    return difference + (len(without_each) - 1) * influence


def _margin(by_split: Sequence[float], pseudo_values: Sequence[Floats], videos: Sequence[Ints], level: float) -> float:
    from scipy.special import stdtrit  # slow to import

    sizes = np.array([len(numbers) for numbers in videos])
    _, video = np.unique(np.concatenate(videos), return_inverse=True)
    freedom = video.max()
    if not freedom:
        return np.nan
    # Small splits say little of how videos vary, so all are pooled, and the spread between splits counts too.
    deviations = np.concatenate(pseudo_values) - np.average(by_split, weights=sizes)
    weights = np.repeat(1 / sizes / len(sizes), sizes)
    variance = np.mean(deviations**2) * np.sum(weights**2)
    # A video that is in several splits is one observation: as far as its values there agree, their errors add up.
    shares = weights * deviations
    covariance = np.sum(np.bincount(video, shares) ** 2 - np.bincount(video, shares**2))
    return float(stdtrit(freedom, 1 - level / 2) * np.sqrt((variance + max(covariance, 0)) * (freedom + 1) / freedom))
