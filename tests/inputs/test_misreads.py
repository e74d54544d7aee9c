"""Files that could be scored wrongly in silence, or whose fault could be blamed on something else."""

import os
import shutil
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pytest

import harness
from tests.inputs.test_readers import INTERVALS, saved
from tests.inputs.test_shapes import ACC, GUESS, accuracy, dataset
from tests.support.helpers import NAMES, decoded, ids, lines, names, one_video, write, write_benchmark, write_yaml


@pytest.mark.parametrize("path", ["truth/{video}.txt", "truth"])
def test_a_truth_file_never_drops_out_unsaid(cli, refused, path):
    dataset(ground_truth=path)
    os.rename("truth/v.txt", "truth/v.TXT")
    write("truth/README.md", "Labels")
    assert accuracy() == pytest.approx(ACC)
    assert cli("check", "bench.yaml").err == ""
    os.rename("truth/v.TXT", "truth/v.tsv")
    assert "were left out: v.tsv" in cli("check", "bench.yaml").err
    os.remove("truth/v.tsv")
    os.symlink("gone.txt", "truth/v.txt")
    assert "truth/v.txt: is a link to gone.txt, which leads nowhere" in refused()


def test_a_video_without_rows_is_not_left_out_unsaid(cli):
    dataset(ground_truth=str(write("all.json", '{"u": [0, 0, 0, 0, 1, 1, 1], "v": []}')))
    assert "there is no row for v" in cli("check", "bench.yaml").err


def test_an_epoch_that_is_a_broken_link_or_empty(cli, refused):
    dataset()
    shutil.copytree("pred", "runs/epoch-1/out")
    os.mkdir("runs/epoch-2")
    write_benchmark({"ours": "runs/epoch-{epoch}/out"})
    assert "epoch 2 has a folder, but no predictions" in cli("check", "bench.yaml").err
    os.symlink("gone", "runs/epoch-3")
    assert "epoch-3: is a link to gone" in refused()


@pytest.mark.parametrize(
    ("seeds", "is_warned"),
    [("1 2 10", False), ("a b", False), ("3fa2 x9k1", False), ("1 big1", True), ("s1 bigs1", True), ("a_1 b_1", True)],
)
def test_seeds_that_may_be_another_model(cli, seeds, is_warned):
    dataset()
    for seed in seeds.split():
        shutil.copytree("pred", f"net_{seed}")
    write_benchmark({"ours": "net_{seed}"})
    assert ("not named alike" in cli("check", "bench.yaml").err) == is_warned


@pytest.mark.parametrize(
    "first",
    [
        "0:00,0:02,ad",
        "0 2 ad",
        "0;2;add",
        "O,2,ad",
        "0o,2x,ad",
        ",,ad",
        "?,?,?",
        "0s,2s,first step",
        "0:00,0:01,a\nx,y,b",
        "add",
        "0,2",
    ],
)
def test_a_damaged_first_row_is_no_title(refused, first):
    one_video("aabb", f"{first}\n2,3,boil\n3,4,boil\n", **INTERVALS, gaps="cut")
    assert "v.txt:1: " in refused()


@pytest.mark.parametrize(
    "above", ["Video 1", "t0,t1,label", "Made 2024-01-05\nfrom,to,what", "Anfang,Schluss,Was", "s,e,y"]
)
def test_titles_and_headers_are_passed_over(above):
    one_video("aabb", f"{above}\n0,2,add\n2,4,boil\n", **INTERVALS)
    assert decoded()[1] == names("aabb")


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("end,start,label\n4,0,add", INTERVALS),
        ("start,end,rater,label\n0,4,1,0", INTERVALS),
        ("Unnamed: 0,frame,label\n0,0,0\n1,2,0", {"columns": ["frame", "label"]}),
        ("label,frame\nadd,0\nboil,2", {"columns": ["frame", "label"]}),
        ("label,video\nadd,v\nboil,v", {"columns": ["video", "label"]}),
        ("label,frame\n0,0\n2,1", {"columns": ["frame", "label"]}),
        ("frame,label\n0,0\n1,0\n2,0\n3,0", {"columns": ["label"]}),
    ],
)
def test_a_header_is_never_overruled_by_position(refused, content, columns):
    one_video("aabb", content, **columns)
    assert "v.txt:1: the column" in refused()


