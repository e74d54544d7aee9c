"""Intervals and tests where videos are in several splits, as MCFS's are, in a seeded simulation on synthetic videos."""

import argparse
import sys
from typing import NamedTuple

import numpy as np

from benchmarks.coverage import LEAST, MOST, SCORER, VIDEOS, counts_of_videos, prediction, truth
from harness.analysis.randomisation import p_values
from harness.analysis.significance import LEVEL, jackknife, margins
from harness.scoring.overlay import Overlay
from harness.scoring.scorer import Tallies, minus
from harness.scoring.segments import Batch, Ints

DRAWS = 199  # with which p < 0.05 is true of 4.5% of the trials, if the test is exact
MOST_FALSE_POSITIVES = 7  # percent


class Design(NamedTuple):
    """Each split is drawn from all videos, whatever the others hold."""

    splits: int
    videos_in_split: int
    videos: int


MCFS = Design(5, 82, 271)


class Rates(NamedTuple):
    """In percent of the trials, for each metric."""

    coverage: list[float]
    false_positives: list[float]


def _trial(
    design: Design, random: np.random.Generator, *, same_predictions: bool
) -> tuple[list[Ints], list[Tallies], list[Tallies]]:
    """Each split's videos, and the counts of two equally good models there."""
    varied = VIDEOS["varied"]
    truths = [truth(varied, random) for _ in range(design.videos)]
    difficulty = 0.2 * np.exp(random.normal(0, varied.difficulty, design.videos))
    splits = [random.choice(design.videos, design.videos_in_split, replace=False) for _ in range(design.splits)]

    def predicted(videos: Ints) -> Tallies:
        guesses = [prediction(truths[video], difficulty[video], random) for video in videos]
        return SCORER.count(Overlay.of(Batch.of([truths[video] for video in videos]), Batch.of(guesses)))

    def model() -> list[Tallies]:
        if not same_predictions:
            return list(map(predicted, splits))
        counts = predicted(np.arange(design.videos))
        return [counts_of_videos(counts, videos) for videos in splits]

    return splits, model(), model()


def _verdicts(videos: list[Ints], ours: list[Tallies], theirs: list[Tallies]) -> list[list[bool]]:
    """For each metric, whether the interval holds 0, and whether the test finds a difference."""
    difference = minus(SCORER.dataset_scores(ours), SCORER.dataset_scores(theirs))
    own, other = ([jackknife(SCORER, [counts], len(videos[0])) for counts in side] for side in (ours, theirs))
    margin = margins(own, other, videos, LEVEL)
    rival, baseline = ([[counts] for counts in side] for side in (ours, theirs))
    (p,) = p_values(SCORER, [rival], baseline, [difference], videos, DRAWS)
    return [[abs(difference[name]) <= margin[name] for name in p], [p[name] < LEVEL for name in p]]


def rates(design: Design, trials: int, *, same_predictions: bool) -> tuple[Rates, Rates]:
    """As `compare` has them; and as they would be if each repeat were taken for another video."""
    random, verdicts = np.random.default_rng(0), []
    apart = np.split(np.arange(design.splits * design.videos_in_split), design.splits)
    for _ in range(trials):
        videos, ours, theirs = _trial(design, random, same_predictions=same_predictions)
        verdicts.append([_verdicts(numbers, ours, theirs) for numbers in (videos, apart)])
    once, each_time = (100 * np.mean(verdicts, axis=0)).tolist()
    return Rates(*once), Rates(*each_time)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    print("| a video's prediction | a repeat counts | interval holds 0 | p < 0.05 |\n|---|---|---:|---:|")
    missed = False
    for title, same in (("the same in each split", True), ("new in each split", False)):
        once, each_time = rates(MCFS, trials, same_predictions=same)
        for counting, own in (("once", once), ("each time", each_time)):
            ranges = (f"{min(shares):.1f} to {max(shares):.1f}" for shares in own)
            print(f"| {title} | {counting} | {' | '.join(ranges)} |", flush=True)
        missed |= not all(LEAST <= share <= MOST for share in once.coverage)
        missed |= max(once.false_positives) > MOST_FALSE_POSITIVES
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
