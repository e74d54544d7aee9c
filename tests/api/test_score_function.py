import numpy as np
import pandas as pd
import pytest

import harness
from tests.support import reference
from tests.support.drawn import PROTOCOLS
from tests.support.helpers import GUESS, SCORES, TRUTH, ids, names, one_video, scores_of, write_yaml

TRUE, GUESSED = list(TRUTH[1].values()), list(GUESS[1].values())
FORMS = {
    "lists of names": (names, {}),
    "arrays of names": (lambda drawn: np.array(names(drawn)), {}),
    "series": (lambda drawn: pd.Series(names(drawn)), {}),
    "lists of ids": (ids, {"background": [3]}),
    "bytes": (lambda drawn: np.array(ids(drawn), np.uint8), {"background": np.array([3])}),
    "floats": (lambda drawn: np.array(ids(drawn), float), {"background": 3}),
    "batches of one": (lambda drawn: np.array([ids(drawn)]), {"background": [3]}),
}


@pytest.mark.parametrize("protocol", ["mstcn", "ltcontext", "fact"])
@pytest.mark.parametrize("form", FORMS)
def test_names_and_ids_in_any_container(form, protocol):
    convert, options = FORMS[form]
    scores = harness.score(map(convert, TRUE), map(convert, GUESSED), protocol=protocol, **options)
    expected = reference.scores(SCORES, list(zip(TRUE, GUESSED, strict=True)), PROTOCOLS[protocol])
    assert scores == pytest.approx(dict(zip(SCORES, expected, strict=True)))


def test_padding_is_dropped_only_where_the_protocol_says():
    videos = [["SIL", "cut"]], [["cut", "cut"]]
    write_yaml("mine.yaml", drop=["padding"])
    edits = [harness.score(*videos, padding=["SIL"], protocol=name)["edit"] for name in ("mstcn", "bcn", "mine.yaml")]
    assert edits == [50, 100, 100]


def test_half_rate_output_is_taken_as_run_takes_it():
    assert harness.score([[0, 0, 1]], [[0, 0, 1, 1]], background=[])["acc"] == 100


@pytest.mark.parametrize(
    ("truths", "predictions", "options", "message"),
    [
        ([[0, 1]], [[0, 1]], {}, "say which are background"),
        ([["0", "1"]], [["0", "1"]], {}, "say which are background"),
        ([["a", "b"]], [[0, 1]], {"background": []}, "names and ids are mixed"),
        ([["a", "b"]], [["0", "1"]], {"background": []}, "names and ids are mixed"),
        ([[0, 1]], [[0, 1]], {"background": ["background"]}, "background: names and ids are mixed"),
        ([["a", "b"]], [["a", "b"]], {"ignore": [1]}, "ignore: names and ids are mixed: it has 1"),
        ([[0, 1]], [[0, 1]], {"background": [], "merge": {"both": ["a", "b"]}}, "merge: names and ids are mixed"),
        ([["a", "b"]], [["a", 1]], {}, "predictions: names and ids are mixed"),
        ([[0, 2]], [[0, 1]], {"classes": ["a", "b"]}, "truths: `classes` lacks 2"),
        ([[0, 1]], [[0, 1]], {"classes": ["1", "2"]}, "as one class's name and as another's id"),
        ([["Cut", "cut"]], [["cut", "cut"]], {}, "letter case"),
        ([["cut_up", "a"]], [["cut up", "a"]], {}, "'cut_up' and 'cut up' differ only in"),
        ([[0, 1]], [[0, 1]], {"protocol": "phase-relaxed", "fps": 1, "background": []}, "needs their order"),
        ([["a", "pading"]], [["a", "a"]], {"ignore": ["padding"]}, "ignore: no true frame is 'padding'"),
        ([["a", "Idle"]], [["a", "a"]], {"background": ["idle"]}, "but some are 'Idle'"),
        ([["action_start"]], [["a"]], {"protocol": "asrf"}, "dataset="),
        ([["a", "b"]], [["a"]], {}, r"predictions\[0\]: 1 frames, but the truth has 2"),
        ([["a"], ["b"]], [["a"]], {}, "2 truths and 1 prediction"),
        ([], [], {}, "0 truths"),
        (["a", "b"], ["a", "b"], {}, "put it in a list"),
        ([0, 1], [0, 1], {"background": []}, "put it in a list"),
        ([[]], [[]], {}, "is empty"),
        ([[0, 1]], [np.eye(2)], {"background": []}, "argmax"),
        ([[0, 1]], [[0.2, np.nan]], {"background": []}, "no name or id"),
        ([["a", "b"]], [["a", None]], {}, "no name or id"),
        ({"v": ["a"]}, {"v": ["a"]}, {}, "must be a list of videos"),
        ([["a"]], [["a"]], {"protocol": "ms-tcn"}, "Did you mean `mstcn`"),
    ],
)
def test_refusals(truths, predictions, options, message):
    with pytest.raises(harness.InputError, match=message):
        harness.score(truths, predictions, **options)


def test_asrf_thins_50salads_when_told_the_dataset():
    assert harness.score([list("aaaa")], [list("abab")], protocol="asrf", dataset="50Salads")["acc"] == 100


def test_labels_are_resolved_as_in_files():
    one_video("aa", "Add\nadd\n", dataset={"mapping": None, "background": []})
    with pytest.warns(harness.InputWarning, match="equals the truth"):
        assert scores_of()[-1] == harness.score([["add", "add"]], [["Add", "add"]])["acc"] == 100


@pytest.mark.parametrize("video", [np.array([[0], [0], [1]]), np.eye(3)[[0, 0, 1, 2]], np.eye(3)[[0, 0, 1, 2]].T])
def test_one_video_without_its_outer_list_is_refused(video):
    with pytest.raises(harness.InputError, match="If they are one"):
        harness.score(video, video, background=[])


@pytest.mark.filterwarnings("error::harness.InputWarning")
@pytest.mark.parametrize(
    ("truth", "prediction", "background"),
    [
        (["a\n", "a", "bg\n"], ["a", "a", "b"], ["bg"]),
        (["0", "0", "1"], ["0.0", "0", "2"], ["1.0"]),
        (np.array([b"a", b"a", b"bg"]), ["a", "a", "b"], "bg\n"),
        ([0, 0, -1], [0, 0, 1], [-1]),
    ],
)
def test_one_label_in_several_spellings(truth, prediction, background):
    scores = harness.score([truth], [prediction], background)
    assert scores == pytest.approx({"f1_10": 200 / 3, "f1_25": 200 / 3, "f1_50": 200 / 3, "edit": 50, "acc": 200 / 3})


@pytest.mark.filterwarnings("error::harness.InputWarning")
def test_ignore_comes_before_merge_and_further_metrics_come_last():
    merge = {"cut": ["slice", "dice"]}
    scores = harness.score(
        [["slice", "dice", "add"]], [["dice", "add", "add"]], ignore=["dice"], merge=merge, metrics=["f1_75"]
    )
    assert list(scores.items()) == [(name, 100) for name in [*SCORES, "f1_75"]]


def test_a_batch_with_time_first_is_refused():
    batch = np.repeat([[0, 1, 1], [1, 1, 2]], 40, axis=0)
    with pytest.raises(harness.InputError, match="batch_first"):
        harness.score(batch, batch, background=[])
