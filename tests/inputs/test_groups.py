"""Groups of classes, from a dataset file or a keyword to every command."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.analysis.diagnosis import group_scores
from harness.config.benchmark import Request
from harness.config.benchmark_file import load_benchmark
from harness.config.dataset import bundled_dataset
from harness.errors import Log
from harness.runner.evaluate import evaluate
from tests.support import reference_breakdown as reference
from tests.support.helpers import (
    GUESS,
    POOR,
    TRUTH,
    table,
    write,
    write_benchmark,
    write_dataset,
    write_model,
    write_yaml,
)

GROUPS = {"head": ["add", "background"], "tail": ["boil", "cut"]}
METRICS = ["acc_class_tail", "f1_class_50_head", "boundary_f1_1"]
PAIRS = {split: [(truth, GUESS[split][video]) for video, truth in own.items()] for split, own in TRUTH.items()}
NO_CUT_IN_SPLIT_1 = {1: {"v1": "..aaaabbbb..", "v2": "aaaabbbb"}, 2: TRUTH[2]}


def expected(pairs):
    means = reference.class_mean("acc_class", pairs, "bc"), reference.class_mean("f1_class", pairs, "a.", dropped=".")
    return [*map(float, means), float(reference.boundary_score("f1", "1", pairs))]


def extended(dataset, **keys):
    """The toy labels under a bundled dataset's keys."""
    splits = {split: list(videos) for split, videos in TRUTH.items()}
    write_yaml("toy.yaml", extends=dataset, name="toy", splits=splits, expect={}, padding=[], **keys)


def test_they_work_in_tables_compare_sweeps_and_packs(cli):
    write_dataset(groups=GROUPS)
    for epoch, guess in enumerate([POOR, GUESS], 1):
        write_model(f"ours/{epoch}", guess)
    models = {"poor": write_model("poor", POOR), "ours": "ours/{epoch}/{dataset}/split_{split}"}
    write_benchmark(models, metrics=METRICS, tables={"main": {"metrics": METRICS, "baseline": "poor"}})
    cli("run", "bench.yaml")
    means = np.mean([expected(pairs) for pairs in PAIRS.values()], axis=0)
    assert table("leaderboard.csv").set_index("model").loc["ours", METRICS].tolist() == pytest.approx(means)
    np.testing.assert_allclose(table("epochs.csv").query("epoch == 2")[METRICS], list(map(expected, PAIRS.values())))
    each_video = [expected([pair]) for pairs in PAIRS.values() for pair in pairs]
    np.testing.assert_allclose(table("videos.csv").query("model == 'ours'")[METRICS], each_video)
    assert "Acc (class, tail)" in Path("out/tables/main.md").read_text()

    cli("compare", "bench.yaml")
    assert table("comparison.csv").set_index("metric").loc[METRICS, "p"].between(0.1, 0.6).all()
    cli("pack", "bench.yaml")
    write_benchmark({"ours": str(next(Path("out").rglob("ours.pack.json")))}, metrics=METRICS)
    assert harness.run("bench.yaml").leaderboard[METRICS].iloc[0].tolist() == pytest.approx(means)


def test_the_report_gets_group_scores_that_no_metric_names():
    write_dataset(groups=GROUPS)
    write_benchmark({"ours": write_model("ours")})
    log = Log()
    (dataset,) = evaluate(load_benchmark(Request("bench.yaml"), log), log, keep_overlays=True).datasets
    scores, means = group_scores(dataset.models[0]), np.mean([expected(pairs) for pairs in PAIRS.values()], axis=0)
    assert [scores["tail"]["acc_class"], scores["head"]["f1_class_50"]] == pytest.approx(means[:2])
    assert "groups=" not in dataset.signature


def test_the_signature_changes_with_the_classes_of_a_scored_group():
    write_benchmark({"ours": write_model("ours")}, metrics=["jaccard_tail"])
    signatures = set()
    for tail in (["boil", "cut"], ["cut", "boil"], ["cut"]):
        write_dataset(groups={"tail": tail})
        signatures.add(harness.run("bench.yaml").signatures["toy"])
    assert len(signatures) == 2


@pytest.mark.parametrize("as_headline", [False, True])
def test_a_group_that_a_split_lacks_is_empty_there_and_breaks_nothing(cli, as_headline):
    write_dataset(NO_CUT_IN_SPLIT_1 | {2: {"v3": "bbbb..cccccc", "v4": "ccaaaaaa"}}, groups={"rare": ["cut"]})
    write_yaml("mine.yaml", scores=["acc", "acc_class_rare"])
    keys = {"protocol": "mine.yaml"} if as_headline else {"metrics": ["acc_class_rare"]}
    write_benchmark({"poor": write_model("poor", POOR), "ours": write_model("ours")}, **keys)
    assert 'split 1 has no class of the group "rare"' in cli("run", "bench.yaml").err
    assert table("splits.csv")["acc_class_rare"].tolist() == pytest.approx([math.nan, 0, math.nan, 75], nan_ok=True)
    board = table("leaderboard.csv")[["model", "acc_class_rare", "rank"]]
    assert board.to_numpy().tolist() == [["ours", 75, 1], ["poor", 0, 2]]
    cli("compare", "bench.yaml")
    test = table("comparison.csv").set_index("metric").loc["acc_class_rare"]
    assert test["low"] < test["difference"] == 75 < test["high"]
    assert test["p"] == 1  # v3 holds the whole difference


