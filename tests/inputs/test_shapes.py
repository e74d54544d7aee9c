"""The same two videos in every layout, as the truth and as a model, and what is said when a key matches nothing."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from harness.inputs import formats
from harness.inputs.formats import json_file
from tests.inputs.test_reader_properties import fuzz, spans
from tests.inputs.test_readers import INTERVALS, saved
from tests.support.helpers import (
    NAMES,
    decoded,
    ids,
    lines,
    names,
    one_video,
    table,
    write,
    write_benchmark,
    write_yaml,
)

TRUTH, GUESS = {"u": "aaaabbb", "v": "cc..aaa"}, {"u": "aaabbbb", "v": "cccaaaa"}
ACC = 100 * 11 / 14
NAMED = {"columns": {"video": "Clip", "start": "FROM", "end": "to", "label": "step"}, "end": "exclusive"}
WAYS = {"rows": "db/{video}/rows", "columns": {"start": "at/0", "end": "at/1", "label": "is"}, "end": "exclusive"}


def rows(videos, template):
    return "".join(template.format(video, *span) for video, drawn in videos.items() for span in spans(drawn))


def frames(videos, row):
    return "".join(row(video, *pair) + "\n" for video, drawn in videos.items() for pair in enumerate(drawn))


def one_hot(label):
    return ",".join(str(int(label == other)) for other in NAMES)


def nested(videos):
    def of(drawn):
        return {"set": "test", "rows": [{"at": [start, end], "is": name} for start, end, name in spans(drawn)]}

    return json.dumps({"db": {video: of(drawn) for video, drawn in videos.items()}})


SHAPES = {
    "by name": ("csv", NAMED, lambda videos: "Title\n\nstep;to;from;clip\n" + rows(videos, "{3};{2};{1};{0}.mp4\n")),
    "savetxt header": ("txt", NAMED, lambda videos: "# clip from to step\n" + rows(videos, "{} {} {} {}\n")),
    "line breaks": (
        "csv",
        NAMED,
        lambda videos: "clip,note,from,to,step\n" + rows(videos, '{},"two\nlines, ""quoted""",{},{},{}\n'),
    ),
    "where": (
        "csv",
        NAMED | {"where": {"ok": [True]}},
        lambda videos: "clip,from,to,step,OK\nu,0,9,cut,False\n" + rows(videos, "{},{},{},{},True\n"),
    ),
    "ranges": (
        "tsv",
        {"columns": ["video", "range", "label"], "end": "exclusive"},
        lambda videos: rows(videos, "{}\t{} - {}\t{}\n"),
    ),
    "separator": (
        "txt",
        {"columns": ["video", "start", "end", "label"], "end": "exclusive", "separator": "|"},
        lambda videos: rows(videos, "{}|{}|{}|{}\n"),
    ),
    "milliseconds": (
        "csv",
        {"columns": ["video", "start", "end", "label"], "unit": "milliseconds"},
        lambda videos: rows(videos, "{},{}00,{}00,{}\n"),
    ),
    "frames": (
        "csv",
        {"columns": ["video", "frame", "label"]},
        lambda videos: "video,frame,label\n" + frames(videos, lambda video, at, label: f"{video},{at},{NAMES[label]}"),
    ),
    "labels": (
        "csv",
        {"columns": ["video", "label"]},
        lambda videos: "video_id,what\n" + frames(videos, lambda video, at, label: f"{video},{NAMES[label]}"),
    ),
    "scores": (
        "csv",
        {"columns": {"video": "video", "scores": "background"}},
        lambda videos: (
            "video,background,cut,boil,add\n"
            + frames(videos, lambda video, at, label: f"{video},{one_hot(label)[::-1]}")
        ),
    ),
    "unnamed scores": (
        "csv",
        {"columns": ["video", "frame", "scores"]},
        lambda videos: frames(videos, lambda video, at, label: f"{video},{at},{one_hot(label)}"),
    ),
    "json rows": ("json", WAYS | {"where": {"set": "test"}}, nested),
    "json lists": (
        "json",
        {"rows": "{video}", **INTERVALS},
        lambda videos: json.dumps({video: spans(drawn) for video, drawn in videos.items()}),
    ),
    "json records": (
        "json",
        NAMED,
        lambda videos: "[" + rows(videos, '{{"clip": "{}", "from": {}, "to": {}, "step": "{}"}},')[:-1] + "]",
    ),
    "json ids": ("json", {}, lambda videos: json.dumps({f"{video}.txt": ids(videos[video]) for video in videos})),
    "json below": (
        "json",
        {"rows": "results/{video}/pred"},
        lambda videos: json.dumps({"results": {video: {"pred": names(videos[video])} for video in videos}}),
    ),
    "npz": ("npz", {}, lambda videos: saved(**{video: ids(drawn) for video, drawn in videos.items()})),
}


