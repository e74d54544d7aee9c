"""`eval` and `init`, which read the field's usual layouts with no benchmark file."""

import os
import shutil
from pathlib import Path

import pytest

import harness
from tests.support.helpers import GUESS, POOR, lines, scores_of, snapshot, write, write_dataset, write_model


@pytest.fixture(autouse=True)
def checkout(in_empty_folder):
    write_dataset()
    os.remove("toy.yaml")
    write_model("results")


def test_eval_prints_exactly_the_five_lines(cli):
    assert cli("eval", "--dataset=toy", "--split=2").out == (
        "Acc: 80.0000\nEdit: 75.0000\nF1@0.10: 75.0000\nF1@0.25: 75.0000\nF1@0.50: 75.0000\n"
    )
    assert cli("eval", "--dataset", "toy").out.startswith("Acc: 85.0000\n")


@pytest.mark.parametrize("split", ["all", "0"])
def test_eval_takes_the_mean_of_all_splits_from_any_folder(cli, split):
    shutil.move("results", "other")
    assert cli("eval", "--dataset", "toy", "--split", split, "--result_dir", "other").out.startswith("Acc: 82.5000\n")


def test_eval_takes_a_protocol_and_needs_only_its_own_split(cli):
    shutil.rmtree("results/toy/split_1")
    os.remove("data/toy/splits/test.split1.bundle")
    assert cli("eval", "--dataset=toy", "--split=2", "--protocol=fact").out.startswith("Acc: 88.8889\n")


def test_eval_refuses_an_unknown_split_or_dataset(refused):
    assert 'toy has no split "3"' in refused("eval", "--dataset=toy", "--split=3")
    assert "data/toi: should hold groundTruth/{video}.txt" in refused("eval", "--dataset=toi")


def test_init_writes_a_file_that_runs_as_it_is(cli):
    write_model("deep/er/no: #1", POOR)
    write_model("half", {1: GUESS[1], 2: {"v3": GUESS[2]["v3"]}})
    write("models/toy/split_1/epoch-50.model", b"\0")
    for split, videos in GUESS.items():
        for video, drawn in videos.items():
            write(f"result/Toy-Trained-S{split}/prediction/{video}.txt", lines(drawn))
            for epoch in (1, 2):
                write(f"sweep/toy/split_{split}/epoch-{epoch}/{video}", lines(drawn))
    assert "split 2 of toy lacks videos, and was left out" in cli("init").err
    board = harness.run("benchmark.yaml").leaderboard.set_index("model")
    assert board["acc"].round(1).to_dict() == {
        "ours": 82.5,
        "diffact": 82.5,
        "sweep": 82.5,
        "no: #1": 37.5,
        "half": 85.0,
    }
    assert not board.loc["half", "complete"]


def test_init_on_another_folder(cli):
    os.mkdir("there")
    for folder in ("data", "results"):
        shutil.move(folder, "there")
    cli("init", "there")
    assert scores_of("benchmark.yaml")[-1] == 82.5


@pytest.mark.parametrize("file", ["benchmark.yaml", "toy.yaml"])
def test_init_overwrites_nothing(refused, file):
    write(file, "mine")
    before = snapshot(".")
    assert "never overwritten" in refused("init")
    assert snapshot(".") == before


@pytest.mark.parametrize(("folder", "message"), [("data", "no labels were found"), ("results", "no whole split")])
def test_init_says_what_it_looked_for(refused, folder, message):
    shutil.rmtree(folder)
    assert message in refused("init")
    assert not Path("benchmark.yaml").exists()
