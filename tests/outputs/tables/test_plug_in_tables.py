"""The controls for a method that plugs into several backbones: gains and tests in groups, bold, headings, Avg."""

import re

import pytest

from tests.outputs.tables.test_table_controls import on_twelve_videos, read, twelve_videos
from tests.support.helpers import SCORES, table, write, write_benchmark
from tests.support.paper import text_of, typeset

# Their Acc is 62.5, 87.5, 75 and 75.
GROUPS = {"First": ["base", "good"], "Second": ["other", "more"]}


@pytest.fixture
def made(cli):
    def make(spec, more=None, **keys):
        write_benchmark(twelve_videos() | (more or {}), tables={"t": {"metrics": ["acc"], **spec}}, decimals=1, **keys)
        cli("run", "bench.yaml")
        return table("tables/t.csv").set_index("model")

    return make


@pytest.mark.parametrize(
    ("given", "gains", "note"),
    [
        (["base", "other"], {"good": 25, "more": 0}, "base or other, whichever is nearest above."),
        (["good"], {"other": -12.5, "more": -12.5}, "good."),
        ("good", {"base": -25, "other": -12.5, "more": -12.5}, "good."),
    ],
)
def test_a_gain_is_over_the_nearest_listed_row_above_and_says_so(made, given, gains, note):
    found = made({"rows": GROUPS, "difference_from": given, "hide": ["marks", "signature", "significance"]})
    assert found["acc_difference"].dropna().to_dict() == gains
    assert all(f"the gain over {note}" in read(f"t.{ending}") for ending in ("md", "tex"))


def test_rows_below_a_listed_row_without_scores_have_no_gain(made):
    rows = ["base", "good", "MS-TCN", "more"]  # MS-TCN has no row on this dataset
    found = made({"rows": rows, "difference_from": ["base", "MS-TCN"]})
    assert found["acc_difference"].dropna().to_dict() == {"good": 25}


def test_each_group_is_tested_against_its_own_baseline_and_corrected_with_the_others(made):
    alone = made({"rows": ["base", "good"], "baseline": "base"})["acc_p_holm"]["good"]
    found = made({"rows": GROUPS, "baseline": ["base", "other"]})
    assert found["acc_p_holm"].dropna().to_dict() == {"good": 2 * alone, "more": 1}
    assert re.findall(r"\| (\w+) \|[^|]*[△▽]", read("t.md")) == ["good"]
    assert "Better or worse than base or other, whichever is nearest above" in read("t.md")
    assert "against base or other, whichever" in read("provenance.md")


@pytest.mark.parametrize(
    ("best", "bold", "underlined"),
    [("group", ["87.5", "75.0", "75.0"], ["62.5"]), ("table", ["87.5"], ["75.0", "75.0"]), ("none", [], [])],
)
def test_where_the_bold_goes(made, best, bold, underlined):
    made({"rows": GROUPS, "best": best})
    assert [re.findall(rf"\\{each}\{{(.*?)\}}", read("t.tex")) for each in ("textbf", "underline")] == [
        bold,
        underlined,
    ]


def test_the_benchmarks_further_metrics_do_not_move_avg(made):
    plain = made({"metrics": None, "average": True})
    assert plain["average"].tolist() == pytest.approx(plain[SCORES].mean(axis=1).tolist())
    assert "Avg is" not in read("t.md")
    assert made({"metrics": None, "average": True}, metrics=["f1_75"])["average"].tolist() == plain["average"].tolist()
    assert "Avg is the mean of F1@10, F1@25, F1@50, Edit and Acc." in read("t.md")
    listed = made({"metrics": ["f1_75", "acc"], "average": True})
    assert listed["average"].tolist() == pytest.approx(listed[["f1_75", "acc"]].mean(axis=1).tolist())
    assert "Avg is" not in read("t.md")


def test_latex_reaches_the_headings_and_the_names_in_notes(made, pdflatex, program):
    headings = {"boundary": r"$\alpha_{bd}$", "f1_25": r"$\beta$", "toy": r"\bfseries $\gamma$", "avg": r"$\delta$"}
    more = {"named": {"path": on_twelve_videos("base", "abbbbbbb"), "latex": r"$\omega$", "tags": {"boundary": True}}}
    spec = {"rows": ["named", "good"], "tags": ["boundary"], "metrics": SCORES, "average": True}
    made(spec | {"latex_headings": headings, "difference_from": "named"}, more)
    typeset(pdflatex, ["out/tables/t.tex"])
    text = text_of(program)
    assert [part for part in ("αbd", "β", "γ", "δ", "gain over ω", "F1@10") if part not in text] == []  # noqa: RUF001
    assert "| Boundary | toy F1@10 | toy F1@25 |" in read("t.md") and "gain over named" in read("t.md")


def test_a_citation_has_its_brackets_under_natbib_too(made, pdflatex, program):
    made({"rows": ["good"]}, bibkeys={"good": "key"}, paper="icml")
    entry = r"\begin{thebibliography}{9}\bibitem[Author(2020)]{key}x\end{thebibliography}"
    write("paper.aux", r"\bibcite{key}{{1}{2020}{{Author}}{{}}}")
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,amssymb}\usepackage[round]{natbib}"
    pdflatex(preamble + rf"\begin{{document}}\input{{out/tables/t}}{entry}\end{{document}}", "natbib.sty")
    assert "good (Author, 2020)" in text_of(program)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"difference_from": ["base", "other"]}, "goes by the order of the table's rows"),
        ({"rows": GROUPS, "baseline": ["base", "othr"]}, "Did you mean `other`"),
        ({"rows": GROUPS, "baseline": {"base": "good"}}, "`baseline` must be"),
        ({"best": "column"}, "`group` or `table` or `none`"),
        ({"latex_headings": {"f1_5": "$x$"}}, "Did you mean `f1_50`"),
        ({"latex_headings": {"acc": "Acc (%)"}}, "write a percent sign as"),
        ({"latex_headings": ["acc"]}, "must be a mapping"),
    ],
)
def test_a_fault_in_these_keys_is_refused_with_its_place(refused, spec, message):
    write_benchmark(twelve_videos(), tables={"t": spec})
    error = refused()
    assert message in error and "bench.yaml:" in error
