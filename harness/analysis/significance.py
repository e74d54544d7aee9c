"""Models against a baseline, with paired intervals and tests over the test videos."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from harness.analysis.intervals import Jackknife, jackknife, margins
from harness.analysis.randomisation import ModelCounts, p_values
from harness.errors import InputError, Log
from harness.results.columns import Columns
from harness.results.tree import DatasetResult, ModelResult
from harness.scoring.scorer import minus
from harness.scoring.segments import Floats, Ints
from harness.scoring.selection import TIE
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


@dataclass(frozen=True)
class Comparison:
    dataset: DatasetResult
    baseline: ModelResult
    rivals: list[tuple[ModelResult, Tests]]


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
        {"dataset": each.dataset.name, "model": model.name, "baseline": each.baseline.name, "metric": name}
        | asdict(tests[name])
        | {"significant": tests[name].significant, "complete": model.complete}
        | {"chosen_on_test": model.chosen_on_test or each.baseline.chosen_on_test}
        for each in comparisons
        for model, tests in each.rivals
        for name in each.dataset.metrics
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
    if model.split_names != base.split_names:
        ours, theirs = listed(model.split_names, 20), listed(base.split_names, 20)
        fault = f"(split {ours}) covers other videos than the baseline (split {theirs})"
        remedy = "Give both the same `splits`."
    elif model.videos != base.videos:
        our_views, their_views = ({video for split in each.videos for video in split} for each in (model, base))
        fault = f"has other views than the baseline (only one of them has {listed(sorted(our_views ^ their_views), 3)})"
        remedy = "Give both the same views of each video."
    else:
        return True
    log.warn(dataset.title, f"{quoted(model.title)} {fault}, and was not compared. {remedy}")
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
