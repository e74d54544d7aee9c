import tracemalloc
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import stats

from benchmarks import coverage
from harness.analysis import diagnosis, randomisation, significance
from harness.analysis.audit import audit
from harness.analysis.diagnosis import classes_columns
from harness.analysis.randomisation import SplitCounts
from harness.errors import Log
from harness.outputs.table import NO_VALUE
from harness.outputs.tables.analyses import comparison_table
from harness.scoring.scorer import Scorer
from tests.support import drawn, reference
from tests.support.drawn import PROTOCOLS, ROLES
from tests.support.helpers import SCORES

SCORER = Scorer(PROTOCOLS["mstcn"], ROLES)
TRUTH = "aaaaabbbbb..cccccaaaaa"


def noisy(random, videos, errors=3):
    pairs = []
    for _ in range(videos):
        guess = list(TRUTH)
        for _ in range(errors):
            start, length = random.randrange(len(TRUTH) - 4), random.randint(1, 4)
            guess[start : start + length] = random.choice("abc.") * length
        pairs.append((TRUTH, "".join(guess)))
    return pairs


def compared(scorer=SCORER, **models):
    return significance.comparison_columns(
        significance.compare(drawn.datasets(scorer, **models), "base", Log())
    ).dataframe()


def diagnose(datasets):
    return diagnosis.diagnosis_columns(diagnosis.diagnose(datasets)).dataframe()


def figure(splits, protocol):
    return np.mean([reference.scores(SCORES, pairs, protocol) for pairs in splits], axis=0)


@pytest.mark.parametrize(("name", "seeds"), [("mstcn", 1), ("ltcontext", 1), ("mstcn", 2)])
def test_p_agrees_with_exact_enumeration(name, seeds):
    random, protocol = Random(1), PROTOCOLS[name]
    ours, base = ([[noisy(random, 3, errors), noisy(random, 2, errors)] for _ in range(seeds)] for errors in (1, 4))

    def difference(coins):
        def swapped(own, other):
            flips = iter(coins)
            return [[pair[next(flips)] for pair in zip(*both, strict=True)] for both in zip(own, other, strict=True)]

        gaps = [figure(swapped(a, b), protocol) - figure(swapped(b, a), protocol) for a, b in product(ours, base)]
        return np.mean(gaps, axis=0)

    differences = np.array([difference(coins) for coins in product((0, 1), repeat=5)])
    exact = (np.abs(differences) >= np.abs(differences[0]) - 1e-9).mean(axis=0)
    tests = compared(Scorer(protocol, ROLES), base=base, ours=ours)
    assert tests["difference"].tolist() == pytest.approx(differences[0])
    assert tests["p"].tolist() == pytest.approx(exact, abs=0.015)


@pytest.mark.parametrize(("splits", "size"), [(1, 2), (1, 9), (3, 3), (4, 2), (9, 1)])
def test_the_interval_of_a_mean_over_videos_is_the_paired_t_interval(splits, size):
    random = Random(2)
    ours, base = ([noisy(random, size, errors) for _ in range(splits)] for errors in (1, 4))
    # These videos are of one length, so Acc is a mean over them too.
    each = ([figure([[pair]], SCORER.protocol)[3:] for pairs in model for pair in pairs] for model in (ours, base))
    exact = np.clip(stats.ttest_rel(*each).confidence_interval(), -100, 100)
    tests = compared(base=[base], ours=[ours]).set_index("metric")
    assert pytest.approx(exact) == tests.loc[["edit", "acc"], ["low", "high"]].to_numpy().T


