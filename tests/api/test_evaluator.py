"""`harness.Evaluator` on lists and arrays. Tensors have a file of their own."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import harness
from tests.support import reference
from tests.support.drawn import PROTOCOLS
from tests.support.helpers import GUESS, SCORES, TRUTH, ids, names, python

PAIRS = list(zip(TRUTH[1].values(), GUESS[1].values(), strict=True))
EXPECTED = pytest.approx(dict(zip(SCORES, reference.scores(SCORES, PAIRS, PROTOCOLS["mstcn"]), strict=True)))
TRUE, GUESSED = (np.array([ids(pair[side].ljust(12, "b")) for pair in PAIRS]) for side in (0, 1))
REAL = np.arange(12) < np.array([[12], [8]])
PADDED = np.where(REAL, TRUE, -100)
LOGITS = np.where(REAL[:, None], np.eye(4)[GUESSED].transpose(0, 2, 1), np.nan)  # (B, C, T)
pytestmark = pytest.mark.filterwarnings("error::harness.InputWarning")


def evaluator(**keywords):
    return harness.Evaluator(**{"background": [3], "ignore": [-100], **keywords})


def filled(**options):
    made = evaluator()
    made.update(PADDED, GUESSED, **options)
    return made


BATCHES = {
    "bool mask": (TRUE, GUESSED, {"mask": REAL}),
    "float mask": (TRUE, GUESSED, {"mask": REAL.astype(np.float16)}),
    "mask of lists": (TRUE, GUESSED, {"mask": REAL.tolist()}),
    "(B, 1, T) mask": (TRUE, GUESSED, {"mask": REAL[:, None]}),
    "(B, C, T) mask": (TRUE, LOGITS, {"mask": REAL[:, None].repeat(4, 1), "class_axis": 1}),
    "(B, T, C) mask": (TRUE, LOGITS.transpose(0, 2, 1), {"mask": REAL[..., None].repeat(4, 2), "class_axis": 2}),
    "NaN behind a mask": (np.where(REAL, TRUE, np.nan), np.where(REAL, GUESSED, np.nan), {"mask": REAL}),
    "NaN where ignored": (PADDED, np.where(REAL, GUESSED, np.nan), {}),
    "padded in front": ([*np.roll(PADDED, 4, 1)[1:].tolist(), TRUE[0]], [np.roll(GUESSED[1], 4), GUESSED[0]], {}),
    "negative axis": (PADDED, LOGITS, {"class_axis": -2}),
    "nested lists of logits": (PADDED.tolist(), LOGITS.tolist(), {"class_axis": np.int64(1)}),
    "masked truths": (np.ma.array(TRUE, mask=~REAL), GUESSED, {}),
    "masked predictions": (TRUE, np.ma.array(GUESSED, mask=~REAL), {}),
    "masked logits": (TRUE, np.ma.masked_invalid(LOGITS), {"class_axis": 1}),
    "a masked row": (TRUE[[0, 1, 1]], GUESSED[[0, 1, 0]], {"mask": np.vstack([REAL, [False] * 12])}),
    "a row of padding": (np.vstack([PADDED, [-100] * 12]), GUESSED[[0, 1, 0]], {}),
}


@pytest.mark.parametrize("form", BATCHES)
def test_what_a_loader_gives(form):
    truths, predictions, options = BATCHES[form]
    assert harness.score(truths, predictions, background=[3], ignore=[-100], **options) == EXPECTED


def test_padding_with_a_high_id_is_refused_until_it_is_ignored():
    padded = np.where(REAL, TRUE, 255)
    with pytest.raises(harness.InputError, match=r"`ignore=\[255\]`"):
        harness.score(padded, GUESSED, background=[3])
    assert harness.score(padded, GUESSED, background=[3], ignore=[255]) == EXPECTED


def test_names_may_be_padded_too():
    truths = [names(truth) + [-100] * (12 - len(truth)) for truth, _ in PAIRS]
    guesses = [names(guess) + [None] * (12 - len(guess)) for _, guess in PAIRS]
    assert harness.score(truths, guesses, ignore=[-100]) == EXPECTED
    assert harness.score(np.array(truths), guesses, ignore=[-100]) == EXPECTED


def test_a_half_rate_frame_is_not_taken_from_the_padding():
    truths, guesses = np.array([[0, 0, 1, 1, 1], [0, 0, -100, -100, -100]]), np.array([[0, 0, 1, 1, 1, 1]] * 2)
    for options in ({"ignore": [-100]}, {"mask": truths >= 0}):
        assert harness.score(truths, guesses, background=[], **options)["edit"] == 100


@pytest.mark.parametrize(
    "videos",
    [("a", "b"), np.array(["a", "b"]), np.array([[7], [9]]), [Path("a"), b"b"], [("a", 1), ("a", 2)], range(2)],
)
def test_a_name_counts_once_however_it_is_padded(videos):
    made = filled(videos=videos)
    made.update(TRUE[1:, :8], GUESSED[1:, :8], videos=videos[1:])
    assert made.compute() == EXPECTED


def test_a_single_name_may_stand_alone():
    made = filled(videos=["first", "second"])
    made.update(TRUE[:1], GUESSED[:1], videos="first")
    assert made.compute() == EXPECTED


def test_evaluators_with_two_truths_under_one_name_are_not_merged():
    first, second = filled(videos=["a", "b"]), evaluator()
    second.update(GUESSED, GUESSED, videos=["c", "a"])
    with pytest.raises(harness.InputError, match='different truths came under the name "a"'):
        first.merge(second)
    assert first.compute() == EXPECTED


def test_an_evaluator_that_is_merged_again_counts_once():
    first, second = evaluator(), evaluator()
    first.update(PADDED[:1], GUESSED[:1])
    second.update(PADDED[1:], GUESSED[1:])
    for other in pickle.loads(pickle.dumps([first, second, first])):
        first.merge(other)
    assert first.compute() == EXPECTED
    assert second.compute()["acc"] == 87.5


def test_a_video_that_a_sampler_repeats_needs_its_name():
    def merged(prediction):
        first, second = evaluator(), evaluator()
        for each in (first, second):
            each.update(TRUE[:1].repeat(10, 1), prediction.repeat(10, 1))
        return first.merge(second)

    with pytest.raises(harness.InputError, match="Pass `videos=`"):
        merged(GUESSED[:1])
    with pytest.warns(harness.InputWarning, match="Pass `videos=`"):  # two cameras, and a model that has collapsed
        merged(0 * GUESSED[:1])


@pytest.mark.parametrize(
    "other", [{"background": []}, {"protocol": "bcn"}, {"ignore": []}, {"merge": {0: [1]}}, {"metrics": "f1_75"}]
)
def test_other_settings_are_not_merged(other):
    with pytest.raises(harness.InputError, match=f"differ in `{next(iter(other))}`"):
        filled().merge(evaluator(**other))


def test_a_list_is_not_merged():
    with pytest.raises(harness.InputError, match="each in turn"):
        filled().merge([filled()])


def test_compute_keeps_the_videos_and_reset_forgets_them():
    made = filled(videos=["a", "b"])
    made.update([], [])
    made.update(TRUE, GUESSED, mask=np.zeros_like(REAL))
    assert made.compute() == made.compute() == EXPECTED
    made.reset()
    with pytest.raises(harness.InputError, match="nothing to score"):
        made.compute()
    made.update(PADDED, PADDED, videos=["a", "b"])
    assert made.compute()["acc"] == 100


def test_a_buffer_may_be_used_again():
    made, truths, guesses = evaluator(), PADDED.copy(), GUESSED.copy()
    made.update(truths, guesses)
    truths[:], guesses[:] = 0, 1
    assert made.compute() == EXPECTED


def test_letter_case_is_resolved_whichever_batch_comes_first():
    batches = [([["cut", "cut"]], [["cut", "Add"]]), ([["add", "add"]], [["Add", "Add"]])]
    for order in (batches, batches[::-1]):
        made = harness.Evaluator()
        for batch in order:
            made.update(*batch)
        assert made.compute()["acc"] == 75


@pytest.mark.parametrize(
    ("truths", "predictions", "options", "message"),
    [
        (PADDED, LOGITS, {}, r"predictions\[0\]: has the shape \(4, 12\).*set `class_axis`"),
        (PADDED, GUESSED / 7, {}, "no name or id.*set `class_axis`"),
        (PADDED, GUESSED, {"class_axis": 1}, "leave `class_axis` out"),
        (PADDED, GUESSED[:, None], {"class_axis": 1}, "only one class"),
        (PADDED, LOGITS, {"class_axis": 0}, "batch counts as axis 0"),
        (PADDED, LOGITS, {"class_axis": -3}, "batch counts as axis 0"),
        (PADDED, LOGITS, {"class_axis": 3}, "batch counts as axis 0"),
        (PADDED, LOGITS, {"class_axis": "1"}, "batch counts as axis 0"),
        (PADDED, LOGITS, {"class_axis": 2}, "seems to name the frames"),
        (PADDED, np.stack([LOGITS] * 4), {"class_axis": 2}, r"outputs\[-1\]"),
        (PADDED, np.stack([LOGITS] * 2), {"class_axis": 2}, r"outputs\[-1\]"),
        (PADDED, [LOGITS] * 4, {"class_axis": 1}, r"outputs\[-1\]"),
        (TRUE, LOGITS, {"class_axis": 1}, r"predictions\[1\]: its scores are NaN in 4 of 12"),
        (LOGITS, LOGITS, {"class_axis": 1}, r"truths\[0\].*one-hot"),
        (PADDED, GUESSED[:, :9], {}, "9 frames, but the truth has 12"),
        (TRUE, GUESSED, {"mask": [12, 8]}, r"mask\[0\]: is not a row"),
        (TRUE, GUESSED, {"mask": np.where(REAL, 0, -np.inf)}, r"mask\[1\]: is not a row"),
        (TRUE, GUESSED, {"mask": REAL[:, :9]}, "the truth has 12 frames"),
        (TRUE, GUESSED, {"mask": np.stack([REAL, ~REAL], 1)}, "a flag a frame"),
        (TRUE, GUESSED, {"mask": REAL[0]}, "12 rows for 2 videos"),
        (TRUE, GUESSED, {"mask": True}, "mask must be a list"),
        (TRUE, GUESSED, {"videos": "ab"}, "1 name for 2 videos"),
        (TRUE, GUESSED, {"videos": {"a", "b"}}, "in the order of the batch"),
        (TRUE, GUESSED, {"videos": ["a", None]}, "each video's name"),
        (np.array(3), np.array(3), {}, "must be a list of videos"),
        ([[0, [1, 2]]], [[0, 1]], {}, "cannot be read as an array"),
        ([["a", ["b"]]], [["a", "b"]], {}, "not a flat sequence"),
        ([["a", "b"]], [["a", "b"]], {}, "names and ids are mixed"),
        ([[0, 1]], [["a", "b"]], {}, "names and ids are mixed"),
        (np.where(REAL, TRUE, 255), np.eye(4)[GUESSED], {"class_axis": 2}, "truth holds 255.*`ignore`"),
        ([["a" * 600]], [["a"]], {}, "whole lines"),
        ([np.arange(30_000)], [np.arange(30_000)], {}, "frame numbers"),
    ],
)
def test_a_refused_batch_leaves_no_trace(truths, predictions, options, message):
    made = filled()
    before = pickle.dumps(made)
    with pytest.raises(harness.InputError, match=message):
        made.update(truths, predictions, **options)
    assert pickle.dumps(made) == before
    assert made.compute() == EXPECTED


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"metrics": ["f1@75"]}, "f1_75"),
        ({"merge": [[0, 1]]}, "must be a mapping"),
        ({"merge": {5: [0, 1], 6: [1]}}, "in two groups"),
        ({"merge": {5: [0, 3]}}, "makes part of"),
        ({"ignore": [[1, 2]]}, "ignore: must be a list of names or ids"),
        ({"background": [None]}, "background: must be a list of names or ids"),
        ({"protocol": None}, "protocol must be"),
        ({"dataset": 3}, "dataset must be"),
    ],
)
def test_bad_keywords_are_refused_at_once(keywords, message):
    with pytest.raises(harness.InputError, match=message):
        evaluator(**keywords)


@pytest.mark.parametrize(
    ("truths", "predictions", "options", "message"),
    [
        (TRUE, 0 * np.eye(4)[GUESSED], {"class_axis": 2}, "highest score"),
        (TRUE, np.where(REAL, GUESSED, -1), {}, "the id -1 counts as wrong"),
        (TRUE.T.repeat(9, 0).tolist(), GUESSED.T.repeat(9, 0).tolist(), {}, "If time comes first"),
    ],
)
def test_a_warning_comes_once_and_points_at_the_call(truths, predictions, options, message):
    made = evaluator()
    with pytest.warns(harness.InputWarning, match=message) as caught:
        for _ in range(3):
            made.update(truths, predictions, **options)
            made.compute()
    assert [warning.filename for warning in caught] == [__file__]


class OnAnotherDevice:
    """Stands for a tensor that numpy can read only after `detach` and `cpu`."""

    def __init__(self, values, steps=("detach", "cpu")):
        self.values, self.steps = values, set(steps)

    def detach(self):
        return OnAnotherDevice(self.values, self.steps - {"detach"})

    def cpu(self):
        return OnAnotherDevice(self.values, self.steps - {"cpu"})

    def __array__(self, dtype=None, copy=None):
        if self.steps:
            raise RuntimeError(f"call {self.steps} first")
        return self.values


def test_tensors_on_another_device():
    made = evaluator(background=OnAnotherDevice(np.array([3])))
    truths, logits, mask, videos = map(OnAnotherDevice, (TRUE, LOGITS, REAL, np.arange(2)))
    made.update(truths, logits, mask=mask, class_axis=1, videos=videos)
    assert made.compute() == EXPECTED


def test_torch_is_never_imported():
    done = python("-c", "import harness, sys; harness.score([['a']], [['a']]); print('torch' in sys.modules)")
    assert done.stdout == "False\n"
