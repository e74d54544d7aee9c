"""How rows with times become frames: rounding, clocks, dates, images, open ends, confidences and regions."""

import json

import pytest

from tests.inputs.test_readers import INTERVALS
from tests.support.helpers import decoded, lines, names, one_video, write, write_benchmark, write_yaml

SECONDS = {"columns": ["start", "end", "label"], "unit": "seconds"}
MOMENTS = {"columns": ["frame", "label"], "unit": "seconds"}
DATED = {"extent": "annotated"}
GAPS = {"gaps": "background"}


def truth(rows, frames, keys, fps=1, info=None, file="v.txt", **dataset):
    """One video, with a prediction of so many frames."""
    write(f"truth/{file}", rows)
    write("ours/v.txt", lines("c" * frames))
    source = {"path": "truth/" + file.replace("v.", "{video}."), **keys}
    dataset |= {"video_info": str(write("info.csv", info))} if info else {}
    write_yaml("d.yaml", root=".", fps=fps, ground_truth=source, background=[], classes=names("abc."), **dataset)
    write_benchmark({"ours": "ours"}, datasets=["d.yaml"])


@pytest.mark.parametrize(
    ("rows", "keys", "fps", "drawn"),
    [
        ("0,1.6,add\n1.6,3.4,boil", SECONDS, 1, "aab"),
        ("0,1.6,add\n1.6,3.9,boil", SECONDS | {"round": "down"}, 1, "abb"),
        ("0.9,1.1,add\n3.3,3.4,boil", SECONDS | GAPS | {"round": "outward"}, 1, "aa.b"),
        ("0,1.6,add\n1.6,3,boil", SECONDS | {"round": "outward", "overlap": "later"}, 1, "abb"),
        # As floats, these products fall just short of 14.5 and 29, and just past 7.
        ("0,0.145,add\n0.145,0.2,boil", SECONDS, 100, "a" * 15 + "b" * 5),
        ("0,0.29,add\n0.29,0.3,boil", SECONDS | {"round": "down"}, 100, "a" * 29 + "b"),
        ("0,0.07,add\n0.07,0.08,boil", SECONDS | {"round": "outward"}, 100, "a" * 7 + "b"),
        ("00:00;00:58,5;add\n00:58,5;1:00;boil\n1:00;0:01:01;add", SECONDS, 2, "a" * 117 + "bbbaa"),
        ("0:00-0:02 add\n0:02-0:03 boil", SECONDS | {"columns": ["range", "label"]}, 1, "aab"),
        (
            "v/img_001.PNG add\nv/img_002.PNG add\nv/img_003.PNG boil",
            {"columns": ["frame", "label"], "first_frame": 1},
            1,
            "aab",
        ),
        ("first,last,what\n0.jpg,2.jpg,add\n2.jpg,3.jpg,boil", INTERVALS, 1, "aab"),
        ("1700000000.6,1700000000.745,add\n1700000000.745,1700000000.8,boil", SECONDS | DATED, 100, "a" * 15 + "b" * 5),
        ("2024-02-29 23:59:59,add\n2024-03-01 00:00:00,add\n2024-03-01 00:00:01,boil", MOMENTS | DATED, 1, "aab"),
        (
            "2024-01-01T10:00:02+01:00,2024-01-01T09:00:03Z,boil\n2024-01-01T09:00:00.0Z,2024-01-01T09:00:02Z,add",
            SECONDS | DATED,
            1,
            "aab",
        ),
        (
            "0,4,add,.5\n1,2,boil,.9\n2,5,cut,-1\n3,4,boil,.5",
            INTERVALS | {"columns": ["start", "end", "label", "confidence"], "overlap": "confident"},
            1,
            "abaac",
        ),
    ],
)
def test_times_become_frames(cli, rows, keys, fps, drawn):
    truth(rows, len(drawn), keys, fps)
    assert decoded()[0] == names(drawn)
    assert cli("check", "bench.yaml").err == ""


@pytest.mark.parametrize(
    ("rows", "keys", "message"),
    [
        ("0:00,0:03,add", INTERVALS, "Set `unit: seconds`"),
        ("cam2_0.jpg,cam2_3.jpg,add", INTERVALS, "an image's name with one number"),
        ("0.jpg,3.jpg,add", SECONDS, "Remove `unit`"),
        ("1700000000,1700000003,add", SECONDS, "set `extent: annotated`"),
        ("2024-01-01 10:00:00,2024-01-01 10:00:03,add", SECONDS, "set `extent: annotated`"),
        ("1700000000,1700000002,add\n2,3,boil", SECONDS | DATED, 'v.txt:2: "2" is no date or Unix time'),
        ("0.1,0.2,add", SECONDS, "none of its rows covers a frame"),
        ("0,3,add", INTERVALS | {"round": "down"}, "`round` turns times into frames"),
        ("0,3,add", INTERVALS | {"overlap": "confident"}, "the role `confidence`"),
        ("0,add\n2,boil", MOMENTS | {"lasts": "next"}, "Give it in the dataset's `video_info`"),
        ("0,add\n2,boil", MOMENTS | {"lasts": "nxt"}, "a number of frames, or `next`"),
        ("0,add\n2,boil", MOMENTS, "its last row's length is a guess"),
    ],
)
def test_a_time_that_cannot_be_placed(refused, rows, keys, message):
    truth(rows, 3, keys)
    assert message in refused()


