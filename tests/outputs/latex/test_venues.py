"""An experiments section's tables go unedited into each venue's template."""

import json
import re
from pathlib import Path

import pytest

from harness.inputs.published import bundled_citations
from tests.support.helpers import GUESS, POOR, write, write_benchmark, write_dataset, write_model
from tests.support.paper import FONTS, TEMPLATES, smallest_type, text_of, typeset

METHODS = ["MS-TCN", "MS-TCN++", "SSTDA", "BCN", "ASRF", "ASFormer", "UVAST", "LTContext", "DiffAct", "ActFusion"]
METHODS += ["FACT", "BaFormer", "EAST"]
FAIR = {1: GUESS[1], 2: POOR[2]}
COMPARISON = {"rows": {"I3D features": [*METHODS[:-1], "single"], "End to end": ["EAST"]}, "tags": ["venue"]}
COMPARISON |= {"average": True, "highlight": ["single"]}
WITH_SEEDS = COMPARISON | {"rows": [*METHODS, "ours"], "highlight": ["ours"]}
PLUG_IN = {"rows": {"Published": ["MS-TCN", "single"], "Rerun": ["base", "ours"]}, "metrics": ["f1_50", "acc"]}
PLUG_IN |= {"difference_from": ["MS-TCN", "base"], "baseline": ["base"], "latex_headings": {"f1_50": "$F$"}}
BY_HAND = r"""\noindent\begin{tabular}{l}
Typed \tasscore{bench/ours}{gtea}{acc} $\pm$ \tassd{bench/ours}{gtea}{acc} \tasscore{second/ours}{gtea}{acc}
\end{tabular}\par"""


def experiments(tables, **keys):
    """Synthetic labels under the usual datasets' names, so that published rows apply."""
    write_dataset()
    usual = json.loads(Path("toy.yaml").read_text())
    for title in ("GTEA", "50Salads", "Breakfast"):
        write(f"{title}.yaml", json.dumps(usual | {"name": title.lower(), "title": title, "root": "data/toy"}))
    for seed, (guess, weight) in enumerate([(GUESS, "0.5"), (FAIR, "10"), (POOR, "1e-3")]):
        write_model(f"seed{seed}", guess)
        write_model(f"lambda-{weight}", guess)
    models = {
        "base": {"path": "seed2/toy/split_{split}", "tags": {"smoothing": False, "refine": False}},
        "single": {"path": "seed0/toy/split_{split}", "latex": r"Ours ($\lambda = 0.1$)", "tags": {"smoothing": True}},
        "ours": {"path": "seed{seed}/toy/split_{split}", "title": "Ours", "tags": {"smoothing": True, "refine": True}},
        "sweep": {"path": "lambda-{lambda}/toy/split_{split}", "vary": ["lambda"], "datasets": ["gtea"]},
    }
    bibkeys = {method: f"key{number}" for number, method in enumerate(every_method())}
    datasets = ["GTEA.yaml", "50Salads.yaml", "Breakfast.yaml"]
    write_benchmark(models, datasets=datasets, tables=tables, **{"bibkeys": bibkeys, "decimals": 1} | keys)


def every_method():
    """Those with a published row on one of the three usual datasets."""
    rows = bundled_citations("supervised")
    return list(dict.fromkeys(method for method, dataset in rows if dataset in ("gtea", "50salads", "breakfast")))


def tex(name):
    return Path(f"out/tables/{name}.tex").read_text()


@pytest.mark.parametrize("venue", TEMPLATES)
def test_a_whole_section_compiles_unedited(cli, pdflatex, program, venue):
    ablation = {"datasets": ["gtea"], "rows": ["base", "single", "ours"], "tags": ["smoothing", "refine"]}
    tables = {
        "main": COMPARISON,
        "main-2": COMPARISON | {"decimals": 2},
        "seeds": WITH_SEEDS,
        "quiet": WITH_SEEDS | {"hide": ["deviations", "marks", "signature"]},
        "all": WITH_SEEDS | {"rows": [*every_method(), "ours"], "tags": ["venue", "year"]},
        "ablation": ablation | {"baseline": "base", "difference_from": "base", "heading": "Variant"},
        "narrow": ablation | {"difference_from": "base", "width": "column", "decimals": 2, "average": True},
        "sweep": {"datasets": ["gtea"], "rows": ["sweep"], "tags": ["lambda"], "hide": ["names"]},
        "plug-in": PLUG_IN,
        "per-split": {"rows": ["single", "ours"], "by": "split"},
    }
    experiments({"t": {"rows": ["ours"]}}, paper=venue, decimals=2)
    Path("bench.yaml").rename("second.yaml")
    cli("run", "second.yaml", "--output", "second")
    experiments(tables, paper=venue)
    assert "warning" not in cli("run", "bench.yaml").err
    files = [*(f"out/tables/{name}.tex" for name in tables), "out/leaderboard.tex", "out/tables/provenance.tex"]
    for font in FONTS:
        typeset(pdflatex, files, font, BY_HAND, venue, r"\input{out/numbers}\input{second/numbers}")
        assert smallest_type(program) >= 6
        text = text_of(program)
        assert [part for part in ("λ = 0.1", "arXiv", "last_segment") if part not in text.replace(" s", "_s")] == []
        assert "Typed 62.5 ± 22.9 62.50" in " ".join(text.split())
        assert [method for method in every_method() if text.count(f"{method} [88]") < 2] == []
    assert (r"\begin{table*}" in tex("main")) == (venue in ("cvpr", "ieee"))
    if venue in ("cvpr", "ieee"):
        assert [tex(name).count(r"\begin{tabular}") for name in ("main", "quiet")] == [1, 1]


