import re
import subprocess
from pathlib import Path

import pytest

from tests.support.helpers import (
    GUESS,
    POOR,
    SCORES,
    lines,
    table,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_model,
)

HEADER = "method,dataset,f1_10,f1_25,f1_50,edit,acc,source\n"


def markdown():
    return Path("out/leaderboard.md").read_text(encoding="utf-8")


def as_gtea(models=None, **keys):
    write_dataset(name="gtea", root="data/toy")
    write_model("ours")
    write_benchmark({"ours": {"path": "ours/toy/split_{split}", **(models or {})}}, **keys)


def test_cited_rows_are_ranked_marked_and_explained(cli):
    as_gtea(cite=["MS-TCN", "MS-TCN++", "LTContext"])
    outcome = cli("run", "bench.yaml")
    board = table("leaderboard.csv").set_index("model")
    assert board["source"].to_dict() == {"MS-TCN++": "cited", "MS-TCN": "cited", "ours": "scored"}
    assert board.loc["MS-TCN", SCORES].tolist() == [85.8, 83.4, 69.8, 79.0, 76.3]
    assert "MS-TCN++ (cited)†" in outcome.out
    assert "Cited from MS-TCN (arXiv:1903.01945), Table 10, first-hand" in markdown()
    assert "MS-TCN++ and MS-TCN: The released code uses the protocol mstcn-2019, not mstcn." in markdown()
    assert "Published on the usual" in markdown()
    assert "‡ other or unknown protocol, or other classes or splits" in outcome.out
    assert "LTContext has no published row on gtea" in outcome.err
    assert "unknown protocol" not in cli("run", "bench.yaml", "--protocol", "mstcn-2019").out


def test_an_unknown_method_gets_the_nearest_names(refused):
    as_gtea({"reproduces": "difact"}, cite=["MSTCN"])
    message = refused()
    assert "Did you mean `MS-TCN` or `MS-TCN++`" in message
    assert "Did you mean `DiffAct`" in message


def test_reproduces_gives_the_difference_only_for_all_splits(cli):
    as_gtea({"reproduces": "MS-TCN++"})
    printed = cli("run", "bench.yaml").out
    assert next(line for line in printed.splitlines() if line.startswith("Difference")).endswith("+2.40")
    assert "may not be from that epoch" in printed
    as_gtea({"reproduces": "MS-TCN++", "splits": [1]})
    assert "No difference is given" in cli("run", "bench.yaml").out


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "Mine,toy,91.5,90,80,70,60,A paper",
        "Table 2;;\r\n\r\nMethod;Dataset;F1@10;F1@25;F1@50;Edit;Acc;Source\r\n"
        '"Mine";Toy;91,5;90;80;70;60%;A paper\r\n;;\r\n',
    ],
)
def test_cite_from(cli, text):
    toy()
    write("rows.csv", text)
    write_benchmark({"ours": write_model("ours")}, cite_from="rows.csv")
    cli("run", "bench.yaml")
    assert "Cited from A paper" in markdown()
    assert table("leaderboard.csv").set_index("model").loc["Mine", SCORES].tolist() == [91.5, 90, 80, 70, 60]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "Mine,toy,.9,.9,.8,.7,.6,x", "rows.csv:2: has no score above 1"),
        (HEADER + "Mine,toy,91,900,80,70,60,x", 'f1_25 is "900"'),
        (HEADER + "Mine,toy,91,5,90,80,70,60,x", "more cells than the header"),
        (HEADER + "Mine,toy,91,90,80,70,60,x\n" * 2, "listed twice"),
        (HEADER.replace("edit,", ""), "lacks the column edit"),
    ],
)
def test_faulty_cited_rows(refused, text, message):
    toy()
    write("rows.csv", text)
    write_benchmark({"ours": write_model("ours")}, cite_from="rows.csv")
    assert message in refused()


def test_latex_emphasis_goes_by_the_printed_figure(cli):
    scores = {"A": "99.001", "B": "99.004", "C": "98.00", "D": "97.00"}
    write("rows.csv", HEADER + "".join(f"{name},toy,{score},1,1,1,2,x\n" for name, score in scores.items()))
    write_dataset()
    write_benchmark({"ours": write_model("ours")}, cite_from="rows.csv")
    cli("run", "bench.yaml")
    rows = {
        line[0]: line.split(" & ")[1]
        for line in Path("out/leaderboard.tex").read_text().splitlines()
        if line[1:].startswith(r"\raisebox")
    }
    assert rows == {"A": r"\textbf{99.00}", "B": r"\textbf{99.00}", "C": r"\underline{98.00}", "D": "97.00"}


