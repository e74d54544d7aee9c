"""How often the 95% interval holds the true difference, in a seeded simulation on synthetic videos."""

import argparse
import sys
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from harness.analysis.significance import LEVEL, Jackknife, jackknife, margins
from harness.config.protocol import DEFAULT, bundled_protocol
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles
from harness.scoring.scorer import Scorer, Scores, Tallies, mean, minus
from harness.scoring.segments import Batch, Ints, Segments, from_runs

CLASSES = 10
LEAST, MOST = 93, 98  # percent
SCORER = Scorer(bundled_protocol(DEFAULT), ClassRoles("synthetic", CLASSES))


class Design(NamedTuple):
    splits: Sequence[int]  # the number of videos in each
    seeds: int = 1


class Videos(NamedTuple):
    """How videos vary, as standard deviations of logarithms."""

    length: float
    difficulty: float
    split_difficulty: float  # every other split is this much harder, and the rest this much easier


DESIGNS = {
    "4 x 7": Design([7] * 4),
    "8 x 2": Design([2] * 8),
    "12 x 1": Design([1] * 12),
    "2 x 6, three seeds": Design([6] * 2, seeds=3),
}
FURTHER_DESIGNS = {
    "4 x 7, three seeds": Design([7] * 4, seeds=3),
    "8 x 2, three seeds": Design([2] * 8, seeds=3),
    "12 x 1, three seeds": Design([1] * 12, seeds=3),
    "2 x 6": Design([6] * 2),
    "1 x 2": Design([2]),
    "1 x 5": Design([5]),
    "1 x 100": Design([100]),
    "splits of 1, 3 and 20": Design([1, 3, 20]),
}
VIDEOS = {"alike": Videos(0, 0, 0), "varied": Videos(0.7, 0.5, 0.4)}


def truth(videos: Videos, random: np.random.Generator) -> Segments:
    stretch = np.exp(random.normal(0, videos.length / np.sqrt(2), 2))  # in the segments' number, and their length
    segments = 2 + round(6 * stretch[0])
    labels = np.cumsum(random.integers(1, CLASSES, segments)) % CLASSES
    return Segments(labels, np.cumsum(5 + random.poisson(40 * stretch[1], segments)))


def prediction(true: Segments, wrong: float, random: np.random.Generator) -> Segments:
    """With shifted boundaries, and about this share of the halves of segments mislabelled."""
    lengths = np.diff(true.ends, prepend=0)
    ends = np.stack([true.ends - lengths // 2, true.ends + random.integers(-1, 2, len(lengths))], axis=1).ravel()
    ends[-1] = true.ends[-1]
    is_wrong = random.random(len(ends)) < wrong
    return from_runs(np.where(is_wrong, random.integers(0, CLASSES, len(ends)), true.labels.repeat(2)), ends)


def counts_of_videos(counts: Tallies, videos: slice | Ints) -> Tallies:
    return {tally: {name: np.asarray(own[name])[videos] for name in own} for tally, own in counts.items()}


def _trial(design: Design, videos: Videos, lead: float, random: np.random.Generator) -> tuple[Scores, Scores]:
    """The differences between two models, and their margins. The first makes `lead` times fewer mistakes."""
    truths = [truth(videos, random) for _ in range(sum(design.splits))]
    of_split = np.repeat(videos.split_difficulty * (-1) ** np.arange(len(design.splits)), design.splits)
    difficulty = 0.2 * np.exp(random.normal(of_split, videos.difficulty))
    splits = [slice(*ends) for ends in pairwise(accumulate(design.splits, initial=0))]

    def seed(skill: float) -> Tallies:
        guesses = [prediction(true, wrong / skill, random) for true, wrong in zip(truths, difficulty, strict=True)]
        return SCORER.count(Overlay.of(Batch.of(truths), Batch.of(guesses)))

    def model(skill: float) -> list[Jackknife]:
        seeds = [seed(skill) for _ in range(design.seeds)]
        return [
            jackknife(SCORER, [counts_of_videos(counts, split) for counts in seeds], split.stop - split.start)
            for split in splits
        ]

    ours, theirs = model(lead), model(1)
    difference = minus(mean([split.whole for split in ours]), mean([split.whole for split in theirs]))
    return difference, margins(ours, theirs, [np.arange(split.start, split.stop) for split in splits], LEVEL)


def coverage(design: Design, videos: Videos, trials: int, lead: float = 1) -> Scores:
    """In percent. The true difference is 0 between equally good models, and else the mean over the trials."""
    random = np.random.default_rng(0)
    outcomes = [_trial(design, videos, lead, random) for _ in range(trials)]
    true = dict.fromkeys(SCORER.metrics, 0.0) if lead == 1 else mean([difference for difference, _ in outcomes])
    return {
        name: 100 * sum(abs(difference[name] - true[name]) <= margin[name] for difference, margin in outcomes) / trials
        for name in SCORER.metrics
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--further", action="store_true", help="other designs, in place of the usual four")
    parser.add_argument("--lead", type=float, default=1, help="one model makes this many times fewer mistakes")
    options = parser.parse_args()
    print(f"| splits x videos | videos | {' | '.join(map(SCORER.title, SCORER.metrics))} |")
    print("|---|---|" + "---:|" * len(SCORER.metrics))
    missed = False
    for title, design in (FURTHER_DESIGNS if options.further else DESIGNS).items():
        for kind, videos in VIDEOS.items():
            shares = coverage(design, videos, options.trials, options.lead).values()
            print(f"| {title} | {kind} | {' | '.join(f'{share:.1f}' for share in shares)} |", flush=True)
            missed |= not all(LEAST <= share <= MOST for share in shares)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
