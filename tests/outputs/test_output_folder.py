"""Nothing in an output folder is lost, and nothing stale passes for new."""

import builtins
import io
import json
import os
import shutil
from pathlib import Path

import pytest

import harness
from tests.support.helpers import (
    GUESS,
    POOR,
    TRUTH,
    snapshot,
    table,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_model,
    write_yaml,
)

TABLES = {"main": {}, "ablation": {"rows": ["poor", "ours"], "datasets": ["twin"]}}
PACK = "out/packs/ours.pack.json"


def two_datasets(**keys):
    write_dataset()
    write_yaml("twin.yaml", **json.loads(Path("toy.yaml").read_text()) | {"name": "twin", "root": "data/toy"})
    write_model("ours"), write_model("poor", POOR)
    models = {name: f"{name}/toy/split_{{split}}" for name in ("ours", "poor")}
    write_benchmark(models, **{"datasets": ["toy.yaml", "twin.yaml"], "tables": TABLES} | keys)


def paper(folder="out"):
    return {name: own for name, own in snapshot(folder).items() if name.startswith(("tables", "figures", "numbers"))}


def packed_splits():
    datasets = json.loads(Path(PACK).read_text())["datasets"]
    return {name: [list(seed["splits"]) for seed in own["seeds"]] for name, own in datasets.items()}


@pytest.mark.parametrize(
    ("command", "name"), [("run", "videos.csv"), ("run", "splits.csv"), ("diagnose", "classes.csv")]
)
@pytest.mark.parametrize("output", ["data/toy", "link"])
def test_a_datasets_own_file_is_never_written(refused, command, name, output):
    toy()
    os.symlink("data/toy", "link")
    if name == "classes.csv":
        write_dataset(mapping=name)
        shutil.move("data/toy/mapping.txt", f"data/toy/{name}")
    else:
        write_dataset(splits={1: name, 2: ["v3", "v4"]})
        write(f"data/toy/{name}", "v1\nv2\n")
    before = snapshot(".")
    assert f"{output}/{name}: this command read it" in refused(command, "bench.yaml", "--output", output)
    assert snapshot(".") == before


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_prediction_that_a_worker_read_is_never_written(refused, jobs):
    write_dataset({1: {"videos": "aabb"}, 2: {"v": "aabb"}})
    write("out/videos.csv", "add\nadd\nadd\nboil\n"), write("out/v.csv", "add\nadd\nadd\nboil\n")
    write_benchmark({"ours": "out"})
    before = snapshot()
    assert "out/videos.csv: this command read it" in refused("run", "bench.yaml", "--jobs", jobs)
    with pytest.warns(harness.InputWarning), pytest.raises(harness.InputError, match="this command read it"):
        harness.run("bench.yaml", jobs=jobs).save()
    assert snapshot() == before


def test_an_edited_or_hand_written_file_is_set_aside_each_time(cli):
    two_datasets()
    write("out/tables/main.tex", "by hand")
    assert "main.tex: is not on record as written by tas-harness, so it was set aside" in cli("run", "bench.yaml").err
    ours = Path("out/tables/main.tex").read_bytes()
    assert "warning" not in cli("run", "bench.yaml").err
    write("out/tables/main.tex", "edited")
    assert (
        "was changed after it was written, so it was set aside as out/set-aside/tables/main-2.tex"
        in cli("run", "bench.yaml").err
    )
    assert snapshot("out/set-aside") == {"tables/main.tex": b"by hand", "tables/main-2.tex": b"edited"}
    assert Path("out/tables/main.tex").read_bytes() == ours


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["compare"], "comparison.csv"),
        (["audit"], "audit.csv"),
        (["diagnose"], "lengths.csv"),
        (["report"], "report.html"),
        (["plot", "--video", "v1"], "timelines/toy/v1.svg"),
    ],
)
def test_every_command_sets_aside_what_it_did_not_write(cli, arguments, name):
    two_datasets(datasets=["toy.yaml"], tables={})
    write(f"out/{name}", "mine")
    assert "set aside" in cli(*arguments, "bench.yaml").err
    assert snapshot("out/set-aside") == {name: b"mine"}


