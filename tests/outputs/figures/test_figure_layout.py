"""Figures at the size at which they are printed, with synthetic labels that are as crowded as real ones get."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from matplotlib.figure import Figure

import harness
from harness.config.figures import FigureSpec, inches_of
from harness.config.table_spec import VENUES
from harness.errors import Log
from harness.outputs.figures.curve import _with_unit
from harness.outputs.figures.data import FigureData, chosen_rows
from harness.outputs.figures.drawing import draw_figure
from harness.outputs.figures.labels import set_number_ticks, shorten, text_width
from tests.support.helpers import snapshot, toy, write, write_benchmark, write_dataset, write_model, write_yaml
from tests.support.printed import assert_legible, prose, said

CLASSES = ["$x_1$", r"_$\oops", "W" * 80 + "1", "W" * 80 + "2"] + [f"place_cucumber_into_bowl{n}" for n in range(44)]
ROWS = tuple(f"Ours {number}" + " with boundary-aware smoothing" * (number % 5 == 0) for number in range(14))
SPECS = {
    "timeline": FigureSpec("timeline", {"": ROWS[:8]}),
    "curve": FigureSpec("curve", x="params", log=True, metrics=("f1_50", "acc")),
    "classes": FigureSpec("classes", {"": ROWS[:2]}, metrics=("frame_recall",)),
    "confusion": FigureSpec("confusion", {"": ROWS[:2]}),
    "lengths": FigureSpec("lengths", metrics=("segment_recall", "frames")),
    "errors": FigureSpec("errors", metrics=("f1_50", "edit")),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """48 classes, each shorter than the one before, and rows whose sizes and scores lie close together."""
    folder, random = tmp_path_factory.mktemp("crowded"), np.random.default_rng(0)
    truth = np.repeat(CLASSES, np.arange(100, 4, -2))
    write(folder / "truth/v.txt", "\n".join(truth))
    write_yaml(folder / "many.yaml", name="many", root=".", ground_truth="truth")
    models = {}
    for number, row in enumerate(ROWS):
        guess = np.roll(truth, 3 + number)
        guess[random.integers(len(truth), size=3)] = CLASSES[-1]
        write(folder / f"{number}/v.txt", "\n".join(guess))
        models[row] = {"path": str(number), "tags": {"params": f"{0.8 + number % 4 / 50:.2f}M" if number else "40M"}}
    keys = {"datasets": [folder / "many.yaml"], "models": models, "figures": {"f": {"kind": "errors"}}}
    return harness.run(keys, root=folder)


def drawn(results, kind, venue="cvpr", width="column"):
    benchmark = replace(results.benchmark, paper=replace(results.benchmark.paper, page=VENUES[venue]))
    spec = replace(SPECS[kind], width=width)
    rows = chosen_rows(spec, results.datasets)
    return draw_figure(FigureData(kind, spec, replace(results, benchmark=benchmark), rows, Log(), open_video=None))


@pytest.mark.parametrize(
    ("kind", "venue", "width"),
    [(kind, "cvpr", "column") for kind in SPECS]
    + [
        ("curve", "ieee", "page"),
        ("timeline", "eccv", "column"),
        ("confusion", "eccv", "column"),
        ("errors", "neurips", "page"),
        ("lengths", "cvpr", "2"),
    ],
)
def test_crowded_figures_are_legible_at_each_venues_size(results, kind, venue, width):
    figure, _ = drawn(results, kind, venue, width)
    assert_legible(figure, inches_of(width, VENUES[venue]), VENUES[venue].height)
    everything = "".join(prose(figure).split())
    assert all("".join(row.split()) in everything for row in SPECS[kind].row_names or ROWS)


@pytest.mark.parametrize("kind", ["classes", "confusion"])
def test_where_not_all_classes_fit_the_most_frequent_are_shown_and_that_is_said(results, kind):
    figure, records = drawn(results, kind)
    count = int(re.search(r"the (\d+) most frequent of 48 classes", prose(figure))[1])
    assert 10 <= count < 48
    assert list(dict.fromkeys(record["class"] for record in records)) == CLASSES[:count]
    names = [label.get_text() for label in figure.axes[0].get_xticklabels()][:count]
    assert names[:2] + names[4:] == CLASSES[:2] + CLASSES[4:count]
    assert len(set(names)) == count  # the two that are shortened too
    if kind == "confusion":
        cells = figure.axes[0].collections[0].get_array().reshape(count, -1)
        assert cells.sum(axis=1).tolist() == pytest.approx([100] * count)


@pytest.mark.parametrize(("width", "first"), [("3", "<3\nn=1"), ("1.3", "<3, n=1")])
def test_each_range_of_lengths_has_its_number_of_segments(width, first):
    truth = "".join(["aa", "bbbbb", *["c" * 8, "a" * 8] * 600, "b" * 12, "c" * 20])
    write_dataset({1: {"v": truth}})
    write_benchmark({"ours": write_model("ours", {1: {"v": "a" + truth[:-1]}})}, length_bins=[3, 6, 9, 15])
    figure = harness.figure("bench.yaml", {"kind": "lengths", "width": width})
    assert figure.axes[0].get_xticklabels()[0].get_text() == first
    assert_legible(figure, float(width))


STEP = "Put the bowl that holds the {} on the table, and then stir it well with the {} until it is smooth"


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ([STEP.format(food, "spoon") for food in ("eggs", "flour", "oil")], ["eggs", "flour", "oil"]),
        ([STEP.format(food, tool) for food in ("eggs", "oil") for tool in ("fork", "spoon")], ["eggs", "fork"]),
        (["W" * 40 + digit + "W" * 40 for digit in "12"], ["1", "2"]),
        (["x" * 90, "x" * 91], []),
    ],
)
def test_long_names_that_differ_only_in_their_middle_are_shortened_to_their_difference(names, words):
    short, *texts = shorten(["take", *names], 6.5, 80)
    assert (short, len(set(texts))) == ("take", len(names))
    assert max(text_width(text, 6.5) for text in texts) <= 80
    assert all(word in " ".join(texts) for word in words)


def test_a_page_has_room_for_48_classes(results):
    figure, records = drawn(results, "classes", width="page")
    assert len(records) == 2 * 48
    assert "most frequent" not in prose(figure)


def test_a_points_name_covers_no_marker(results):
    figure, _ = drawn(results, "curve", width="page")
    figure.draw_without_rendering()
    for axes in figure.axes:
        markers = axes.transData.transform([line.get_xydata()[0] for line in axes.get_lines()])
        assert len(axes.texts) > len(ROWS) / 2
        for text in axes.texts:
            assert text.get_window_extent().padded(2 * figure.dpi / 72).count_contains(markers) == 0


@pytest.mark.parametrize(
    ("scale", "limits", "units", "preferred", "labels"),
    [
        ("log", (5e-6, 2), [""], (), "1e-05 0.0001 0.001 0.01 0.1 1"),
        ("log", (0.03, 2), [""], (0.05, 0.15, 1), "0.05 0.15 1"),
        ("log", (0.03, 2), [""], (0.05, 0.051, 1), "0.05 0.1 0.2 0.5 1 2"),
        ("log", (3e5, 3e7), ["M"], (), "0.5M 1M 2M 5M 10M 20M"),
        ("linear", (400, 2600), ["", "k"], (), "500 1k 1.5k 2k 2.5k"),
        ("linear", (0.8, 3.2), [""], (), "1 2 3"),
    ],
)
def test_ticks_are_written_as_the_author_wrote_the_numbers(scale, limits, units, preferred, labels):
    axes = Figure().add_subplot(xscale=scale, xlim=limits)
    set_number_ticks(axes.xaxis, 200, whole=True, preferred=preferred, write=partial(_with_unit, units))
    assert " ".join(label.get_text() for label in axes.get_xticklabels()) == labels.replace("-", "\N{MINUS SIGN}")


def test_saved_figures_and_timelines_follow_the_paper(cli):
    paper, width, points = "eccv", "column", 345.827
    toy()
    write_benchmark({"ours": write_model("ours")}, paper=paper, figures={"f": {"kind": "lengths", "width": width}})
    cli("run", "bench.yaml")
    cli("plot", "bench.yaml", "--video", "v1", "--width", width, "--format", "pdf")
    for name in ("figures/f.pdf", "timelines/toy/v1.pdf"):
        assert float(re.search(rb"/MediaBox \[ 0 0 (\S+)", snapshot()[name])[1]) == pytest.approx(points, abs=1e-3)
    assert harness.plot("bench.yaml", width=width).get_figwidth() * 72 == pytest.approx(points, abs=1e-3)


def test_breakfasts_real_classes_in_a_column(real):
    keys = {"kind": "confusion", "width": "column"}
    figure = harness.figure("public-runs", keys, root=real, datasets=["breakfast"])
    assert_legible(figure, 3.25, 8.875)
    assert {"fry_pancake", "Breakfast: nn-viterbi§"} <= set(said(figure))
    assert "most frequent of 48 classes" in prose(figure)
