from pathlib import Path

import pytest

import harness
from tests.support.helpers import (
    GUESS,
    TOP,
    TRUTH,
    lines,
    scores_of,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_yaml,
)

MODEL = "datasets: [toy.yaml]\nmodels:\n  ours:\n    path: ours/{dataset}/split_{split}\n"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]\n" for level in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MODEL + "protocl: bcn", "bench.yaml:5: unknown key `protocl`. Did you mean `protocol`?"),
        (MODEL + "    strid: 2", "bench.yaml:5: unknown key `strid`. Did you mean `stride`?"),
        (MODEL + "  ours: other", "bench.yaml:5: `ours` is written twice, also at bench.yaml:3"),
        (MODEL + "    stride: two", "`stride` must be a whole number"),
        (MODEL + "    stride: 0", "`stride` must be a whole number"),
        (MODEL + "    stride:", "`stride` must be a whole number"),
        (MODEL + "    align: fitt", "Did you mean `fit`?"),
        (MODEL + "    splits: [3]", "toy has no split 3"),
        (MODEL + "    splits: [1, 1]", "repeats a split"),
        (MODEL + "    datasets: [gtea]", "names the dataset gtea"),
        (MODEL + "    datasets: {toy: {strid: 2}}", "unknown key `strid`"),
        (MODEL + "    columns: [start, end, label]", "`end: inclusive` or `end: exclusive`"),
        (MODEL + "    columns: [start, label]", "`columns` must name"),
        (MODEL + "    columns: [start, end, label]\n    unit: seconds", "Give the dataset's `fps`"),
        (MODEL + "    gaps: background", "`gaps` is for tables"),
        (MODEL + "    columns: [frame, label]\n    gaps: null", "bench.yaml:6: `gaps` is `null`"),
        (MODEL + r'    latex: "$\tau$"', "put it in single quotes"),
        (MODEL + r'    latex: "$\lambda$"', "Put single quotes around"),
        (MODEL + "    separator: ab", "`separator` must be `tab`, `space` or one mark"),
        (MODEL + "    columns: {label: []}", "bench.yaml:5: `label` must be a value, or a list"),
        (MODEL + "    mapping:\n      path: m.csv\n      heder: true", "bench.yaml:7: unknown key `heder`"),
        (MODEL + "    mapping: {columns: [id, name]}", "`path` is missing"),
        (MODEL + "    mapping: {path: m.csv, columns: [id, nam]}", "Did you mean `name`?"),
        (MODEL + "    mapping: [m.csv]", "`mapping` must be a path, or a mapping"),
        (MODEL + "    select: best-shared", "`path` has no {epoch}"),
        (MODEL.replace("{split}", "{splits}"), "{splits} cannot stand in this path. Did you mean `split`?"),
        (MODEL + "metrics: [f1@75]", "Did you mean `f1_75`?"),
        (MODEL + "metrics: [f1_0]", "Thresholds are percentages"),
        (MODEL + "protocol: mstnc", "Did you mean `mstcn`?"),
        (MODEL + "cite: MS-TCN", "`cite` must be a list"),
        (MODEL.replace("toy.yaml", "50Salads"), "Did you mean `50salads`?"),
        (MODEL.replace("toy.yaml", "toy.yaml, toy.yaml"), "named twice"),
        ("datasets: [toy.yaml]", "no model is named"),
        ("datasets: [toy.yaml]\nmodels: [a, b]", "`models` must be a mapping"),
        ("datasets: [toy.yaml]\nmodels:\n  ours:", "`path` is missing"),
        ("datasets: [toy.yaml]\nmodels:\n  ours: {dataset}/x", "bench.yaml:3: is not valid YAML"),
        ("models:\n\tours: x", "bench.yaml:2: is not valid YAML"),
        ("data: data\nprotocol:\u00a0bcn\njobs: 1", "no-break spaces"),
        ("mapping: mapping.txt", "is a dataset file, not a benchmark"),
        ("", "holds no settings"),
        ("data: !!python/object/apply:os.getcwd []", "tags are not read"),
        ("data: &self [*self]", "past the limit"),
        pytest.param(BOMB, "past the limit", id="aliases"),
        pytest.param("data:\n" + "- " * 5000, "limit", id="nesting"),
        pytest.param("#" * 2**21, "over the limit", id="size"),
    ],
)
def test_a_faulty_benchmark_file(refused, text, message):
    toy()
    write("bench.yaml", text)
    assert message in refused()


