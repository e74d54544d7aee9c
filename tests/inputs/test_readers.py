import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.lib import format as npy

from tests.support.helpers import decoded, ids, lines, names, one_video, python, write

TRUTH, GUESS = "aaabbb..", "aabbbbc."
INTERVALS = {"columns": ["start", "end", "label"], "end": "exclusive"}
SECONDS = {"columns": ["start", "end", "label"], "unit": "seconds", "dataset": {"fps": 2}}
ROWS = "0 2 add\n2 6 boil\n6 7 cut\n7 8 background\n"


def saved(array=None, **arrays):
    stream = io.BytesIO()
    np.savez_compressed(stream, **arrays) if arrays else np.save(stream, array)
    return stream.getvalue()


def header_only(shape):
    stream = io.BytesIO()
    npy.write_array_header_1_0(stream, {"shape": shape, "fortran_order": False, "descr": "<f4"})
    return stream.getvalue()


MATRIX = np.eye(4, dtype=np.float32)[ids(GUESS)] - 3


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        (lines(GUESS).rstrip(), {}),
        ("\ufeff" + lines(GUESS).replace("\n", " \r\n\r\n"), {}),
        (lines(GUESS).replace("\n", "\r"), {}),
        (lines(GUESS).title(), {}),
        ("  ".join(names(GUESS)) + " \n", {}),
        (", ".join(names(GUESS)), {}),
        ("".join(f'"{name}";\n' for name in names(GUESS)), {}),
        ("### Frame level recognition: ###\n" + lines(GUESS), {}),
        ("### Score: ###\n-3.5\n### Frame level recognition: ###\n" + " ".join(names(GUESS)) + "\n", {}),
        ("0 0 1 1 1 1 2 3", {}),
        ("# ids\n" + "".join(f"{number:.18e}\n" for number in ids(GUESS)), {}),
        ("prediction\n" + lines(GUESS), {"columns": ["label"]}),
        (
            ",label,score\n" + "".join(f"{at},{name},0.5\n" for at, name in enumerate(names(GUESS))),
            {"columns": ["_", "label"]},
        ),
        (ROWS, INTERVALS),
        ("".join(reversed(ROWS.splitlines(keepends=True))), INTERVALS),
        ("1,2,0\n3,6,1\n7,7,2\n8,8,3", INTERVALS | {"end": "inclusive", "first_frame": 1}),
        (
            "add\tx\t2\t0\t.9\nboil\tx\t6\t2\t.8\ncut\tx\t7\t6\t.7",
            INTERVALS | {"columns": ["label", "_", "end", "start"], "gaps": "background"},
        ),
        ("0 2 add\n1 6 boil\n6 7 cut\n7 8 3", INTERVALS | {"overlap": "earlier"}),
        ("0 8 background\n0 4 add\n2 7 boil\n6 7 cut", INTERVALS | {"overlap": "later"}),
        ('Video 1;;\n;;\nStart;End;Action\n0;1,1;"add"\n;;\n1,1;3;boil\n3;3,5;cut\n3,5;4,2;background\n', SECONDS),
        ('start,end,action\n0,"1,1",add\n"1,1",3,boil\n3,"3,5",cut\n"3,5",4,background\n', SECONDS),
        ("0:00:00 0:00:01 add\n0:00:01 0:00:03 boil\n0:00:03 0:00:03.5 cut\n0:00:03.5 0:00:04 3", SECONDS),
        ("Frame\tPhase\n0\t0\n2\t1\n6\t2\n7\t3\n", {"columns": ["frame", "label"]}),
        (saved(np.array(ids(GUESS), ">i2")), {"file": "v.npy"}),
        (saved(np.array([[ids(GUESS)]], float)), {"file": "v.npy"}),
        (saved(np.array(names(GUESS))), {"file": "v.npy"}),
        (saved(MATRIX), {"file": "v.npy"}),
        (saved(MATRIX.T[None]), {"file": "v.npy"}),
        (saved(only=ids(GUESS)), {"file": "v.npz"}),
        (saved(gt=ids(TRUTH), pred=MATRIX), {"file": "v.npz"}),
        (saved(pred=ids(TRUTH), refined=ids(GUESS)), {"file": "v.npz", "key": "refined"}),
    ],
    ids=lambda value: "" if isinstance(value, dict) else repr(value)[:40],
)
def test_ordinary_files_give_the_clean_result(content, keys):
    one_video(TRUTH, content, **keys)
    assert decoded() == [names(TRUTH), names(GUESS)]


