"""Which rows a table has: its header, paths within JSON, and several versions of one video."""

import json

import pytest

from tests.inputs.test_readers import INTERVALS
from tests.support.helpers import decoded, names, one_video, write, write_benchmark, write_yaml

GAPS = INTERVALS | {"gaps": "background"}
SECONDS = {"columns": ["start", "end", "label"], "unit": "seconds"}
NAMED = {"start": "from", "end": "to", "label": "step"}


@pytest.mark.parametrize("keys", [{}, {"header": True}])
@pytest.mark.parametrize("above", ["t0,t1,label", "# 2024,1st,round\nt0,t1,label", "Video 1\nt0,t1,y"])
def test_a_header_above_rows_that_leave_room_for_one_more(cli, above, keys):
    one_video("aabb", f"{above}\n1,2,add\n2,4,boil\n", **GAPS, **keys)
    assert decoded()[1] == names(".abb")
    assert cli("check", "bench.yaml").err == ""


def test_a_header_that_is_0_or_holds_a_class():
    one_video("ab", "0\nadd\nadd\n", dataset={"mapping": None, "background": []}, columns=["label"])
    assert decoded()[1] == names("aa")
    one_video("aa", "t,action\n0,add\n1,action\n", dataset={"background": []}, columns=["frame", "label"])
    write("data/toy/mapping.txt", "0 add\n1 action")
    assert decoded()[1] == ["add", "action"]


def json_video(value, **keys):
    one_video("aaaa", json.dumps(value), "v.json", path="ours/{video}.json", **GAPS | {"columns": NAMED} | keys)


def span(start, end, **fields):
    return {"from": start, "to": end, **fields}


MARKS = [{"step": "add", "spans": [span(0, 1), span(3, 4)]}, {"step": "boil", "spans": [span(1, 2)]}]
LISTS = {"start": "at/*/0", "end": "at/*/1", "label": "step/*"}


@pytest.mark.parametrize(
    ("value", "keys"),
    [
        (MARKS, {"rows": "*/spans"}),
        (MARKS, {"columns": {"start": "spans/*/from", "end": "spans/*/to", "label": "step"}}),
        ({"m": MARKS}, {"columns": {"start": "m/*/spans/*/from", "end": "m/*/spans/*/to", "label": "m/*/step"}}),
        ({"at": [[0, 1], [1, 2], [3, 4]], "step": ["add", "boil", "add"]}, {"columns": LISTS}),
        (
            [{"step": "add", "at": [[0, 1], [3, 4]]}, {"step": "boil", "at": [[1, 2]]}],
            {"rows": "*/at", "columns": {"start": 0, "end": 1, "label": "step"}},
        ),
    ],
)
def test_columns_above_a_row_and_through_lists(cli, value, keys):
    json_video(value, **keys)
    assert decoded()[1] == names("ab.a")
    assert cli("check", "bench.yaml").err == ""


@pytest.mark.parametrize(
    ("value", "keys", "message"),
    [
        ({"step": "cut", "m": [span(0, 1, step="add"), span(1, 4)]}, {"rows": "m"}, "v.json:m/1: has no `step`"),
        ({"step": "cut", "m": [MARKS[0], {"spans": [span(1, 2)]}]}, {"rows": "m/*/spans"}, "v.json:m/1: has no `step`"),
        ({"at": [[0, 1], [1, 2]], "step": ["add"]}, {"columns": LISTS}, "must be equally long"),
        ({"at": [[0, 1]], "step": "add"}, {"columns": LISTS}, "`*` needs a list"),
    ],
)
def test_a_column_that_only_some_rows_have(refused, value, keys, message):
    json_video(value, **keys)
    assert message in refused()


def test_a_list_of_which_one_item_is_read(refused):
    columns = NAMED | {"label": "step/0"}
    json_video([span(0, 2, step=["add", "boil"]), span(2, 4, step=["cut"])], columns=columns)
    assert "v.json:0/step: is a list of 2, but only item 0 would be read" in refused()
    json_video([span(0, 2, step=["add", "boil"]), span(2, 4, step=["cut", "add"])], columns=columns)
    assert decoded()[1] == names("aacc")


def test_two_raters_for_one_video_though_no_rows_overlap(refused):
    passes = [{"by": 7, "m": [span(0, 1, step="add")]}, {"by": 8, "m": [span(2, 4, step="boil")]}]
    json_video(passes, rows="*/m")
    assert "`where: {by: 7}`" in refused()
    json_video(passes, rows="*/m", where={"by": 7})
    assert decoded()[1] == names("a...")
    json_video([{"chapter": each["by"], "m": each["m"]} for each in passes], rows="*/m")
    assert decoded()[1] == names("a.bb")


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ("start,end,label,pass\n0,2,add,1\n2,4,boil,1\n0,4,cut,2", GAPS),
        ("start,end,label,pass\n0,2,add,1\n2,4,boil,1\n0,4,cut,2", GAPS | {"overlap": "later"}),
        ("start,end,label,rater\n0,2,add,1\n2,4,boil,2", GAPS),
        (
            "frame,label,pass\n" + "".join(f"{at},add,{n}\n" for n in (1, 2) for at in range(4)),
            {"columns": ["frame", "label"]},
        ),
        ("label,epoch\n" + "add,1\n" * 4 + "cut,2\n" * 4, {"columns": ["label"]}),
    ],
)
def test_several_versions_in_one_table(refused, content, keys):
    one_video("aaab", content, **keys)
    said = refused()
    assert f"`where: {{{content.split()[0].rpartition(',')[2]}: 1}}`" in said
    assert "`overlap" not in said
    assert "stride" not in said