def test_the_demo_keeps_a_users_files_and_runs_twice_in_silence(cli):
    write("synthetic.yaml", "mine")
    assert "set aside as set-aside/synthetic.yaml" in cli("demo", "--output", ".").err
    assert "warning" not in cli("demo", "--output", ".").err
    assert snapshot("set-aside") == {"synthetic.yaml": b"mine"}


def test_a_link_is_set_aside_and_its_target_left_alone(cli):
    toy()
    os.mkdir("out")
    os.symlink(write("paper/mine.tex", "mine").resolve(), "out/leaderboard.tex")
    cli("run", "bench.yaml")
    assert Path("out/set-aside/leaderboard.tex").is_symlink()
    assert Path("paper/mine.tex").read_text() == "mine"


def test_a_dropped_table_goes_and_an_edited_one_stays_while_it_holds(cli):
    two_datasets()
    cli("run", "bench.yaml")
    write("out/tables/ablation.tex", "edited"), write("out/tables/notes.tex", "mine")
    two_datasets(tables={"main": {}})
    assert "removed tables/ablation.csv, tables/ablation.md," in cli("run", "bench.yaml").err
    assert "ablation" not in cli("run", "bench.yaml").err
    left = {name: content for name, content in paper().items() if "ablation" in name or "notes" in name}
    assert left == {"tables/ablation.tex": b"edited", "tables/notes.tex": b"mine"}
    write_model("ours", POOR)
    cli("run", "bench.yaml")
    assert snapshot("out/set-aside") == {"tables/ablation.tex": b"edited"}
    assert "tables/ablation.tex" not in paper()


def test_a_run_of_flags_alone_leaves_a_benchmarks_paper(cli):
    two_datasets()
    cli("run", "bench.yaml")
    before = paper()
    said = cli("run", "--dataset", "toy.yaml", "--model", "new=poor/toy/split_{split}", "--output", "out").err
    assert "so it kept the fuller run's tables/" in said
    assert (paper(), table("leaderboard.csv")["model"].tolist()) == (before, ["new"])