def test_the_interval_of_other_scores_comes_from_leaving_out_each_video():
    random, metrics = Random(5), [*SCORES, "acc_class", "jaccard"]
    sizes = [(22, 9, 15), (22, 12)]
    ours, base = (
        [
            [[(TRUTH[:end], noisy(random, 1, errors)[0][1][:end]) for end in ends] for ends in sizes]
            for _ in range(seeds)
        ]
        for errors, seeds in ((1, 2), (4, 3))
    )

    def difference(split, without=None):
        kept = (
            [[pair for at, pair in enumerate(seed[split]) if at != without] for seed in own] for own in (ours, base)
        )
        first, second = ([reference.scores(metrics, pairs, SCORER.protocol) for pairs in own] for own in kept)
        return np.mean(first, axis=0) - np.mean(second, axis=0)

    pseudo_values = [
        len(ends) * difference(split) - (len(ends) - 1) * difference(split, video)
        for split, ends in enumerate(sizes)
        for video in range(len(ends))
    ]
    variance = np.sum((pseudo_values - (3 * difference(0) + 2 * difference(1)) / 5) ** 2, axis=0) / 4
    margin = stats.t.ppf(0.975, 4) * np.sqrt(variance * (1 / 3 + 1 / 2)) / 2
    tests = compared(Scorer(SCORER.protocol, ROLES, tuple(metrics)), base=base, ours=ours)
    assert tests["low"].tolist() == pytest.approx((difference(0) + difference(1)) / 2 - margin)


def test_the_interval_holds_zero_between_equally_good_models_with_one_video_a_split():
    shares = coverage.coverage(coverage.DESIGNS["12 x 1"], coverage.VIDEOS["varied"], trials=200)
    assert all(91 <= share <= 99 for share in shares.values())


@pytest.mark.parametrize("videos", [1, 2, 5])
def test_a_few_videos_with_one_difference_give_no_interval(videos):
    datasets = drawn.datasets(SCORER, base=[[[("aaaa", "aaab")] * videos]], ours=[[[("aaaa", "aaaa")] * videos]])
    (comparison,) = significance.compare(datasets, "base", Log())
    table = comparison_table(comparison, 2)
    assert [cell.text for cell in table.lines[-1].cells[2:5]] == ["Acc", "+25.00", NO_VALUE]
    assert "too few" in table.notes[-1].text


def test_counts_by_class_give_the_exact_p_and_stay_sparse():
    random, metrics = Random(6), ["acc_class", "jaccard"]
    ours, base = (noisy(random, 5, errors) for errors in (1, 4))

    def difference(coins):
        sides = ([both[coin ^ side] for *both, coin in zip(ours, base, coins, strict=True)] for side in (0, 1))
        return np.subtract(*(reference.scores(metrics, pairs, SCORER.protocol) for pairs in sides))

    differences = np.abs([difference(coins) for coins in product((0, 1), repeat=5)])
    tests = compared(Scorer(SCORER.protocol, ROLES, tuple(metrics)), base=[[base]], ours=[[ours]])
    assert tests["p"].tolist()[5:] == pytest.approx((differences >= differences[0] - 1e-9).mean(axis=0), abs=0.015)

    wide = Scorer(SCORER.protocol, replace(ROLES, classes=5000), tuple(metrics))
    counts = wide.count(drawn.overlay(ours * 200))
    tracemalloc.start()
    SplitCounts(counts)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4e6  # one dense count would take 40 MB


def test_models_with_other_views_are_not_compared():
    (dataset,) = drawn.datasets(SCORER, base=[[[("aa", "ab")] * 2]], ours=[[[("aa", "aa")] * 2]])

    def viewed(model, *videos):
        (seed,) = model.seeds
        return replace(model, has_views=True, seeds=[replace(seed, splits=[replace(seed.splits[0], videos=videos)])])

    models, log = [viewed(dataset.models[0], "v/left", "v/top"), viewed(dataset.models[1], "v/left", "v/right")], Log()
    assert significance.compare([replace(dataset, models=models)], "base", log) == []
    assert "other videos than the baseline (only one of them has v/right, v/top)" in log.warnings.lines()[0]