def test_an_ordinary_overlap_is_not_called_a_version(refused):
    one_video("aabb", "start,end,label,score\n0,3,add,.9\n2,4,boil,.8", **INTERVALS)
    assert "`overlap: earlier`" in refused()


@pytest.mark.parametrize(
    ("heading", "cell", "is_refused"),
    [
        ("n,label\n", "{}", True),
        ("", "{}", True),
        ("file,label\n", "img{}.jpg", True),
        ("p,label\n", "0.{0}{0}", False),
    ],
)
def test_rows_that_were_sorted_as_text(cli, heading, cell, is_refused):
    rows = "".join(f"{cell.format(at)},add\n" for at in sorted(range(12), key=str))
    one_video("a" * 11 + "b", heading + rows, columns=["_", "label"])
    assert ("goes back here" in cli("check", "bench.yaml", status=2 * is_refused).err) == is_refused


def test_a_mapping_may_repeat_a_pair_but_not_change_it(refused):
    one_video("ab", "0 1")
    write("data/toy/mapping.txt", "0 add\n1 boil\n0 add\n2 background")
    assert decoded()[1] == names("ab")
    write("data/toy/mapping.txt", "0 add\n1 boil\n0 cut\n2 background")
    assert "the id 0 is given twice" in refused()


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ("0,1,2\n3,5,add", GAPS),
        ("My labels\n0,1,2\n3,5,add", GAPS),
        ("sep=,\n0,1,2\n3,5,add", GAPS),
        ("0,1,2\nadd,3,5", GAPS | {"columns": ["label", "start", "end"]}),
        ("0\t1\t2\t3\nv\t3\t5\t0", GAPS | {"columns": ["_", "start", "end", "label"]}),
        ("0,1,2\n4,6,0", GAPS | {"first_frame": 1}),
        ("0,1\n3,add\n4,add", {"columns": ["frame", "label"], "gaps": "background"}),
        ("0,1\na,3\nb,3\nc,3\nd,0\ne,0", {"columns": ["_", "label"]}),
    ],
)
def test_pandas_header_is_no_row_where_the_rows_show_it(content, keys):
    one_video("...aa", content, **keys)
    assert decoded()[1] == names("...aa")


@pytest.mark.parametrize(
    ("content", "keys", "is_refused"),
    [
        ("0,1,2\n3,5,0", GAPS, True),
        ("0,1\n3,0\n4,0", {"columns": ["frame", "label"], "lasts": 1, "gaps": "background"}, True),
        ("0,1\n0,1\n1,1\n2,0\n3,0", {"columns": ["_", "label"]}, True),
        ("0,1,2\n3,5,0", GAPS | {"header": False}, False),
        ("0,1,2\n1,5,0", INTERVALS, False),
        ("0,1\n1,1\n2,1\n3,0\n4,0", {"columns": ["frame", "label"]}, False),
    ],
)
def test_pandas_header_above_ids_is_doubted(cli, content, keys, is_refused):
    one_video("...aa", content, **keys)
    assert ("or pandas' header" in cli("check", "bench.yaml", status=2 * is_refused).err) == is_refused


ROW = '{"clip": "v", "at": {"from": 0, "to": 5}, "step": "add"}\n'
BY_NAME = {"video": "clip", "start": "at/from", "end": "at/to", "label": "step"}


@pytest.mark.parametrize(
    ("file", "content", "keys", "message"),
    [
        ("p.jsonl", ROW, {}, 'with the keys "clip", "at", "step"'),
        ("p.jsonl", ROW * 2, INTERVALS | {"columns": BY_NAME}, "p.jsonl:2: overlaps line 1"),
        (
            "p.csv",
            "v,0:00,0:02,add\n,0:02,0:05,cut",
            SECONDS | {"columns": ["video", "start", "end", "label"]},
            "Its video is empty",
        ),
    ],
)
def test_a_message_shows_what_the_file_holds(refused, file, content, keys, message):
    write_yaml("toy.yaml", root=".", fps=1, ground_truth="truth")
    write("truth/v.txt", "add\n" * 5)
    write(file, content)
    write_benchmark({"ours": {"path": file, **keys}})
    assert message in refused()
