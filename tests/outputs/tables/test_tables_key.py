"""A benchmark's `tables`: what they show, and that they go into a paper unedited."""

import re
from pathlib import Path

import pytest

from harness.outputs.latex import text as latex_text
from tests.support.helpers import GUESS, POOR, snapshot, table, write, write_benchmark, write_dataset, write_model
from tests.support.paper import text_of, typeset

FAIR = {1: GUESS[1], 2: POOR[2]}


def models(**more):
    write_dataset()
    return {
        "poor": {"path": write_model("poor", POOR), "tags": {"smoothing": False, "refine": False}},
        "fair": {"path": write_model("fair", FAIR), "tags": {"smoothing": True, "refine": False}},
        "ours": {"path": write_model("ours"), "tags": {"smoothing": True, "refine": True}},
    } | more


def rows(name="t"):
    """The cells of each line below the head."""
    body = Path(f"out/tables/{name}.tex").read_text().partition(r"\midrule")[2]
    return [line.removesuffix(r" \\").split(" & ") for line in body.splitlines() if line.endswith(r" \\")]


@pytest.fixture
def made(cli):
    def make(spec, more=None, **keys):
        write_benchmark(models(**(more or {})), tables={"t": spec}, decimals=1, **keys)
        cli("run", "bench.yaml")
        return rows()

    return make


def test_an_ablation_keeps_its_order_and_shows_ticks_gains_and_an_average(made):
    spec = {"rows": ["fair", "poor", "ours"], "tags": ["smoothing", "refine"], "metrics": ["acc", "edit"]}
    fair, poor, ours = made(spec | {"difference_from": "fair", "average": True, "highlight": ["ours"]})
    tick = r"\ensuremath{\checkmark}"
    assert [line[:3] for line in (fair, poor, ours)] == [
        ["fair", tick, ""],
        ["poor", "", ""],
        [r"\rowcolor{black!10}ours", tick, tick],
    ]
    assert fair[3] == r"\underline{67.5}"
    assert re.fullmatch(r"37\.5\\,\{\\\w*\(\$-\$30\.0\)\}", poor[3])
    assert re.fullmatch(r"\\textbf\{82\.5\}.*\(\+15\.0\)\}", ours[3])
    found, board = table("tables/t.csv").set_index("model"), table("leaderboard.csv").set_index("model")
    averages = board[["acc", "edit"]].mean(axis=1)
    assert found["average"].to_dict() == pytest.approx(averages.to_dict())
    assert found.loc["ours", "average_difference"] == pytest.approx(averages["ours"] - averages["fair"])
    assert "| <mark>ours</mark> | ✓ | ✓ | **82.5** (+15.0) |" in Path("out/tables/t.md").read_text(encoding="utf-8")


def test_bold_is_decided_within_a_group_and_a_lone_row_has_none(made):
    write("rows.csv", "method,dataset,f1_10,f1_25,f1_50,edit,acc,source,Backbone\nBig,toy,99,99,99,99,99.0,A paper,ViT")
    spec = {"rows": {"Small": ["poor", "fair"], "Large": ["Big"]}, "metrics": ["acc"], "tags": ["Backbone"]}
    small, poor, fair, _, big = made(spec, cite_from="rows.csv", bibkeys={"Big": "big_2020"})
    assert small == [r"\multicolumn{3}{l}{\emph{Small}}"]
    assert [poor[1:], fair[1:], big[1:]] == [["--", r"\underline{37.5}"], ["--", r"\textbf{67.5}"], ["ViT", "99.0"]]
    assert big[0].startswith(r"Big~") and r"\cite{big_2020}" in big[0] and r"\ddagger" in big[0]


def test_by_split_gives_each_split_and_then_the_mean(made):
    found = made({"rows": ["ours"], "by": "split", "metrics": ["acc"]})
    assert found == [["ours", "1", "85.0"], ["", "2", "80.0"], ["", "Mean", "82.5"]]
    assert table("tables/t.csv")[["split", "acc"]].to_numpy().tolist() == [["1", 85], ["2", 80], ["mean", 82.5]]