def test_a_file_that_can_be_cut_in_two_ways_needs_its_separator(refused):
    keys = {"columns": ["frame", "label"], "unit": "seconds", "dataset": {"fps": 2, "mapping": None, "background": []}}
    one_video("aabb", "0,0 x\n1,0 y\n", **keys)
    assert "`separator: ','` or `separator: space`" in refused()
    one_video("aabb", "0,0 add\n1,0 boil\n", separator="space", **keys)
    assert decoded()[1] == names("aabb")


def test_a_first_line_of_unknown_words_above_a_gap_gets_a_warning(cli):
    one_video("aabb", "O,two,ad\n2,4,boil\n", **INTERVALS, gaps="cut")
    assert "v.txt:1: " in cli("check", "bench.yaml").err


def test_a_stray_quote_swallows_no_row():
    one_video("aabb", '0,1,add,"so\n1,2,add,x\n2,4,boil,so"\n', **INTERVALS)
    assert decoded()[1] == names("aabb")


@pytest.mark.parametrize(
    ("content", "file", "keys", "warning"),
    [
        ("0,1\n1,1\n2,1\n3,1", "v.csv", {"columns": ["label"]}, "counts the rows, as an index does"),
        (",0\n0,0\n1,0\n2,1\n3,1", "v.csv", {"columns": ["label"]}, "counts the rows, as an index does"),
        ("1,0,0\n1,0,0\n0,1,0\n0,0,1", "v.csv", {"columns": ["label"]}, "Write `scores` for `label`"),
        (saved(np.argsort(-np.eye(4, dtype=int)[ids("aabb")])[None]), "v.npy", {"class_axis": 2}, "as argsort"),
        (lines("aaabb"), "v.txt", {"header": True}, '`header: true` passed over "add"'),
    ],
    ids=["index", "series", "one-hot", "argsort", "no header"],
)
def test_a_column_that_may_not_be_labels(cli, content, file, keys, warning):
    one_video("aabb", content, file, **keys)
    assert warning in cli("check", "bench.yaml").err


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ("u,0,7,add,r1\nv,0,7,add,r1\nv,2,3,cut,R1", 'rows with "R1"'),
        ("u,0,7,add,r1\nv,0,7,add,r1\nV,2,3,cut,r1", "two videos"),
    ],
)
def test_a_slip_in_a_table_of_many_videos_drops_no_row_unsaid(cli, rows, warning):
    dataset()
    write("all.csv", f"video,start,end,label,by\n{rows}")
    keys = {"columns": ["video", "start", "end", "label"], "end": "exclusive", "where": {"by": "r1"}}
    write_benchmark({"ours": {"path": "all.csv", **keys}})
    assert warning in cli("check", "bench.yaml").err


def test_events_in_the_labels_own_names(cli):
    source = {"path": "groundTruth", "columns": ["frame", "label"]}
    one_video("a", "add_start\n" * 4, dataset={"ground_truth": source, "mapping": None, "background": []})
    write("data/toy/groundTruth/v.txt", "0,add_start\n2,add_stop\n")
    assert "v.txt:2: looks like an event log" in cli("check", "bench.yaml").err


def test_pandas_header_above_frames_is_no_row():
    one_video("aabb", "0,1\n0,0\n2,1\n", columns=["frame", "label"])
    assert decoded()[1] == names("aabb")


def test_header_false_settles_a_first_line_of_0(cli):
    for keys, is_warned in (({}, True), ({"header": False}, False)):
        dataset(ground_truth={"path": "truth", **keys})
        for video in "uv":
            write(f"truth/{video}.txt", "0\n" + "1\n" * 6)
        assert ("`header: true`" in cli("check", "bench.yaml").err) == is_warned