@pytest.mark.parametrize(
    ("content", "keys", "message"),
    [
        (" \n\n", {}, "holds no labels"),
        ("### Frame level recognition: ###\n", {}, "holds no labels"),
        (lines(GUESS).encode("utf-16"), {}, "not UTF-8"),
        (lines(GUESS).encode("utf-16-le"), {}, "not UTF-8"),
        (b"add\nb\xf6il\n", {}, "v.txt:2: is not UTF-8"),
        ("1 1 2 2 2 2 3 4", {}, "Its ids run from 0 to 3. Give a model with other ids its own `mapping`"),
        ("0 0 1 1 1 1 2 2.5", {}, '"2.5" is not in'),
        ("label\n" + lines(GUESS), {}, "set `header: true`"),
        (ROWS, {}, "name its columns"),
        (ROWS, {"dataset": {"mapping": None}}, "name its columns"),
        ("0 0 1 1 1 1 2 3", {"dataset": {"mapping": None}}, "Give the model a `mapping`"),
        (ROWS.replace("2 6", "6 2"), INTERVALS | {"gaps": "cut"}, "v.txt:2: the interval runs backwards"),
        (ROWS.replace("2 6", "3 6"), INTERVALS, "v.txt:2: no row covers frames 2 to 2"),
        (ROWS.replace("2 6", "1 6"), INTERVALS, "v.txt:2: overlaps line 1"),
        (ROWS, INTERVALS | {"end": "inclusive"}, "Set `end: exclusive`"),
        ("1 8 add", INTERVALS, "set `first_frame: 1`"),
        (ROWS, INTERVALS | {"first_frame": 1}, "Remove `first_frame: 1`"),
        (ROWS.replace("2 6", "2 6.5"), INTERVALS, "set `unit: seconds`"),
        (ROWS.replace("0 2", "O 2"), INTERVALS | {"gaps": "cut"}, "v.txt:1: "),
        (ROWS.replace("2 6", "#REF! 6"), INTERVALS | {"gaps": "cut"}, "v.txt:2: "),
        ("start,end,label\n#N/A,#N/A,add\n2,8,boil", INTERVALS | {"gaps": "cut"}, "v.txt:2: "),
        ("label,start,end\nadd,0,2\nboil,2,6\ncut,6,8", INTERVALS, "v.txt:1: the column"),
        ("start,duration,label\n0,8,add", INTERVALS, "holds lengths"),
        ("0:00:00:00,0:00:04:00,add", SECONDS, "hh:mm:ss"),
        (ROWS.replace("6 7 cut", "6 7"), INTERVALS, "v.txt:3: "),
        ("0;2;add\n2;1.000;boil", INTERVALS, "thousands"),
        ("0 1000000000000 add", INTERVALS, "over the limit of 50,000,000"),
        ("0 add\n4 boil\n2 cut", {"columns": ["frame", "label"]}, "v.txt:3: its time does not come after"),
        (lines(GUESS * 4), {"align": "fit"}, "That is 4 times as many"),
        ("add add", {"stride": 50_000_000}, "over the limit"),
        (pickle.dumps([0]), {"file": "v.pkl"}, "is a pickle"),
        (pickle.dumps([0]), {"file": "v.npy"}, "a pickle is never opened"),
        (saved(np.array([{}], object)), {"file": "v.npy"}, "holds Python objects"),
        ("[0, 0]", {"file": "v.json"}, "end the path as in ours/{video}.json"),
        ("<label>add</label>\n" * 8, {}, "holds XML"),
        (b"MATLAB 5.0", {"file": "v.mat"}, "end the path as in ours/{video}.mat"),
        ("start,end,score,label\n0,8,1,0", INTERVALS, 'the column "score" would be read as `label`'),
        ("frame,gt,pred\n0,0,1\n4,1,1", {"columns": ["frame", "label"]}, 'the header also has "pred"'),
        (
            saved(np.where(np.arange(8)[:, None] == 5, np.nan, MATRIX)),
            {"file": "v.npy"},
            "NaN in 1 of 8 frames, from frame 5",
        ),
        (saved(np.full(8, np.nan)), {"file": "v.npy"}, "holds NaN"),
        (saved(np.array(["add"] * 7 + [""])), {"file": "v.npy"}, "an empty name"),
        (saved(np.zeros((8, 5))), {"file": "v.npy"}, "no axis has the 4 classes"),
        (saved(np.zeros((2, 4, 8))), {"file": "v.npy"}, "one stage's scores"),
        (saved(np.eye(4)), {"file": "v.npy"}, "`class_axis: 0` or `class_axis: 1`"),
        (saved(MATRIX)[:-5], {"file": "v.npy"}, "is not a whole .npy file"),
        (header_only((10**12,)), {"file": "v.npy"}, "over the limit"),
        (header_only((10**6, 10**6)), {"file": "v.npy"}, "over the limit"),
        (saved(a=[0], b=[1]), {"file": "v.npz"}, "Name the one to read with `key`"),
        (saved(preds=[0]), {"file": "v.npz", "key": "pred"}, "Did you mean `preds`?"),
        (lines(GUESS + "."), {}, "9 frames, but the truth has 8. Set `align: fit`"),
        (lines(GUESS[:-1]), {"align": "keep"}, "7 frames, but the truth has 8"),
        (lines(GUESS + "..."), {"align": "fit", "tolerance": 2}, "past the `tolerance` of 2"),
        (lines("ab"), {}, "set `stride: 4`"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else repr(value)[:30],
)
def test_refusals_name_the_cause_and_the_remedy(refused, content, keys, message):
    one_video(TRUTH, content, **keys)
    assert message in refused()


@pytest.mark.parametrize(
    ("written", "keys", "read", "note"),
    [
        ("aabbcc", {}, "aabbcc", "one surplus frame of half-rate output was kept for Edit and F1 in 1 video"),
        ("abc", {"stride": 2}, "aabbc", "each label stands for 2 frames"),
        ("aabbcab", {"align": "keep"}, "aabbcab", "2 frames past the truth's end were kept"),
        ("aabbcab", {"align": "fit"}, "aabbc", "2 frames past the truth's end were cut"),
        ("aab", {"align": "fit"}, "aabbb", "the last label was repeated for 2 frames in 1 video"),
        ("ab", {"align": "resample"}, "aaabb", "resampled to the truth's length in 1 video"),
    ],
)
def test_other_lengths_are_adjusted_and_told(cli, written, keys, read, note):
    one_video("aaabb", lines(written), **keys)
    assert decoded()[1] == names(read)
    assert note in cli("check", "bench.yaml").out


def test_auto_takes_no_surplus_frame_that_differs_from_the_last(refused):
    one_video("aaabb", lines("aabbca"))
    assert "6 frames, but the truth has 5" in refused()


def test_gaps_need_not_be_in_the_mapping_and_fill_the_tail(cli):
    one_video(TRUTH, "1 3 add\n3 3 cut\n", **INTERVALS, gaps="nothing")
    assert decoded()[1] == ["nothing", "add", "add", *["nothing"] * 5]
    assert "1 row that covered no frame was skipped in 1 video" in cli("check", "bench.yaml").out


def test_a_models_own_mapping_orders_score_columns_by_id():
    write("own.txt", "30 add\n7 cut\n20 boil\n5 background\n")
    one_video("abc.", saved(np.eye(4)[[3, 3, 1, 0]]), "v.npy", mapping="own.txt", class_axis=1)
    assert decoded()[1] == names("aac.")


def test_numbers_that_are_both_names_and_ids_need_the_labels_key(refused):
    write("own.txt", "0 1\n1 0\n")
    for keys, read in [({"labels": "ids"}, ["1", "0"]), ({"labels": "names"}, ["0", "1"]), ({}, None)]:
        one_video("ab", "0 1", mapping="own.txt", dataset={"mapping": None, "background": []}, **keys)
        write("data/toy/groundTruth/v.txt", "0\n1\n")
        if read:
            assert decoded()[1] == read
    assert "`labels: names` or `labels: ids`" in refused()


@pytest.mark.parametrize(
    ("content", "keys"),
    [("cut up\ncut up\nadd oil\n", {}), ("cut up cut up add oil", {}), ("0 2 cut up\n2 3 add oil", INTERVALS)],
)
def test_names_with_spaces(content, keys):
    one_video("aaa", content, dataset={"background": []}, **keys)
    write("data/toy/mapping.txt", "0 cut up\n1 add oil\n")
    write("data/toy/groundTruth/v.txt", "cut up\nadd oil\nadd oil\n")
    assert decoded()[1] == ["cut up", "cut up", "add oil"]


@pytest.mark.parametrize(
    ("mapping", "content", "message"),
    [("0 add\n1 oil\n2 add oil", "add oil add", "one label or several"), ("0 add\n1 ADD", "Add Add", "could be")],
)
def test_a_label_that_fits_two_classes_is_refused(refused, mapping, content, message):
    one_video("aa", content, dataset={"background": []})
    write("data/toy/mapping.txt", mapping)
    assert message in refused()


@pytest.mark.parametrize("separator", " \n")
def test_a_label_that_begins_like_its_neighbour_ends_a_run_of_any_length(separator):
    frames = [
        label for length in (1, 249, 250, 251, 499, 500, 501, 2000) for label in ["add"] * length + ["add2", "ad"]
    ]
    one_video("a" * len(frames), separator.join(frames), dataset={"background": []})
    write("data/toy/mapping.txt", "0 add\n1 add2\n2 ad\n")
    assert decoded()[1] == frames


def test_an_object_array_is_never_unpickled(refused):
    class Marker:
        def __reduce__(self):
            return Path.touch, (Path("unpickled"),)

    one_video(TRUTH, saved(pred=np.array([Marker()], object)), "v.npz")
    assert "holds Python objects" in refused()
    assert not Path("unpickled").exists()


def test_a_packed_array_past_the_limit_is_refused_before_unpacking(refused, monkeypatch):
    monkeypatch.setattr("harness.limits.FILE_BYTES", 10_000)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("it was unpacked"))
    one_video(TRUTH, ARCHIVE, "v.npz")
    assert "over the limit of 10,000" in refused()


ARCHIVE = saved(pred=np.zeros(10_000))


@pytest.mark.parametrize(("end", "status", "text"), [(10**12, 2, "over the limit"), (50_000_000, 0, "50.00")])
def test_long_intervals_take_no_memory(end, status, text):
    resource = pytest.importorskip("resource")
    one_video("a", f"0 {end} add", dataset={"ground_truth": {"path": "groundTruth", **INTERVALS}}, **INTERVALS)
    write("data/toy/groundTruth/v.txt", f"0 {end // 2} add\n{end // 2} {end} cut")
    done = python(
        "-m",
        "harness",
        "run",
        "bench.yaml",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (350 << 20,) * 2),
    )
    assert done.returncode == status, done.stderr
    assert text in done.stdout + done.stderr


@pytest.mark.parametrize("unread", ["NaN", "#REF!", "", "about 1"])
def test_a_flaw_in_an_unread_column_drops_no_frame_of_a_truth_without_mapping(unread):
    source = {"path": "groundTruth", "columns": ["label", "_"]}
    one_video("a", lines("aabb"), dataset={"ground_truth": source, "mapping": None, "background": []})
    write("data/toy/groundTruth/v.txt", f"step,weight\nadd,{unread}\nadd,1\nboil,{unread}\nboil,1\n")
    assert decoded()[0] == names("aabb")