def test_a_row_that_lacks_splits_is_marked_never_bold_and_has_no_gain(made):
    part = {"part": {"path": write_model("ours"), "splits": [1]}}
    found = made({"metrics": ["acc"], "difference_from": "ours"}, part)
    assert [line[0][:4] for line in found] == ["ours", "fair", "poor", "part"]
    assert (r"\mathsection" in found[3][0], found[3][1], found[0][1]) == (True, r"\textit{85.0}", r"\textbf{82.5}")
    assert "Lacks splits" in Path("out/tables/t.tex").read_text()
    assert "only split 1 (1 of 2)" in Path("out/tables/provenance.md").read_text()


def test_seeds_give_deviations_and_a_chosen_epoch_its_mark(made):
    for seed, guess in enumerate([GUESS, POOR]):
        write_model(f"s{seed}/e1", guess)
    sweep = {"sweep": {"path": "s{seed}/e{epoch}/toy/split_{split}", "select": "best-shared"}}
    ((name, accuracy),) = made({"rows": ["sweep"], "metrics": ["acc"]}, sweep)
    assert (r"\dagger" in name, re.findall(r"[\d.]+", accuracy)) == (True, ["60.0", "31.8"])
    assert "standard deviation over 2 seeds" in Path("out/tables/t.tex").read_text()


def test_a_table_may_ask_for_a_further_metric_and_its_own_decimals(made):
    assert made({"rows": ["ours"], "metrics": ["acc_foreground"], "decimals": 3}) == [
        ["ours", f"{50 * (13 / 16 + 16 / 18):.3f}"]
    ]


@pytest.mark.parametrize(
    ("width", "begins"), [(None, "table"), ("page", "table*"), ("column", "table"), ("bare", "tabular")]
)
def test_widths(made, width, begins):
    made({"width": width})
    assert re.search(r"\\begin\{(.*?)\}", Path("out/tables/t.tex").read_text())[1] == begins


def test_a_later_run_removes_the_tables_that_it_does_not_write(made, cli):
    made({})
    write("out/tables/mine.tex", "kept")
    write_benchmark(models())
    cli("run", "bench.yaml")
    assert sorted(snapshot("out/tables")) == ["mine.tex", "provenance.md", "provenance.tex"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tables": {"t": {"rows": ["our"]}}}, "Did you mean `ours`"),
        ({"tables": {"t": {"rows": {"A": ["ASformer"]}}}}, "Did you mean `ASFormer`"),
        ({"tables": {"t": {"tags": ["smothing"]}}}, "Did you mean `smoothing`"),
        ({"tables": {"t": {"rows": ["ours"], "highlight": ["poor"]}}}, "is not a row of this table"),
        ({"tables": {"t": {"difference_from": "fare"}}}, "Did you mean `fair`"),
        ({"tables": {"t": {"datasets": ["toi"]}}}, "Did you mean `toy`"),
        ({"tables": {"t": {"metrics": ["f1@50"]}}}, "Did you mean `f1_50`"),
        ({"tables": {"t": {"rows": ["ours", "ours"]}}}, "twice"),
        ({"tables": {"t": {"rows": {"A": []}}}}, "is empty"),
        ({"tables": {"t": {"widht": "page"}}}, "Did you mean `width`"),
        ({"tables": {"t": {"latex_caption": "50% of {it"}}}, "Pair its braces"),
        ({"tables": {"../t": {}}}, "would be its files' name"),
        ({"tables": {"Provenance": {}}}, "already written as"),
        ({"tables": {"a": {}, "b": {"label": "tab:a"}}}, "already has the label"),
        ({"bibkeys": {"ASformer": "yi"}}, "Did you mean `ASFormer`"),
        ({"tags": {"ASformer": {"params": "1M"}}}, "Did you mean `ASFormer`"),
        ({"tags": {"ours": "small"}}, "must be a mapping to single values"),
        ({"tables": {"t": {"hide": ["deviation"]}}}, "Did you mean `deviations`"),
        ({"tables": {"t": {"baseline": "por"}}}, "Did you mean `poor`"),
        ({"tables": {"t": {"rows": ["ours", "fair"], "baseline": "poor"}}}, "is not a row of this table"),
        ({"tables": {"t": {"rows": ["ours", "MS-TCN"], "baseline": "MS-TCN"}}}, "has no predictions to test against"),
        ({"figures": {"f": {"kind": "errors", "rows": ["our"]}}}, "Did you mean `ours`"),
        ({"figures": {"f": {"kind": "curve", "x": "smothing"}}}, "Did you mean `smoothing`"),
        ({"paper": "nuerips"}, "Did you mean `neurips`"),
        ({"paper": {"width": 6, "hieght": 9}}, "Did you mean `height`"),
        ({"paper": {"width": 6}}, "lacks `height`"),
        ({"paper": {"width": 516, "height": 9}}, "a number of inches"),
        ({"paper": {"width": 3, "column": 6, "height": 9}}, "`column` is wider than `width`"),
        ({"paper": ["eccv"]}, "names no known venue"),
    ],
)
def test_a_fault_is_refused_before_any_scoring(refused, monkeypatch, keys, message):
    monkeypatch.setattr("harness.runner.workers.perform", lambda _: pytest.fail("it was scored"))
    write_benchmark(models(), **keys)
    error = refused()
    assert message in error
    assert "bench.yaml:" in error


