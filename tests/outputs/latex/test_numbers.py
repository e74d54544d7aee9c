"""numbers.tex: the macros print what a table does, wherever text can stand."""

import os
import re
import subprocess
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings

from harness.outputs.latex.numbers import way_of_scoring
from harness.outputs.table import fixed
from harness.scoring.scorer import Scorer
from tests.support import drawn
from tests.support.helpers import GUESS, POOR, SCORES, blocks, toy, write, write_benchmark, write_dataset, write_model
from tests.support.paper import PACKAGES, text_of

HEADER = "method,dataset,f1_10,f1_25,f1_50,edit,acc,source\n"
NAMES = ["MS-TCN++", "sweep-1e-3", "ours_v2", "two words", "Müller α", "50% & #1"]  # noqa: RUF001


def document(body, preamble=""):
    return rf"\documentclass{{article}}\input{{out/numbers}}{preamble}\begin{{document}}{body}\end{{document}}"


@pytest.mark.parametrize("decimals", [0, 1, 6])
def test_every_score_and_gain_has_the_digits_of_the_table(cli, pdflatex, decimals):
    random = Random(decimals)
    scores = ["85.35", "79.45", "79.5", "79.4", "100", "0", "0.04", "85.3499", "2.0000005"]
    scores += [f"{random.uniform(0, 100):.{random.choice([2, 7])}f}" for _ in range(6)]
    write("rows.csv", HEADER + "".join(f"P{at},toy,9,9,9,9,{score},x\n" for at, score in enumerate(scores)))
    write_dataset()
    rows = ["ours", "poor", *(f"P{at}" for at in range(len(scores)))]
    tables = {row: {"rows": rows, "metrics": ["acc"], "difference_from": row, "width": "bare"} for row in rows}
    models = {"ours": write_model("ours"), "poor": write_model("poor", POOR)}
    write_benchmark(models, cite_from="rows.csv", tables=tables, decimals=decimals)
    cli("run", "bench.yaml")
    expected, body = [], r"\def\tasMinus{-}"
    for other in rows:
        text = Path(f"out/tables/{other}.md").read_text(encoding="utf-8").replace("*", "")
        for row, score, gain in re.findall(r"^\| (\w+).*? \| ([\d.]+) \(\+?(.*)\) \|$", text, re.MULTILINE):
            expected.append(f"= {score} {gain}")
            body += rf"\typeout{{= \tasscore{{{row}}}{{toy}}{{acc}} \tasgain{{{row}}}{{{other}}}{{toy}}{{acc}}}}" + "\n"
    assert len(expected) == len(rows) * (len(rows) - 1)
    assert re.findall(r"^= .*", pdflatex(document(body + "x")), re.MULTILINE) == expected


def test_a_half_is_rounded_away_from_zero():
    values = (85.35, 79.45, 85.3499, 79.4 - 85.35, -0.04)
    assert [fixed(value, 1) for value in values] == ["85.4", "79.5", "85.3", "-6.0", "0.0"]


@pytest.mark.parametrize("preamble", ["", r"\usepackage{hyperref}"])
def test_any_name_works_in_titles_captions_and_formulas(cli, pdflatex, program, preamble):
    write_dataset()
    models = dict.fromkeys(NAMES, write_model("ours")) | {"poor": write_model("poor", POOR)}
    write_benchmark(models | {"part": {"path": write_model("ours"), "splits": [1]}}, tables={"t": {}}, decimals=1)
    cli("run", "bench.yaml")
    typed = [*NAMES[:-1], r"ours\_v2", r"50\% & \#1", r"50\% \& \#1"]
    numbers = " ".join(rf"\tasscore{{{name}}}{{toy}}{{acc}}" for name in typed)
    numbers += r" \tasgain{poor}{ours_v2}{toy}{acc} \tasscore{part}{toy}{acc}"
    body = rf"\tableofcontents\listoftables\section{{{numbers}}}{numbers}\par\MakeUppercase{{{numbers}}}\par${numbers}$"
    body += rf"\begin{{table}}[h]\caption{{{numbers}}}\end{{table}} \tasscore{{poor}}{{toy}}{{f1\_50}}"
    for _ in range(2):
        log = pdflatex(document(body, preamble), *["hyperref.sty"] * bool(preamble))
    printed = "82.5" * len(typed) + "\N{MINUS SIGN}45.085.0"
    assert "".join(text_of(program, "-raw").split()).count(printed) == 7
    assert set(re.findall(r"warning: (.*?) on ", log.lower())) == {'tas-harness: "part" lacks splits (it has 1 of 2)'}


