"""Input that has a defined score, but is probably a mistake, is never scored in silence."""

import pytest

from tests.inputs.test_readers import INTERVALS, SECONDS
from tests.support.helpers import lines, one_video, write

ROWS = {"columns": ["frame", "label"]}


@pytest.mark.parametrize(
    ("content", "keys", "warning"),
    [
        ("start,end,score\n0,25,1", INTERVALS, 'the column "score" was read as the label'),
        ("start,end,verb,label\n0,25,add,1", INTERVALS, 'the column "verb" was read as `label`'),
        ("start_sec,end_sec,label\n0,5,add", INTERVALS | {"gaps": "cut"}, "set `unit: seconds`"),
        ("startFrame,endFrame,label\n0,12.5,add", SECONDS, "remove `unit`"),
        ("start (ms),end (ms),label\n0,25,add", INTERVALS, "set `unit: milliseconds`"),
        ("".join(f"{frame},0\n" for frame in range(25) if frame not in (7, 8)), ROWS, "v.txt:7: most rows are a frame"),
        ('""\n' + lines("a" * 25), {}, "empty cells"),
        ('label\n""\n' + lines("a" * 25), {"columns": ["label"]}, "v.txt:2: empty cells"),
        ("0\n" + "1\n" * 25, {}, "such as pandas' 0"),
        ("start,end,label,score\n0,25,add,1", INTERVALS, None),
        ("frame,pred,gt\n0,0,1\n23,0,1\n24,0,1", ROWS, None),
        (lines("aa" + "b" * 24), {}, None),
    ],
)
def test_a_doubtful_prediction(cli, content, keys, warning):
    one_video("a" * 20 + "b" * 5, content, **keys)
    warnings = cli("check", "bench.yaml").err
    assert warning in warnings if warning else warnings == ""


@pytest.mark.parametrize(
    ("truth", "keys", "warning"),
    [
        ("add\nBG\nBG", {"background": None}, "set `background: [BG]`"),
        ("add\nBG\nBG", {"background": []}, None),
        ("add\n-100\n-100", {"background": []}, "list it under `ignore`"),
        ("add\nboil\n-100", {"background": [], "ignore": ["-100"]}, None),
    ],
)
def test_a_doubtful_class(cli, truth, keys, warning):
    one_video("a", lines("aaa"), dataset={"mapping": None, **keys})
    write("data/toy/groundTruth/v.txt", truth)
    warnings = cli("check", "bench.yaml").err
    assert warning in warnings if warning else warnings == ""


def test_a_truth_of_intervals_that_ends_before_its_video(cli):
    source = {"path": "groundTruth", "gaps": "background", **INTERVALS}
    one_video("a", lines("aaaabb"), dataset={"ground_truth": source}, align="fit")
    write("data/toy/groundTruth/v.txt", "1 4 add")
    assert "give their lengths in the dataset's `video_info`" in cli("check", "bench.yaml").err


def test_ids_of_another_mapping_score_below_chance(cli):
    one_video("a" * 500 + "b" * 500, "1\n" * 500 + "2\n" * 500)
    assert "below chance" in cli("check", "bench.yaml").err
