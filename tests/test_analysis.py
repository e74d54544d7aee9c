from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from harness.analysis import diagnosis, significance
from harness.analysis.audit import audit
from harness.analysis.classes import classes_dataframe
from harness.problems import Log
from harness.scoring.scorer import Scorer
from tests import drawn, reference
from tests.drawn import PROTOCOLS, ROLES
from tests.helpers import SCORES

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
    return significance.comparison_dataframe(significance.compare(drawn.datasets(scorer, **models), "base", Log()))


def diagnose(datasets):
    return diagnosis.diagnosis_dataframe(diagnosis.diagnose(datasets))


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


def test_intervals_agree_with_exact_enumeration_within_splits():
    random = Random(2)
    ours, base = ([noisy(random, 3, errors), noisy(random, 2, errors)] for errors in (1, 4))

    def resampled(model, picks):
        chosen = [[pairs[at] for at in own] for pairs, own in zip(model, picks, strict=True)]
        return figure(chosen, SCORER.protocol)

    draws = product(product(range(3), repeat=3), product(range(2), repeat=2))
    exact = np.array([resampled(ours, picks) - resampled(base, picks) for picks in draws])
    tests = compared(base=[base], ours=[ours])
    for column, shares in (("low", (0.015, 0.035)), ("high", (0.965, 0.985))):
        least, most = np.quantile(exact, shares, axis=0, method="inverted_cdf")
        assert tests[column].between(least - 1e-9, most + 1e-9).all()


def test_about_one_in_twenty_equal_pairs_comes_out_significant(monkeypatch):
    monkeypatch.setattr(significance, "DRAWS", 499)
    random = Random(3)
    p = [
        compared(**{model: [[noisy(random, 8), noisy(random, 8)]] for model in ("base", "ours")})["p"]
        for _ in range(400)
    ]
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
    classes = classes_dataframe(drawn.datasets(SCORER, ours=[[[(truth, guess)]]])).set_index("class")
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
    classes = classes_dataframe(drawn.datasets(SCORER, ours=[[[("a" * 100, guess.ljust(100, "."))]]]))
    assert classes.set_index("class").loc["a", "segment_recall"] == recall