def test_faults_in_the_benchmark_dataset_and_protocol_files_come_together(refused):
    write_dataset(backgound=[])
    write_yaml("mine.yaml", last_segment="shrt")
    write_benchmark({"ours": {"path": "x", "algin": "fit"}}, protocol="mine.yaml", outptu="x")
    message = refused()
    assert [word for word in ("`background`?", "`short`?", "`align`?", "`output`?") if word not in message] == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"background": ["backgruond"]}, "which data/toy/mapping.txt lacks. Did you mean `background`?"),
        ({"ignore": ["stir"], "mapping": None}, "which the truth lacks"),
        ({"merge": {"x": ["add"], "y": ["add"]}}, "in two groups"),
        ({"merge": {"x": ["add", "background"]}}, "which `merge` makes part of"),
        ({"splits": {1: ["v1", "v2", "v1.txt"]}}, "v1 is listed twice in split 1"),
        ({"splits": {1: ["v1", "v9"]}}, "1 of 2 videos have no truth"),
        ({"splits": {1: []}}, "split 1 has no videos"),
        ({"splits": {1: "nowhere.txt"}}, "nowhere.txt: cannot be read"),
        ({"validation": {3: ["v1"]}}, "which is not a split"),
        ({"fps": 0}, "`fps` must be a number above 0"),
        ({"splits": {1: {"path": ["a.csv"], "columns": ["_"]}}}, "must name `video`"),
        ({"splits": {1: {"columns": ["video"]}}}, "`path` is missing"),
        ({"splits": {1: None}}, "`1` must be a list file, or a list of videos, but is empty"),
        ({"boundaries": {"add": {"lat": ["boil"]}}}, "Did you mean `late`?"),
        ({"ground_truth": {"path": "t", "strid": 2}}, "Did you mean `stride`?"),
        ({"expect": {"video": 3}}, "Did you mean `videos`?"),
    ],
)
def test_a_faulty_dataset_file(refused, keys, message):
    toy()
    write_dataset(**keys)
    assert message in refused()


def test_scalars_stay_as_typed():
    write("d/truth/010.txt", "no\nno\non\n")
    write("p/010.txt", "on\nno\non\n")
    write("d.yaml", "root: d\nground_truth: truth/{video}.txt\nbackground: [no]\nsplits: {01: [010]}\n")
    results = harness.run(datasets=["d.yaml"], models={"ours": "p"})
    assert results.videos[["split", "video", "edit"]].to_numpy().tolist() == [["01", "010", 50]]


def test_keys_may_differ_by_dataset_and_be_shared_by_an_anchor():
    toy()
    clean = scores_of()
    own = "  two:\n    <<: *usual\n    stride: 5\n    datasets: {toy: {stride: 1}}\n"
    write("bench.yaml", "\ufeff" + (MODEL.replace("ours:", "ours: &usual") + own).replace("\n", "\r\n"))
    assert harness.run("bench.yaml").leaderboard["acc"].tolist() == [clean[-1]] * 2