def test_latex_compiles_and_names_come_out_as_text(cli, program, pdflatex):
    names = ["a_b & 50% #1", r"[x] \input{y} $z^2$ ~", "*<b>|--", "Müller α"]  # noqa: RUF001
    write_dataset()
    write_model("seed1", GUESS)
    write_model("seed2", POOR)
    models = {name: write_model("ours") for name in names} | {"seeds": "seed{seed}/toy/split_{split}"}
    write_benchmark(models | {"part": {"path": write_model("ours"), "splits": [2]}}, metrics=["jaccard"])
    cli("run", "bench.yaml", "--baseline", "seeds")
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,graphicx,amssymb}"
    document = preamble + r"\begin{document}\input{out/leaderboard}\end{document}"
    assert "Overfull" not in pdflatex(document, "lmodern.sty", "booktabs.sty", "graphicx.sty", "amssymb.sty")
    text = subprocess.run([program("pdftotext"), "-layout", "paper.pdf", "-"], capture_output=True, text=True).stdout
    assert [part for part in [*names, "±", "Not ranked", "truth="] if part not in text] == []


def test_a_baseline_marks_what_the_videos_support(cli):
    videos = {1: {f"v{number}": "aaaabbbb" for number in range(12)}}
    write_dataset(videos)
    guesses = {"base": "aaabbbbb", "same": "aaabbbbb", "worse": "abbbbbbb"}
    write_benchmark({name: write_model(name, {1: dict.fromkeys(videos[1], drawn)}) for name, drawn in guesses.items()})
    assert "62.50▽" in cli("run", "bench.yaml", "--baseline", "base").out
    printed = cli("compare", "bench.yaml").out
    assert "cannot tell same from base on any score" in printed
    assert "worse is worse than base on F1@50 and Acc" in printed
    assert "not over training runs" in printed
    worse = table("comparison.csv").query("model == 'worse' and metric == 'acc'").iloc[0]
    assert (worse["difference"], worse["low"], worse["high"], worse["p_holm"]) == (-25, -25, -25, 2 * worse["p"])


def test_a_baseline_on_other_videos_or_of_an_unknown_name(refused):
    write_dataset()
    write_benchmark({"part": {"path": write_model("ours"), "splits": [1]}, "whole": write_model("ours")})
    assert "covers other videos than the baseline" in refused("compare", "bench.yaml")
    assert "Did you mean `whole`?" in refused("run", "bench.yaml", "--baseline", "hole")


def test_list_names_all_that_is_bundled(cli):
    first_words = {line.split()[0] for line in cli("list").out.splitlines() if line.startswith("  ")}
    assert {"ms-tcn2", "diffact", "50salads", "ltcontext", "MS-TCN++"} <= first_words


def test_latex_has_a_dash_for_each_score_of_a_dataset_that_a_model_lacks(cli):
    write_dataset()
    write("other.yaml", Path("toy.yaml").read_text().replace('"name": "toy"', '"name": "other", "root": "data/toy"'))
    path = write_model("ours").replace("{dataset}", "toy")
    write_benchmark(
        {"both": path, "second": {"path": path, "datasets": ["other"]}}, datasets=["toy.yaml", "other.yaml"]
    )
    cli("run", "bench.yaml")
    row = next(line for line in Path("out/leaderboard.tex").read_text().splitlines() if line.startswith("second"))
    assert [cell == "--" for cell in row.split(" & ")[1:]] == [True] * 5 + [False] * 5


def test_the_sentences_and_marks_point_the_right_way(cli):
    truth = "......aaaa"
    write_dataset({1: {f"v{number}": truth for number in range(9)}})
    guesses = {"idle": "........aa", "eager": "..aaaaaaaa"}
    models = {name: write_model(name, {1: {f"v{at}": own for at in range(9)}}) for name, own in guesses.items()}
    write("idle/toy/split_1/v0", lines(truth))
    write_benchmark(models)
    assert "82.22*△" in cli("run", "bench.yaml", "--baseline", "eager").out
    low, high = re.search(r"Acc .* (\S+) to (\S+) ", cli("compare", "bench.yaml").out).groups()
    assert float(low) < -22.22 < float(high)
    assert re.search(
        r"on Acc: idle is ahead of eager under mstcn, .*, and behind under fact\.", cli("audit", "bench.yaml").out
    )
    assert "eager loses most to boundary errors" in cli("diagnose", "bench.yaml").out


def test_a_row_that_lacks_splits_reverses_no_order_and_a_baselines_mark_reaches_the_tests(cli):
    truth = {split: {f"v{split}": "......aaaa"} for split in (1, 2)}
    write_dataset(truth)
    write_model("e1", {split: {f"v{split}": "........aa"} for split in truth})
    eager = write_model("eager", {split: {f"v{split}": "..aaaaaaaa"} for split in truth})
    idle = {"path": "e{epoch}/toy/split_{split}", "select": "best-shared"}
    write_benchmark({"idle": idle, "part": {"path": eager, "splits": [1]}})
    assert "The order changes" not in cli("audit", "bench.yaml").out
    write_benchmark({"idle": idle, "eager": eager})
    cli("compare", "bench.yaml")
    assert table("comparison.csv")["chosen_on_test"].all()


def test_a_note_adds_up_the_frames_of_all_videos(cli):
    write_dataset()
    short = {split: {video: drawn[:-2] for video, drawn in own.items()} for split, own in GUESS.items()}
    write_benchmark({"ours": {"path": write_model("ours", short), "align": "fit"}})
    assert "repeated for 8 frames in 4 videos" in cli("run", "bench.yaml").out
