"""Mistakes in a training loop are refused with a remedy that leads to the right score. A poor model never is."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import harness
from tests.api.test_evaluator_properties import padded, real_frames, real_split

pytestmark = pytest.mark.filterwarnings("error::harness.InputWarning")
GTEA = ["take", "open", "pour", "close", "shake", "scoop", "stir", "put", "fold", "spread", "background"]
FOR_UPDATE = ("truths", "predictions", "mask", "class_axis", "videos")


class Split:
    """Seven videos with GTEA's classes, in the forms that a loader gives."""

    def __init__(self, truths, guesses):
        self.truths, self.guesses = truths, guesses
        self.real = real_frames(truths)[:, :-2]
        self.logits = [np.eye(11)[video] for video in guesses]
        self.right = harness.score(truths, guesses, background=[10])

    def call(self, **changes):
        return {"truths": self.truths, "predictions": self.guesses, "background": [10]} | changes

    def both(self, change, **changes):
        return self.call(**{"truths": change(self.truths), "predictions": change(self.guesses)} | changes)

    def padded(self, filler, **changes):
        return self.both(lambda videos: padded(videos, filler, 0), **changes)

    def renamed(self, background_name, **changes):
        names = np.array([*GTEA[:-1], background_name])
        return self.both(lambda videos: [names[video] for video in videos], **{"background": None} | changes)


@pytest.fixture(params=["synthetic", "real"])
def split(request):
    if request.param == "real":
        made = Split(*real_split(request.getfixturevalue("real"), "gtea"))
        assert made.right["acc"] == pytest.approx(75.9056, abs=5e-5)
        return made
    random = np.random.default_rng(0)
    truths = [np.repeat(random.permutation(11), random.integers(20, 60, 11)).tolist() for _ in range(7)]
    return Split(truths, [truth[:9] + truth[:-9] for truth in truths])


def update(evaluator, call):
    evaluator.update(**{key: call[key] for key in FOR_UPDATE if key in call})


def evaluator_for(call):
    return harness.Evaluator(**{key: value for key, value in call.items() if key not in FOR_UPDATE})


def unsigned(split, **changes):
    truths = padded(split.truths, -100).astype(np.uint8)
    return split.call(truths=truths, predictions=padded(split.guesses, 0), **changes)


def as_tuples(videos):
    """As a default DataLoader collates lists of labels."""
    return list(zip(*padded(videos, -100).tolist(), strict=True))


def with_ignored_video(split, **changes):
    return split.both(lambda videos: [*videos, [11] * 30], ignore=[11], **changes)


def named_scores(split, order):
    return [pd.DataFrame(scores, columns=GTEA)[order] for scores in split.logits]


def counted_from_one(split):
    return [np.add(truth, 1) for truth in split.truths]


