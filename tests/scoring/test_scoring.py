from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harness.scoring.counts import Metric, Tally
from harness.scoring.metrics import METRICS
from harness.scoring.scorer import Scorer
from tests.support import drawn, reference
from tests.support.drawn import PROTOCOLS, ROLES
from tests.support.helpers import SCORES

FURTHER = ["f1_1", "f1_75", "f1_100", "precision_50", "recall_33", "acc_foreground"]
FURTHER += ["acc_class", "jaccard", "segment_iou", "segment_iod", "acc_action", "class_iou", "class_iod"]


def scores(pairs, protocol, metrics=SCORES, roles=ROLES):
    scorer = Scorer(protocol, roles, tuple(metrics))
    found = scorer.split_scores(scorer.count(drawn.overlay(pairs)))
    return [found[name] for name in metrics]


def score(name, truth, guess, protocol="mstcn"):
    return pytest.approx(scores([(truth, guess)], PROTOCOLS[protocol], [name])[0])


def test_second_prediction_on_a_claimed_segment_is_a_false_positive():
    truth = "aaaaaaaa"
    guess = "aaa..aaa"
    assert score("precision_25", truth, guess) == 50


def test_a_prediction_never_falls_back_on_its_second_best():
    truth = "aaaaaaaa.aa"
    guess = "aaa.aaaaaaa"
    assert score("recall_10", truth, guess) == 50


def test_a_tie_goes_to_the_earliest_true_segment():
    truth = "aaa.aaa"
    assert score("recall_10", truth, "a.aaa..") == 50
    assert score("recall_10", truth, "..aaa.a") == 100


@pytest.mark.parametrize(("threshold", "frames"), [(10, 10), (25, 4), (50, 2)])
def test_an_overlap_exactly_at_the_threshold_is_a_hit(threshold, frames):
    assert score(f"f1_{threshold}", "a" * frames, "a".ljust(frames, ".")) == 100
    assert score(f"f1_{threshold}", "a" * (frames + 1), "a".ljust(frames + 1, ".")) == 0


def test_background_parts_equal_neighbours_except_for_easts_edit():
    assert score("edit", "aa..aa", "aaaaaa") == 50
    assert score("edit", "aa..aa", "aaaaaa", "east") == 100


def test_a_short_last_segment_of_one_frame_counts_and_never_matches():
    assert score("f1_10", "aaab", "aaab", "mstcn-2019") == 50
    assert score("edit", "aaab", "aaab", "mstcn-2019") == 100


@given(pairs=drawn.splits(surplus=3))
@example(pairs=[("a", "a")])
@example(pairs=[("a", "b"), (".", "."), ("_", "_")])
@example(pairs=[("....", "....")])
@example(pairs=[("....", ".aa."), ("aaaa", "....")])
@example(pairs=[("aaa.aaa", "a.aaa.."), ("aaaa", "aa.."), ("aaaaaaaaaa", "a.........")])
def test_every_bundled_protocol_equals_the_frame_by_frame_reference(pairs):
    for name, protocol in PROTOCOLS.items():
        assert scores(pairs, protocol) == pytest.approx(reference.scores(SCORES, pairs, protocol), abs=1e-9), name


@given(drawn.splits(surplus=3), drawn.any_protocol)
def test_every_metric_equals_the_reference_under_any_protocol(pairs, protocol):
    expected = reference.scores(SCORES + FURTHER, pairs, protocol)
    assert scores(pairs, protocol, SCORES + FURTHER) == pytest.approx(expected, abs=1e-9, nan_ok=True)


@given(drawn.splits(), drawn.any_protocol, st.booleans(), st.booleans(), st.integers(1, 3))
@example([("ccc", "abc")], PROTOCOLS["mstcn-2019"], True, True, 2)
@example([("ccc", "abc"), ("aca", "aba")], PROTOCOLS["ltcontext"], True, False, 1)
def test_ignore_merge_and_thinning_equal_the_same_done_to_frames(pairs, protocol, ignores, merges, step):
    def prepared(truth, side):
        kept = "".join(label for true, label in zip(truth, side, strict=True) if not (ignores and true == "c"))
        return (kept.replace("b", "a") if merges else kept)[::step]

    roles = replace(ROLES, ignore=(2,) * ignores, merged=(0, 0, 2, 3, 4) * merges, score_every=step)
    frames = [(prepared(truth, truth), prepared(truth, guess)) for truth, guess in pairs]
    expected = reference.scores(SCORES + FURTHER, frames, protocol)
    assert scores(pairs, protocol, SCORES + FURTHER, roles) == pytest.approx(expected, abs=1e-9, nan_ok=True)


def test_asrf_thins_only_the_dataset_that_it_names():
    pairs = [("aaaaaa", "abababa")]
    assert scores(pairs, PROTOCOLS["asrf"], ["acc", "edit"], replace(ROLES, dataset="50salads")) == [100, 100]
    assert scores(pairs, PROTOCOLS["asrf"], ["acc"]) == [50]


@given(drawn.timelines, st.integers(1, 60))
def test_resampling_and_fitting_equal_the_same_done_to_frames(timeline, frames):
    def same(segments, expected):
        return [part.tolist() for part in segments] == [part.tolist() for part in drawn.segments(expected)]

    resampled = [timeline[index * len(timeline) // frames] for index in range(frames)]
    assert same(drawn.segments(timeline).resampled(frames), resampled)
    assert same(drawn.segments(timeline).fitted(frames), timeline.ljust(frames, timeline[-1])[:frames])


def test_a_new_metrics_counts_cannot_touch_anothers(monkeypatch):
    def added(*tally):
        monkeypatch.setitem(METRICS, "new", Metric("New", (Tally(*tally),), lambda total: total["frames"]))
        return scores([("aaaa", "aaab")], PROTOCOLS["mstcn"], ["acc", "new"])

    def count(matching):
        return {"frames": matching.truth.counts}

    assert added("mine", count) == [75, 1]
    for clash in (("frames", count), ("mine", count, ("frames",))):
        with pytest.raises(ValueError, match="share a name or a column"):
            added(*clash)