def test_what_the_run_lacks_stops_latex_and_is_named(cli, pdflatex, program):
    write_dataset()
    write("rows.csv", HEADER + "Paper,toy,9,9,9,,9,x")
    part = {"path": write_model("ours"), "splits": [1]}
    write_benchmark({"ours": write_model("ours"), "part": part, "too": part}, cite_from="rows.csv", tables={"t": {}})
    cli("run", "bench.yaml")
    assert "lacks splits" in pdflatex(document(r"\input{out/numbers}\tasgain{part}{too}{toy}{acc}"))
    faults = {
        r"\tasscore{our_s}{toy}{acc}": 'no row "our_s" in this run',
        r"\tasgain{ours}{MS-TCN}{toy}{acc}": 'no row "MS-TCN" in this run',
        r"\tasscore{ours}{Toy}{acc}": 'no dataset "Toy" in this run',
        r"\tasscore{ours}{toy}{f1_75}": 'no metric "f1_75" in this run',
        r"\tasgain{ours}{Paper}{toy}{edit}": '"Paper" has no edit on toy',
        r"\tasgain{part}{ours}{toy}{acc}": 'no gain between rows with different videos: "part" and "ours" on toy',
        r"\tasgain{Paper}{part}{toy}{acc}": 'no gain between rows with different videos: "Paper" and "part" on toy',
    }
    write("paper.tex", document(" ".join(faults)))
    done = subprocess.run([program("pdflatex"), "-interaction=nonstopmode", "paper"], capture_output=True, text=True)
    errors = re.findall(r"! (?:Package tas-harness Error: )?(.*?)\.", done.stdout.replace("\n", ""))
    assert (done.returncode, errors) == (1, list(faults.values()))


def test_only_a_paper_gets_the_file_and_it_grows_by_a_line_or_two_a_row(cli):
    toy()
    cli("run", "bench.yaml")
    assert not Path("out/numbers.tex").exists()
    sizes = []
    for count in (1, 21):
        write_benchmark({f"m{at}": "ours/toy/split_{split}" for at in range(count)}, tables={"t": {"rows": ["m0"]}})
        cli("run", "bench.yaml")
        sizes.append(Path("out/numbers.tex").stat().st_size)
    assert 0 < sizes[1] - sizes[0] < 20 * 150


def answers(program, macros, files=("out",)):
    """What each macro prints or stops with, and LaTeX's warnings. One run serves them all."""
    inputs = "".join(rf"\input{{{folder}/numbers}}" for folder in files)
    body = "".join(f"\\typeout{{=={macro}}}\\sbox0{{{macro}}}\n" for macro in macros)
    write("paper.tex", rf"\documentclass{{article}}{inputs}\begin{{document}}\def\tasMinus{{-}}{body}\end{{document}}")
    command = [program("pdflatex"), "-interaction=nonstopmode", "paper"]
    log = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"max_print_line": "999"}).stdout
    found = {}
    for macro, part in zip(macros, log.split("\n==")[1:], strict=True):
        error = re.search(r"^! (?:Package tas-harness Error: )?(.*)", part, re.MULTILINE)
        warnings = re.findall("Warning: tas-harness: (.*) on input line", part)
        found[macro] = f"STOP {error[1]}" if error else " WARN ".join([re.match(r"[-\d.]*", part)[0], *warnings])
    return found