# For each mistake: the call, what its refusal says, and the call once that advice is taken.
MISTAKES = {
    "-100 is not ignored": lambda s: (s.padded(-100), r"ignore=\[-100\]", s.padded(-100, ignore=[-100])),
    "-100 as padding": lambda s: (s.padded(-100, padding=[-100]), "or a `mask`", s.padded(-100, mask=s.real)),
    "-100 as background": lambda s: (s.padded(-100, background=[10, -100]), r"ignore=\[-100\]", s.call()),
    "-1 is not ignored": lambda s: (s.padded(-1), r"ignore=\[-1\]", s.padded(-1, ignore=[-1])),
    "-1 is the background": lambda s: (
        call := s.both(lambda videos: [np.where(np.equal(video, 10), -1, video) for video in videos]),
        "list it as `background`",
        call | {"background": [-1]},
    ),
    "-100 in uint8": lambda s: (unsigned(s, ignore=[-100]), r"ignore=\[156\]", unsigned(s, ignore=[156])),
    "a short prediction is padded": lambda s: (
        s.call(predictions=[[*guess[:-5], *[-100] * 5] for guess in s.guesses], ignore=[-100]),
        "Predict every frame",
        s.call(),
    ),
    "padded scores are all 0": lambda s: (
        call := s.call(truths=padded(s.truths, 0, 0), predictions=padded(s.logits, 0.0, 0), class_axis=2),
        "give `mask`",
        call | {"mask": s.real},
    ),
    "inverted mask": lambda s: (s.padded(0, mask=~s.real), "invert it", s.padded(0, mask=s.real)),
    "inverted mask, ignored": lambda s: (s.padded(-100, mask=~s.real, ignore=[-100]), "invert it", s.call()),
    "inverted mask, fixed length": lambda s: (
        s.both(lambda videos: padded(videos, 0), mask=~real_frames(s.truths)),
        "invert it",
        s.call(),
    ),
    "inverted mask, padded in front": lambda s: (
        s.both(lambda videos: padded(videos, 0, 0)[:, ::-1], mask=~s.real[:, ::-1]),
        "invert it",
        s.call(),
    ),
    "(T, 1)": lambda s: (s.both(lambda videos: np.array(videos[0])[:, None]), "put it in a list", s.call()),
    "one-hot (T, C)": lambda s: (s.both(lambda videos: np.eye(11)[videos[0]]), "its argmax", s.call()),
    "one-hot (C, T)": lambda s: (s.both(lambda videos: np.eye(11)[videos[0]].T), "its argmax", s.call()),
    "(T, B)": lambda s: (s.both(lambda videos: padded(videos, -100).T, ignore=[-100]), "transpose", s.call()),
    "(T, B) of a large batch": lambda s: (s.both(lambda videos: padded(videos * 30, 0).T[:200]), "transpose", s.call()),
    "T tuples": lambda s: (s.both(as_tuples, ignore=[-100]), "DataLoader", s.call()),
    "T tuples of one": lambda s: (s.both(lambda videos: [(label,) for label in videos[0]]), "in a list", s.call()),
    "truths count from 1": lambda s: (
        s.call(truths=counted_from_one(s), predictions=s.logits, class_axis=2, background=[11]),
        "subtract 1",
        s.call(predictions=s.logits, class_axis=2),
    ),
    "a named class has no column": lambda s: (
        s.renamed("background", predictions=[scores[:, :10] for scores in s.logits], class_axis=2, classes=GTEA),
        "columns for the ids 0 to 9",
        s.renamed("background", predictions=s.logits, class_axis=2, classes=GTEA),
    ),
    "argsort": lambda s: (s.call(predictions=[np.argsort(-x) for x in s.logits], class_axis=2), "argsort", s.call()),
    "named columns, true ids": lambda s: (
        call := s.call(predictions=named_scores(s, sorted(GTEA)), class_axis=2),
        "`classes=`",
        call | {"classes": GTEA},
    ),
    "Background": lambda s: (
        s.renamed("Background"),
        r"background=\['Background'\]",
        s.renamed("Background", background=["Background"]),
    ),
    "bg": lambda s: (s.renamed("bg", dataset="gtea"), r"background=\['bg'\]", s.renamed("bg", background=["bg"])),
    "BG among classes": lambda s: (
        s.call(background=None, classes=[*GTEA[:-1], "BG"]),
        r"background=\['BG'\]",
        s.call(background=["BG"], classes=[*GTEA[:-1], "BG"]),
    ),
    "a video is all ignored": lambda s: (
        with_ignored_video(s),
        r"truths\[7\]: every frame is ignored",
        with_ignored_video(s, mask=[*(np.ones(len(truth)) for truth in s.truths), np.zeros(30)]),
    ),
    "a video is all ignored, by name": lambda s: (
        s.both(lambda videos: [*videos, [11] * 30], ignore=["blurred"], classes=[*GTEA, "blurred"]),
        "every frame is ignored",
        s.call(),
    ),
    "bcn without padding": lambda s: (
        s.renamed("action_start", protocol="bcn"),
        'dataset="50salads"',
        s.renamed("action_start", protocol="bcn", dataset="50salads"),
    ),
    "asrf, no dataset": lambda s: (
        s.call(protocol="asrf"),
        "`dataset=`",
        s.call(protocol="asrf", dataset="gtea"),
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_batch_that_cannot_be_meant(split, mistake):
    call, remedy, mended = MISTAKES[mistake](split)
    evaluator = evaluator_for(call)
    before = pickle.dumps(evaluator)
    with pytest.raises(harness.InputError, match=remedy):
        update(evaluator, call)
    assert pickle.dumps(evaluator) == before
    assert harness.score(**mended) == pytest.approx(split.right)


def test_a_name_that_comes_again(split):
    evaluator = harness.Evaluator(background=[10])
    evaluator.update(split.truths[:4], split.guesses[:4], videos=range(4))
    with pytest.raises(harness.InputError, match="index in the dataset and not in the batch"):
        evaluator.update(split.truths[4:], split.guesses[4:], videos=range(3))
    with pytest.raises(harness.InputError, match=r"Call `reset\(\)`"):
        evaluator.update(split.truths[::-1], split.truths[::-1], videos=range(7)[::-1])
    evaluator.update(split.truths[4:], split.guesses[4:], videos=range(4, 7))
    assert evaluator.compute() == split.right


def test_in_a_merge_the_first_prediction_of_a_name_counts(split):
    first, second = harness.Evaluator(background=[10]), harness.Evaluator(background=[10])
    first.update(split.truths[:4], split.guesses[:4], videos=range(4))
    second.update(split.truths[3:], [split.truths[3], *split.guesses[4:]], videos=range(3, 7))
    assert first.merge(second).compute() == split.right


@pytest.mark.parametrize(
    "model",
    [
        lambda truth, random: random.normal(size=(len(truth), 11)),
        lambda truth, random: np.zeros((len(truth), 11)),
        lambda truth, random: random.integers(0, 2, (len(truth), 11)),
        lambda truth, random: np.eye(11)[np.add(truth, 1) % 11],
        lambda truth, random: np.eye(11)[[4] * len(truth)],
    ],
    ids=["random", "all zero", "many ties", "permuted", "one class"],
)
def test_a_poor_model_is_scored(split, model):
    random = np.random.default_rng(0)
    logits = [model(truth, random) for truth in split.truths]
    right = np.concatenate([scores.argmax(axis=1) for scores in logits]) == np.concatenate(split.truths)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", harness.InputWarning)
        scores = harness.score(**split.call(predictions=logits, class_axis=2))
    assert scores["acc"] == pytest.approx(100 * right.mean())


@pytest.mark.parametrize("frames", [1, 2, 5])
def test_many_short_videos_as_lists_of_lists(frames):
    truths, guesses = np.random.default_rng(0).integers(0, 3, (2, 300, frames))
    with pytest.raises(harness.InputError, match="lists of lists"):
        harness.score(truths, guesses, background=[])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore" if frames == 1 else "error")
        scores = harness.score(truths.tolist(), guesses.tolist(), background=[])
    assert scores["acc"] == pytest.approx(100 * np.mean(truths == guesses))
    assert harness.score(truths, guesses, background=[], videos=range(300)) == scores


@pytest.mark.parametrize(
    ("scores", "axis"),
    [
        (lambda s: named_scores(s, sorted(GTEA)), 1),
        (lambda s: [frame.T for frame in named_scores(s, GTEA[::-1])], 0),
        (lambda s: [pd.DataFrame(scores).iloc[:, ::-1] for scores in s.logits], 1),
        (lambda s: [pd.DataFrame(scores).add_prefix("p") for scores in s.logits], 1),
        (lambda s: [pd.DataFrame(scores) for scores in s.logits], 1),
    ],
    ids=["names", "names of rows", "ids", "p0 to p10", "no headings"],
)
def test_a_data_frame_says_which_class_each_score_is_of(split, scores, axis):
    frames = scores(split)
    assert harness.score(split.truths, frames, classes=GTEA, class_axis=axis + 1) == split.right
    truths, predictions = ({f"v{at}": video for at, video in enumerate(side)} for side in (split.truths, frames))
    dataset = {"ground_truth": truths, "classes": GTEA, "background": ["background"]}
    board = harness.run(datasets=[dataset], models={"m": {"predictions": predictions, "class_axis": axis}}).leaderboard
    assert board.loc[0, list(split.right)].to_dict() == pytest.approx(split.right)


@pytest.mark.parametrize(
    ("truth", "prediction"),
    [
        ([0, 0, 1, 1], ["0", "0", "1", "0"]),
        (["0", "00", "1.0", b"1"], [0.0, 0.0, 1.0, 0.0]),
        ([False, False, True, True], [0, 0, 1, 0]),
        (["0", "0", "cut", "cut"], [0, 0, "Cut\n", 0]),
    ],
)
def test_score_and_run_agree_on_what_a_label_is(truth, prediction):
    dataset = {"ground_truth": {"v": truth}, "background": ["0"]}
    board = harness.run(datasets=[dataset], models={"m": {"predictions": {"v": prediction}}}).leaderboard
    scores = harness.score([truth], [prediction], background=["0"])
    assert scores["acc"] == 75
    assert board.loc[0, list(scores)].to_dict() == pytest.approx(scores)


def test_a_label_a_second_is_not_taken_for_25():
    truth, late = np.repeat([0, 1], [1000, 1400]), np.repeat([0, 1], [1100, 1300])
    keywords = {"protocol": "phase-relaxed", "dataset": "cholec80"}
    with pytest.raises(harness.InputError, match="`fps=1` for a label a second"):
        harness.Evaluator(**keywords, fps=25).update([truth], [late])
    with pytest.raises(harness.InputError, match="last 60,000 s on average"):
        harness.score([truth.repeat(25)], [late.repeat(25)], **keywords, fps=1)
    right = pytest.approx(100 * (2400 - 90) / 2400)  # 10 of the 100 late seconds are forgiven
    assert harness.score([truth], [late], **keywords, fps=1)["acc"] == right
    assert harness.score([truth.repeat(25)], [late.repeat(25)], **keywords, fps=25)["acc"] == right


def test_ids_of_a_dataset_that_merges_classes():
    with pytest.raises(harness.InputError, match="merges classes into 12 by their names, but the ids run to 18"):
        harness.Evaluator(dataset="50salads-eval").update([[17, 0, 2, 18]], [[17, 2, 2, 18]])
    with pytest.raises(harness.InputError, match="the ids run to 2"):
        harness.score([[0, 2]], [[2, 2]], dataset="50salads-eval")
    fine = ["cut_tomato", "add_oil", "cut_cheese"]
    assert harness.score([[0, 2]], [[2, 2]], dataset="50salads-eval", classes=fine)["acc"] == 100
    assert harness.score([[0, 2]], [[2, 2]], dataset="50salads-eval", merge={})["acc"] == 50
    assert harness.score([[0, 4, 4, 11]], [[0, 4, 8, 11]], dataset="50salads-eval")["acc"] == 75


@pytest.mark.parametrize(
    ("dataset", "protocol", "meant"),
    [
        ("50salad", "bcn", "50salads"),
        ("50salad", "asrf", "50salads"),
        ("50salads_eval", "mstcn", "50salads-eval"),
        ("brekfast", "cte", "breakfast"),
    ],
)
def test_a_misspelt_dataset_that_would_give_other_scores(dataset, protocol, meant):
    with pytest.raises(harness.InputError, match=f"Did you mean `{meant}`"):
        harness.Evaluator(protocol=protocol, dataset=dataset)


@pytest.mark.parametrize(
    ("truth", "keys", "settled_by"),
    [
        (["Background", "cut"], {}, {"background": []}),
        (["bg", "cut"], {}, {"background": ["bg"]}),
        ([-1, 0], {"background": []}, {"ignore": [-1]}),
        ([0] * 1200 + [1] * 1200, {"fps": 25, "expect": {"seconds_a_video": 2450}}, {"fps": 1}),
    ],
)
def test_run_asks_the_same_of_a_truth_in_memory(truth, keys, settled_by):
    def run(**settings):
        model = {"predictions": {"v": [truth[-1]] * len(truth)}}
        return harness.run(datasets=[{"ground_truth": {"v": truth}, **settings}], models={"m": model})

    with pytest.raises(harness.InputError, match=next(iter(settled_by))):
        run(**keys)
    assert run(**keys | settled_by).leaderboard["acc"].item() == (100 if "ignore" in settled_by else 50)