def test_about_one_in_twenty_equal_pairs_comes_out_significant(monkeypatch):
    monkeypatch.setattr(significance, "DRAWS", 499)
    random, p = Random(3), []
    for _ in range(400):
        models = {model: [[noisy(random, 8), noisy(random, 8)]] for model in ("base", "ours")}
        (comparison,) = significance.compare(drawn.datasets(SCORER, **models), "base", Log())
        p += [test.p for _, tests in comparison.rivals for test in tests.values()]
    assert 0.03 < (np.array(p) < 0.05).mean() < 0.07


@pytest.mark.parametrize("seeds", [1, 3])
def test_equal_models_get_p_of_one_and_an_interval_of_no_width(seeds):
    random = Random(4)
    model = [[noisy(random, 6), noisy(random, 5)] for _ in range(seeds)]
    tests = compared(Scorer(SCORER.protocol, ROLES, (*SCORES, "jaccard", "segment_iou")), base=model, ours=model)
    assert tests[["difference", "low", "high", "p", "p_holm"]].to_numpy().tolist() == [[0, 0, 0, 1, 1]] * 7


def test_holm_steps_down_within_each_metric():
    p = np.array([[0.01, 0.5], [0.04, 0.6], [0.03, 0.001]])
    assert np.transpose([significance.holm(column) for column in p.T]) == pytest.approx(
        np.array([[0.03, 1], [0.06, 1], [0.06, 0.003]])
    )


@pytest.mark.parametrize("name", PROTOCOLS)
@settings(max_examples=20)
@given(first=drawn.splits(surplus=2), second=drawn.splits())
def test_costs_add_up_to_the_lost_points(name, first, second):
    costs = diagnose(drawn.datasets(Scorer(PROTOCOLS[name], ROLES), ours=[[first, second]]))
    assert costs[SCORES].sum().tolist() == pytest.approx(100 - figure([first, second], PROTOCOLS[name]), abs=1e-7)


@settings(max_examples=25)
@given(drawn.splits(), drawn.any_protocol)
def test_costs_equal_the_mean_gain_over_all_orders(pairs, protocol):
    costs = diagnose(drawn.datasets(Scorer(protocol, ROLES), ours=[[pairs]])).set_index("kind")
    for name in ("f1_50", "edit", "acc"):
        assert costs.loc[reference.KINDS, name].tolist() == pytest.approx(reference.costs(name, pairs, protocol))


@pytest.mark.parametrize(
    ("kind", "guess", "frames"),
    [
        ("boundary", "aaaabbccc", 1),
        ("spurious", "acabbbccc", 1),
        ("missed", "aaaaaaccc", 3),
        ("confused", "aaa...ccc", 3),
    ],
)
def test_each_kind_of_error(kind, guess, frames):
    costs = diagnose(drawn.datasets(SCORER, ours=[[[("aaabbbccc", guess)]]]))
    assert costs[costs["runs"] > 0][["kind", "runs", "frames"]].to_numpy().tolist() == [[kind, 1, frames]]


def test_what_even_the_truth_loses_is_shown_as_the_rest():
    costs = diagnose(drawn.datasets(Scorer(PROTOCOLS["mstcn-2019"], ROLES), ours=[[[("aaab", "aaab")]]]))
    assert costs.set_index("kind").loc["rest", SCORES].tolist() == [50, 50, 50, 0, 0]


def test_a_class_has_its_recalls_and_what_it_is_taken_for():
    truth = "aaaa..aaaabb"
    guess = "aaaa..bbbabb"
    classes = classes_columns(drawn.datasets(SCORER, ours=[[[(truth, guess)]]])).dataframe().set_index("class")
    columns = ["frames", "segments", "frame_recall", "segment_precision", "segment_recall", "taken_for"]
    assert classes.loc["a", columns].tolist() == [8, 2, 62.5, 50, 50, "b"]
    assert np.isnan(classes.loc[".", "segment_recall"])


