import json
import os
import shutil
from pathlib import Path

import pytest

import harness
from tests.support import reference
from tests.support.drawn import PROTOCOLS
from tests.support.helpers import (
    GUESS,
    POOR,
    SCORES,
    TRUTH,
    lines,
    python,
    scores_of,
    snapshot,
    table,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_model,
    write_yaml,
)


def expected(guess, split, protocol="mstcn"):
    pairs = list(zip(TRUTH[split].values(), guess[split].values(), strict=True))
    return reference.scores(SCORES, pairs, PROTOCOLS[protocol])


def test_the_leaderboard_is_the_unweighted_mean_of_the_splits(cli):
    toy()
    cli("run", "bench.yaml")
    first, second = expected(GUESS, 1), expected(GUESS, 2)
    assert table("splits.csv")[SCORES].to_numpy().ravel().tolist() == pytest.approx(first + second)
    (row,) = table("leaderboard.csv").to_dict("records")
    assert [row[name] for name in SCORES] == pytest.approx([(a + b) / 2 for a, b in zip(first, second, strict=True)])
    assert [row[key] for key in ("dataset", "model", "splits", "complete", "source")] == [
        "toy",
        "ours",
        2,
        True,
        "scored",
    ]
    video = table("videos.csv").set_index("video").loc["v1"]
    assert video[["frames", "correct_frames", "true_segments", "predicted_segments"]].tolist() == [12, 10, 2, 4]


def test_flags_stand_in_for_a_file_and_python_writes_nothing(cli):
    toy()
    before = snapshot(".")
    scores = scores_of()
    assert snapshot(".") == before
    cli("run", "--data", "data", "--dataset", "toy.yaml", "--model", "ours=ours/{dataset}/split_{split}")
    assert table("leaderboard.csv", "results/latest")[SCORES].iloc[0].tolist() == pytest.approx(scores)


def test_each_relative_path_starts_where_the_manual_says(cli):
    toy()
    write_benchmark({"ours": "ours/{dataset}/split_{split}"}, protocol="mine.yaml", output=None)
    write_yaml("mine.yaml", drop=[])
    for folder, entries in {"root": ["data", "ours"], "files": ["bench.yaml", "toy.yaml", "mine.yaml"]}.items():
        os.mkdir(folder)
        for entry in entries:
            shutil.move(entry, folder)
    cli("run", "files/bench.yaml", "--root", "root", "--model", f"poor={write_model('poor', POOR)}")
    assert table("leaderboard.csv", "results/bench")["model"].tolist() == ["ours", "poor"]


def test_a_row_that_lacks_splits_stands_apart_however_good(cli):
    write_dataset()
    poor = write_model("poor", POOR)
    write_benchmark({"part": {"path": write_model("ours"), "splits": [1]}, "poor": poor, "same": poor})
    cli("run", "bench.yaml")
    board = table("leaderboard.csv")
    assert board[["model", "splits", "complete"]].to_numpy().tolist() == [
        ["poor", 2, True],
        ["same", 2, True],
        ["part", 1, False],
    ]
    assert board["rank"].isna().tolist() == [False, False, True]
    ranked, apart = Path("out/leaderboard.md").read_text().split("Not ranked")
    assert (ranked.count("**"), apart.count("**")) == (20, 0)
    assert "only split 1 (1 of 2)" in apart


def test_ties_are_all_bold(cli):
    write_dataset()
    write_benchmark({"one": write_model("ours"), "two": write_model("ours"), "poor": write_model("poor", POOR)})
    cli("run", "bench.yaml")
    rows = [line for line in Path("out/leaderboard.md").read_text().splitlines() if line.startswith("|")][2:]
    assert [row.count("**") for row in rows] == [10, 10, 0]
    assert table("leaderboard.csv")["rank"].tolist() == [1, 1, 3]


def test_names_stay_text_in_markdown_and_spreadsheets(cli):
    write_dataset()
    write_benchmark({name: write_model("ours") for name in ("=1+1", "@a|b *c* <i>[d](e)")})
    cli("run", "bench.yaml")
    for name in ("leaderboard.csv", "splits.csv", "videos.csv"):
        assert set(table(name)["model"]) == {"'=1+1", "'@a|b *c* <i>[d](e)"}
    assert r"| \@a\|b \*c\* &lt;i&gt;\[d\](e) |" in Path("out/leaderboard.md").read_text()


