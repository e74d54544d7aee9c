"""Which rows a table has: its header, paths within JSON, and several versions of one video."""

import json

import pytest

from tests.inputs.test_readers import INTERVALS
from tests.support.helpers import decoded, names, one_video, write

GAPS = INTERVALS | {"gaps": "background"}
NAMED = {"start": "from", "end": "to", "label": "step"}


@pytest.mark.parametrize(
    ("above", "keys", "message"),
    [
        ("t0,t1,label", {}, ""),
        ("2024,1st,round\nt0,t1,label", {}, ""),
        ("t0,t1,y", {}, "was taken for a header or title"),
        ("t0,t1,y", {"header": True}, ""),
        ("0,1,add", {"header": True}, "looks like a row"),
    ],
)
def test_a_header_above_rows_that_leave_room_for_one_more(cli, above, keys, message):
    one_video("aabb", f"{above}\n1,2,add\n2,4,boil\n", **GAPS, **keys)
    assert decoded()[1] == names(".abb")
    said = cli("check", "bench.yaml").err
    assert message in said if message else said == ""


def test_headers_that_the_first_release_read():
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


def test_a_list_of_which_one_item_is_read(cli):
    json_video([span(0, 4, step=["add", "boil"])], columns=NAMED | {"label": "step/0"})
    assert "v.json:0/step: is a list of 2, but only item 0 was read" in cli("check", "bench.yaml").err


def test_two_objects_for_one_video_though_no_rows_overlap(cli):
    passes = [{"by": 7, "m": [span(0, 1, step="add")]}, {"by": 8, "m": [span(2, 4, step="boil")]}]
    json_video(passes, rows="*/m")
    assert "`where: {by: 7}`" in cli("check", "bench.yaml").err
    json_video(passes, rows="*/m", where={"by": 7})
    assert decoded()[1] == names("a...")
    json_video([{"m": each["m"]} for each in passes], rows="*/m")
    assert "Choose one with `where`" in cli("check", "bench.yaml").err


@pytest.mark.parametrize(
    ("content", "keys", "status"),
    [
        ("start,end,label,pass\n0,2,add,1\n2,4,boil,1\n0,4,cut,2", GAPS, 2),
        ("start,end,label,pass\n0,2,add,1\n2,4,boil,1\n0,4,cut,2", GAPS | {"overlap": "later"}, 0),
        ("start,end,label,rater\n0,2,add,1\n2,4,boil,2", GAPS, 0),
        (
            "frame,label,pass\n" + "".join(f"{at},add,{n}\n" for n in (1, 2) for at in range(4)),
            {"columns": ["frame", "label"]},
            2,
        ),
        ("label,epoch\n" + "add,1\n" * 4 + "cut,2\n" * 4, {"columns": ["label"]}, 2),
    ],
)
def test_several_versions_in_one_table(cli, content, keys, status):
    one_video("aaab", content, **keys)
    said = cli("check", "bench.yaml", status=status).err
    assert f"`where: {{{content.split()[0].rpartition(',')[2]}: 1}}`" in said
    assert "`overlap" not in said
    assert "stride" not in said


def test_an_ordinary_overlap_is_not_called_a_version(refused):
    one_video("aabb", "start,end,label,score\n0,3,add,.9\n2,4,boil,.8", **INTERVALS)
    assert "`overlap: earlier`" in refused()


@pytest.mark.parametrize(
    ("heading", "cell", "is_warned"),
    [
        ("n,label\n", "{}", True),
        ("", "{}", True),
        ("file,label\n", "img{}.jpg", True),
        ("p,label\n", "0.{0}{0}", False),
    ],
)
def test_rows_that_were_sorted_as_text(cli, heading, cell, is_warned):
    rows = "".join(f"{cell.format(at)},add\n" for at in sorted(range(12), key=str))
    one_video("a" * 11 + "b", heading + rows, columns=["_", "label"])
    assert ("goes back here" in cli("check", "bench.yaml").err) == is_warned


def test_a_mapping_may_repeat_a_pair_but_not_change_it(refused):
    one_video("ab", "0 1")
    write("data/toy/mapping.txt", "0 add\n1 boil\n0 add\n2 background")
    assert decoded()[1] == names("ab")
    write("data/toy/mapping.txt", "0 add\n1 boil\n0 cut\n2 background")
    assert "the id 0 is given twice" in refused()
