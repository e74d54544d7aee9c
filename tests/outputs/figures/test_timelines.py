import re
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_hex
from matplotlib.image import imread
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

import harness
from harness.outputs.figures.colours import BACKGROUND
from harness.outputs.figures.tracks import timeline_of, videos_of
from harness.scoring.scorer import Scorer
from tests.support import drawn
from tests.support.helpers import (
    POOR,
    SCORES,
    python,
    snapshot,
    toy,
    write,
    write_benchmark,
    write_dataset,
    write_model,
    write_yaml,
)
from tests.support.printed import assert_legible, said, texts_of


def legend(figure):
    (key,) = figure.findobj(Legend)
    return {
        text.get_text(): to_hex(patch.get_facecolor())
        for text, patch in zip(key.get_texts(), key.get_patches(), strict=True)
    }


def test_by_default_the_best_median_and_worst_are_drawn(cli):
    toy()
    assert [Path(line).name for line in cli("plot", "bench.yaml").out.split()] == ["v2.svg", "v1.svg", "v4.svg"]


def test_a_bar_is_drawn_from_segments_on_an_axis_of_seconds():
    toy()
    write_dataset(fps=2)
    (axes,) = harness.plot("bench.yaml", "v2").axes
    truth, ours = ([path.vertices[:, 0].max() for path in bar.get_paths()] for bar in axes.collections[::2])
    assert (truth, ours, axes.get_xlabel()) == ([2, 4], [2.5, 4], "Time (s)")
    assert {"Truth", "ours", "87.50"} <= {text.get_text() for text in axes.texts}


def test_a_class_keeps_its_colour_across_videos_and_models():
    toy()
    first = legend(harness.plot("bench.yaml", "v1"))
    write_benchmark({"poor": write_model("poor", POOR)})
    assert legend(harness.plot("bench.yaml", "v3")) == {name: first[name] for name in ("boil", "background", "cut")}
    assert first["background"] == BACKGROUND
    assert len(set(first.values())) == 4


def test_names_stay_text_and_inside_the_output_folder(cli):
    names = ["$x_1$", r"_$\oops$", "</text><b>"]
    write("d/truth/$v$.txt", "\n".join(names))
    write("p/$v$.txt", "\n".join([names[0], *names[:2]]))
    write("d.yaml", "name: ../../up\nroot: d\nground_truth: truth\n")
    cli("plot", "--dataset", "d.yaml", "--model", r"$\m$=p", "--output", "out")
    ((file, content),) = snapshot("out/timelines").items()
    assert Path(file).parts == ("%2E.%2F..%2Fup", "$v$.svg")
    assert {*names, r"$\m$"} <= set(ElementTree.fromstring(content).itertext())


@pytest.mark.parametrize("video", ["v11", "../../v1"])
def test_an_unknown_video_gets_the_nearest_names(refused, video):
    toy()
    assert "v1" in refused("plot", "bench.yaml", "--video", video).partition(f'"{video}"')[2]


def test_a_pdf_has_its_fonts_embedded(cli, program):
    toy()
    cli("plot", "bench.yaml", "--video", "v1", "--format", "pdf")
    listing = subprocess.run([program("pdffonts"), "out/timelines/toy/v1.pdf"], capture_output=True, text=True).stdout
    fonts = listing.splitlines()[2:]
    assert fonts
    assert all("TrueType" in font and font.split()[-5] == "yes" for font in fonts)


def assert_printable(figure, inches):
    """Legible, with no text across the edge of a segment, and with most of the width for the bars."""
    assert_legible(figure, inches)
    boxes = [(text.get_text(), text.get_window_extent().padded(-0.5)) for text in texts_of(figure)]
    (axes,) = figure.axes
    corners = [axes.transData.transform(path.vertices[:4]) for bar in axes.collections[::2] for path in bar.get_paths()]
    pieces = [Bbox([piece.min(axis=0), piece.max(axis=0)]) for piece in corners]
    extents = np.array([piece.extents for piece in pieces])
    for text, box in boxes:
        meets = (extents[:, :2] <= box.max) & (box.min <= extents[:, 2:])
        under = [pieces[index] for index in np.flatnonzero(meets.all(axis=1))]
        assert under == [] or under[0].count_contains(box.corners()) == 4, text
    assert axes.bbox.width > 0.5 * figure.bbox.width


