"""A row's rank, deviations, digits and caveats, as every output gets them."""

import re
from pathlib import Path

import pytest

from tests.support.helpers import GUESS, POOR, SCORES, table, write, write_benchmark, write_dataset, write_model

HEADER = "method,dataset,f1_10,f1_25,f1_50,edit,acc,source\n"


def read(name):
    return Path("out", name).read_text(encoding="utf-8")


def test_equal_rows_share_a_rank_and_rows_without_every_score_or_split_have_none(cli):
    write_dataset()
    write("rows.csv", HEADER + "Gap,toy,99,99,99,,99,x\nTop,toy,99,99,99,99,99,x\n")
    ours = write_model("ours")
    models = {"part": {"path": ours, "splits": [1]}, "poor": write_model("poor", POOR), "ours": ours, "twin": ours}
    write_benchmark(models, cite_from="rows.csv")
    cli("run", "bench.yaml")
    ranks = table("leaderboard.csv").set_index("model")["rank"].fillna(0)
    assert list(ranks.items()) == [("Top", 1), ("ours", 2), ("twin", 2), ("poor", 4), ("Gap", 0), ("part", 0)]


@pytest.mark.parametrize(
    ("folders", "keys", "note", "detail"),
    [
        (["a/s1/e10", "a/s1/e20", "b/s1/e10"], {}, "Ends at an earlier epoch", "epoch 10, where others of its sweep"),
        (["a/s1/e10", "a/s1/e20", "b/s1/e10"], {"select": 10}, None, None),
        (["a/s1/e10", "a/s2/e10", "b/s1/e10"], {}, "Has fewer seeds", "of its sweep: 1, not 2"),
        (["a/s1/e10", "b/s1/e10"], {}, None, None),
    ],
)
def test_a_row_with_less_training_than_its_sweep_is_marked_and_gets_no_warning(cli, folders, keys, note, detail):
    write_dataset()
    for folder in folders:
        write_model(f"runs/{folder}")
    sweep = {"path": "runs/{size}/s{seed}/e{epoch}/toy/split_{split}", "vary": ["size"], **keys}
    write_benchmark({"sweep": sweep}, tables={"t": {}})
    outcome = cli("run", "bench.yaml")
    assert "warning" not in outcome.err
    assert re.findall(r"\| (\S+) § \|", read("tables/t.md")) == (["sweep-b"] if note else [])
    if note:
        assert f"§ {note}" in read("tables/t.md")
        assert detail in outcome.out and detail in read("tables/provenance.md")


def test_a_published_score_keeps_its_own_digits_in_every_file(cli):
    write_dataset(name="gtea", root="data/toy")
    ours = {"path": write_model("ours").replace("{dataset}", "toy"), "reproduces": "DiffAct"}
    write_benchmark({"ours": ours}, cite=["DiffAct"], tables={"t": {"decimals": 3}})
    texts = [
        cli("run", "bench.yaml").out,
        *map(read, ["leaderboard.md", "leaderboard.tex", "tables/t.md", "tables/t.tex"]),
    ]
    assert [set(re.findall(r"\b92\.5\d*", text)) for text in texts] == [{"92.5"}] * 5
    cited, scored = (next(line for line in texts[0].splitlines() if line.startswith(name)) for name in ("Diff", "ours"))
    points = [[found.start() for found in re.finditer(r"\.", line)] for line in (cited, scored)]
    assert points[0] == points[1]


def test_a_published_score_and_an_equal_one_with_more_digits_are_both_bold(cli):
    write_dataset()
    write("rows.csv", HEADER + "Paper,toy,9,9,9,9,82.5,x\n")
    write_benchmark({"ours": write_model("ours")}, cite_from="rows.csv", tables={"t": {"metrics": ["acc"]}})
    cli("run", "bench.yaml")
    assert re.findall(r"\*\*(.*?)\*\*", read("tables/t.md")) == ["82.50", "82.5"]


def test_a_tables_metric_reaches_no_leaderboard_and_moves_no_p(cli):
    write_dataset()
    for seed, guess in enumerate([GUESS, POOR]):
        write_model(f"s{seed}", guess)
    seeds = "s{seed}/toy/split_{split}"
    models = {"base": seeds, "purged": {"path": seeds, "postprocess": {"diffact-purge": 3}}}
    outputs = []
    for tables in ({}, {"t": {"metrics": ["f1_class_50"]}}):
        write_benchmark(models, tables=tables)
        printed = cli("run", "bench.yaml", "--baseline", "base").out
        outputs.append(
            [printed, *map(read, ["leaderboard.csv", "leaderboard.md", "leaderboard.tex", "comparison.csv"])]
        )
    assert outputs[0] == outputs[1]
    assert table("comparison.csv")["metric"].tolist() == SCORES
    assert 0 < table("tables/t.csv").set_index("model").loc["purged", "f1_class_50_p_holm"] <= 1


def test_half_rate_output_has_its_note_in_the_files_alone(cli):
    write_dataset({1: {"v": "aaabb"}})
    write_benchmark({"ours": write_model("ours", {1: {"v": "aabbbb"}})})
    assert "[a]" not in cli("run", "bench.yaml").out
    assert all("half-rate" in read(name) for name in ("leaderboard.md", "tables/provenance.md"))
