"""Predictions and truths of different lengths: what is refused, and which remedy is offered."""

import pytest

from tests.inputs.test_readers import INTERVALS
from tests.support.helpers import decoded, lines, names, one_video, write, write_benchmark, write_yaml

SECONDS = {"columns": ["start", "end", "label"], "unit": "seconds"}


def lengths(true, predicted, truth=None, first="add", **keys):
    """Videos of these lengths. `truth` is the keys of a truth whose one interval each `true` gives."""
    write_yaml(
        "toy.yaml",
        root=".",
        fps=25,
        background=[],
        classes=["add", "cut"],
        ground_truth={"path": "truth", **(truth or {})},
    )
    for video, (frames, guessed) in enumerate(zip(true, predicted, strict=True)):
        write(f"truth/v{video}", f"{frames} add" if truth else "add\n" * frames)
        write(f"pred/v{video}", f"{first}\n" + "add\n" * (guessed - 1))
    write_benchmark({"ours": {"path": "pred", **keys}})


REMEDIES = ["stride", "align: fit", "align: resample", "extent", "video_info", "`unit`"]
GAPS = INTERVALS | {"gaps": "idle"}


@pytest.mark.parametrize(
    ("true", "predicted", "truth", "remedy"),
    [
        ([100, 201], [50, 101], None, "stride"),
        ([50, 101], [100, 202], None, "stride"),
        ([100, 200, 300], [97, 199, 298], None, "align: fit"),
        ([100, 200, 300], [60, 120, 180], None, "align: resample"),
        ([100, 200, 300], [64, 64, 64], None, "align: resample"),
        ([100, 200, 300], [100, 100, 300], None, None),
        ([100, 200, 300], [50, 100, 70], None, None),
        ([100, 200, 300], [100, 190, 300], None, None),
        (["100 200", "200 400"], [100, 200], GAPS, "extent"),
        (["3 200", "5 400"], [197, 395], GAPS, "extent"),
        (["100 200", "50 400"], [230, 410], GAPS | {"extent": "annotated"}, "extent"),
        (["0 200", "0 400"], [210, 404], GAPS, "video_info"),
        (["0 4000", "0 8000"], [100, 200], INTERVALS, "`unit`"),
        (["0 3700"], [100], GAPS, "`unit`"),
        (["0 4", "0 8"], [100, 200], INTERVALS, "`unit`"),
    ],
)
def test_only_a_remedy_that_explains_every_file_is_named(refused, true, predicted, truth, remedy):
    lengths(true, predicted, truth)
    message = refused()
    assert [each for each in REMEDIES if each in message] == ([remedy] if remedy else [])


@pytest.mark.parametrize(
    ("predicted", "keys", "refusal"),
    [
        ([50, 100, 150], {"align": "resample"}, None),
        ([64, 64, 64], {"align": "resample"}, None),
        ([100, 150, 150], {"align": "resample"}, None),
        ([100, 120, 300], {"align": "resample"}, "pred/v1: 120 frames, but"),
        ([100, 150, 225], {"align": "resample"}, "pred/v0: 100 frames, but"),
        ([100, 188, 300], {"align": "fit"}, "pred/v1: 188 frames, but"),
        ([101, 201, 301], {"align": "fit", "first": "0"}, "set `header: true`"),
        ([101, 201, 301], {"align": "keep", "first": "cut"}, 'first line, "cut", is a header'),
    ],
)
def test_an_adjustment_hides_no_damage(cli, predicted, keys, refusal):
    lengths([100, 200, 300], predicted, **keys)
    said = cli("check", "bench.yaml", status=2 if refusal else 0).err
    assert refusal in said if refusal else said.count("warning: ") == said.count("equals the truth")


def table_truth(rows, prediction, length=None, **keys):
    write("truth/v.txt", rows)
    write("ours/v.txt", lines(prediction))
    info = {"video_info": str(write("info.csv", f"video,frames\nv,{length}\n"))} if length else {}
    write_yaml("d.yaml", root=".", ground_truth={"path": "truth", **keys}, background=[], **info)
    write_yaml("bench.yaml", datasets=["d.yaml"], models={"ours": "ours"})


@pytest.mark.parametrize(("rows", "drawn"), [("0,add\n4,boil\n5,add", "aaaabaaaa"), ("0,add\n4,boil", "aaaab")])
def test_the_last_change_lasts_to_the_videos_end(cli, refused, rows, drawn):
    table_truth(rows, "b" * len(drawn), len(drawn), columns=["frame", "label"])
    assert decoded()[0] == names(drawn)
    assert cli("check", "bench.yaml").err == ""
    one_video(drawn, rows, columns=["frame", "label"])
    assert "set `lasts: next`" in refused()
    one_video(drawn, rows, columns=["frame", "label"], lasts="next")
    assert decoded()[1] == names(drawn)
    one_video(drawn, rows, columns=["frame", "label"], align="fit", tolerance=len(drawn))
    assert decoded()[1] == names(drawn)