def test_blocks_and_floats_of_one_table_share_their_type_width_and_number(cli, pdflatex, program):
    experiments({"all": WITH_SEEDS | {"rows": [*every_method(), "ours"], "tags": []}}, paper="neurips")
    cli("run", "bench.yaml")
    floats, blocks = (tex("all").count(rf"\begin{{{name}}}") for name in ("table", "tabular"))
    assert floats > 1 and blocks > 1
    # Each block is typeset last by \usebox0, which is made to tell its width.
    telling = r"\usepackage{hyperref}\let\unspied\usebox\def\usebox#1{\typeout{box \the\wd#1}\unspied#1}"
    log = typeset(pdflatex, ["out/tables/all.tex"], venue="neurips", preamble=telling)
    widths = [round(float(width), 1) for width in re.findall(r"box ([\d.]+)pt", log)]
    assert len(widths) >= blocks and widths == widths[: len(widths) // blocks] * blocks
    assert widths[-1] == pytest.approx(5.5 * 72.27, abs=0.2)
    assert "same identifier" not in log
    assert re.findall(r"Table (\d)", text_of(program)) == ["1"] * floats


def test_a_small_page_with_long_names_and_many_splits(cli, pdflatex, program):
    splits = {number: {f"v{number}": "aaabbb"} for number in range(30)}
    write_dataset({number: {f"v{number}": "aabbbb"} for number in splits}, title="Assembly101", background=[])
    models = {f"{'W' * 14}{number}": write_model("ours", splits) for number in range(2)}
    table = {"by": "split", "rows": {"Mine": list(models)}, "caption": "Long. " * 40}
    write_benchmark(models, tables={"t": table}, paper={"width": 3, "height": 4}, note="W" * 90)
    assert "warning" not in cli("run", "bench.yaml").err
    small = r"\setlength{\textwidth}{3in}\setlength{\textheight}{4in}"
    typeset(pdflatex, ["out/tables/t.tex", "out/tables/provenance.tex"], venue="neurips", preamble=small)
    assert smallest_type(program) >= 6
    blocks = tex("t").split(r"\begin{tabular}")[1:]
    assert all("W" * 14 in block and "Mine" in block for block in blocks)
    assert sum(len(re.findall(r"& (?:\d+|Mean) &", block)) for block in blocks if "Acc" in block) == 2 * 31


def test_what_cannot_fit_gets_a_warning_from_the_run_or_from_latex(cli, pdflatex):
    experiments({"main": COMPARISON, "t": {"rows": ["ours"], "width": "column", "heading": "A long heading " * 9}})
    assert "table t: it may shrink to under 6 points. Set `width: page`" in cli("run", "bench.yaml").err
    with pytest.raises(AssertionError, match="shrunk to under 6pt"):
        typeset(pdflatex, ["out/tables/main.tex"], venue="eccv")


def test_sizes_that_look_like_centimetres_get_a_warning(cli):
    write_dataset()
    write_benchmark({"ours": write_model("ours")}, paper={"width": 12.2, "height": 19.3})
    assert "If these are centimetres" in cli("run", "bench.yaml").err


def test_a_long_heading_takes_two_lines_so_that_a_table_is_not_stacked(cli, pdflatex, program):
    write_dataset(groups={"head": ["add"], "tail": ["boil", "cut"]})
    metrics = ["f1_class_50_head", "f1_class_50_tail", "boundary_f1_5", "acc"]
    tables = {"column": {"metrics": metrics, "width": "column"}}
    write_benchmark({"ours": write_model("ours")}, tables=tables)
    cli("run", "bench.yaml")
    typeset(pdflatex, ["out/tables/column.tex"])
    assert (tex("column").count(r"\begin{tabular}"), smallest_type(program) >= 7) == (1, True)
    assert "& Boundary F1 &" in tex("column") and "& (5 frames) &" in tex("column")
    assert "Boundary F1 (5 frames)" in Path("out/tables/column.md").read_text(encoding="utf-8")
