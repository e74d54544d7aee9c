"""The interval of a difference: Student's t over all test videos, with a jackknife for scores that are not means."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.scoring.scorer import ScoreArrays, Scorer, Scores, Tallies, mean, minus
from harness.scoring.segments import Floats, Ints


class Jackknife(NamedTuple):
    """One split's scores, as means over seeds."""

    whole: Scores
    without_each: ScoreArrays  # with each video left out in turn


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