def dataset(**keys):
    for video, drawn in TRUTH.items():
        write(f"truth/{video}.txt", lines(drawn))
        write(f"pred/{video}.txt", lines(GUESS[video]))
    usual = {"root": ".", "ground_truth": "truth/{video}.txt", "background": [], "fps": 10}
    write_yaml("toy.yaml", **usual | ({} if "mapping" in keys else {"classes": list(NAMES.values())}) | keys)
    write_benchmark({"ours": "pred"})


def both_sides(shape):
    ending, keys, spell = SHAPES[shape]
    dataset(ground_truth={"path": f"all.{ending}", **keys})
    write_benchmark({"ours": {"path": f"ours.{ending}", **keys}})
    return write(f"all.{ending}", spell(TRUTH)), write(f"ours.{ending}", spell(GUESS))


def accuracy(**options):
    return harness.run("bench.yaml", **options).leaderboard["acc"].item()


@pytest.mark.filterwarnings("error::harness.InputWarning")
@pytest.mark.parametrize("shape", SHAPES)
def test_a_file_of_many_videos_reads_as_a_file_a_video_does(shape):
    dataset()
    plain = harness.run("bench.yaml")
    both_sides(shape)
    results = harness.run("bench.yaml")
    assert results.signatures == plain.signatures
    assert results.videos.equals(plain.videos)
    assert results.leaderboard["acc"].item() == pytest.approx(ACC)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_damaged_file_of_many_videos_gives_a_result_or_our_own_error(shape):
    assert fuzz(both_sides(shape), shape, 40) < 40