def test_gaps_after_the_last_change_need_lasts(refused):
    table_truth("0,add\n4,boil\n5,add", "b" * 9, 9, columns=["frame", "label"], gaps="cut")
    assert "If it lasts to the video's end, set `lasts: next`" in refused()
    table_truth("0,add\n4,boil\n5,add", "b" * 9, 9, columns=["frame", "label"], gaps="cut", lasts="next")
    assert decoded()[0] == names("aaaabaaaa")


def test_a_last_row_does_not_hide_a_file_that_stops_early(refused):
    table_truth("0,add\n2,boil", "a" * 20, 20, columns=["frame", "label"])
    assert "its last row starts at frame 2 of 20" in refused()
    table_truth("0,add\n1,boil\n2,add", "a" * 4, 4, columns=["frame", "label"])
    assert "has 3 frames, but `video_info` says 4" in refused()


@pytest.mark.parametrize(("length", "cause"), [(20, "the dataset's `video_info`"), (None, "last interval")])
def test_no_stride_is_advised_for_a_truth_that_ends_early(refused, length, cause):
    table_truth("0,10,add\n12,20,boil", "a" * 40, length, **INTERVALS, gaps="cut")
    assert cause in refused()
    assert "stride" not in refused()


def test_changes_on_both_sides_give_no_video_an_end(refused):
    table_truth("0,add\n4,boil", "", columns=["frame", "label"])
    write("ours/v.txt", "0,add\n5,boil")
    write_yaml("bench.yaml", datasets=["d.yaml"], models={"ours": {"path": "ours", "columns": ["frame", "label"]}})
    assert "10 frames, but the truth has 8" in refused()


@pytest.mark.parametrize(
    ("true", "predicted", "truth", "advice", "false_advice"),
    [
        (["1 121", "1 81"], [120, 80], INTERVALS, "no row covers frame 0. If frames count from 1", "align"),
        (["1 121", "9 81"], [120, 80], GAPS, "set `first_frame: 1` on `ground_truth`", "align"),
        (["0 2.00", "0 1.20"], [3000, 2000], SECONDS, "a minute and ten seconds as 1:10", "stride"),
        (["0 2", "0 1"], [120, 80], INTERVALS, "the truth has 1.", "stride"),
        (["0 2:00:00", "0 1:20:00"], [3000, 2000], SECONDS, "1:10:00 is over an hour", "stride"),
        (["0:00 1:10"], [70], {"columns": ["start", "end", "label"]}, "set `unit: seconds` instead", "align"),
    ],
)
def test_advice_names_the_cause(refused, true, predicted, truth, advice, false_advice):
    lengths(true, predicted, truth)
    message = refused()
    assert advice in message
    assert false_advice not in message


def test_a_frame_0_that_every_truth_lacks_is_asked_about_even_if_lengths_agree(cli, refused):
    lengths(["1 121", "1 81"], [121, 81], GAPS)
    assert "truth: every video's rows start at frame 1" in refused()
    lengths(["1 121", "1 81"], [121, 81], GAPS | {"first_frame": 0})
    assert decoded()[0] == ["idle", *["add"] * 120]


@pytest.mark.parametrize("last_end", [30, 32])
@pytest.mark.parametrize("keys", [{}, {"align": "fit"}])
def test_a_prediction_with_one_more_row_gets_no_stride(refused, last_end, keys):
    table_truth("0,4,add\n4,8,boil", "", **INTERVALS)
    write("ours/v.txt", f"0,4,add\n4,8,boil\n8,{last_end},cut")
    write_benchmark({"ours": {"path": "ours", **INTERVALS, **keys}}, datasets=["d.yaml"])
    message = refused()
    assert [each for each in REMEDIES if each in message] == ["video_info"]


@pytest.mark.parametrize("keys", [{"align": "resample"}, {"columns": ["frame", "label"], "lasts": 1, "gaps": "cut"}])
def test_a_tolerance_limits_resample_and_gaps(refused, keys):
    content = "0,boil" if "gaps" in keys else "boil"
    one_video("aaaa", content, tolerance=3, **keys)
    assert len(decoded()[1]) == 4
    one_video("aaaa", content, tolerance=2, **keys)
    assert "past the `tolerance` of 2" in refused()
