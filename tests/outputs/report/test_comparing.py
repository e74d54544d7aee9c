"""A second model, in the videos, classes, groups and lengths; and drawing the two for a paper."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from harness.outputs.figures import timeline
from harness.outputs.table import fixed
from tests.outputs.report.pages import bars, first_column, many_models, rows, several_models
from tests.support.helpers import (
    GUESS,
    POOR,
    SCORES,
    TRUTH,
    library,
    table,
    write,
    write_benchmark,
    write_dataset,
    write_model,
)


def compared(ours, theirs):
    return f"{fixed(ours - theirs, 2, signed=True)} {fixed(ours, 2)} vs {fixed(theirs, 2)}"


def test_the_list_shows_each_difference_and_sorts_by_it(shared, cli):
    several_models()
    cli("run", "bench.yaml")
    videos = table("videos.csv").set_index(["model", "video"])[[*SCORES, "jaccard"]]
    videos.insert(0, "mean", videos[SCORES].mean(axis=1))
    ours, theirs = videos.loc["ours"], videos.loc["sweep"]
    page = shared(several_models, "#videos?sort.videos=-video")
    page.locator("#videos").get_by_label("Compared with").select_option("sweep")
    order = (ours - theirs)["mean"].sort_values(ascending=False).index.tolist()
    assert order != sorted(order)
    assert [(row[0], row[2:]) for row in rows(page, "#video-table")] == [
        (video, list(map(compared, ours.loc[video], theirs.loc[video]))) for video in order
    ]
    assert ((ours - theirs)["mean"] > 0).tolist() == [True, True, True, False]
    assert "ours is better than sweep on 3 of 4 videos, worse on 1, and equal on 0." in page.inner_text("#video-wins")
    page.click("#video-table a:text-is('Mean difference')")
    assert first_column(page, "#video-table") == order[::-1]
    page.click("#video-table a:text-is('Acc')")
    assert first_column(page, "#video-table") == (theirs - ours)["acc"].sort_values(kind="stable").index.tolist()


def test_videos_that_the_second_model_lacks_have_no_difference(shared):
    page = shared(several_models, "#open-video?versus=part&video=v2")
    assert bars(page) == ["Truth", "ours", "part§", "sweep (epoch 2)"]
    assert [row[2].split()[0] for row in rows(page, "#video-table")] == ["0.00", "0.00", *"\N{EN DASH}" * 2]
    assert page.inner_text("#video-wins").endswith("equal on 2. part§ was not scored on the other 2 videos.")
    assert page.inner_text("#videos .caveats").startswith("part§: Scored on only split 1 (1 of 2)")
    assert "scored on different videos" in page.inner_text("#by-class .how")
    assert rows(page, "#by-class")[0][4] == "92.86 vs 87.50"
    assert not page.is_visible("#video-lacking")
    page.click("#video-table a:text-is('v4')")
    assert page.inner_text("#video-lacking") == "part§ was not scored on v4, so it has no bar."
    assert page.inner_text("#plot-command").endswith("--model ours --video v4 --format pdf")


def test_classes_groups_and_lengths_have_the_scores_of_the_files_alone_and_compared(shared, cli):
    several_models()
    cli("diagnose", "bench.yaml")
    by_group = [f"{score}_{group}" for group in ("head", "tail") for score in ("acc_class", "f1_class_50")]
    write_benchmark({"ours": "ours/toy/split_{split}", "sweep": "epoch2/toy/split_{split}"}, metrics=by_group)
    cli("run", "bench.yaml", "--output", "groups")
    board = table("leaderboard.csv", "groups").set_index("model")
    classes, lengths = (table(name).set_index("model") for name in ("classes.csv", "lengths.csv"))
    recalls = ["frame_recall", "segment_recall"]
    places = {
        "#groups": (4, lambda model: board.loc[model, by_group].to_numpy().reshape(2, 2)),
        "#by-class": (
            4,
            lambda model: classes.loc[model, [recalls[0], "segment_precision", recalls[1], "segment_f1"]].values,
        ),
        "#lengths": (3, lambda model: lengths.loc[model, recalls].to_numpy()),
    }
    for address, cell in (("", lambda ours, _: fixed(ours, 2)), ("#classes?versus=sweep", compared)):
        page = shared(several_models, address)
        for place, (first, scores_of) in places.items():
            expected = [list(map(cell, *pair)) for pair in zip(scores_of("ours"), scores_of("sweep"), strict=True)]
            assert [row[first : first + len(expected[0])] for row in rows(page, place)] == expected
    assert [row[:4] for row in rows(page, "#groups")] == [["head", "3", "32", "6"], ["tail", "1", "8", "2"]]
    assert [row[:2] for row in rows(page, "#by-class")][:2] == [["add", "head"], ["boil", "tail"]]
    assert [row[:3] for row in rows(page, "#lengths")] == [["1 to 2 s", "2", "1"], ["2 to 5 s", "32", "7"]]
    assert page.locator("#confusion h3 small").all_inner_texts() == [
        f"{name} on toy, all 2 splits" for name in board.index
    ]


def test_of_many_models_the_chosen_two_come_first_and_the_rest_on_request(shared):
    page = shared(many_models, "#open-video?model=toy/transformer23-b&versus=transformer22-b")
    assert bars(page)[:4] == ["Truth", "transformer23-b", "transformer22-b", "transformer0-b"]
    assert len(bars(page)) == 1 + 2 + 20
    page.click("text=Show all 24 models")
    assert len(bars(page)) == 1 + 24
    assert page.locator("#diagnosis .finding:visible").count() == 10


@pytest.fixture
def pasted(cli, monkeypatch):
    """Runs the command that a page shows, and gives the split and the bars that it drew."""
    drawn, timeline_of = [], timeline.timeline_of
    monkeypatch.setattr(timeline, "timeline_of", lambda *given: drawn.append(timeline_of(*given)) or drawn[-1])

    def run(page):
        command = page.inner_text("#plot-command")
        assert "'" not in command  # cmd.exe would pass it on
        program, *arguments = shlex.split(command)
        assert program == "tas-harness"
        (file,) = cli(*arguments).out.splitlines()
        assert Path(file).read_bytes().startswith(b"%PDF")
        return drawn[-1].split, {bar.title: round(bar.scores["acc"], 2) for bar in drawn[-1].bars[1:]}

    return run


def test_the_plot_command_draws_the_two_models_with_the_flags_of_the_report(report, pasted):
    renamed = [{1: own[1], 2: {"-v 3": own[2]["v3"], "v1": own[1]["v1"]}} for own in (TRUTH, GUESS, POOR)]
    write_dataset(renamed[0])
    Path("data").rename("my labels")
    write_model("my runs/good", renamed[1])
    write_model("added/poor", renamed[2])
    write_model("added/good", renamed[1])
    write_benchmark(dict.fromkeys(["first", "a & b", "lr=1"], "good/toy/split_{split}"))
    flags = [
        "--root",
        "my runs",
        "--data",
        "my labels",
        "--protocol",
        "bcn",
        "--model",
        "new=added/{model}/toy/split_{split}",
    ]
    page = report("bench.yaml", *flags, address="#open-video?model=toy/a+%26+b&versus=poor&video=-v+3")
    assert "--protocol bcn" in page.inner_text("#plot-command")
    assert pasted(page) == ("2", {"a & b": 83.33, "poor": 33.33})
    page.select_option("#video-model", "toy/lr=1")
    assert pasted(page) == ("2", {"lr=1": 83.33, "poor": 33.33})
    page.select_option("#video-model", "toy/good")
    page.click("#video-table tr:has(td:text-is('2')) a:text-is('v1')")
    assert pasted(page) == ("2", {"good": 83.33, "poor": 8.33})


def test_the_recipes_make_a_film_of_the_open_video(report, cli):
    av = library("av")
    write_dataset(fps=2)
    path = write_model("ours")
    write("bench.yaml", f"datasets: [toy.yaml]\noutput: out\nmodels: {{ours: '{path}', base: '{path}'}}\n")
    Path("videos").mkdir()
    with av.open("videos/v2.mp4", "w") as video:
        stream = video.add_stream("mpeg4", 2, width=64, height=48)
        for _ in TRUTH[1]["v2"]:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        video.mux(stream.encode())
    page = report(address="#open-video?versus=base&video=v2")
    (film,) = cli(*shlex.split(page.inner_text("#film-command"))[1:]).out.splitlines()
    write("bench.yaml", Path("bench.yaml").read_text() + page.inner_text("#film-entry"))
    cli("run", "bench.yaml")
    for file in (film, "out/figures/supplement.mp4"):
        with av.open(file) as made:
            assert made.duration / av.time_base == pytest.approx(4, abs=0.5)


def test_the_plot_command_needs_no_benchmark_file(report, pasted):
    write_dataset()
    models = [f"--model={name}={write_model(name, guess)}" for name, guess in (("a", GUESS), ("b", POOR), ("c", POOR))]
    page = report("--dataset", "toy.yaml", *models, address="#open-video?versus=c&video=v2")
    assert pasted(page) == ("1", {"a": 87.5, "c": 50})


def test_the_figures_entry_draws_the_two_models(report, cli):
    write_dataset({1: {"007": "aabb", "v": "aabb"}, 2: {"007": "aabb"}})
    path = write_model("ours", {1: {"007": "abbb", "v": "aabb"}, 2: {"007": "cccc"}})
    models = "".join(f"  {name}: '{path}'\n" for name in ("other", "'no'", "'a, b: c'"))
    benchmark = write("bench.yaml", f"datasets: [toy.yaml]\noutput: out\nmodels:\n{models}")
    page = report(address="#open-video?model=toy/a,+b:+c&versus=no&video=007&split=2")
    write(benchmark, benchmark.read_text() + page.inner_text("#figures-entry"))
    cli("run", "bench.yaml")
    drawn = pd.read_csv("out/figures/qualitative.csv", dtype=str).dropna(subset="model")
    assert drawn[["model", "video", "label"]].to_numpy().tolist() == [["a, b: c", "007", "cut"], ["no", "007", "cut"]]