def test_a_group_that_no_split_has_is_never_0(cli):
    write_dataset({1: NO_CUT_IN_SPLIT_1[1]}, groups={"rare": ["cut"]})
    write_yaml("mine.yaml", scores=["acc", "acc_class_rare"])
    write_benchmark({"poor": write_model("poor", POOR), "ours": write_model("ours")}, protocol="mine.yaml")
    for command in ("run", "compare", "audit", "diagnose", "report"):
        assert "nan" not in cli(command, "bench.yaml").out.lower().split()
    assert table("leaderboard.csv")["acc_class_rare"].isna().all()
    assert table("leaderboard.csv")["rank"].tolist() == [1, 2]
    test = table("comparison.csv").set_index("metric").loc["acc_class_rare"]
    assert test[["difference", "low", "p", "p_holm"]].isna().all()
    assert not test["significant"]
    assert 'no class of the group "rare", so its scores are empty' in cli("compare", "bench.yaml").err


def test_a_group_that_only_some_datasets_have_is_empty_on_the_others(cli):
    write_dataset(name="plain", folder="toy")
    Path("toy.yaml").rename("plain.yaml")
    write_dataset(groups=GROUPS)
    models = {"ours": write_model("ours").replace("{dataset}", "toy")}
    write_benchmark(models, datasets=["toy.yaml", "plain.yaml"], metrics=["jaccard_tail"])
    assert "of plain. Its score there is empty" in cli("run", "bench.yaml").err
    assert table("leaderboard.csv")["jaccard_tail"].isna().tolist() == [False, True]
    tables = {"tail": {"datasets": ["toy"], "metrics": ["jaccard_tail"]}}
    write_benchmark(models, datasets=["toy.yaml", "plain.yaml"], tables=tables)
    assert "is empty" not in cli("run", "bench.yaml").err


@pytest.mark.parametrize(
    ("dataset", "benchmark", "reason"),
    [
        ({"groups": GROUPS}, {"metrics": ["acc_class_tial"]}, "Did you mean `tail`?"),
        ({"groups": GROUPS}, {"tables": {"main": {"metrics": ["jaccard_haed"]}}}, "Did you mean `head`?"),
        ({"groups": GROUPS}, {"metrics": ["acc_tail"]}, "Did you mean `acc_class_tail`?"),
        ({}, {"metrics": ["acc_class_tail"]}, "Define it"),
        ({"groups": {"tail": ["boill"]}}, {}, "Did you mean `boil`?"),
        ({"groups": {"tail": []}}, {}, "has no class"),
        ({"groups": {"sd": ["cut"]}}, {}, "Rename it"),
        ({"groups": ["cut"]}, {}, "{tail: [a, b]}"),
        ({"groups": {"tail": ["cut"]}, "merge": {"cook": ["boil", "cut"]}}, {}, 'part of "cook"'),
        ({"groups": {"tail": ["cut"]}, "merge": {"boil": ["cut"]}}, {}, 'part of "boil"'),
    ],
)
def test_bad_groups_are_refused(refused, dataset, benchmark, reason):
    write_dataset(**dataset)
    write_benchmark({"ours": write_model("ours")}, **benchmark)
    assert reason in refused()


@pytest.mark.parametrize("dataset", ["gtea", "breakfast"])
def test_a_bundled_group_that_does_not_fit_is_an_error_only_where_it_is_named(cli, refused, dataset):
    write_dataset()
    extended(dataset)
    write_benchmark({"ours": write_model("ours")})
    assert "group" not in cli("run", "bench.yaml").err
    write_benchmark({"ours": write_model("ours")}, metrics=["acc_class_tail"])
    assert "does not fit these classes" in refused()
    extended(dataset, groups=GROUPS)
    cli("run", "bench.yaml")


def test_a_class_outside_the_bundled_groups_is_told_of(cli):
    write_dataset()
    groups = bundled_dataset("gtea").groups
    write("data/toy/mapping.txt", "\n".join([*groups["head"], *groups["tail"], "add", "boil", "cut"]))
    extended("gtea", mapping={"path": "mapping.txt", "columns": ["name"]})
    write_benchmark({"ours": write_model("ours")}, metrics=["acc_class_head"])
    assert "no place for add, boil, cut" in cli("run", "bench.yaml").err


@pytest.mark.parametrize("name", ["gtea", "50salads", "breakfast"])
def test_the_bundled_head_has_the_classes_with_more_frames_than_the_mean(real, name):
    files = (real / "data" / name / "groundTruth").iterdir()
    frames = Counter()
    for file in files:
        frames.update(file.read_text().split())
    groups = bundled_dataset(name).groups
    head = {label for label in frames if frames[label] > frames.total() / len(frames)}
    assert (set(groups["head"]), set(groups["tail"])) == (head, frames.keys() - head)
    if name == "breakfast":
        assert sorted(groups["frequent"] + groups["common"] + groups["rare"]) == sorted(frames)


@pytest.mark.parametrize(
    ("protocol", "typed", "meant"),
    [
        ("mstcn", "F1@0.5", "f1_50"),
        ("mstcn", "class_f1_25", "f1_class_25"),
        ("mstcn", "boundary_f1_5%", "boundary_f1_5pct"),
        ("mstcn", "boundry_recall_30", "boundary_recall_30"),
        ("mstcn", "precision", "precision_50"),
        ("mstcn", "MoF", "acc"),
        ("cte", "miu", "miou"),
    ],
)
def test_the_metric_that_is_suggested_is_taken(protocol, typed, meant):
    with pytest.raises(harness.InputError, match=f"`{meant}`|Choose from.* {meant},"):
        harness.Evaluator(protocol=protocol, metrics=[typed])
    harness.Evaluator(protocol=protocol, metrics=[meant])


@pytest.mark.parametrize("typed", ["miu", "phase_recal", "zzz"])
def test_no_metric_of_another_family_is_suggested(typed):
    with pytest.raises(harness.InputError) as error:
        harness.Evaluator(metrics=[typed])
    assert "Did you mean" not in str(error.value)
    assert "cluster_f1" not in str(error.value)
