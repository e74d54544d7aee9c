"""What `harness.score` takes from a bundled dataset, and the scores that come with a warning."""

import numpy as np
import pandas as pd
import pytest

import harness
from tests.support.helpers import TOP

pytestmark = pytest.mark.filterwarnings("error::harness.InputWarning")
NAMES, IDS = ([["SIL", "cut"]], [["cut", "cut"]]), ([[0, 1]], [[1, 1]])


@pytest.mark.parametrize(
    ("videos", "keywords", "edit"),
    [
        (NAMES, {}, 100),
        (NAMES, {"padding": []}, 50),
        (IDS, {"classes": ["SIL", "cut"]}, 100),
        (IDS, {"padding": [0]}, 100),
        (IDS, {"padding": []}, 50),
        (IDS, {"protocol": "mstcn"}, 50),
    ],
)
def test_a_bundled_dataset_gives_its_padding_unless_a_keyword_does(videos, keywords, edit):
    assert harness.score(*videos, **{"protocol": "bcn", "dataset": "breakfast", **keywords})["edit"] == edit


def test_padding_that_cannot_be_known_is_asked_for():
    with pytest.raises(harness.InputError, match=r"drops SIL on breakfast.*`padding=`"):
        harness.score(*IDS, background=[], protocol="bcn", dataset="breakfast")
    with pytest.raises(harness.InputError, match='dataset="breakfast"'):
        harness.score(*NAMES, protocol="bcn")
    with pytest.raises(harness.InputError, match="Did you mean `breakfast`"):
        harness.score(*IDS, background=[], protocol="bcn", dataset="brekfast")


def test_evaluators_that_would_drop_other_padding_are_not_merged():
    with pytest.raises(harness.InputError, match="differ in `padding`"):
        harness.Evaluator(dataset="breakfast").merge(harness.Evaluator(dataset="breakfast", padding=[]))


def test_a_bundled_dataset_merges_names():
    videos = [["cut_tomato", "cut_cheese"]], [["cut_cheese", "cut_cheese"]]
    assert [harness.score(*videos, dataset="50salads-eval", merge=own)["acc"] for own in (None, {})] == [100, 50]


@pytest.mark.parametrize("dataset", ["50salads", "50salads-eval"])
def test_ties_among_clusters_fall_as_in_run(real, dataset):
    file = TOP.parent / "shared/synthetic/clusters/50salads-eval-free.csv"
    clusters = {video: rows.label.repeat(rows.end - rows.start) for video, rows in pd.read_csv(file).groupby("video")}
    truths = [(real / f"data/50salads/groundTruth/{video}.txt").read_text().split() for video in clusters]
    model = {"path": file, "columns": ["video", "start", "end", "label"], "end": "exclusive"}
    row = harness.run(root=real, datasets=[dataset], models={"m": model}, protocol="tw-finch").leaderboard.iloc[0]
    scores = harness.score(truths, clusters.values(), protocol="tw-finch", dataset=dataset, ignore=[-100])
    assert scores == pytest.approx({name: row[name] for name in scores})


LABELS = np.repeat([[0, 1, 2], [2, 2, 1], [1, 0, 0], [0, 2, 1]], 10, axis=1)
SQUARE = np.array([[0, 0, 0, 1]])


@pytest.mark.parametrize(
    ("truths", "predictions", "keywords", "said"),
    [
        (SQUARE, np.eye(4)[SQUARE] + np.eye(4) / 10, {"class_axis": 1}, "along the other axis"),
        ([["b", "a"]], [[0, 1]], {"protocol": "tw-finch"}, "alphabetical order"),
        ([["a"]], [["a"]], {"dataset": "lara"}, r"labels\[::4\]"),
    ],
)
def test_a_score_that_may_surprise_gets_a_warning(truths, predictions, keywords, said):
    with pytest.warns(harness.InputWarning, match=said):
        harness.score(truths, predictions, background=[], **keywords)


def test_square_scores_on_the_right_axis_get_none():
    assert harness.score(SQUARE, np.eye(4)[SQUARE], background=[], class_axis=2)["acc"] == 100


@pytest.mark.parametrize("video", [LABELS[0], LABELS[0].astype(str), LABELS[0].tolist()])
def test_one_video_alone_is_one_problem(video):
    with pytest.raises(harness.InputError, match="must be a list of videos") as caught:
        harness.score(video, video, background=[])
    assert len(caught.value.problems) == 1


def test_ids_are_told_why_a_dataset_cannot_give_their_background():
    with pytest.raises(harness.InputError, match="Ids have no names unless `classes` gives them"):
        harness.score(*IDS, dataset="gtea")
    assert harness.score(*IDS, dataset="gtea", classes=["background", "cut"])["edit"] == 100


def test_a_background_that_a_dataset_gives_by_its_id_is_found_among_classes():
    assert harness.score(*NAMES, dataset="egoprocel", classes=["SIL", "cut"])["edit"] == 100
    with pytest.raises(harness.InputError, match="`classes=`"):
        harness.score(*NAMES, dataset="egoprocel")


@pytest.mark.parametrize("group", [["c"], ["a", "b"]])
def test_a_group_may_name_a_coarse_class_or_all_its_members(group):
    keywords = {"merge": {"c": ["a", "b"]}, "groups": {"g": group}, "metrics": ["acc_class_g"]}
    assert harness.score([["a", "b", "d"]], [["b", "d", "d"]], **keywords)["acc_class_g"] == 50


def test_a_wrong_class_axis_is_one_problem():
    with pytest.raises(harness.InputError, match="seems to name the frames") as caught:
        harness.score(LABELS, np.eye(3)[LABELS], background=[], class_axis=1)
    assert len(caught.value.problems) == 1