def lengths(true, predicted, truth=None, first="add", **keys):
    """Videos of these lengths. `truth` is the keys of a truth whose one interval each `true` gives."""
    write_yaml("toy.yaml", root=".", fps=25, classes=["add", "cut"], ground_truth={"path": "truth", **(truth or {})})
    for video, (frames, guessed) in enumerate(zip(true, predicted, strict=True)):
        write(f"truth/v{video}", f"{frames} add" if truth else "add\n" * frames)
        write(f"pred/v{video}", f"{first}\n" + "add\n" * (guessed - 1))
    write_benchmark({"ours": {"path": "pred", **keys}})


REMEDIES = ["stride", "align: fit", "align: resample", "extent", "video_info", "unit: milliseconds", "unit: seconds"]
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
        (["0 4000", "0 8000"], [100, 200], INTERVALS, "unit: milliseconds"),
        (["0 3700"], [100], GAPS, "unit: milliseconds"),
        (["0 4", "0 8"], [100, 200], INTERVALS, "unit: seconds"),
    ],
)
def test_only_a_remedy_that_explains_every_file_is_named(refused, true, predicted, truth, remedy):
    lengths(true, predicted, truth)
    message = refused()
    assert [each for each in REMEDIES if each in message] == ([remedy] if remedy else [])


@pytest.mark.parametrize(
    ("predicted", "keys", "warning"),
    [
        ([50, 100, 150], {"align": "resample"}, None),
        ([64, 64, 64], {"align": "resample"}, None),
        ([100, 120, 300], {"align": "resample"}, "pred/v1: 120 frames were stretched"),
        ([100, 188, 300], {"align": "fit"}, "pred/v1: is 12 frames short"),
        ([101, 201, 301], {"align": "fit", "first": "0"}, "set `header: true`"),
        ([101, 201, 301], {"align": "keep", "first": "cut"}, 'starts with "cut", as a header'),
    ],
)
def test_an_adjustment_hides_no_damage(cli, predicted, keys, warning):
    lengths([100, 200, 300], predicted, **keys)
    warnings = [line for line in cli("check", "bench.yaml").err.splitlines() if "equals the truth" not in line]
    assert warning in "".join(warnings) if warning else warnings == []


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("0,add,verb\n1,boil,verb", "m.txt:1: has 3 columns"),
        ("0\tadd\n1\tboil\tlater", "m.txt:2: has 3 columns"),
        ("0 add x\n1 boil y\n2 cut z\n3 background z", "m.txt: has the class"),
        ("O add\n1 boil\n2 cut\n3 background", "m.txt:1: "),
        ("add\nboil", "columns: [name]"),
    ],
)
def test_a_bad_mapping_is_blamed_and_not_the_labels(refused, mapping, message):
    dataset(mapping=str(write("m.txt", mapping)))
    assert message in refused()
    assert "truth/" not in refused()


def test_a_folder_of_other_files_is_not_called_empty(refused):
    dataset(ground_truth="other")
    write("other/u.json", "[0]")
    assert "end the path as in other/{video}.json" in refused()


def test_an_unreadable_folder_is_not_called_empty(refused, monkeypatch):
    dataset()
    listdir = os.listdir

    def guarded(path):
        if Path(path).name == "truth":
            raise PermissionError(13, "Permission denied")
        return listdir(path)

    monkeypatch.setattr(os, "listdir", guarded)
    assert "cannot be read (Permission denied)" in refused()


def test_a_citation_may_hold_a_quoted_line_break():
    dataset()
    write("c.csv", 'method,dataset,f1_10,f1_25,f1_50,edit,acc,source\nX,toy,1,2,3,4,5,"Table 1,\nrow 2"\n')
    write_benchmark({"ours": "pred"}, cite_from="c.csv")
    assert harness.run("bench.yaml").datasets[0].cited[0].source == "Table 1, row 2"


