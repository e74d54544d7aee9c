"""Workbooks, JSON lines and MATLAB files; formats that are refused by name; and files whose ending misleads."""

import io
import json
import zipfile
from datetime import time, timedelta

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

import harness
from tests.inputs.test_reader_properties import fuzz, spans
from tests.inputs.test_readers import GUESS, INTERVALS, MATRIX, SECONDS, TRUTH, saved
from tests.inputs.test_shapes import ACC, accuracy, dataset
from tests.support.helpers import NAMES, decoded, ids, lines, names, one_video, write, write_benchmark, write_yaml

ROWS = [list(span) for span in spans(GUESS)]


def workbook(formats=None, **sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
            for cell in sheet[sheet.max_row] if formats else ():
                cell.number_format = formats
    book.save(stream)
    return stream.getvalue()


def matlab(**variables):
    stream = io.BytesIO()
    savemat(stream, variables, do_compression=True)
    return stream.getvalue()


def matlab_of_no_type():
    """scipy's reader would crash the process on it."""
    stream = io.BytesIO()
    savemat(stream, {"x": [0.0, 1.0]})
    return stream.getvalue()[:176] + b"\xff" + stream.getvalue()[177:]


def one_file(ending, content, **keys):
    one_video(TRUTH, content, f"v.{ending}", path=f"ours/{{video}}.{ending}", **keys)


def timed(unit):
    return [[time(**{unit: start}), time(**{unit: end}), name] for start, end, name in ROWS]


ONE_A_SECOND = SECONDS | {"dataset": {"fps": 1}}
FILES = {
    "rows": ("xlsx", lambda: workbook(a=[["Steps, by me"], [], ["start", "end", "label"], *ROWS]), INTERVALS),
    "second sheet": ("xlsx", lambda: workbook(a=[["notes"]], b=ROWS), INTERVALS | {"sheet": "b"}),
    "a margin": (
        "xlsx",
        lambda: workbook(a=[[None, "from", "to", "step", "note"], *([None, *row, 'a\n"b"\t'] for row in ROWS)]),
        {"columns": {"start": "from", "end": "to", "label": "step"}, "end": "exclusive"},
    ),
    "a column": ("xlsx", lambda: workbook(a=[[float(number)] for number in ids(GUESS)]), {}),
    "a row": ("xlsx", lambda: workbook(a=[names(GUESS)]), {}),
    "times": ("xlsx", lambda: workbook(a=timed("second")), ONE_A_SECOND),
    "typed m:ss": ("xlsx", lambda: workbook("h:mm", a=timed("minute")), ONE_A_SECOND),
    "typed m:ss, in a locale": ("xlsx", lambda: workbook("[$-en-US]h:mm", a=timed("minute")), ONE_A_SECOND),
    "lists": ("jsonl", lambda: "\r\n\r\n".join(map(json.dumps, ROWS)), INTERVALS),
    "names": ("jsonl", lambda: "\n".join(map(json.dumps, names(GUESS))), {}),
    "one line": ("jsonl", lambda: json.dumps({"pred": ids(GUESS)}), {"columns": {"label": "pred/*"}}),
    "doubles": ("mat", lambda: matlab(x=np.array(ids(GUESS), float)[:, None]), {}),
    "scores": ("mat", lambda: matlab(gt=ids(TRUTH), pred=MATRIX.T), {}),
    "a key": ("mat", lambda: matlab(pred=ids(TRUTH), mine=ids(GUESS)), {"key": "mine"}),
    "a cell": ("mat", lambda: matlab(x=np.array(names(GUESS), object)), {}),
    "characters": ("mat", lambda: matlab(x=np.array(names(GUESS))), {}),
}


@pytest.mark.parametrize("form", FILES)
def test_a_file_gives_the_clean_result(cli, form):
    ending, content, keys = FILES[form]
    one_file(ending, content(), **keys)
    assert decoded()[1] == names(GUESS)
    assert cli("check", "bench.yaml").err == ""


@pytest.mark.parametrize("form", ["rows", "lists", "scores"])
def test_a_damaged_file_gives_a_result_or_our_own_error(form):
    ending, content, keys = FILES[form]
    one_file(ending, content(), **keys)
    assert fuzz([write(f"ours/v.{ending}", content())], form, 25) < 25


@pytest.mark.parametrize(
    ("ending", "content", "keys", "message"),
    [
        ("xlsx", lambda: workbook(a=ROWS, b=ROWS), INTERVALS, 'the sheets "a", "b". Name the one to read with `sheet`'),
        ("xlsx", lambda: workbook(steps=ROWS), INTERVALS | {"sheet": "step"}, "Did you mean `steps`?"),
        ("xlsx", lambda: workbook(a=[[], [0, 2, "add"], [2, 8, "boyl"]]), INTERVALS, 'v.xlsx:3: the label "boyl"'),
        ("xlsx", workbook, INTERVALS, "holds no labels"),
        ("xlsx", lambda: "0,8,add", INTERVALS, "is not a whole .xlsx file"),
        ("csv", lambda: "0,8,add", INTERVALS | {"sheet": "a"}, "Remove `sheet`"),
        ("jsonl", lambda: '[0, 2, "add"]\n\n[2, 8, "boyl"]', INTERVALS, 'v.jsonl:3: the label "boyl"'),
        ("jsonl", lambda: '[0, 2, "add"]\n[2, 8', INTERVALS, "v.jsonl:2: is not valid JSON"),
        ("json", lambda: '[0, 2, "add"]\n[2, 8, "cut"]', INTERVALS, "end its name with .jsonl"),
        ("mat", lambda: matlab(a=[0], b=[1]), {}, "Name the one to read with `key`"),
        ("mat", lambda: matlab(a={"pred": [0]}), {}, "`a` is of type struct"),
        ("mat", lambda: matlab(a=[1j]), {}, "something else than real numbers"),
        ("mat", matlab_of_no_type, {}, "is not a whole .mat file"),
        ("mat", lambda: b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF", {}, "version 7.3, which is HDF5"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_fault_is_named(refused, ending, content, keys, message):
    one_file(ending, content(), **keys)
    assert message in refused()


@pytest.mark.parametrize("ending", ["h5", "parquet", "pkl", "pt", "xls", "ods", "eaf", "csv.gz"])
def test_a_format_that_is_not_read_is_named_with_the_way_in(refused, ending):
    one_file(ending, lines(GUESS))
    message = refused()
    assert f".{ending.rpartition('.')[2]} is " in message
    assert "a model's `predictions`" in message


def test_a_workbook_past_its_limit_is_refused_before_unpacking(refused, monkeypatch):
    content = io.BytesIO(workbook(a=ROWS))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", " " * 200_000)
    one_file("xlsx", content.getvalue(), **INTERVALS)
    monkeypatch.setattr("harness.limits.WORKBOOK_BYTES", 100_000)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("it was unpacked"))
    assert "over the limit of 100,000" in refused()


def test_a_matlab_array_past_its_limit_is_refused(refused, monkeypatch):
    one_file("mat", matlab(x=np.zeros(5000)))
    monkeypatch.setattr("harness.limits.FILE_BYTES", 10_000)
    assert "over the limit of 10,000" in refused()


def test_one_workbook_holds_a_whole_dataset():
    truth = [[video, *span] for video, drawn in {"u": "aaaabbb", "v": "cc..aaa"}.items() for span in spans(drawn)]
    sheets = {"steps": truth, "classes": list(enumerate(NAMES.values())), "test": [["u"], ["v"]]}
    write("all.xlsx", workbook(**sheets, videos=[["video", "frames"], ["u", 7], ["v", 7]]))
    steps, classes, test, videos = ({"path": "all.xlsx", "sheet": sheet} for sheet in [*sheets, "videos"])
    steps |= {"columns": ["video", "start", "end", "label"], "end": "exclusive"}
    dataset(ground_truth=steps, mapping=classes, splits={1: test}, video_info=videos)
    assert accuracy() == pytest.approx(ACC)


def test_a_matlab_file_may_hold_an_array_for_each_video():
    dataset()
    write_benchmark({"ours": str(write("all.mat", matlab(u=ids("aaabbbb"), v=ids("cccaaaa"))))})
    assert accuracy() == pytest.approx(ACC)


@pytest.mark.parametrize("ending", ["json", "jsonl", "yaml", "mat", "npy", "p"])
def test_a_plain_list_or_mapping_is_read_whatever_its_ending(ending):
    write(f"test.{ending}", "u\nv\n")
    write(f"classes.{ending}", "".join(f"{number} {name}\n" for number, name in enumerate(NAMES.values())))
    dataset(splits={1: f"test.{ending}"}, mapping=f"classes.{ending}")
    assert accuracy() == pytest.approx(ACC)


@pytest.mark.parametrize(
    ("truth", "splits"), [("t*/{video}.txt", {}), ("t*", {1: ["u", "v"]}), ("t*/{video}.txt", {1: ["u", "v"]})]
)
def test_a_truth_in_a_folder_with_a_star_in_its_name(truth, splits):
    dataset(ground_truth=truth, splits=splits)
    for video, drawn in {"u": "aaaabbb", "v": "cc..aaa"}.items():
        write(f"t*/{video}.txt", lines(drawn))
        write(f"truth/{video}.txt", lines("c" * 7))
    assert accuracy() == pytest.approx(ACC)


@pytest.mark.parametrize("has_mapping", [True, False])
@pytest.mark.parametrize("template", ["{0}\n{0}\nb\n", "{0} {0} b", '"{0}" \r\n{0}\r\nb', "{0},{0},b"])
def test_a_label_of_500_characters_is_within_the_limit(refused, has_mapping, template):
    for length in (500, 501):
        name = "x" * length
        one_video("aaa", template.format(name), dataset={"background": []} | ({} if has_mapping else {"mapping": None}))
        write("data/toy/mapping.txt", f"0 {name}\n1 b\n")
        write("data/toy/groundTruth/v.txt", f"{name}\nb\nb\n")
        assert decoded()[1] == [name, name, "b"] if length == 500 else "500 characters" in refused()


def tied(rows, ending):
    return saved(np.array(rows)) if ending == "npy" else "\n".join(",".join(map(str, row)) for row in rows)


@pytest.mark.parametrize("gaps", [{}, {"gaps": "background"}])
@pytest.mark.parametrize(("ending", "keys"), [("npy", {}), ("csv", {"columns": ["scores"]})])
def test_a_tie_is_refused_in_a_truth_and_goes_to_the_first_class_in_a_prediction(refused, ending, keys, gaps):
    rows = [[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 1, 0]]
    one_video("aaa", tied(rows, ending), f"v.{ending}", path=f"ours/{{video}}.{ending}", **keys, **gaps)
    assert decoded()[1] == names("abc")

    one_video(
        "aaa",
        lines("aaa"),
        "v.txt",
        {"ground_truth": {"path": f"t/{{video}}.{ending}", **keys, **gaps}},
        path="ours/{video}.txt",
    )
    write(f"data/toy/t/v.{ending}", tied(rows, ending))
    assert "no one class has the highest score in 1 frame, from frame 1" in refused()
    write(f"data/toy/t/v.{ending}", tied([rows[0], [0] * 4, rows[2]], ending))
    assert decoded()[0] == names("a.c") if gaps else "`gaps` names" in refused()


@pytest.mark.parametrize("classes", [2, 48, 255, 256, 300])
@pytest.mark.parametrize("order", "CF")
def test_the_best_class_is_that_of_argmax(classes, order):
    from harness.inputs.scores import best_classes

    scores = np.random.default_rng(0).integers(-classes, 1, (classes, 400)).astype(np.float32, order=order)
    assert best_classes(scores, ties_allowed=True).tolist() == scores.argmax(axis=0).tolist()


def test_times_typed_as_minutes_stay_minutes_from_24_on():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append([time(0, 0), time(23, 50), "add"])
    book.active.append([time(23, 50), timedelta(hours=24, minutes=10), "boil"])
    for name in ("A1", "B1", "A2", "B2"):
        book.active[name].number_format = "[h]:mm:ss" if name == "B2" else "h:mm"
    book.save(stream)
    one_video("a" * 1450, stream.getvalue(), "v.xlsx", path="ours/{video}.xlsx", **ONE_A_SECOND)
    assert decoded()[1] == names("a" * 1430 + "b" * 20)


def test_json_lines_past_the_limit_are_refused_before_they_are_parsed(refused, monkeypatch):
    one_file("jsonl", "not JSON\n" * 11, **INTERVALS)
    monkeypatch.setattr("harness.limits.TABLE_ROWS", 10)
    assert "more than the limit of 10 rows" in refused()


def cells(*videos):
    array = np.empty(len(videos), object)
    array[:] = [np.array(ids(video)) for video in videos]
    return array


def test_a_cell_array_holds_a_splits_videos_in_the_order_of_its_list(refused):
    for split in (1, 2):
        write(f"{split}.mat", matlab(Y=cells("aaab", "cc"), P=cells("aabb", "cc")))
    keys = {"root": ".", "classes": list(NAMES.values()), "background": []}
    truth, splits = {"path": "{split}.mat", "key": "Y"}, {1: ["z", "y"], 2: ["w", "x"]}
    write_benchmark({"ours": {"path": "{split}.mat", "key": "P"}})
    write_yaml("toy.yaml", **keys, ground_truth=truth, splits=splits)
    right = harness.run("bench.yaml").videos.set_index("video")["correct_frames"].to_dict()
    assert right == {"z": 3, "y": 2, "w": 3, "x": 2}
    write_yaml("toy.yaml", **keys, ground_truth=truth, splits=splits | {2: ["w"]})
    assert "2.mat: `Y` has 2 cells, but the split lists 1 video" in refused()
    for other in ({"splits": splits}, {}):  # one file for two splits; and no list
        write_yaml("toy.yaml", **keys, ground_truth=truth | {"path": "1.mat"}, **other)
        assert "1.mat: `Y` is a cell array, which does not name its 2 videos" in refused()


def test_ids_with_a_row_for_each_video_are_not_called_scores(refused):
    one_file("mat", matlab(x=[ids(GUESS), ids(TRUTH)]))
    assert "may be the ids of several videos" in refused()
