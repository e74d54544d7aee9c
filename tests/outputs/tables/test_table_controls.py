"""What an author decides of a table: `hide`, `baseline`, `heading` and `tags`. And how little the terminal prints."""

import math
import re
from pathlib import Path

import pytest

from harness.inputs.published import bundled_citations
from tests.outputs.latex.test_venues import every_method, experiments
from tests.support.helpers import (
    GUESS,
    POOR,
    TOP,
    table,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_model,
)

HEADER = "method,dataset,f1_10,f1_25,f1_50,edit,acc,source"
HIDDEN = {"deviations": "±", "significance": "△", "marks": "†‡§", "signature": "=", "names": "@"}


def read(name):
    return Path(f"out/tables/{name}").read_text(encoding="utf-8")


def on_twelve_videos(folder, drawn):
    return write_model(folder, {1: {f"v{number}": drawn for number in range(12)}}).replace("{dataset}", "toy")


def twelve_videos(**keys):
    write_dataset({1: {f"v{number}": "aaaabbbb" for number in range(12)}}, **keys)
    guesses = {"base": "abbbbbbb", "good": "aaabbbbb", "other": "aabbbbbb", "more": "aaaaaabb"}
    return {name: {"path": on_twelve_videos(name, drawn)} for name, drawn in guesses.items()}


def test_each_word_of_hide_hides_only_its_own_and_only_in_print(cli):
    models = twelve_videos(name="gtea", root="data/toy")
    on_twelve_videos("seed1", "aaaabbbb")
    on_twelve_videos("seed2", "aaabbbbb")
    models["seeds"] = {"path": "seed{seed}/toy/split_{split}", "title": "O@rs"}
    models["short"] = {"path": on_twelve_videos("short", "aaabbbb"), "align": "fit"}
    spec = {"rows": ["DiffAct", "base", "seeds", "short"], "baseline": "base", "tags": ["size"], "metrics": ["acc"]}
    tags = {name: {"size": f"{number}M"} for number, name in enumerate(spec["rows"])}
    tables = {"all": spec, "none": spec | {"hide": list(HIDDEN)}} | {word: spec | {"hide": [word]} for word in HIDDEN}
    write_benchmark(models, tables=tables, tags=tags)
    cli("run", "bench.yaml")
    signs = set("".join(HIDDEN.values()))
    for name, own in tables.items():
        assert signs - set(read(f"{name}.md")) == {sign for word in own.get("hide", ()) for sign in HIDDEN[word]}
        assert read(f"{name}.csv") == read("all.csv")
    commands = [r"\pm", "triangle", r"\dagger", r"\ddagger", r"\mathsection", "truth=", "O@rs", "minipage"]
    assert [[each in read(f"{name}.tex") for each in commands] for name in ("all", "none")] == [[True] * 8, [False] * 8]
    assert "† Its released code chooses the epoch on the test videos." in read("all.md")
    facts = ["best epoch on the test videos", "over 2 seeds", "Adjusted", "truth=", "were tested against base"]
    assert [fact for fact in facts if fact not in read("provenance.md")] == []


@pytest.mark.parametrize(
    ("keys", "marked"),
    [
        ({"tags": ["size"]}, "| 1M § | *85.00* |"),
        ({}, "| *85.00* § |"),
        ({"by": "split"}, "| Mean § | *85.00* |"),
    ],
)
def test_a_row_that_lacks_splits_is_marked_whatever_is_hidden(cli, keys, marked):
    write_dataset()
    models = {"ours": write_model("ours"), "part": {"path": write_model("ours"), "splits": [1], "tags": {"size": "1M"}}}
    write_benchmark(models, tables={"t": {"hide": list(HIDDEN), "metrics": ["acc"], **keys}})
    assert ("no tag tells ours, part apart" in cli("run", "bench.yaml").err) == ("tags" not in keys)
    assert marked in read("t.md") and "§ Lacks splits." in read("t.md")
    assert read("t.tex").count(r"\mathsection") == 2