@pytest.mark.filterwarnings("error::harness.InputWarning")
@pytest.mark.parametrize("keys", [{}, {"classes": ["sauté", "b"]}])
@pytest.mark.parametrize(("here", "there"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_accent_is_the_same_however_it_was_typed(keys, here, there):
    write(normalize(here, "truth/é.txt"), normalize(here, "sauté\nsauté\nb\nb"))
    write(normalize(there, "pred/é.txt"), normalize(there, "sauté\nb\nb\nb"))
    splits = {1: [normalize(there, "é")]}
    write_yaml(
        "toy.yaml", root=".", ground_truth="truth", background=[normalize(there, "sauté")], splits=splits, **keys
    )
    write_benchmark({"ours": "pred"})
    assert accuracy() == 75


@pytest.mark.parametrize(
    ("key", "message"),
    [("gaps: null", 'write `gaps: "null"`'), ("gaps: NULL\nignore: NULL", "`ignore` must be a list")],
)
def test_a_class_null_is_never_taken_for_no_value_unsaid(refused, key, message):
    dataset()
    write("truth/u.txt", "2,4,add")
    write(
        "toy.yaml", f"root: .\nground_truth:\n  path: truth\n  columns: [start, end, label]\n  end: exclusive\n  {key}"
    )
    assert message in refused()


def test_a_file_name_that_is_not_utf_8_is_refused(refused):
    dataset()
    write(os.fsdecode(b"truth/caf\xe9.txt"), lines("a"))
    assert "is not UTF-8. Rename it" in refused()


def test_ids_in_another_order_get_a_warning_though_above_chance(cli):
    drawn = "a" * 500 + "b" * 300 + "c" * 300
    one_video(drawn, lines(drawn.translate(str.maketrans("bc", "cb"))))
    assert "45.5% of frames are right, but 100.0% would be" in cli("check", "bench.yaml").err
    one_video(drawn, lines("a" * 200 + "b" * 450 + "c" * 450))
    assert cli("check", "bench.yaml").err == ""


def test_a_file_in_place_of_a_folder_is_called_a_file(refused):
    dataset()
    write("all.txt", lines(GUESS["u"]))
    write_benchmark({"ours": "all.txt/{video}.txt"})
    assert "all.txt: is a file" in refused()


@pytest.mark.parametrize("keys", [{}, {"header": True}])
@pytest.mark.parametrize("opening", ["# ", "#", "# run 3\n# classes: "])
@pytest.mark.parametrize(("in_header", "in_rows"), ["  ", ",,", " ,", "\t\t"])
def test_classes_in_a_comment_header_are_believed(keys, opening, in_header, in_rows):
    order = list(NAMES)[::-1]
    rows = [in_rows.join(str(int(label == other)) for other in order) for label in "aab"]
    header = opening + in_header.join(NAMES[label] for label in order)
    one_video("aab", "\n".join([header, *rows]), columns=["scores"], **keys)
    assert decoded()[1] == names("aab")


def test_roles_in_a_comment_header_are_objected_to(refused):
    one_video("aab", "# start end hand label\n0 2 1 0\n2 3 1 1\n", **INTERVALS)
    assert 'v.txt:1: the column "hand" would be read as `label`' in refused()


@pytest.mark.parametrize("comment", ["label smoothing on", "start and end of each action", "0 1 1", "start end label"])
def test_an_ordinary_comment_stays_one(cli, comment):
    one_video("abb", f"# {comment}\n0 2 add\n2 3 boil\n", **INTERVALS)
    assert decoded()[1] == names("aab")
    assert cli("check", "bench.yaml").err == ""


def test_a_view_that_copies_the_truth_gets_a_warning(cli):
    dataset()
    for video in GUESS:
        shutil.copy(f"truth/{video}.txt", write(f"r/{video}_cam.txt", lines(GUESS[video])).with_stem(f"{video}_gt"))
    write_benchmark({"ours": "r/{video}_{view}.txt"})
    assert 'of the view "gt" equals the truth' in cli("check", "bench.yaml").err


@pytest.mark.parametrize(
    ("path", "file", "message"),
    [
        ("{video}*", "10_pred", "have no prediction"),
        ("*{video}", "pred_21", "have no prediction"),
        ("{video}*", "1b_pred", "may be another video's"),
        ("{video}{view}", "10_left", "may be another video's"),
        ("{view}{video}", "left_21", "may be another video's"),
        ("*{video}*", "a_1_pred", ""),
    ],
)
def test_another_videos_file_is_not_taken_unsaid(cli, path, file, message):
    write("truth/1.txt", lines("aab"))
    write(f"r/{file}.txt", lines("abb"))
    write_yaml("d.yaml", root=".", ground_truth="truth")
    write_yaml("bench.yaml", datasets=["d.yaml"], models={"ours": f"r/{path}.txt"})
    said = cli("check", "bench.yaml", status=2 if message == "have no prediction" else 0).err
    assert message in said if message else said == ""


@pytest.mark.parametrize(("order", "is_warned"), [("012", False), ("021", True)])
def test_an_unread_frame_column_that_goes_back(cli, order, is_warned):
    rows = "".join(f"{frame},{name}\n" for frame, name in zip(order, names("abb"), strict=True))
    one_video("aab", f"frame,label\n{rows}", columns={"label": "label"})
    assert (
        'v.txt:4: the rows were read as frames in their order, but the column "frame"' in cli("check", "bench.yaml").err
    ) == is_warned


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


def test_gaps_after_the_last_change_get_a_warning(cli):
    table_truth("0,add\n4,boil\n5,add", "b" * 9, 9, columns=["frame", "label"], gaps="cut")
    assert decoded()[0] == names("aaaabaccc")
    assert "If it lasts to the video's end, set `lasts: next`" in cli("check", "bench.yaml").err
    table_truth("0,add\n4,boil\n5,add", "b" * 9, 9, columns=["frame", "label"], gaps="cut", lasts="next")
    assert decoded()[0] == names("aaaabaaaa")


def test_a_last_row_does_not_hide_a_file_that_stops_early(cli, refused):
    table_truth("0,add\n2,boil", "a" * 20, 20, columns=["frame", "label"])
    assert "its last row was taken to last for 18" in cli("check", "bench.yaml").err
    table_truth("0,add\n1,boil\n2,add", "a" * 4, 4, columns=["frame", "label"])
    assert "has 3 frames, but `video_info` says 4" in refused()


@pytest.mark.parametrize(("length", "cause"), [(20, "where the dataset's `video_info` says"), (None, "last interval")])
def test_no_stride_is_advised_for_a_truth_that_ends_early(refused, length, cause):
    table_truth("0,10,add\n12,20,boil", "a" * 40, length, **INTERVALS, gaps="cut")
    assert cause in refused()
    assert "stride" not in refused()


def test_changes_on_both_sides_give_no_video_an_end(refused):
    table_truth("0,add\n4,boil", "", columns=["frame", "label"])
    write("ours/v.txt", "0,add\n5,boil")
    write_yaml("bench.yaml", datasets=["d.yaml"], models={"ours": {"path": "ours", "columns": ["frame", "label"]}})
    assert "10 frames, but the truth has 8" in refused()


def test_a_split_list_on_one_line(cli, refused):
    write("list.txt", "u,v\n")
    dataset(splits={"test": "list.txt"})
    assert "Several videos stand on one line" in refused()
    dataset(splits={"test": {"path": "list.txt", "columns": ["video", "_"]}})
    assert "only one column was read, and not v" in cli("check", "bench.yaml").err


@pytest.mark.parametrize("rows", range(2, 7))
def test_an_array_of_intervals_is_not_taken_for_scores(refused, rows):
    one_video("ab" * rows, "", file="other.txt")
    np.save("ours/v.npy", [[2 * row, 2 * row + 2, row % 2] for row in range(rows)])
    assert "look like intervals" in refused()