def two_benchmarks(cli, decimals):
    """`ours` differs between them, `same` does not, and each has a row of its own."""
    write_dataset()
    write("rows.csv", HEADER + "Paper,toy,9,9,9,9,79.2,x")
    good, poor = write_model("ours"), write_model("poor", POOR)
    rows = {
        "main": {"ours": good, "same": good, "big": poor},
        "my_ablation": {"base": good, "same": good, "ours": poor},
    }
    for (name, models), digits in zip(rows.items(), decimals, strict=True):
        write_benchmark(models, paper="cvpr", cite_from="rows.csv", decimals=digits)
        Path("bench.yaml").rename(f"{name}.yaml")
        cli("run", f"{name}.yaml", "--output", name)


@pytest.mark.parametrize("files", [("main", "my_ablation"), ("my_ablation", "main", "my_ablation")])
def test_several_files_answer_together_in_any_order_or_stop(cli, program, files):
    two_benchmarks(cli, decimals=(1, 1))
    expected = {
        r"\tasscore{big}{toy}{acc}": "37.5",
        r"\tasscore{base}{toy}{acc}": "82.5",
        r"\tasscore{same}{toy}{acc}": "82.5",
        r"\tasscore{main/ours}{toy}{acc}": "82.5",
        r"\tasscore{my_ablation/ours}{toy}{acc}": "37.5",
        r"\tasscore{my\_ablation/ours}{toy}{acc}": "37.5",
        r"\tasgain{ours}{base}{toy}{acc}": "-45.0",
        r"\tasgain{ours}{big}{toy}{acc}": "45.0",
        r"\tasgain{ours}{main/same}{toy}{acc}": "0.0",
        r"\tasgain{same}{Paper}{toy}{acc}": "3.3",
    }
    stops = {
        r"\tasscore{ours}{toy}{acc}": ["main/ours (82.5)", "my_ablation/ours (37.5)"],
        r"\tasgain{ours}{same}{toy}{acc}": ["main/ours (0.0)", "my_ablation/ours (-45.0)"],
        r"\tasgain{big}{base}{toy}{acc}": ["takes both from one"],
        r"\tasgain{main/ours}{my_ablation/ours}{toy}{acc}": ["takes both from one"],
        r"\tasscore{main/base}{toy}{acc}": ['no row "main/base"'],
        r"\tasgain{same}{}{toy}{acc}": ['no row ""'],
    }
    found = answers(program, [*expected, *stops], files)
    assert {macro: found[macro] for macro in expected} == expected
    assert [macro for macro, parts in stops.items() if not all(each in found[macro] for each in ["STOP", *parts])] == []


def test_each_file_keeps_its_own_decimals_and_a_published_score_its_own(cli, program):
    two_benchmarks(cli, decimals=(0, 3))
    names = ["big", "base", "main/same", "my_ablation/same", "main/Paper", "my_ablation/Paper", "same"]
    *printed, ambiguous = answers(
        program, [rf"\tasscore{{{name}}}{{toy}}{{acc}}" for name in names], ["main", "my_ablation"]
    ).values()
    assert printed == ["38", "82.500", "83", "82.500", "79", "79.2"]
    assert ambiguous.startswith("STOP")


def test_a_file_of_an_earlier_release_beside_them_stops_latex(cli, program):
    two_benchmarks(cli, decimals=(1, 1))
    write("old.tex", r"\expandafter\gdef\csname tas@unit\endcsname{10}")
    write("paper.tex", r"\documentclass{article}\input{main/numbers}\input{old}\begin{document}x\end{document}")
    done = subprocess.run([program("pdflatex"), "-interaction=nonstopmode", "paper"], capture_output=True, text=True)
    assert done.returncode == 1 and "earlier release" in done.stdout


def test_avg_and_the_deviation_over_seeds_are_the_tables(cli, program):
    write_dataset()
    for seed, guess in enumerate([GUESS, POOR]):
        write_model(f"s{seed}", guess)
    models = {"one": write_model("ours"), "two": "s{seed}/toy/split_{split}"}
    write_benchmark(models, metrics=["f1_75"], tables={"t": {"average": True, "difference_from": "one"}})
    cli("run", "bench.yaml")
    cells = re.findall(r"([\d.]+) ± ([\d.]+) \((\S+)\)", Path("out/tables/t.md").read_text(encoding="utf-8"))
    macros = [
        rf"\{macro}{{toy}}{{{metric}}}"
        for metric in (*SCORES, "f1_75", "avg")
        for macro in ("tasscore{two}", "tassd{two}", "tasgain{two}{one}")
    ]
    *printed, single = answers(program, [*macros, r"\tassd{one}{toy}{acc}"]).values()
    assert printed == [number for cell in cells for number in cell]
    assert single.startswith("STOP") and "several seeds" in single