def test_holms_correction_is_over_a_tables_own_rows(cli):
    tables = {
        "main": {"rows": ["base", "good"], "baseline": "base"},
        "three": {"rows": ["base", "good", "other"], "baseline": "base", "metrics": ["acc"]},
        "flagged": {"rows": ["more", "good"]},
        "apart": {"rows": ["base", "good"]},
        "alone": {"rows": ["base"], "baseline": "base"},
    }
    write_benchmark(twelve_videos(), tables=tables)
    warnings = cli("run", "bench.yaml", "--baseline", "more").err
    assert "table alone: it has no scored row to test" in warnings
    tests = table("comparison.csv").query("model == 'good' and metric == 'acc'").iloc[0]
    p = {name: table(f"tables/{name}.csv").set_index("model")["acc_p_holm"] for name in ("main", "three", "flagged")}
    assert (p["main"]["good"], p["three"]["good"]) == pytest.approx((2 / 2**12, 2 * 2 / 2**12), rel=0.6)
    assert p["three"]["good"] == 2 * p["main"]["good"] and math.isnan(p["main"]["base"])
    assert p["flagged"]["good"] == tests["p_holm"]
    assert "Better or worse than base" in read("main.md") and "Better or worse than more" in read("flagged.md")
    assert not set("△▽") & set(read("apart.md")) and "p_holm" not in read("apart.csv")
    assert "f1_10_p_holm" in read("main.csv") and "f1_10_p_holm" not in read("three.csv")


def test_a_sweep_keeps_its_order_under_a_heading_that_fits(cli):
    sweep = {"rows": ["sweep"], "metrics": ["acc"], "tags": ["lambda"]}
    tables = {"named": sweep, "tagged": sweep | {"hide": ["names"], "heading": "λ"}, "main": {"heading": "Model"}}
    experiments(tables)
    cli("run", "bench.yaml")
    first = {name: re.findall(r"^\| (\S+) \|", read(f"{name}.md"), re.MULTILINE) for name in tables}
    assert first["named"] == ["Variant", "---", "sweep-1e-3", "sweep-0.5", "sweep-10"]
    assert (first["tagged"], first["main"][0]) == (["λ", "---", "1e-3", "0.5", "10"], "Model")


def test_a_published_row_takes_tags_keeps_the_bundled_ones_and_rounds_a_half_up(cli):
    write_dataset(name="gtea", root="data/toy")
    write("rows.csv", f"{HEADER},venue,features\nMS-TCN,gtea,9,9,9,79.45,85.35,x,,Own\n")
    spec = {"rows": ["MS-TCN", "ASFormer", "ours"], "tags": ["venue", "year", "features", "params"]}
    spec |= {"metrics": ["edit", "acc"], "average": True, "difference_from": "ASFormer", "hide": ["marks"]}
    tags = {"MS-TCN": {"params": "0.8M"}, "ASFormer": {"year": "'21"}, "ours": {"params": "2M"}}
    ours = {"path": write_model("ours").replace("{dataset}", "toy"), "tags": {"year": 2027}}
    write_benchmark({"ours": ours}, cite_from="rows.csv", tags=tags, tables={"t": spec}, decimals=1)
    assert re.search(r"MS-TCN .* 79\.5 +85\.4\*", cli("run", "bench.yaml").out)
    text = read("t.md").replace("*", "")
    assert "| MS-TCN | CVPR | 2019 | Own | 0.8M | 79.5 (-5.2) | 85.4 (+5.7) | 82.4 (+0.3) |" in text
    assert "| ASFormer | BMVC | '21 | I3D | – | 84.6 | 79.7 | 82.2 |" in text  # noqa: RUF001
    assert "| ours | – | 2027 | – | 2M |" in text  # noqa: RUF001


