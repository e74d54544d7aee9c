"""A video that is in several splits is one observation."""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest

from benchmarks import repeats
from harness.analysis import significance
from harness.errors import Log
from harness.outputs.tables.analyses import comparison_table
from harness.scoring.scorer import Scorer
from tests.support import drawn, reference
from tests.support.helpers import SCORES

SCORER = Scorer(drawn.PROTOCOLS["mstcn"], drawn.ROLES, ("acc_class",))
TRUTH = "aaaabbbbcccc"


def videos(errors):
    random = Random(errors)
    return [
        (TRUTH, "".join(random.choice("abc") if random.random() < errors else own for own in TRUTH)) for _ in range(6)
    ]


BASE, OURS = videos(0.5), videos(0.25)


def compared(splits):
    """`splits` lists each split's videos by their numbers."""
    models = {name: [[[own[at] for at in split] for split in splits]] for name, own in (("base", BASE), ("ours", OURS))}
    (dataset,) = drawn.datasets(SCORER, **models)

    def named(model):
        (seed,) = model.seeds
        own = [replace(split, videos=tuple(map(str, names))) for split, names in zip(seed.splits, splits, strict=True)]
        return replace(model, seeds=[replace(seed, splits=own)])

    (comparison,) = significance.compare([replace(dataset, models=list(map(named, dataset.models)))], "base", Log())
    return comparison


def test_listing_a_split_three_times_adds_no_evidence():
    once, thrice = (compared([range(6)] * times) for times in (1, 3))
    for test, again in zip(once.rivals[0][1].values(), thrice.rivals[0][1].values(), strict=True):
        assert (again.low, again.high) == pytest.approx((test.low, test.high))
        assert again.p == pytest.approx(test.p, abs=0.02)
    assert "several splits" not in comparison_table(once, 2).notes[-1].text
    assert "6 videos are in several splits" in comparison_table(thrice, 2).notes[-1].text


def test_p_is_that_of_one_coin_for_each_video():
    splits = [[0, 1, 2], [2, 3, 0], [4, 2, 5, 1]]

    def difference(coins):
        def scores(side):
            swapped = [both[coin ^ side] for *both, coin in zip(OURS, BASE, coins, strict=True)]
            by_split = [
                reference.scores(SCORER.metrics, [swapped[at] for at in own], SCORER.protocol) for own in splits
            ]
            return np.mean(by_split, axis=0)

        return np.abs(scores(0) - scores(1))

    differences = np.array([difference(coins) for coins in product((0, 1), repeat=6)])
    exact = (differences >= differences[0] - 1e-9).mean(axis=0)
    assert [test.p for test in compared(splits).rivals[0][1].values()] == pytest.approx(exact, abs=0.015)


def test_equal_models_are_seldom_told_apart():
    once, each_time = repeats.rates(repeats.Design(4, 8, 10), trials=60, same_predictions=True)
    assert len(once.coverage) == len(SCORES)
    assert np.mean(once.coverage) > 90 > 80 > np.mean(each_time.coverage)
    assert np.mean(once.false_positives) < 10 < 20 < np.mean(each_time.false_positives)
