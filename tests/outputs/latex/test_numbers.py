"""numbers.tex: the macros print what a table does, wherever text can stand."""

import re
import subprocess
from pathlib import Path
from random import Random

import pytest

from harness.outputs.table import fixed
from tests.support.helpers import POOR, toy, write, write_benchmark, write_dataset, write_model
from tests.support.paper import text_of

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
    assert "lacks splits" in pdflatex(document(r"\tasgain{part}{too}{toy}{acc}"))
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