def test_a_gain_warns_only_where_the_published_code_computes_that_score_otherwise(cli, program):
    write_dataset()
    protocols = {"Old": "mstcn-2019", "Fact": "fact", "Same": "mstcn", "Unknown": "", "Padded": "bcn", "Own": "theirs"}
    lines = [f"{method},toy,9,9,9,9,9,x,{protocol}\n" for method, protocol in protocols.items()]
    write("rows.csv", HEADER.replace("\n", ",code_protocol\n") + "".join(lines))
    write_benchmark({"ours": write_model("ours")}, cite_from="rows.csv", paper="cvpr")
    cli("run", "bench.yaml")
    metrics = ("f1_50", "edit", "acc", "avg")
    asked = {rf"\tasgain{{ours}}{{{row}}}{{toy}}{{{name}}}": (row, name) for row in protocols for name in metrics}
    found = answers(program, [*asked, r"\tasscore{Old}{toy}{f1_50}"])
    warned = {asked[macro] for macro, text in found.items() if "WARN" in text}
    expected = {("Old", "f1_50"), ("Old", "avg"), ("Fact", "acc"), ("Fact", "avg")}
    assert warned == expected | {("Own", name) for name in metrics}
    assert '"ours" has the protocol mstcn, and "Old" has mstcn-2019' in found[r"\tasgain{ours}{Old}{toy}{f1_50}"]


def test_a_gain_over_a_row_of_other_classes_or_splits_warns(cli, program):
    write_dataset(name="gtea", root="data/toy")
    ours = {"ours": write_model("ours").replace("{dataset}", "toy")}
    write_benchmark(ours, cite=["MS-TCN", "ASFormer"], paper="cvpr")
    cli("run", "bench.yaml")
    found = answers(program, [rf"\tasgain{{{row}}}{{MS-TCN}}{{gtea}}{{acc}}" for row in ("ours", "ASFormer")])
    assert ["different classes or splits" in text for text in found.values()] == [True, False]


@settings(max_examples=40)
@given(drawn.splits(), drawn.any_protocol, drawn.any_protocol)
def test_protocols_that_are_taken_to_compute_a_score_alike_do(pairs, first, second):
    metrics = (*SCORES, "acc_action", "acc_class", "jaccard", "segment_iou", "f1_class_50", "boundary_f1_1")
    datasets = [drawn.datasets(Scorer(each, drawn.ROLES, metrics), ours=[[pairs]])[0] for each in (first, second)]
    for metric in metrics:
        if way_of_scoring(first, metric, datasets[0]) == way_of_scoring(second, metric, datasets[0]):
            ours, theirs = (dataset.models[0].scores[metric] for dataset in datasets)
            assert ours == pytest.approx(theirs, nan_ok=True), metric


def test_the_manuals_paper_compiles_with_its_typed_table(cli, pdflatex, program):
    for name in ("gtea", "50salads"):
        write_dataset(name=name, root="data/toy")
        Path("toy.yaml").rename(f"{name}.yaml")
    example = blocks("docs/paper-tables.md", "yaml")[0].replace("[gtea, 50salads]", "[gtea.yaml, 50salads.yaml]")
    write_model("ours")
    write("paper.yaml", example.replace("results/{dataset}", "ours/toy"))
    cli("run", "paper.yaml")
    body = "".join(blocks("docs/paper-tables.md", "latex"))
    pdflatex(rf"\documentclass{{llncs}}{body}\end{{document}}", "llncs.cls", *PACKAGES)
    assert "MS-TCN 69.8 78.9" in " ".join(text_of(program, "-layout").split())