@pytest.mark.parametrize(("width", "inches"), [("page", 6.875), ("2.5", 2.5)])
def test_a_saved_file_has_the_width_that_was_asked_for(cli, width, inches):
    toy()
    for form in ("svg", "pdf", "png"):
        cli("plot", "bench.yaml", "--video", "v1", "--format", form, "--width", width)
    files = snapshot("out/timelines/toy")
    assert ElementTree.fromstring(files["v1.svg"]).get("width") == f"{inches * 72:g}pt"
    assert float(re.search(rb"/MediaBox \[ 0 0 (\S+)", files["v1.pdf"])[1]) == inches * 72
    assert files["v1.png"].startswith(b"\x89PNG")
    assert imread("out/timelines/toy/v1.png").shape[1] == inches * 400


@pytest.mark.parametrize("width", ["wide", "8cm", "0", "nan", "234"])
def test_a_bad_width_is_refused_before_any_file_is_read(refused, width):
    assert "`column`, `page`, or a number of inches" in refused("plot", "absent.yaml", "--width", width)
    with pytest.raises(harness.InputError, match="number of inches"):
        harness.plot("absent.yaml", width=width)


@pytest.mark.parametrize(
    ("part", "gone"),
    [
        ("title", {"v1 (toy, split 1, protocol mstcn)"}),
        ("scores", {"F1@10", "F1@25", "F1@50", "Edit", "Acc", "83.33", "66.67", "50.00"}),
        ("legend", set()),
    ],
)
def test_a_part_can_be_left_out(cli, part, gone):
    toy()
    whole, less = harness.plot("bench.yaml", "v1"), harness.plot("bench.yaml", "v1", **{part: False})
    assert set(said(whole)) - set(said(less)) == gone
    assert len(less.findobj(Legend)) == (part != "legend")
    cli("plot", "bench.yaml", "--video", "v1", f"--no-{part}")
    texts = ElementTree.parse("out/timelines/toy/v1.svg").iterfind(".//{*}text")
    assert sorted(text.text for text in texts) == sorted(said(less))


def test_plot_draws_the_figures_timeline_with_the_models_in_the_order_asked_for(cli):
    write_dataset()
    models = {"first": write_model("first", POOR), "partial": {"path": write_model("partial"), "splits": [1]}}
    write_benchmark(models, figures={"f": {"kind": "timeline", "video": "v1", "rows": ["partial", "first"]}})
    expected = said(harness.figure("bench.yaml", "f"))
    assert {"partial§", "§ Lacks splits."} <= set(expected)
    assert said(harness.plot(harness.run("bench.yaml", models=["partial", "first"]), "v1")) == expected
    cli("plot", "bench.yaml", "--video", "v1", "--model", "partial", "--model", "first")
    texts = [text.text for text in ElementTree.parse("out/timelines/toy/v1.svg").iterfind(".//{*}text")]
    assert [text for text in texts if text in ("first", "partial§")] == ["partial§", "first"]


def test_a_choice_on_test_videos_is_explained_even_without_the_title():
    write_dataset()
    write_model("ours/1", POOR)
    write_benchmark({"ours": {"path": write_model("ours/2").replace("2", "{epoch}"), "select": "best-per-split"}})
    figure = harness.plot("bench.yaml", "v1", width="column", title=False, legend=False)
    assert {"ours†", "† Epoch chosen on the test videos."} <= set(said(figure))
    assert_printable(figure, 3.25)


@pytest.mark.parametrize(("inches", "scores"), [(1.5, True), (3.25, True), (3.25, False), (6.875, True)])
def test_a_dozen_long_titles_and_many_classes_fit(inches, scores):
    classes = [f"place_ingredient_{number}" + "_into_bowl" * (number % 3) for number in range(40)] + ["W" * 90]
    video = "P03_webcam01_P03_scrambledegg_" * 3
    for folder, last in (("d/truth", 0), ("p", 1)):
        write(f"{folder}/{video}.txt", "".join(f"{name}\n" * 400 for name in classes + [classes[last]] * 20))
    write("d.yaml", "name: many\nroot: d\nground_truth: truth\n")
    titles = [f"Ours {number}" + " with boundary-aware smoothing" * (number % 4) for number in range(12)]
    figure = harness.plot(datasets=["d.yaml"], models=dict.fromkeys(titles, "p"), width=inches, scores=scores)
    assert_printable(figure, inches)
    assert {"".join(name.split()) for name in titles + classes} <= {"".join(text.split()) for text in said(figure)}


MANY_SCORES = [*SCORES, *(f"f1_{iou}" for iou in range(55, 100, 5))]