def test_the_dagger_and_the_epochs_say_whose_they_are(cli):
    write_dataset(name="gtea", root="data/toy")
    write_model("e1", {1: GUESS[1], 2: POOR[2]})
    write_model("e2", {1: POOR[1], 2: GUESS[2]})
    ours = {"path": "e{epoch}/toy/split_{split}", "select": "best-per-split"}
    write_benchmark({"ours": ours}, tables={"both": {"rows": ["ours", "DiffAct"]}, "own": {"rows": ["ours"]}})
    printed = cli("run", "bench.yaml").out
    assert "epoch 1 for split 1, 2 for split 2" in printed and printed.count("\n† ") == 1
    assert "† Epoch chosen on the test videos (for a published row: by its released code)." in read("both.md")
    assert "† Epoch chosen on the test videos.\n" in read("own.md")


def test_one_row_has_no_star_and_every_command_a_short_signature(cli):
    toy()
    assert "*" not in cli("run", "bench.yaml").out
    assert r"\textbf" not in Path("out/leaderboard.tex").read_text()
    assert all("last_segment=" in Path("out", name).read_text() for name in ("leaderboard.md", "tables/provenance.md"))
    write_benchmark({"ours": write_model("ours"), "poor": write_model("poor", POOR)})
    for command in ("run", "compare", "audit", "diagnose"):
        printed = cli(command, "bench.yaml").out
        signatures = re.findall("^tas-harness .*truth=.*", printed, re.MULTILINE)
        assert signatures and max(map(len, signatures)) <= 100


def test_sixteen_cited_rows_have_one_line_of_notes_in_a_terminal_and_all_in_the_file(cli):
    write_dataset(name="50salads", root="data/toy")
    methods = [name for name in every_method() if name not in ("ASQuery", "FACT", "MS-TCN-FT")]
    write_benchmark({"ours": write_model("ours").replace("{dataset}", "toy")}, cite=methods[:16])
    _, rows, notes = re.split(r"\n-+\n", cli("run", "bench.yaml").out)
    assert len(rows.splitlines()) == 18
    assert [line.split()[0] for line in notes.splitlines()] == ["*", "Cited", "tas-harness"]
    whole = Path("out/leaderboard.md").read_text(encoding="utf-8")
    letters = re.findall(r"(?<!- )<sup>(\w)</sup>", whole)
    assert list(dict.fromkeys(letters)) == re.findall(r"^- <sup>(\w)</sup> Cited from", whole, re.MULTILINE)
    assert len(letters) == 16 > len(set(letters))


def test_the_bundled_supervised_methods_are_as_many_as_the_manual_says():
    methods = {method for method, _ in bundled_citations("supervised")}
    assert f"{len(methods)} supervised methods" in (TOP / "docs/paper-tables.md").read_text(encoding="utf-8")


def test_a_figures_metric_is_scored_but_adds_no_column_to_a_table(cli):
    write_dataset()
    figures = {"f": {"kind": "curve", "x": "size", "metrics": ["jaccard"]}}
    models = {"ours": {"path": write_model("ours"), "tags": {"size": 1}}}
    write_benchmark(models, tables={"t": {}}, figures=figures, metrics=["f1_75"])
    cli("run", "bench.yaml")
    assert table("figures/f.csv")["metric"].tolist() == ["jaccard"]
    heading = next(line for line in read("t.md").splitlines() if line.startswith("|"))
    assert re.findall(r"toy (\S+)", heading) == ["F1@10", "F1@25", "F1@50", "Edit", "Acc", "F1@75"]


def test_a_post_processed_row_is_marked_as_that(cli):
    write_dataset()
    write_benchmark({"ours": {"path": write_model("ours"), "postprocess": {"diffact-purge": 3}}}, tables={"t": {}})
    cli("run", "bench.yaml")
    assert "| ours § |" in read("t.md") and "§ Predictions post-processed." in read("t.md")