def test_all_other_text_stays_text(cli, pdflatex, program):
    names = ["a ✓ ≥ − υ", r"[x] \input{y} $z^2$ 50% ~", "*{中}"]  # noqa: RUF001
    write_dataset(title=names[1])
    own = {name: {"path": write_model("ours"), "tags": {names[1]: name}} for name in names}
    spec = {"caption": names[1], "rows": {names[1]: names}, "tags": [names[1]], "metrics": ["acc"]}
    write_benchmark(own, tables={"t": spec, "bare": {"width": "bare", "metrics": ["acc"]}}, note=names[0])
    warnings = cli("run", "bench.yaml").err
    assert "pdflatex cannot set 中, and" in warnings
    typeset(pdflatex, ["out/leaderboard.tex", "out/tables/t.tex", "out/tables/provenance.tex"])
    assert [part for part in ("≥", "υ", r"\input{y}", "50%", "*{?}") if part not in text_of(program)] == []  # noqa: RUF001
    typeset(pdflatex, [], more=r"\onecolumn\noindent\input{out/tables/bare}\par")


def test_every_character_that_is_let_through_compiles(pdflatex):
    characters = [chr(code) for block in (range(32, 127), *latex_text.BLOCKS) for code in block] + list("ȘșȚț")
    write("all.tex", "\n\n".join(f"x{latex_text.escape(character)}x" for character in characters))
    typeset(pdflatex, ["all.tex"])


def test_a_changed_dataset_and_a_published_spread_are_told_below_the_table(cli):
    write_dataset(name="gtea", root="data/toy")
    write(
        "rows.csv",
        "method,dataset,f1_10,f1_25,f1_50,edit,acc,source,acc_spread,F1@75,code_protocol\nA,gtea,9,9,9,9,9.00,x,1.5,7.25,mstcn-2019",
    )
    spec = {"rows": ["MS-TCN", "A"], "metrics": ["acc", "f1_75"]}
    ours = {"ours": write_model("ours").replace("{dataset}", "toy")}
    write_benchmark(ours, protocol="mstcn-2019", cite_from="rows.csv", tables={"t": spec})
    cli("run", "bench.yaml")
    text = Path("out/tables/t.md").read_text(encoding="utf-8")
    expected = [
        "‡ Published on other classes or splits.",
        "(gtea, changed)",
        "9.00 ± 1.5 | 7.25 |",
        "its source's own",
    ]
    assert [part for part in expected if part not in text] == []


def test_a_variant_that_the_flags_leave_out_is_no_unknown_name(cli):
    write_dataset()
    write_model("runs/a")
    own = {"all": {"path": "runs/{model}/toy/split_{split}", "splits": [1]}, "b": write_model("ours")}
    write_benchmark(own, tables={"t": {"rows": ["a", "b"]}})
    assert "a has no score on its datasets, and was left out" in cli("run", "bench.yaml", "--split", 2).err