def test_the_audit_names_the_cause_and_the_pair_whose_order_changes():
    truth = "......aaaa"
    (found,) = audit(
        drawn.datasets(SCORER, idle=[[[(truth, "........aa")]]], eager=[[[(truth, "..aaaaaaaa")]]]),
        list(PROTOCOLS.values()),
    )
    spread = next(own for own in found.models[1].ranges if own.metric == "acc")
    assert (spread.low, spread.high, spread.highest, spread.causes) == (60, 100, "fact", [("accuracy", 40)])
    reversal = next(own for own in found.reversals() if own.metric == "acc")
    assert (reversal.model.name, reversal.rival.name, reversal.behind_under) == ("idle", "eager", ["fact"])


@settings(max_examples=20)
@given(drawn.splits())
def test_an_audits_causes_add_up_to_the_spread(pairs):
    for spread in audit(drawn.datasets(SCORER, ours=[[pairs]]), list(PROTOCOLS.values()))[0].models[0].ranges:
        assert sum(effect for _, effect in spread.causes) == pytest.approx(spread.high - spread.low, abs=1e-7)


def test_significance_goes_by_holms_p_and_not_the_raw_one():
    right, wrong = ([[[("aaaa", guess)] * 6]] for guess in ("aaaa", "aaab"))
    tests = compared(base=wrong, ours=right, same=wrong).query("model == 'ours' and metric == 'acc'").iloc[0]
    assert tests["p"] < 0.05 < tests["p_holm"]  # 2 of the 64 swaps are as extreme
    assert not tests["significant"]


@pytest.mark.parametrize(("guess", "recall"), [("a" * 50, 100), ("a" * 49, 0)])
def test_a_classs_segments_match_from_an_iou_of_one_half(guess, recall):
    classes = classes_columns(drawn.datasets(SCORER, ours=[[[("a" * 100, guess.ljust(100, "."))]]])).dataframe()
    assert classes.set_index("class").loc["a", "segment_recall"] == recall


def test_threads_give_the_same_p_values(monkeypatch):
    monkeypatch.setattr(randomisation, "_WIDE", 0)
    monkeypatch.setattr(randomisation, "_VALUES_AT_ONCE", 20_000)  # so that there are more parts than are held at once
    random, scorer = Random(0), Scorer(SCORER.protocol, ROLES, ("jaccard",))
    datasets = drawn.datasets(scorer, **{name: [[noisy(random, 20)]] for name in ("base", "one", "two")})
    alone, shared = (significance.compare(datasets, "base", Log(), threads=threads)[0] for threads in (1, 2))
    assert [tests for _, tests in shared.rivals] == [tests for _, tests in alone.rivals]


def test_a_tests_draws_depend_on_that_test_alone(monkeypatch):
    random = Random(7)
    base, ours, other = ([[noisy(random, 70, errors), noisy(random, 5, errors)]] for errors in (3, 3, 2))
    alone = compared(base=base, ours=ours)["p"].tolist()
    assert 0.01 < min(alone) < max(alone) < 1
    monkeypatch.setattr(randomisation, "_VALUES_AT_ONCE", 300_000)
    wide = Scorer(SCORER.protocol, replace(ROLES, classes=300), ("jaccard", "f1_class_50"))
    assert compared(wide, base=base, other=other, ours=ours).query("model == 'ours'")["p"].tolist()[:5] == alone


def test_seeds_whose_counts_equal_the_baselines_are_tested_beside_those_that_differ():
    random, scorer = Random(8), Scorer(SCORER.protocol, ROLES, ("f1_class_50",))
    same, base, ours = (noisy(random, 4, errors) for errors in (2, 4, 1))

    def difference(coins):
        def score(own, other):
            pairs = [both[coin] for *both, coin in zip(own, other, coins, strict=True)]
            return scorer.split_scores(scorer.count(drawn.overlay(pairs)))["f1_class_50"]

        return abs(np.mean([score(a, b) - score(b, a) for a, b in product([same, ours], [same, base])]))

    differences = np.array([difference(coins) for coins in product((0, 1), repeat=4)])
    p = compared(scorer, base=[[same], [base]], ours=[[same], [ours]])["p"].tolist()[-1]
    assert p == pytest.approx((differences >= differences[0] - 1e-9).mean(), abs=0.015)