@pytest.mark.parametrize("flags", [["--dataset", "toy"], ["--model", "ours"], ["--split", "1"]])
def test_a_narrowed_run_leaves_a_fuller_runs_paper(cli, flags):
    two_datasets()
    cli("run", "bench.yaml")
    before, rows = paper(), len(table("splits.csv"))
    for _ in range(2):
        said = cli("run", "bench.yaml", *flags).err
        assert "so it kept the fuller run's tables/" in said
        assert "warning" not in said
        assert (paper(), len(table("splits.csv"))) == (before, rows // 2)
    two_datasets(tables={"main": {}}, decimals=1)
    cli("run", "bench.yaml")
    assert paper()["tables/main.md"] != before["tables/main.md"]
    assert "tables/ablation.md" not in paper()


def test_a_narrowed_run_replaces_the_paper_of_one_as_narrow(cli):
    two_datasets()
    cli("run", "bench.yaml", "--dataset", "twin")
    before = paper()
    two_datasets(decimals=1)
    assert "kept" not in cli("run", "bench.yaml", "--dataset", "twin").err
    assert paper()["tables/main.md"] != before["tables/main.md"]


@pytest.mark.parametrize(
    "command",
    [
        "run --model ours",
        "run --dataset toy",
        "run --split 1",
        "compare",
        "diagnose --model ours",
        "plot --dataset toy --video v1",
        "pack",
    ],
)
def test_after_retraining_a_paper_is_set_aside_but_for_what_still_holds(cli, command):
    two_datasets(
        tables={"main": {}, "others": {"rows": ["poor"]}},
        figures={"both": {"kind": "errors"}, "others": {"kind": "errors", "rows": ["poor"]}}
        if command == "run --model ours"
        else {},
    )
    cli("run", "bench.yaml")
    before = paper()
    write_model("ours", POOR)
    name, *flags = command.split()
    said = cli(name, "bench.yaml", *flags).err
    assert "tables/main.tex" in said
    assert "made before the scores of ours on toy, split 1 changed" in said
    assert "run `tas-harness run bench.yaml` again" in said
    holding = {name: content for name, content in before.items() if "others" in name}
    assert paper() == holding
    assert paper("out/set-aside") | holding == before
    assert "set-aside" not in cli(name, "bench.yaml", *flags).err
    assert paper() == holding  # nor does a second narrowed run put a narrower table in the missing one's place
    cli("run", "bench.yaml")
    assert paper().keys() == before.keys()


def test_a_table_of_another_dataset_stays(cli):
    write_model("copy")
    two_datasets()
    models = {
        "poor": "poor/toy/split_{split}",
        "ours": {"datasets": {"twin": {"path": "copy/toy/split_{split}"}, "toy": {"path": "ours/toy/split_{split}"}}},
    }
    write_benchmark(models, datasets=["toy.yaml", "twin.yaml"], tables=TABLES)
    cli("run", "bench.yaml")
    write_model("ours", POOR)
    cli("run", "bench.yaml", "--dataset", "toy")
    assert sorted(paper()) == ["tables/ablation.csv", "tables/ablation.md", "tables/ablation.tex"]


def test_a_table_with_marks_goes_when_their_baseline_changes(cli):
    two_datasets(tables={"alone": {"rows": ["ours"]}})
    cli("run", "bench.yaml", "--baseline", "poor")
    write_model("poor", GUESS)
    cli("run", "bench.yaml", "--model", "poor")
    assert paper() == {}


def with_one_split():
    write_benchmark({"ours": {"path": "ours/toy/split_{split}", "splits": [1]}})


@pytest.mark.parametrize(
    ("change", "flags", "cause"),
    [
        (None, ["--protocol", "east"], "made under the protocol mstcn, not east"),
        (lambda: write_dataset({1: TRUTH[1] | {"v2": "aaaaaacc"}, 2: TRUTH[2]}), [], "the labels or settings of toy"),
        (lambda: write_dataset(background=[]), ["--split", "2"], "the labels or settings of toy"),
        (with_one_split, [], "the splits of ours on toy"),
    ],
)
def test_what_another_command_wrote_is_set_aside_once_it_no_longer_holds(cli, change, flags, cause):
    toy()
    cli("audit", "bench.yaml")
    audit = snapshot()["audit.csv"]
    for narrowing in ([], ["--split", "1"]):
        assert "set-aside" not in cli("run", "bench.yaml", *narrowing).err
    if change:
        change()
    said = cli("run", "bench.yaml", *flags).err
    assert cause in said
    assert "run `tas-harness audit bench.yaml` again" in said
    assert ("audit.csv" in snapshot(), snapshot("out/set-aside")["audit.csv"]) == (False, audit)


def test_a_change_in_a_further_metric_alone_is_seen(cli):
    write_dataset({1: {"v": "aaaaaaaabb"}, 2: {"w": "ab"}})
    path = write_model("ours", {1: {"v": "aaaaaaabbb"}, 2: {"w": "ab"}})
    write_benchmark({"ours": path}, metrics=["acc_class"], tables={"main": {}})
    cli("run", "bench.yaml")
    before = table("splits.csv").iloc[0]
    write_model("ours", {1: {"v": "aaaaaaaaab"}, 2: {"w": "ab"}})
    cli("run", "bench.yaml", "--split", 1)
    assert table("splits.csv").iloc[0].compare(before).index.tolist() == ["acc_class"]
    assert paper() == {}


def test_a_corrected_published_row_is_seen(cli):
    row = "method,dataset,f1_10,f1_25,f1_50,edit,acc,source\nEarlier,toy,1,2,3,4,{},An invented paper\n"
    write("cited.csv", row.format(5))
    two_datasets(cite_from="cited.csv", tables={"main": {}})
    cli("run", "bench.yaml")
    write("cited.csv", row.format(6))
    assert "the published scores of Earlier on toy" in cli("run", "bench.yaml", "--dataset", "toy").err
    assert paper() == {}


def test_a_pack_is_never_stale_and_benchmarks_may_share_a_folder_of_packs(cli):
    toy()
    cli("pack", "bench.yaml")
    write_model("ours", POOR)
    cli("run", "bench.yaml", "--protocol", "east")
    write_yaml("second.yaml", datasets=["toy.yaml"], models={"second": write_model("second")}, output="out")
    cli("pack", "second.yaml")
    assert sorted(os.listdir("out/packs")) == ["ours.pack.json", "second.pack.json"]


@pytest.mark.parametrize("flags", [[], ["--model", "poor"]])
def test_another_benchmarks_files_are_set_aside_and_not_deleted(cli, flags):
    two_datasets()
    cli("run", "bench.yaml"), cli("compare", "bench.yaml")
    before = snapshot()
    models = {name: f"{name}/toy/split_{{split}}" for name in ("ours", "poor")}
    write_yaml(
        "other/bench.yaml", datasets=["../toy.yaml"], models=models, tables={"main": {"rows": ["poor"]}}, output="out"
    )
    said = cli("run", "other/bench.yaml", *flags).err
    assert "made from another benchmark" in said
    assert "run `tas-harness run bench.yaml` again" in said
    del before[".tas-harness.json"]
    assert snapshot("out/set-aside") == before
    assert [name for name in snapshot() if name.startswith(("tables/ablation", "comparison"))] == []
    assert "tables/main.tex" in paper()
    assert "set-aside" not in cli("run", "other/bench.yaml", *flags).err


def test_a_dict_does_not_delete_a_benchmark_files_tables(cli):
    two_datasets()
    cli("run", "bench.yaml")
    before = paper()
    results = harness.run(
        {"datasets": ["toy.yaml"], "models": {"new": "ours/toy/split_{split}"}, "tables": {"new": {}}}
    )
    with pytest.warns(harness.InputWarning, match="another benchmark"):
        results.save("out")
    assert paper("out/set-aside") == before


def test_a_clone_with_windows_line_endings_is_not_taken_for_edited(cli, monkeypatch):
    two_datasets()
    cli("run", "bench.yaml")
    for name, content in snapshot(".").items():
        write(f"clone/{name}", content.replace(b"\n", b"\r\n"))
    monkeypatch.chdir("clone")
    two_datasets(tables={"main": {}}, decimals=1)
    assert "set" not in cli("run", "bench.yaml").err
    assert not {"set-aside", "ablation.tex"} & {*os.listdir("out"), *os.listdir("out/tables")}


def test_a_folder_on_another_drive_than_its_benchmark(cli, monkeypatch):
    def across_drives(*paths):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    two_datasets()
    monkeypatch.setattr(os.path, "relpath", across_drives)
    cli("run", "bench.yaml")
    assert "set-aside" not in cli("run", "bench.yaml", "--protocol", "east").err
    write_model("ours", POOR)
    assert f"tas-harness run {Path('bench.yaml').absolute()}" in cli("audit", "bench.yaml", "--protocol", "east").err


def test_where_every_inode_is_0_only_an_input_is_refused(cli, refused, monkeypatch):
    def without_inode(stat):
        def patched(*arguments, **keywords):
            kind, (fields, extra) = stat(*arguments, **keywords).__reduce__()
            return kind((fields[0], 0, *fields[2:]), extra)

        return patched

    toy()
    write_dataset(splits={1: "splits.csv", 2: ["v3", "v4"]})
    write("data/toy/splits.csv", "v1\nv2\n")
    for name in ("stat", "lstat", "fstat"):
        monkeypatch.setattr(os, name, without_inode(getattr(os, name)))
    cli("run", "bench.yaml"), cli("run", "bench.yaml", "--protocol", "east")
    assert "splits.csv: this command read it" in refused("run", "bench.yaml", "--output", "data/toy")


def test_a_pack_keeps_its_other_datasets(cli):
    two_datasets()
    cli("pack", "bench.yaml", "--output", "both")
    for dataset in ("toy", "twin", "toy"):
        assert cli("pack", "bench.yaml", "--dataset", dataset).err == ""
    assert snapshot("out/packs") == snapshot("both/packs")


def test_a_pack_may_grow_but_never_shrinks(cli, refused):
    write_dataset()
    write_model("s1"), write_model("s2", POOR)
    write_benchmark({"ours": "s{seed}/toy/split_{split}"})
    cli("pack", "bench.yaml", "--split", 1)
    cli("pack", "bench.yaml")
    assert "holds split 2 of toy, which this run lacks" in refused("pack", "bench.yaml", "--split", 1)
    shutil.rmtree("s2")
    assert "holds seed 2 of toy, which this run lacks" in refused("pack", "bench.yaml")
    write_benchmark({"ours": PACK})
    assert "holds split 1 of toy" in refused("pack", "bench.yaml", "--split", 2)
    assert packed_splits() == {"toy": [["1", "2"], ["1", "2"]]}


@pytest.mark.parametrize("content", ["{}", '{"format": 2}'])
def test_a_file_in_a_packs_place_stays(refused, content):
    toy()
    write(PACK, content)
    assert 'is not a pack to which the classes of "ours" can be added' in refused("pack", "bench.yaml")
    assert Path(PACK).read_text() == content


def test_without_its_record_a_folder_loses_nothing(cli):
    two_datasets()
    cli("run", "bench.yaml")
    os.remove("out/.tas-harness.json")
    before = snapshot()
    two_datasets(tables={"main": {}}, decimals=1)
    cli("run", "bench.yaml")
    now = snapshot()
    assert now["set-aside/tables/main.tex"] != now["tables/main.tex"]
    assert all(content in (now.get(name), now.get(f"set-aside/{name}")) for name, content in before.items())


@pytest.mark.parametrize("name", ["../mine.txt", "..\\mine.txt", "/mine.txt"])
def test_a_record_cannot_reach_outside_its_folder(cli, name):
    toy()
    cli("run", "bench.yaml")
    shutil.copy("out/splits.csv", "mine.txt")
    record = Path("out/.tas-harness.json")
    record.write_text(record.read_text().replace('"splits.csv"', json.dumps(name)))
    cli("run", "bench.yaml")
    assert Path("mine.txt").exists()


@pytest.fixture
def ignoring_case(monkeypatch):
    """A disk that keeps a name's letter case, and finds the file under any."""
    listdir = os.listdir

    def on_disk(path):
        if isinstance(path, int) or not os.fspath(path).startswith("out/tables/"):
            return path
        names = listdir("out/tables") if os.path.isdir("out/tables") else []
        return next((f"out/tables/{name}" for name in names if name.lower() == Path(path).name.lower()), path)

    for module, name in ((os, "stat"), (os, "lstat"), (os, "access"), (io, "open"), (builtins, "open")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path, *more, real=real, **keys: real(on_disk(path), *more, **keys))
    if hasattr(Path, "_accessor"):  # Python 3.10 keeps its own references
        monkeypatch.setattr(type(Path._accessor), "stat", staticmethod(os.stat))
        monkeypatch.setattr(type(Path._accessor), "open", staticmethod(io.open))
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda source, target: replace(on_disk(source), on_disk(target)))


@pytest.mark.usefixtures("ignoring_case")
def test_a_table_is_renamed_in_letter_case_alone(cli, refused, monkeypatch):
    two_datasets(tables={"Main": {}})
    cli("run", "bench.yaml")
    write("out/tables/Main.md", "edited")
    assert Path("out/tables/MAIN.md").read_text() == "edited"
    two_datasets(tables={"main": {}})
    before, replace = snapshot(), os.replace

    def failing(source, target):
        if Path(source).parts[-3:] == ("new", "tables", "main.tex"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", failing)
        assert "No space left" in refused()
    assert snapshot() == before
    cli("run", "bench.yaml")
    assert [name for name in sorted(os.listdir("out/tables")) if "ain" in name] == ["main.csv", "main.md", "main.tex"]
    assert snapshot("out/set-aside") == {"tables/Main.md": b"edited"}