def test_the_same_inputs_give_the_same_bytes():
    write_dataset()
    write_benchmark({"ours": write_model("ours"), "poor": write_model("poor", POOR)})
    script = """
import sys
from harness.cli.main import main
for command in ["run --baseline poor", "report", "plot", "diagnose", "audit"]:
    assert main([*command.split(), "bench.yaml", "--output", sys.argv[1]]) == 0
"""
    for seed in "12":
        done = python("-c", script, seed, env=os.environ | {"PYTHONHASHSEED": seed})
        assert done.returncode == 0, done.stderr
    assert snapshot("1") == snapshot("2") != {}


def test_run_json_has_defaults_filled_in_and_paths_as_written(cli):
    toy()
    printed = cli("run", "bench.yaml").out
    record = json.loads(Path("out/run.json").read_text())
    model = record["configuration"]["models"]["ours"]["datasets"]["toy"]
    assert (record["format"], record["version"]) == (1, harness.__version__)
    assert (model["path"], model["align"]) == ("ours/{dataset}/split_{split}", "auto")
    assert printed.split()[-1] == record["signatures"]["toy"].split()[-1]
    assert record["signatures"]["toy"] in Path("out/leaderboard.md").read_text()


def test_the_signature_follows_what_can_move_a_score_and_nothing_else():
    def signature(truth=TRUTH, protocol=None, **keys):
        write_dataset(truth, **keys)
        return harness.run(datasets=["toy.yaml"], protocol=protocol).signatures["toy"]

    usual = signature()
    others = [
        signature(protocol="fact"),
        signature(background=[]),
        signature(ignore=["cut"]),
        signature(merge={"heat": ["add", "boil"]}),
        signature(score_every=2),
        signature({1: TRUTH[2], 2: TRUTH[1]}),
        signature(TRUTH | {1: TRUTH[1] | {"v2": "aaaaaccc"}}),
    ]
    assert len({usual, *others}) == 8
    assert signature({1: dict(reversed(TRUTH[1].items())), 2: TRUTH[2]}, mapping=None, title="Other") == usual


def test_all_problems_come_at_once_and_earlier_output_stays(cli, refused):
    toy()
    cli("run", "bench.yaml")
    before = snapshot()
    os.remove("ours/toy/split_1/v1")
    write("ours/toy/split_1/v2", "")
    write("ours/toy/split_2/v3", "add\nboyl\n")
    write("ours/toy/split_2/v4", lines("aaaa"))
    message = refused()
    assert '4 problems in model "ours" on toy' in message
    assert "1 of 2 videos have no prediction in ours/toy/split_1: v1" in message
    assert "split_1/v2: holds no labels" in message
    assert 'split_2/v3:2: the label "boyl" is not in data/toy/mapping.txt' in message
    assert "split_2/v4: 4 frames, but the truth has 8. " in message
    assert "`stride: 2`" in message
    assert snapshot() == before
    with pytest.raises(harness.InputError) as caught:
        harness.run("bench.yaml")
    assert len(caught.value.problems) == 4


def test_an_output_folder_that_cannot_be_written_is_bad_input(refused):
    toy()
    write("out", "a file")
    assert "out: cannot be written to" in refused()


def test_the_truths_own_files_are_refused_also_through_a_link(refused):
    write_dataset()
    os.symlink("data/toy/groundTruth", "linked")
    for path in ("data/toy/groundTruth", "linked/{video}.txt"):
        write_benchmark({"cheat": path})
        assert "the truth's own files" in refused()


def test_a_copy_of_the_truth_gets_a_warning(cli):
    write_dataset()
    write_benchmark({"copy": write_model("copy", TRUTH)})
    assert "Is this a copy of the labels?" in cli("run", "bench.yaml").err


def test_one_folder_for_several_splits_gets_a_warning(cli):
    write_dataset()
    write_model("one", {1: GUESS[1] | GUESS[2]})
    write_benchmark({"ours": "one/toy/split_1"})
    assert "has no {split}, but is scored on 2 splits" in cli("run", "bench.yaml").err


def test_stray_files_are_passed_over_but_two_candidates_are_not(refused):
    toy()
    clean = scores_of()
    for stray in ("v1.png", "training_video", ".DS_Store", "._v1", "v1_old.txt", "v2.txt/inside"):
        write(f"ours/toy/split_1/{stray}", b"\xff\x00")
        write(f"data/toy/groundTruth/{stray}".replace("v2.txt", "old"), b"\xff\x00")
    assert scores_of() == clean
    write("ours/toy/split_1/v1.txt", lines(GUESS[1]["v1"]))
    assert "v1 and v1.txt could each be meant" in refused()


