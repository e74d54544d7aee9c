"""Real labels and predictions, read in place, against the scores that other evaluators gave them."""

import os
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import harness
from harness.outputs.figures.colours import colours_of
from tests.support.drawn import PROTOCOLS
from tests.support.helpers import SCORES, table, write_manual_files

DIFFACT = "ProbabilisticActionSegmentRefiener"


def assert_equal(ours, expected, keys, tolerance):
    ours, expected = (rows.astype(dict.fromkeys(keys, str)).set_index(keys).sort_index() for rows in (ours, expected))
    assert ours.index.tolist() == expected.index.tolist() != []
    np.testing.assert_allclose(ours[SCORES], expected[SCORES], rtol=0, atol=tolerance)


def tolerance(protocol):
    return 1e-3 if protocol in ("fact", "asrf") else 1e-8  # their code adds small constants to denominators


# `tcn` is checked on its own paper's files, in test_published.py.
@pytest.mark.parametrize("protocol", [name for name in PROTOCOLS if name != "tcn"])
def test_every_split_under_every_protocol(real, protocol):
    expected = pd.read_csv(real / "expected/protocols.csv")
    assert len(expected) == 182
    results = harness.run("public-runs", root=real, protocol=protocol)
    assert_equal(
        results.splits, expected[expected["protocol"] == protocol], ["dataset", "model", "split"], tolerance(protocol)
    )
    assert not results.warnings


def test_the_audit_equals_the_split_means(real, cli):
    cli("audit", "public-runs", "--root", real, "--output", "out")
    keys = ["dataset", "model", "protocol"]
    means = pd.read_csv(real / "expected/protocols.csv").groupby(keys, as_index=False)[SCORES].mean()
    for protocol, expected in means.groupby("protocol"):
        assert_equal(table("audit.csv").query(f"protocol == '{protocol}'"), expected, keys, tolerance(protocol))


def test_the_diagnosis(real, cli):
    cli("diagnose", "public-runs", "--root", real, "--output", "out")
    expected, keys = pd.read_csv(real / "expected/diagnosis.csv"), ["dataset", "model", "kind", "runs"]
    assert_equal(table("diagnosis.csv").merge(expected[keys[:2]].drop_duplicates()), expected, keys, 1e-5)


@pytest.mark.filterwarnings("ignore::harness.InputWarning")
@pytest.mark.parametrize("dataset", ["gestures", "cholec80", "gtea-fine"])
def test_the_manuals_own_datasets(real, dataset):
    write_manual_files("docs/datasets.md")
    expected = pd.read_csv(real / "expected/other-datasets.csv").query(f"dataset == '{dataset}'")
    ours = harness.run(f"{dataset}-runs.yaml", root=real).splits
    assert_equal(ours, expected, ["dataset", "model", "split"], 1e-8)


def test_compare_on_gteas_accuracy(real, cli):
    cli("compare", "public-runs", "--root", real, "--dataset", "gtea", "--baseline", "diffact", "--output", "out")
    tests = table("comparison.csv").query("metric == 'acc'").set_index("model")
    assert tests.loc["diffact-random", "high"] < 0
    assert tests.loc["diffact-random", "p_holm"] < 0.05 < tests.loc["diffact-uncertain", "p"]


def test_another_datasets_labels_are_refused_in_a_few_lines(real, refused):
    (folder,) = (real / DIFFACT / "result1").glob("*/release")
    os.makedirs("results/gtea")
    os.symlink(folder, "results/gtea/split_1")
    message = refused("eval", "--data", real / "data")
    assert "is not in" in message
    assert len(message.splitlines()) <= 9


@pytest.mark.parametrize(
    ("paper", "edit"), [("ms-tcn", 71.47), ("ms-tcn2", 71.47), ("asformer", 71.47), ("bcn", 69.25)]
)
def test_a_paper_runs_by_name_in_a_checkout(real, cli, refused, paper, edit):
    os.symlink(real / "data", "data")
    os.symlink(real / "Self-Action/results", "results")
    assert "narrow with --dataset" in refused("run", paper, "--output", "out")
    printed = cli("run", paper, "--dataset", "gtea", "--dataset", "50salads", "--output", "out").out
    assert table("leaderboard.csv")["edit"].round(2).tolist() == [81.85, edit]
    assert printed.count("\nDifference") == 2
    assert "released code uses the protocol" not in printed


def test_diffact_runs_on_its_own_layout_and_init_finds_it(real, cli):
    os.symlink(real / "data", "datasets")
    for split in range(1, 5):
        os.makedirs(folder := f"result/GTEA-Trained-S{split}")
        os.symlink(real / DIFFACT / f"rafid/GTEA-Trained-S{split}/without_mask", f"{folder}/prediction")
    cli("init")
    for benchmark in ("diffact", "benchmark.yaml"):
        cli("run", benchmark, "--dataset", "gtea", "--output", "out")
        assert table("leaderboard.csv")[SCORES].round(2).iloc[0].tolist() == [93.11, 92.17, 84.99, 89.81, 80.30]


def test_eval_by_default(real, cli):
    os.symlink(real / "data", "data")
    os.symlink(real / "Self-Action/results", "results")
    assert cli("eval").out == "Acc: 75.9056\nEdit: 76.9280\nF1@0.10: 85.7143\nF1@0.25: 80.0000\nF1@0.50: 66.4286\n"


def test_breakfasts_neighbours_have_distinct_colours(real):
    (board,) = harness.run(data=real / "data", datasets=["breakfast"]).datasets
    colours = colours_of(board)
    rgb = np.array([list(bytes.fromhex(colours.of(name)[1:])) for name in board.classes])
    pairs = {pair for split in board.truth for pair in pairwise(split.labels.tolist()) if 0 not in pair}
    assert len(np.unique(rgb, axis=0)) == 48
    assert min(np.linalg.norm(rgb[first] - rgb[second]) for first, second in pairs if first != second) > 60