@pytest.mark.parametrize(
    ("inches", "headline"), [(1, ["acc"]), (1, SCORES), (3.25, SCORES), (3.25, MANY_SCORES), (6.875, MANY_SCORES)]
)
def test_any_number_of_scores_stand_under_their_headings(inches, headline):
    write_dataset({1: {"v": "aaabbbbccc"}})
    write_yaml("mine.yaml", name="mine", scores=headline)
    write_benchmark({"ours": write_model("ours", {1: {"v": "aaaabbbccc"}})}, protocol="mine.yaml")
    figure = harness.plot("bench.yaml", width=inches)
    assert_printable(figure, inches)
    across = {text.get_text(): round(text.get_window_extent().x1) for text in figure.axes[0].texts}
    assert sum(text.startswith("F1@") or text in ("Edit", "Acc") for text in across) == len(headline)
    assert across["90.00"] == across["Acc"]


def test_views_are_drawn_with_the_models_that_predict_their_video():
    pair, poor = ("aabb", "aabb"), ("aabb", "abbb")
    scorer = Scorer(drawn.PROTOCOLS["mstcn"], drawn.ROLES)
    (dataset,) = drawn.datasets(scorer, plain=[[[pair]]], both=[[[pair, poor]]], one=[[[pair]]])
    for index, videos in enumerate([("v",), ("v/top", "v/side"), ("v/top",)]):
        model = dataset.models[index]
        model.seeds[0].splits[0] = replace(model.splits[0], videos=videos)
        dataset.models[index] = replace(model, seeds=[replace(model.seeds[0], name=None)], has_views=index > 0)

    def accuracies(video):
        assert video in videos_of(dataset)
        return {f"{bar.title} {bar.view}".strip(): bar.scores["acc"] for bar in timeline_of(dataset, video).bars[1:]}

    assert accuracies("v/side") == {"plain": 100, "both": 75}
    assert accuracies("v") == {"plain": 100, "both top": 100, "both side": 75, "one top": 100}


def test_a_figure_saved_from_python_ignores_the_users_settings_and_leaves_them_alone():
    toy()
    theirs = {"pdf.fonttype": 3, "savefig.bbox": "tight", "font.size": 30, "text.usetex": True, "axes.grid": True}
    with matplotlib.rc_context(theirs):
        before = dict(matplotlib.rcParams.copy())
        figure = harness.plot("bench.yaml", width="column")
        figure.savefig("x.pdf")
        assert dict(matplotlib.rcParams.copy()) == before
    content = Path("x.pdf").read_bytes()
    assert b"/Type3" not in content
    assert b"/CIDFontType2" in content
    assert b"/MediaBox [ 0 0 234 " in content
    assert_printable(figure, 3.25)


def test_a_figure_can_be_a_page_of_the_users_own_pdf(program):
    toy()
    with PdfPages("x.pdf") as pages:
        pages.savefig(harness.plot("bench.yaml"))
    assert "Truth" in subprocess.run([program("pdftotext"), "x.pdf", "-"], capture_output=True, text=True).stdout


def test_a_notebook_can_show_a_figure_without_pyplot():
    toy()
    script = (
        "import sys, harness; print(harness.plot('bench.yaml')._repr_png_()[1:4], 'matplotlib.pyplot' in sys.modules)"
    )
    assert python("-c", script).stdout == "b'PNG' False\n"


def test_characters_that_the_font_lacks_get_one_warning(cli):
    toy(title="Ours ✓ λ 切")
    (warning,) = cli("plot", "bench.yaml", "--video", "v1", "--video", "v2", "--format", "pdf").err.splitlines()
    assert "lacks 切, which show as boxes. The format svg" in warning
    assert cli("plot", "bench.yaml", "--video", "v1").err == ""


def test_a_column_wide_figure_fills_a_column_unscaled(cli, pdflatex):
    toy()
    cli("plot", "bench.yaml", "--video", "v1", "--width", "column", "--format", "pdf")
    log = pdflatex(
        r"\documentclass[twocolumn]{article}\usepackage{graphicx}\textwidth=6.875in\columnsep=0.375in\begin{document}"
        r"\sbox0{\includegraphics{out/timelines/toy/v1.pdf}}\typeout{widths \the\wd0, \the\columnwidth}"
        r"\noindent\usebox0\end{document}",
        "graphicx.sty",
    )
    figure, column = map(float, re.search(r"widths (\S+)pt, (\S+)pt", log).groups())
    assert figure == pytest.approx(column, abs=0.01)
    assert "Overfull" not in log