@pytest.mark.parametrize(
    ("file", "keys"),
    [
        ("mine.yaml", {"name": "mstcn", "drop": []}),
        ("mine.yaml", {"name": "MSTCN", "scores": ["acc"]}),
        ("bcn.yaml", {"average": "per-video"}),
    ],
)
def test_a_protocol_file_cannot_pass_for_a_bundled_one(cli, refused, file, keys):
    toy()
    write_yaml(file, **keys)
    assert "Give it a `name` of its own" in refused("run", "bench.yaml", "--protocol", file)
    write_yaml(file, **keys | {"name": "mine"})
    cli("run", "bench.yaml", "--protocol", file)
    assert "protocol=mine" in Path("out/run.json").read_text()


def test_an_unchanged_copy_of_a_bundled_protocol_keeps_its_name():
    toy()
    write("copy/mstcn.yaml", (TOP / "configs/protocols/mstcn.yaml").read_text())
    assert scores_of(protocol="copy/mstcn.yaml") == scores_of()


def test_a_protocol_never_thins_a_misspelt_dataset(refused):
    toy()
    write_yaml("mine.yaml", score_every={"toys": 2})
    assert "names toys, which is not one of the datasets" in refused("run", "bench.yaml", "--protocol", "mine.yaml")
    write_yaml("mine.yaml", score_every={"toys": 2, "toy": 1})
    assert scores_of(protocol="mine.yaml") == scores_of()


def test_without_mapping_or_splits_every_truth_file_is_one_split():
    write_dataset(mapping=None, splits=None)
    for video, drawn in (GUESS[1] | GUESS[2]).items():
        write(f"ours/{video}.txt", lines(drawn))
    results = harness.run(datasets=["toy.yaml"], models={"ours": "ours"})
    assert results.splits[["split", "videos", "acc"]].to_numpy().tolist() == [["all", 4, 82.5]]


@pytest.mark.parametrize(
    "listing",
    [
        "v1.txt\nv2.txt",
        "\ufeffv1\r\n\r\nv2  \r\n",
        "# test\n./gt/v2.txt  # late\nC:\\gt\\v1.txt\n",
        '"v1.mp4";\nv2.npy,\n',
    ],
)
def test_split_lists_as_people_write_them(listing):
    toy()
    clean = scores_of()
    write("data/toy/splits/test.split1.bundle", listing)
    assert scores_of() == clean


def test_video_names_with_dots():
    write_dataset({1: {"take.1": "aab", "take.2": "abb", "take": "bbb"}})
    write("data/toy/splits/test.split1.bundle", "take.1\ntake.2.txt\n")
    write("ours/take.1", lines("aab"))
    write("ours/take.2.txt", lines("aaa"))
    videos = harness.run(datasets=["toy.yaml"], models={"ours": "ours"}).videos
    assert videos[["video", "correct_frames"]].to_numpy().tolist() == [["take.1", 3], ["take.2", 1]]


@pytest.mark.parametrize(
    "mapping",
    [
        "add 0\nboil 1\ncut 2\nbackground 3",
        "\ufeff3\tbackground\r\n\r\n0\tadd \r\n1\tboil\r\n2\tcut\r\n",
        'Classes;\nid;name\n0;"add"\n1;boil\n;\n2;cut\n3;background\n',
    ],
)
def test_mappings_as_people_write_them(mapping):
    toy()
    clean = scores_of()
    write("data/toy/mapping.txt", mapping)
    write("ours/toy/split_1/v2", "0 0 0 0 0 2 2 2")
    assert scores_of() == clean


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("0 add\n0 boil", ":2: the id 0 is given twice"),
        ("0 add\n1 add", "listed twice"),
        ("add\nboil", "holds no class"),
    ],
)
def test_a_faulty_mapping(refused, mapping, message):
    toy()
    write("data/toy/mapping.txt", mapping)
    assert message in refused()


def test_a_truth_path_may_hold_the_split():
    toy()
    clean = scores_of()
    write_dataset(ground_truth="by_split/{split}/{video}_gt.txt")
    for split, videos in TRUTH.items():
        for video, drawn in videos.items():
            write(f"data/toy/by_split/{split}/{video}_gt.txt", lines(drawn))
    assert scores_of() == clean