def test_a_guessed_end_is_not_hidden_by_align(refused):
    truth("0,add\n20,boil", 30, MOMENTS)
    write_benchmark({"ours": {"path": "ours", "align": "fit"}}, datasets=["d.yaml"])
    assert "its last row's length is a guess" in refused()


def test_an_open_last_row_hides_no_wrong_unit(refused):
    keys = {"columns": ["frame", "label"], "lasts": "next"}
    truth("0,add\n1,boil\n3,add", 100, keys, info="video,frames\nv,100")
    write("ours/v.txt", "0,add\n2,boil\n4,add")
    write_benchmark({"ours": {"path": "ours", **keys}}, datasets=["d.yaml"])
    said = refused()
    assert "the first has frames 0 to 3, of 0 to 99. Check the truth's `unit`" in said
    assert "ours/v.txt: 5 frames, but the truth has 100. It ends far too soon" in said


def test_a_prediction_in_unix_times_starts_where_its_truth_does():
    truth("1700000000,1700000004,add", 4, SECONDS | DATED)
    write("ours/v.txt", "1700000001,1700000003,boil")
    write_benchmark({"ours": {"path": "ours", **SECONDS, **GAPS}}, datasets=["d.yaml"])
    assert decoded()[1] == names(".bb.")


@pytest.mark.parametrize(
    ("rows", "keys", "info", "drawn"),
    [
        ("2,add\n3,boil", MOMENTS | GAPS | {"lasts": "next"}, "video,frames\nv,9", "..abbbbbb"),
        ("0,add\n1,add\n2,add\n5,boil", MOMENTS | {"lasts": "next"}, "video,frames\nv,7", "aaaaabb"),
        ("0,1.5,add", SECONDS | GAPS | {"round": "down"}, "video,seconds\nv,0:03.7", "a.."),
        ("0,3,add\n5,9,boil", INTERVALS | GAPS, "video,start,end\nv,2,7", "a..bb"),
        ("2,4,add\n4,6,boil", INTERVALS, "video,start,end\nv,2,6", "aabb"),
        ("3,4,add", INTERVALS | GAPS | {"end": "inclusive", "first_frame": 1}, "video,start,end\nv,2,5", ".aa."),
        ("1,2,add", INTERVALS | GAPS | {"stride": 2}, "video,start,end\nv,1,3", "aa.."),
        (lines("aabbc"), {}, "video,start,end\nv,1,4", "abb"),
        ("0,add\n1,boil", MOMENTS | {"lasts": "next"}, "video,start,end\nv,3,6", "bbb"),
        ("start,end,label", INTERVALS | GAPS, "video,frames\nv,3", "..."),
    ],
)
def test_video_info_says_which_frames_there_are(cli, rows, keys, info, drawn):
    truth(rows, len(drawn), keys, info=info, splits=["v"])
    assert decoded()[0] == names(drawn)
    assert cli("check", "bench.yaml").err == ""


def test_predictions_of_whole_videos_are_not_fitted_to_a_region(refused):
    truth("0,40,add", 40, INTERVALS, info="video,start,end\nv,2,40")
    assert "must hold only the part between `start` and `end`" in refused()


def test_a_video_without_its_own_info_file_is_refused(refused):
    truth("0,3,add", 3, INTERVALS, video_info="about/{video}.csv")
    assert "about/v.csv: cannot be read" in refused()
    write("about/v.csv", "frames,fps\n3,1")
    assert decoded()[0] == names("aaa")


@pytest.mark.parametrize("shared", [True, False])
def test_an_empty_list_is_all_gaps_only_where_a_split_names_its_video(refused, shared):
    videos = {"v": [], "w": [[0, 3, "add"]]}
    write("all.json", json.dumps(videos))
    write("truth/w.json", json.dumps(videos["w"]))
    write("ours/w.txt", lines("abb"))
    keys = INTERVALS | GAPS | ({"path": "all.json", "rows": "{video}"} if shared else {})
    truth("[]", 3, keys, info="video,frames\nv,3\nw,3", file="v.json", splits=["v", "w"])
    assert decoded()[0] == names("...")
    truth("[]", 3, keys, file="v.json", splits=["v", "w"])
    assert "has no interval, so its length is not known" in refused()
    truth("[]", 3, keys, info="video,frames\nv,3\nw,3", file="v.json")
    assert "there is no row for v. Either nothing happens there, or the labels are withheld" in refused()


def test_a_prediction_without_intervals_is_all_gaps():
    one_video("aab", '{"v": []}', "all.json", path="ours/all.json", rows="{video}", **INTERVALS, **GAPS)
    assert decoded()[1] == names("...")


@pytest.mark.parametrize(("frames", "tolerance"), [(100, 16), (1000, 20)])
def test_the_default_tolerance(refused, frames, tolerance):
    one_video("a" * frames, lines("b" * (frames + tolerance)), align="fit")
    assert len(decoded()[1]) == frames
    one_video("a" * frames, lines("b" * (frames + tolerance + 1)), align="fit")
    assert f"past the `tolerance` of {tolerance}" in refused()
