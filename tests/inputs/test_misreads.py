"""Files that could be scored wrongly in silence, or whose fault could be blamed on something else."""

import os
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pytest

import harness
from tests.inputs.test_readers import INTERVALS
from tests.inputs.test_shapes import GUESS, accuracy, dataset
from tests.support.helpers import NAMES, decoded, lines, names, one_video, write, write_benchmark, write_yaml


def test_a_video_without_rows_is_not_left_out(refused):
    dataset(ground_truth=str(write("all.json", '{"u": [0, 0, 0, 0, 1, 1, 1], "v": []}')))
    assert "there is no row for v" in refused()


@pytest.mark.parametrize(
    "first",
    [
        "0:00,0:02,ad",
        "0 2 ad",
        "0;2;add",
        "O,2,ad",
        "O,two,ad",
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


@pytest.mark.parametrize("rows", ['0,1,add,"so\n1,2,add,x\n2,4,boil,so"\n', '0,2,"a\n2,4,"boil"\n'])
def test_a_stray_quote_swallows_no_row(refused, rows):
    one_video("aabb", rows, **INTERVALS, gaps="cut")
    assert "v.txt:1: is not a table" in refused()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("u,0,7,add,r1\nv,0,7,add,r1\nv,2,3,cut,R1", 'rows with "R1"'),
        ("u,0,7,add,r1\nv,0,7,add,r1\nV,2,3,cut,r1", "may be one video, or two"),
    ],
)
def test_a_slip_in_a_table_of_many_videos_drops_no_row(refused, rows, message):
    dataset()
    write("all.csv", f"video,start,end,label,by\n{rows}")
    keys = {"columns": ["video", "start", "end", "label"], "end": "exclusive", "where": {"by": "r1"}}
    write_benchmark({"ours": {"path": "all.csv", **keys}})
    assert message in refused()


def test_events_in_the_labels_own_names(refused):
    source = {"path": "groundTruth", "columns": ["frame", "label"]}
    one_video("a", "add_start\n" * 4, dataset={"ground_truth": source, "mapping": None, "background": []})
    write("data/toy/groundTruth/v.txt", "0,add_start\n2,add_stop\n")
    assert "v.txt:2: is an event log" in refused()


def test_pandas_header_above_frames_is_no_row():
    one_video("aabb", "0,1\n0,0\n2,1\n", columns=["frame", "label"])
    assert decoded()[1] == names("aabb")


def test_header_false_settles_a_first_line_of_0(cli):
    for keys, is_refused in (({}, True), ({"header": False}, False)):
        dataset(ground_truth={"path": "truth", **keys})
        for video in "uv":
            write(f"truth/{video}.txt", "0\n" + "1\n" * 6)
        assert ("`header: true`" in cli("check", "bench.yaml", status=2 * is_refused).err) == is_refused


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("0,add,verb\n1,boil,verb", 'm.txt:1: "add,verb" looks like several columns'),
        ("0\tadd\n1\tboil\tlater", "m.txt:2: "),
        ("0 add 12\n1 boil 30\n2 cut 7\n3 background 7", "columns: [id, name, _]"),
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
    assert "other holds u.json" in refused()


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


@pytest.mark.parametrize(("order", "is_refused"), [("012", False), ("021", True)])
def test_an_unread_frame_column_that_goes_back(cli, order, is_refused):
    rows = "".join(f"{frame},{name}\n" for frame, name in zip(order, names("abb"), strict=True))
    one_video("aab", f"frame,label\n{rows}", columns={"label": "label"})
    said = cli("check", "bench.yaml", status=2 * is_refused).err
    assert ('v.txt:4: each row is read as the next frame, but the column "frame"' in said) == is_refused


def test_a_split_list_on_one_line(refused):
    write("list.txt", "u,v\n")
    dataset(splits={"test": "list.txt"})
    assert "list.txt:1: several videos stand on one line" in refused()
    dataset(splits={"test": {"path": "list.txt", "columns": ["video", "_"]}})
    assert "list.txt:1: several videos stand on one line" in refused()


@pytest.mark.parametrize("rows", range(2, 7))
def test_an_array_of_intervals_is_not_taken_for_scores(refused, rows):
    one_video("ab" * rows, "", file="other.txt")
    np.save("ours/v.npy", [[2 * row, 2 * row + 2, row % 2] for row in range(rows)])
    assert "look like intervals" in refused()
