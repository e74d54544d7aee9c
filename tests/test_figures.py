import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.colors import to_hex

import harness
from harness.outputs.figures.colours import BACKGROUND
from tests.helpers import POOR, snapshot, toy, write, write_benchmark, write_dataset, write_model


def legend(figure):
    (own,) = figure.legends
    return {
        text.get_text(): to_hex(patch.get_facecolor())
        for text, patch in zip(own.get_texts(), own.get_patches(), strict=True)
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
    ((file, content),) = snapshot().items()
    assert Path(file).parts == ("timelines", "%2E.%2F..%2Fup", "$v$.svg")
    assert {*names, r"$\m$"} <= set(ElementTree.fromstring(content).itertext())


@pytest.mark.parametrize("video", ["v11", "../../v1"])
def test_an_unknown_video_gets_the_nearest_names(refused, video):
    toy()
    assert "v1" in refused("plot", "bench.yaml", "--video", video).partition(f'"{video}"')[2]


def test_png_and_pdf_with_embedded_fonts(cli, program):
    toy()
    for form in ("png", "pdf"):
        cli("plot", "bench.yaml", "--video", "v1", "--format", form)
    assert snapshot()["timelines/toy/v1.png"].startswith(b"\x89PNG")
    listing = subprocess.run([program("pdffonts"), "out/timelines/toy/v1.pdf"], capture_output=True, text=True).stdout
    fonts = listing.splitlines()[2:]
    assert fonts
    assert all("TrueType" in font and font.split()[-5] == "yes" for font in fonts)