def test_a_missing_data_folder_says_what_is_expected_and_where_it_comes_from(refused):
    message = refused("run", "--dataset", "gtea", "--model", "a=a/{split}")
    assert "groundTruth/{video}.txt, mapping.txt, splits/test.split1.bundle" in message
    assert "tas-harness fetch gtea" in message


def test_check_sums_up_notices_doubts_and_writes_nothing(cli):
    write_dataset(TRUTH | {3: {"v1": TRUTH[1]["v1"]}}, expect={"videos": 5, "classes": 4})
    before = snapshot(".")
    outcome = cli("check", "--dataset", "toy.yaml")
    assert "toy: 4 videos, 40 frames, 4 classes, 3 splits" in outcome.out
    assert "more than one test split holds 1 video: v1 (1, 3)" in outcome.err
    assert "this copy has 4 videos, but `expect` says 5" in outcome.err
    assert snapshot(".") == before


def test_further_metrics_add_columns(cli):
    write_dataset()
    write_benchmark({"ours": write_model("ours")}, metrics=["f1_75", "jaccard", "acc"])
    assert "F1@75" in cli("run", "bench.yaml").out
    assert list(table("leaderboard.csv"))[2:9] == [*SCORES, "f1_75", "jaccard"]


def test_the_demo_is_synthetic_and_its_file_runs_again(cli):
    printed = cli("demo").out
    assert "Synthetic data" in printed
    assert "Synthetic data" in Path("results/demo/leaderboard.md").read_text()
    cli(*printed.splitlines()[-1].split()[1:], "--output", "out")
    assert snapshot()["leaderboard.csv"] == snapshot("results/demo")["leaderboard.csv"]
    cli("diagnose", "results/demo/demo.yaml", "--root", "results/demo", "--output", "out")
    costs = table("diagnosis.csv").assign(cost=lambda rows: rows[SCORES].sum(axis=1))
    worst = costs.sort_values("cost").groupby("model")["kind"].last().to_dict()
    assert worst == {"late": "boundary", "flickering": "spurious", "forgetful": "missed", "muddled": "confused"}


def test_help_imports_neither_numpy_nor_pandas():
    done = python("-X", "importtime", "-m", "harness", "--help")
    assert "leaderboard" in done.stdout
    assert "pandas" not in done.stderr
    assert "numpy" not in done.stderr


def test_run_does_not_wait_for_pandas():
    toy()
    done = python("-X", "importtime", "-m", "harness", "run", "bench.yaml")
    assert "F1@50" in done.stdout
    assert "pandas" not in done.stderr


def test_progress_shows_on_a_terminal_only(cli, monkeypatch):
    toy()
    assert "%|" not in cli("run", "bench.yaml").err
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "%|" in cli("run", "bench.yaml").err


def test_a_protocols_own_headline_scores_lead_rank_and_are_cited(cli):
    write_dataset()
    write_yaml("mine.yaml", scores=["jaccard", "acc"])
    write("rows.csv", "method,dataset,acc,jaccard,source\nTheirs,toy,50,40,A paper")
    models = {"poor": write_model("poor", POOR), "ours": write_model("ours")}
    write_benchmark(models, protocol="mine.yaml", metrics=["edit"], cite_from="rows.csv")
    for command in ("run", "compare", "audit", "diagnose", "plot", "report"):
        assert "F1@" not in cli(command, "bench.yaml").out
    board = table("leaderboard.csv")
    assert list(board)[2:6] == ["jaccard", "acc", "edit", "splits"]
    assert board[["model", "rank"]].to_numpy().tolist() == [["ours", 1], ["Theirs", 2], ["poor", 3]]


def test_split_narrows_any_command_and_the_error_without_it_names_the_flag(cli, refused):
    toy()
    shutil.rmtree("ours/toy/split_1")
    assert refused().endswith("narrow with --dataset or --split.\n")
    for command in ("check", "audit", "diagnose", "report", "run"):
        cli(command, "bench.yaml", "--split", 2)
    assert table("leaderboard.csv")[["acc", "splits", "complete"]].to_numpy().tolist() == [[80, 1, False]]
    assert 'no dataset has a split "3"' in refused("run", "bench.yaml", "--split", 3)
