"""Published rows: the bundled ones, a user's own, and what marks them."""

import os
from pathlib import Path

import pytest

import harness
from harness.config import bundled
from harness.config.dataset import bundled_dataset
from harness.inputs.published import bundled_citations, fold_digest
from harness.results.caveats import Caveat, marks
from harness.results.rows import rows_of
from harness.scoring.protocol import FAMILIES
from tests.support.helpers import SCORES, blocks, table, write, write_benchmark, write_dataset, write_model

HEADER = "method,dataset,f1_10,f1_25,f1_50,edit,acc,source"


def test_every_bundled_row_is_on_a_bundled_dataset_and_protocol():
    rows = [row for family in FAMILIES for row in bundled_citations(family).values()]
    assert {row.dataset for row in rows} <= set(bundled.names("dataset"))
    assert {row.code_protocol for row in rows} <= {"", *bundled.names("protocol")}


@pytest.mark.parametrize(
    ("cell", "score", "decimals"),
    [("79", 79, 0), ("79.0", 79, 1), ("85.35 %", 85.35, 2), ('"9,50"', 9.5, 2), ("7.95e1", 79.5, 1), ("8e1", 80, 0)],
)
def test_a_score_keeps_the_digits_that_were_published(cell, score, decimals):
    write_dataset()
    write("rows.csv", f"{HEADER},acc_spread\nMine,toy,,,,,{cell},A paper,0.25\n")
    write_benchmark({"ours": write_model("ours")}, cite_from="rows.csv")
    (row,) = harness.run("bench.yaml").datasets[0].cited
    assert (row.scores, row.spreads) == ({"acc": score}, {"acc": 0.25})
    assert row.decimals == {"acc": decimals, "acc_spread": 2}


def test_a_no_break_space_in_a_pasted_name_is_a_space():
    write_dataset()
    write("rows.csv", f"{HEADER}\nMy\N{NO-BREAK SPACE}net,toy,1,2,3,4,5,A paper\n")
    write_benchmark({"ours": write_model("ours")}, cite=["My net"], cite_from="rows.csv")
    assert [row.method for row in harness.run("bench.yaml").datasets[0].cited] == ["My net"]


def test_only_a_method_that_gives_no_row_at_all_is_warned_of(cli):
    write_dataset()
    write("other.yaml", "root: data/toy\nbackground: [background]\n")
    write("rows.csv", f"{HEADER}\nMine,toy,1,2,3,4,5,A paper\n")
    model = {"path": write_model("ours"), "datasets": ["toy"]}
    write_benchmark({"ours": model}, datasets=["toy.yaml", "other.yaml"], cite=["Mine", "BCN"], cite_from="rows.csv")
    said = cli("run", "bench.yaml").err
    assert (said.count("has no published row"), "BCN has no published row on toy, other" in said) == (1, True)


def cited_on_salads(real, change=lambda folds: folds, protocol="mstcn-2019"):
    """Deal 50Salads' videos anew, and return why each cited row does not compare with a model on those folds."""
    lists = sorted((real / "data/50salads/splits").glob("test.split?.bundle"))
    for split, videos in enumerate(change([file.read_text().split() for file in lists]), 1):
        write(f"data/50salads/splits/test.split{split}.bundle", "\n".join(videos))
    for name in ("groundTruth", "mapping.txt"):
        os.symlink(real / "data/50salads" / name, f"data/50salads/{name}")
    models = {"ours": f"{real}/Self-Action/results/50salads/*/{{video}}"}
    write_benchmark(models, datasets=["50salads"], cite=["MS-TCN", "ED-TCN"], protocol=protocol)
    (dataset,) = harness.run("bench.yaml").datasets
    return {row.name: (marks(row.caveats), row.caveats.get(Caveat.OTHER_DATASET)) for row in rows_of(dataset)}


@pytest.mark.parametrize(
    ("change", "is_usual"),
    [
        (lambda folds: folds, True),
        (lambda folds: [fold[::-1] for fold in folds[::-1]], True),
        (lambda folds: [[video for fold in folds for video in fold[start::5]] for start in range(5)], False),
        (lambda folds: [folds[0][1:], folds[0][:1] + folds[1], *folds[2:]], False),
    ],
    ids=["usual", "in another order", "dealt anew", "one video moved"],
)
def test_published_rows_are_marked_beside_other_folds(real, change, is_usual):
    other = "Published on the usual folds of 50Salads; these test lists deal the videos in another way."
    assert cited_on_salads(real, change)["MS-TCN"] == (("", None) if is_usual else ("\N{DOUBLE DAGGER}", other))


def test_ed_tcns_row_is_marked_on_50salads_even_under_its_own_protocol(real):
    reason = "Scored on its authors' own folds and labels."
    assert cited_on_salads(real, protocol="tcn")["ED-TCN"] == ("\N{DOUBLE DAGGER}", reason)


@pytest.mark.parametrize("name", ["gtea", "50salads", "50salads-eval", "breakfast"])
def test_the_bundled_digests_are_those_of_the_real_lists(real, name):
    dataset = bundled_dataset(name)
    lists = [real / "data" / (dataset.folder or name) / path for path in dataset.splits.values()]
    folds = [[Path(line).stem for line in file.read_text().split()] for file in lists]
    assert dataset.usual_folds == tuple(map(fold_digest, folds))


def test_the_tcn_papers_saved_predictions_score_as_under_its_own_evaluator(real, cli):
    flags = ["tcn", "--root", real / "TemporalConvolutionalNetworks", "--output=out"]
    outcome = cli("run", *flags)
    assert ("warning" in outcome.err, "\N{DOUBLE DAGGER}" in outcome.out) == (False, False)
    assert blocks("docs/reproducing.md", "text")[0] in outcome.out
    ours, theirs = (
        scores.set_index(["dataset", "model", "split"])[SCORES].sort_index()
        for scores in (table("splits.csv"), table("tcn.csv", real / "expected"))
    )
    assert ours.index.equals(theirs.index)
    assert ours.to_numpy() == pytest.approx(theirs.to_numpy(), abs=1e-8)
    assert table("leaderboard.csv").query("source == 'cited'")["f1_10"].tolist() == [68.0, 76.5]
    assert "warning" not in cli("report", *flags).err
    assert "place_tomato_into_bowl" in Path("out/report.html").read_text()