@pytest.mark.parametrize(
    ("file", "content", "keys", "message"),
    [
        (
            "a.csv",
            "clip,from,to,act\nu,0,7,add",
            NAMED,
            'a.csv:1: has no column "step". Its header holds "clip", "from"',
        ),
        ("a.csv", "clip,from,to,step\nu,0,7,add", NAMED, "1 of 2 videos have no prediction in a.csv: v"),
        ("a.csv", "clip,from,to,step\nu,0,7,add\nv,0,x,add", NAMED, 'a.csv:3: "x" is not a frame'),
        ("a.csv", "clip,from,to,step\nu,0,7,add\nv,0,3,add", NAMED, "a.csv:v: 3 frames, but the truth has 7"),
        ("a.csv", "clip,from,to,step\n1,u,0,7,add", NAMED, "a.csv:2: has more cells than the header"),
        ("a.csv", "clip,from,to,step,by\nu,0,7,add,r2", NAMED | {"where": {"by": "r1"}}, 'which holds "r2"'),
        (
            "a.json",
            nested(GUESS),
            WAYS | {"rows": "db/{video}/steps"},
            'a.json:db/u: JSON path `db/{video}/steps`: key "steps" not found',
        ),
        ("a.json", nested(GUESS).replace('"is": "cut"', '"as": 1'), WAYS, "a.json:db/v/rows/0: has no `is`"),
        ("a.json", nested(GUESS).replace("boil", "boyl"), WAYS, 'a.json:db/u/rows/1: the label "boyl"'),
        ("a.json", nested(GUESS), {}, 'a.json:db: is an object with the keys "u", "v"'),
        ("a.json", '{"u": [0], "u": [1]}', {}, 'has the key "u" twice'),
        ("a.json", '{"u": [0, null]}', {}, "a.json:u/1: is empty"),
        ("a.json", '{"u": [[0, 4, 0], [4, 7, 1]]}', {}, "holds lists, not a label a frame"),
        ("a.json", '{"u": [0,\n0', {}, "a.json:2: is not valid JSON"),
        pytest.param("a.json", "[" * 10**6, {}, "deeper than the limit of 100", id="deep"),
        ("a.npz", saved(u=[0] * 7, v=[0.5] * 7), {}, "a.npz:v: holds 0.5"),
        ("a.npz", saved(pred=[0] * 7), {}, "It has labels for pred"),
        ("a.mat", "MATLAB", {}, "is not a whole .mat file"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_fault_in_a_file_of_many_videos_is_located(refused, file, content, keys, message):
    dataset()
    write(file, content)
    write_benchmark({"ours": {"path": file, **keys}})
    assert message in refused()


def test_a_json_file_past_the_limit_is_refused(refused, monkeypatch):
    monkeypatch.setattr("harness.limits.JSON_BYTES", 20)
    both_sides("json ids")
    assert "over the limit of 20" in refused()


@pytest.mark.filterwarnings("ignore:.*has no .split.")
@pytest.mark.parametrize(("shape", "module"), [("by name", formats), ("json rows", json_file)])
def test_a_file_is_parsed_once_for_all_splits_and_again_in_the_next_run(monkeypatch, shape, module):
    truth, predicted = both_sides(shape)
    write_yaml("toy.yaml", **json.loads(Path("toy.yaml").read_text()), splits={1: ["u"], 2: ["v"]})
    opened, read = [], module.read_text
    monkeypatch.setattr(module, "read_text", lambda path, *limit: opened.append(Path(path).name) or read(path, *limit))
    with ThreadPoolExecutor(2) as pool:
        assert accuracy(executor=pool) == pytest.approx(ACC)
    assert opened == [truth.name, predicted.name]
    predicted.write_bytes(truth.read_bytes())
    with pytest.warns(harness.InputWarning, match="equals the truth"):
        assert accuracy() == 100


def test_seeds_and_epochs_of_one_file_a_split():
    dataset(splits={1: ["u"], 2: ["v"]})
    for seed in (1, 2):
        for epoch, videos in ((5, dict.fromkeys("uv", "a" * 7)), (10, GUESS)):
            for split in (1, 2):
                write(f"runs/{seed}/e{epoch}_{split}.npz", SHAPES["npz"][2](videos))
    write_benchmark({"ours": "runs/{seed}/e{epoch}_{split}.npz"})
    assert accuracy() == pytest.approx(ACC)


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("p/{video}_*iter0.txt", ["p/u_lr0.1_iter0.txt", "p/v_iter0.txt"]),
        ("p/**/{video}.txt", ["p/u.txt", "p/x/y/v.TXT"]),
        ("p/*/out", ["p/x/out/u", "p/y/out/v.csv"]),
        ("p/**", ["p/u.txt", "p/x/y/v"]),
        ("p//{video}/labels.txt", ["p/u/labels.txt", "p/v/labels.txt"]),
        ("p/{video}.json", ["p/u.json", "p/v.json"]),
    ],
)
def test_paths(path, files):
    dataset()
    for file, drawn in zip(files, GUESS.values(), strict=True):
        write(file, json.dumps(names(drawn)) if file.endswith("json") else lines(drawn))
    write_benchmark({"ours": path})
    assert accuracy() == pytest.approx(ACC)


def test_two_matches_for_one_video_are_refused(refused):
    dataset(ground_truth="truth/**/{video}.txt")
    write("truth/old/u.txt", lines("a"))
    assert "u.txt and old/u.txt could each be meant" in refused()


@pytest.mark.parametrize("path", ["truth//{video}.txt", "./truth/{video}.txt", "truth/"])
def test_videos_are_listed_however_the_path_is_written(path):
    dataset(ground_truth=path)
    assert accuracy() == pytest.approx(ACC)


def test_views_count_as_videos_and_go_to_the_longest_name(cli, refused):
    dataset(expect={"views": 9})
    write("truth/u_2.txt", lines("aa"))
    for name, drawn in {"u_left": GUESS["u"], "u_top_hd": TRUTH["u"], "u_2_left": "ab", "v_left": GUESS["v"]}.items():
        write(f"views/{name}.txt", lines(drawn))
    write_benchmark({"ours": "views/{video}_{view}.txt"})
    assert "4 predictions, but the dataset's `expect` says 9 views" in cli("run", "bench.yaml").err
    right = table("videos.csv").set_index("video")["correct_frames"].to_dict()
    assert right == {"u/left": 6, "u/top_hd": 7, "u_2/left": 1, "v/left": 5}
    Path("views/v_left.txt").unlink()
    assert "have no prediction in views/{video}_{view}.txt: v" in refused()


def test_seeds_must_have_the_same_views(refused):
    dataset()
    for folder in ("1/left", "1/top", "2/left"):
        for video, drawn in GUESS.items():
            write(f"runs/{folder}/{video}", lines(drawn))
    write_benchmark({"ours": "runs/{seed}/{view}"})
    assert "seed 2: its views differ from the first one's, in u/top, v/top" in refused()


@pytest.mark.filterwarnings("error::harness.InputWarning")
@pytest.mark.parametrize(
    ("file", "content", "keys"),
    [
        ("m.csv", ",id,name\n0,3,background\n1,2,cut\n2,1,boil\n3,0,add\n", {}),
        ("m.txt", "id name frames\n0 add 9\n1 boil 9\n2 cut 9\n3 background 9\n", {}),
        ("m.txt", "0 add 9\n1 boil 9\n2 cut 9\n3 background 9\n", {"columns": ["id", "name", "_"]}),
        ("m.csv", "k,n\nadd,0\nboil,1\ncut,2\nbackground,3\n", {"columns": {"id": "n", "name": "k"}}),
        ("m.txt", "name\nadd\nboil\ncut\nbackground\n", {"columns": ["name"], "header": True}),
        ("m.txt", "0|add\n1|boil\n2|cut\n3|background\n", {}),
        ("m.txt", "0|add\n1|boil\n2|cut\n3|background\n", {"separator": "|"}),
        ("m.json", '["add", "boil", "cut", "background"]', {}),
        ("m.json", '{"cut": 2, "add": 0, "boil": 1, "background": 3}', {}),
        ("m.json", '{"x": {"2": "cut", "0": "add", "1": "boil", "3": "background"}}', {"rows": "x"}),
    ],
)
def test_mappings_as_tables(file, content, keys):
    write(file, content)
    dataset(mapping={"path": file, **keys})
    for video, drawn in GUESS.items():
        write(f"pred/{video}.txt", " ".join(map(str, ids(drawn))))
    assert accuracy() == pytest.approx(ACC)


@pytest.mark.parametrize(
    ("file", "content", "keys"),
    [
        ("s.csv", "video\nu\nv\n", {}),
        ("s.json", '["u.mp4", "v"]', {}),
        (
            "s.json",
            '{"db": {"u": {"set": 1}, "v": {"set": 1}, "w": {"set": 2}}}',
            {"rows": "db/{video}", "where": {"set": 1}},
        ),
        ("s.csv", "clip,fold\nu,1\nw,2\nv,1\n", {"columns": {"video": "clip"}, "where": {"fold": 1}}),
        ("s.txt", "7 u\n8 v\n", {"columns": ["_", "video"]}),
    ],
)
def test_splits_as_tables(file, content, keys):
    write(file, content)
    dataset(splits={"test": {"path": file, **keys}})
    write("truth/w.txt", lines("a"))
    assert accuracy() == pytest.approx(ACC)


def test_pooled_lists_may_not_share_a_video(refused):
    dataset(splits={"test": {"path": [str(write("a.txt", "u\nv")), str(write("b.txt", "v"))]}})
    assert "b.txt:1: v is listed twice" in refused()


@pytest.mark.parametrize(
    ("info", "read"),
    [
        ("video,frames\nv,6", ".aa..."),
        ("video_id;seconds;fps\nw;x;y\nv.mp4;2,25;2", ".aa.."),
        ("video,frames\nv,2", ".a"),
    ],
)
def test_a_truth_reaches_its_videos_length_and_is_cut_there(info, read):
    source = {"path": "groundTruth", "gaps": "background", **INTERVALS}
    one_video("a", lines("a" * len(read)), dataset={"ground_truth": source, "video_info": "info.csv"})
    write("data/toy/groundTruth/v.txt", "1 3 add")
    write("data/toy/info.csv", info)
    assert decoded()[0] == names(read)


@pytest.mark.parametrize(
    ("info", "message"),
    [
        ("video,frames\nu,7", "info.csv: has no row for v"),
        ("video,frames\nu,7\nv,9", "has 7 frames, but `video_info` says 9"),
        ("video,frames\nu,7\nv,7\nv,8", "info.csv:4: gives v other values"),
        ("video,frames\nu,7\nv,-7", "info.csv:3: `frames` is"),
        ("video,duration,fps\nu,7,1\nv,7,1", "it is not plain what its columns hold"),
    ],
)
def test_a_faulty_video_info(refused, info, message):
    dataset(video_info=str(write("info.csv", info)))
    assert message in refused()


def test_extends_keeps_the_name_and_replaces_keys_whole(refused):
    own = {"root": ".", "splits": {"few": ["u", "v"]}, "expect": {"videos": 2}}
    dataset(extends="gtea", **own)
    results = harness.run("bench.yaml")
    assert results.splits[["dataset", "split"]].to_numpy().tolist() == [["gtea", "few"]]
    assert results.warnings == []
    dataset(extends="gtae")
    assert "Did you mean `gtea`?" in refused()


def test_the_fact_benchmark_reads_egoprocel_with_id_0_as_background():
    write("data/egoprocel/mapping.txt", "0 whatever\n1 add\n")
    write("data/egoprocel/split1.test", "v\n")
    write("data/egoprocel/groundTruth/v.txt", "whatever\nadd\nadd\n")
    write("FACT/results/egoprocel/split_1.npz", saved(v=[1, 1, 0]))
    assert harness.run("fact", root="FACT", datasets=["egoprocel"]).splits["acc"].item() == 50


@settings(max_examples=40)
@given(
    runs=st.lists(
        st.tuples(st.sampled_from("abc"), st.sampled_from([1, 2, 16, 17, 18, 95, 1100])), min_size=1, max_size=5
    ),
    step=st.sampled_from([1, 25]),
    template=st.sampled_from(["{0}\t{1}\n", "{1},{0}\n", "{0} {1} \r\n", '"{0}";"{1}"\n', "{0:06},{1}\n"]),
)
def test_rows_that_are_passed_over_as_repeats_read_as_any_others(runs, step, template):
    drawn = "".join(label * length for label, length in runs) + "aa"
    text = "".join(template.format(at * step, NAMES[label]) for at, label in enumerate(drawn)).rstrip()
    columns = ["label", "frame"] if template.startswith("{1}") else ["frame", "label"]
    whole = "".join(label * step * len(list(run)) for label, run in groupby(drawn))
    one_video(whole, text, columns=columns)
    assert decoded()[1] == names(whole)


@pytest.mark.parametrize(("row", "message"), [("700\tadx", '"adx" is not in'), ("70\tadd", "its time does not come")])
def test_a_fault_among_repeated_rows_is_found(refused, row, message):
    text = "".join(f"{at}\tadd\n" for at in range(2000)).replace("\n700\tadd", f"\n{row}")
    one_video("a" * 2000, text, columns=["frame", "label"])
    assert "v.txt:701: " in (refusal := refused())
    assert message in refusal
