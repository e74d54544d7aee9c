"""Packs give their folders' figures, and nothing else passes for one."""

import json
import shutil
from pathlib import Path

import pytest

import harness
from tests.inputs.test_reader_properties import fuzz
from tests.support.helpers import (
    GUESS,
    POOR,
    TRUTH,
    lines,
    snapshot,
    table,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_model,
    write_yaml,
)

PACK = "made/packs/ours.pack.json"
COMMANDS = ("run", "compare", "audit", "diagnose", "plot")


def outputs(cli, folder, *arguments):
    printed = [cli(command, *arguments, "--output", folder).out.replace(folder, "") for command in COMMANDS]
    of_the_source = ("run.json", "epochs.csv", ".tas-harness.json")  # the last holds the digests of the other two
    return printed, {name: own for name, own in snapshot(folder).items() if name not in of_the_source}


def from_packs(names, **keys):
    write_benchmark({name: f"made/packs/{name}.pack.json" for name in names}, **keys)


@pytest.fixture
def packed(cli):
    toy()
    cli("pack", "bench.yaml", "--output", "made")
    from_packs(["ours"])
    return json.loads(Path(PACK).read_text())


def test_every_command_gives_the_folders_figures_and_marks(cli):
    write_dataset(merge={"heat": ["add", "boil"]}, ignore=["cut"])
    for seed, guesses in enumerate([(GUESS, POOR), (POOR, GUESS)]):
        for epoch, guess in enumerate(guesses):
            write_model(f"s{seed}/e{epoch}", guess)
    longer = {split: {video: drawn + "aa" for video, drawn in own.items()} for split, own in GUESS.items()}
    models = {
        "sweep": {"path": "s{seed}/e{epoch}/toy/split_{split}", "select": "best-per-split"},
        "long": {"path": write_model("long", longer), "align": "keep"},
        "part": {"path": write_model("ours"), "splits": [2]},
    }
    write_benchmark(models)
    expected = outputs(cli, "folders", "bench.yaml")
    cli("pack", "bench.yaml", "--output", "made")
    from_packs(models)
    assert outputs(cli, "packs", "bench.yaml") == expected
    cli("report", "bench.yaml")
    assert "with seed 1; protocol mstcn)" in " ".join(cli("run", "bench.yaml", "--protocol", "tasl").out.split())
    before = snapshot("made")
    cli("pack", "bench.yaml", "--protocol", "bcn", "--output", "made")
    assert snapshot("made") == before


def test_the_real_models_packs_give_the_same_and_are_small(real, cli):
    expected = outputs(cli, "folders", "public-runs", "--root", real)
    cli("pack", "public-runs", "--root", real, "--output", "made")
    names = list(dict.fromkeys(table("splits.csv", "folders")["model"]))
    note = json.loads(Path("folders/run.json").read_text())["configuration"]["note"]
    from_packs(names, datasets=["gtea", "50salads", "breakfast"], data=str(real / "data"), note=note)
    assert outputs(cli, "packs", "bench.yaml") == expected
    assert max(map(len, snapshot("made").values())) < 50_000


def test_a_pack_holds_no_path_and_no_true_label(cli):
    write_dataset()
    write_benchmark({"../a:b": write_model("secret", {1: {"v1": "a" * 12, "v2": "a" * 8}}) + "/{video}"})
    cli("pack", "bench.yaml", "--split", 1)
    ((name, content),) = snapshot("out/packs").items()
    assert name == "%2E.%2Fa%3Ab.pack.json"
    assert [word for word in (b"secret", b"boil", b"cut") if word in content] == []


def test_it_is_from_before_ignore_merge_and_thinning(cli, packed):
    write_dataset(name="coarse", root="data/toy", merge={"heat": ["add", "boil"]}, ignore=["cut"], score_every=2)
    from_folder = harness.run(datasets=["toy.yaml"], models={"ours": "ours/toy/split_{split}"})
    assert harness.run("bench.yaml").videos.equals(from_folder.videos)


def test_views_travel(cli):
    write_dataset({1: {"v": "aabb"}})
    for view, drawn in {"left": "aabb", "right": "abbb"}.items():
        write(f"p/v_{view}.txt", lines(drawn))
    write_benchmark({"ours": "p/{video}_{view}.txt"})
    cli("pack", "bench.yaml", "--output", "made")
    from_packs(["ours"])
    assert "Scored on 2 views" in cli("run", "bench.yaml").out
    assert table("videos.csv")[["video", "acc"]].to_numpy().tolist() == [["v/left", 100], ["v/right", 75]]


def test_a_folder_of_packs_is_a_leaderboard(packed):
    shutil.copy(PACK, "made/packs/older.pack.json")
    write_benchmark({"all": "made/packs/{model}.pack.json"})
    assert harness.run("bench.yaml").leaderboard[["model", "acc"]].to_numpy().tolist() == [
        ["older", 82.5],
        ["ours", 82.5],
    ]


def test_another_truth_is_refused_with_the_dataset_and_split(packed, refused):
    write_dataset(TRUTH | {2: TRUTH[2] | {"v4": "cccaaaaa"}})
    assert "was made on another truth for split 2 of toy" in refused()


def edited(pack, way, value):
    *parents, last = way
    for key in parents:
        pack = pack[key]
    pack[last] = value


SEED = ("datasets", "toy", "seeds", 0)
SPLIT = (*SEED, "splits", "1")


@pytest.mark.parametrize(
    ("way", "value", "message"),
    [
        (("format",), 2, "from a later release"),
        (("format",), "1", "is not a whole pack"),
        (("clusters",), True, "Choose an unsupervised protocol"),
        ((*SPLIT, "ends", 1), 2, "ends do not rise"),
        ((*SPLIT, "ends", -1), 7, "does not end where its truth does"),
        ((*SPLIT, "ends", -1), 9, "does not end where its truth does"),
        ((*SPLIT, "ends", -1), 10**30, "is not a whole pack"),
        ((*SPLIT, "labels", 0), 4, "lies past its 4 classes"),
        ((*SPLIT, "labels", 0), -1, "is not a whole pack"),
        ((*SPLIT, "labels"), [], "do not fit each other"),
        ((*SPLIT, "sizes"), [8], "do not fit each other"),
        ((*SPLIT, "views"), ["v1/a", "v1/b"], "its views are not"),
        ((*SPLIT, "epoch"), 3, "do not fit each other"),
        ((*SEED, "gain"), {"acc": 1}, "chose no epoch"),
        (("datasets", "toy", "select"), "luck", "do not fit each other"),
        (("datasets", "toy", "classes", 0), "fry", 'has the class "fry"'),
    ],
)
def test_a_pack_that_was_edited_into_nonsense(packed, refused, way, value, message):
    edited(packed, way, value)
    write(PACK, json.dumps(packed))
    assert message in refused()


def test_a_pack_that_is_cut_short_too_large_or_damaged_anywhere(packed, refused, monkeypatch):
    assert fuzz([Path(PACK)], 0, 150) < 150
    write(PACK, Path(PACK).read_bytes()[:-9])
    assert "is not a whole pack" in refused()
    monkeypatch.setattr("harness.limits.PACK_BYTES", 100)
    assert "over the limit of 100" in refused()


def test_keys_and_datasets_that_do_not_apply(packed, refused):
    write_benchmark({"ours": {"path": PACK, "stride": 2}})
    assert "Remove `stride`" in refused()
    write_yaml("other.yaml", root="data/toy", splits={"a": ["v1"]})
    from_packs(["ours"], datasets=["other.yaml"])
    assert "holds none of these datasets and splits, only toy (split 1, 2)" in refused()
