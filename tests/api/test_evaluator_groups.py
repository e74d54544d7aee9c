"""Groups of classes in `harness.Evaluator` and `harness.score`."""

import math
import pickle

import pytest

import harness
from tests.inputs.test_groups import GROUPS, METRICS, PAIRS, expected
from tests.support.helpers import ids, names


@pytest.mark.parametrize(
    ("convert", "keywords"),
    [
        (names, {"groups": GROUPS}),
        (ids, {"groups": {"head": [0, 3], "tail": [1, 2, 7]}, "background": [3]}),
        (ids, {"groups": GROUPS, "classes": ["add", "boil", "cut", "background"]}),
    ],
)
def test_the_evaluator_takes_groups_of_names_or_ids(convert, keywords):
    first, second = (harness.Evaluator(metrics=METRICS, **keywords) for _ in range(2))
    for evaluator, (truth, guess) in zip((first, second), PAIRS[2], strict=True):
        evaluator.update([convert(truth)], [convert(guess)])
    scores = first.merge(pickle.loads(pickle.dumps(second))).compute()
    assert [scores[name] for name in METRICS] == pytest.approx(expected(PAIRS[2]))


def test_a_bundled_dataset_gives_the_evaluator_its_groups():
    truth, guess = ["take", "take", "fold", "fold"], ["take", "take", "fold", "take"]
    keywords = {"dataset": "gtea", "metrics": ["acc_class_head", "acc_class_tail"]}
    assert list(harness.score([truth], [guess], **keywords).values())[-2:] == [100, 50]
    assert math.isnan(harness.score([truth[:2]], [guess[:2]], **keywords)["acc_class_tail"])
    with pytest.warns(harness.InputWarning, match="no place for peel"):
        harness.score([[*truth, "peel"]], [[*guess, "peel"]], **keywords)
    with pytest.raises(harness.InputError, match="give all names as `classes=`"):
        harness.score([[0, 1]], [[0, 1]], background=[], **keywords)


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [
        ({}, "Define it"),
        ({"groups": ["cut"]}, "must be a mapping"),
        ({"groups": {"tall": ["cut"]}}, "Did you mean `tall`?"),
        ({"groups": {"tail": [1]}}, "groups: names and ids are mixed"),
        ({"groups": {"tail": ["cutt"]}, "classes": ["add", "cut"]}, "Did you mean `cut`?"),
        ({"dataset": "gtea", "classes": ["add", "cut"]}, "lacks"),
    ],
)
def test_the_evaluator_refuses_bad_groups(keywords, reason):
    with pytest.raises(harness.InputError) as error:
        harness.score([["add", "cut"]], [["add", "cut"]], metrics=["acc_class_tail"], **keywords)
    assert reason in str(error.value)


def test_the_evaluator_refuses_a_misspelt_class_and_merges_only_equal_groups():
    with pytest.raises(harness.InputError, match="no true frame is 'boill'"):
        harness.score([["add", "boil"]], [["add", "boil"]], groups={"tail": ["boill"]}, metrics=["jaccard_tail"])
    with pytest.raises(harness.InputError, match="differ in `groups`"):
        harness.Evaluator(groups={"tail": ["a"]}).merge(harness.Evaluator(groups={"tail": ["b"]}))
