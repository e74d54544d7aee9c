"""Published rows: the bundled ones, a user's own, and what marks them."""

import pytest

import harness
from harness.config import bundled
from harness.inputs.published.citations import bundled_citations
from harness.scoring.protocol import FAMILIES
from tests.support.helpers import write, write_benchmark, write_dataset, write_model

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


def test_only_a_method_that_gives_no_row_at_all_is_warned_of(cli):
    write_dataset()
    write("other.yaml", "root: data/toy\nbackground: [background]\n")
    write("rows.csv", f"{HEADER}\nMine,toy,1,2,3,4,5,A paper\n")
    model = {"path": write_model("ours"), "datasets": ["toy"]}
    write_benchmark({"ours": model}, datasets=["toy.yaml", "other.yaml"], cite=["Mine", "BCN"], cite_from="rows.csv")
    said = cli("run", "bench.yaml").err
    assert (said.count("has no published row"), "BCN has no published row on toy, other" in said) == (1, True)
