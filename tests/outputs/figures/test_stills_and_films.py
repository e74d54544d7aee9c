"""Which picture stands where, above a timeline and in a film. Each picture tells its own number."""

import re
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.api.figures import figure_files
from harness.errors import Log
from tests.support.helpers import library, snapshot, write, write_benchmark, write_dataset, write_model, write_yaml
from tests.support.printed import assert_legible, texts_of
from tests.support.video import HEIGHT, WIDTH, number_in, write_images, write_video

TRUTH, GUESS = "a" * 8 + "b" * 8 + "c" * 8, "a" * 8 + "c" * 16
STILLS = {"kind": "timeline", "video": "v", "video_file": "videos/{dataset}/{video}.mp4"}
FILM = STILLS | {"format": "mp4"}


def benchmark(figure=STILLS, fps=4, **keys):
    """Six seconds, with four labels and twelve pictures in each."""
    write_dataset({1: {"v": TRUTH}}, fps=fps)
    write_benchmark({"ours": write_model("ours", {1: {"v": GUESS}})}, figures={"f": figure}, **keys)
    return write_video("videos/toy/v.mp4", range(72), 12)


def stills_in(figure):
    """Return the number of each still's picture, by the time to which its line leads."""
    (axes,), stills = figure.axes, {}
    for line in axes.get_lines():
        (start, top), (time, _) = line.get_xydata()
        (image,) = [each for each in axes.images if each.get_extent()[0] < start < each.get_extent()[1]]
        assert top == image.get_extent()[2]
        stills[round(time, 6)] = number_in(image.get_array())
    assert len(stills) == len(axes.images)
    return stills


@pytest.mark.parametrize(
    ("width", "frames", "expected"),
    [
        ("page", None, {0.5: 6, 1.5: 18, 2.5: 30, 3.5: 42, 4.5: 54, 5.5: 66}),
        ("column", 3, {1: 12, 3: 36, 5: 60}),
        ("page", 1, {3: 36}),
        ("column", [6, 0, 0.3, 0.5], {0: 0, 0.3: 3, 0.5: 6, 6: 69}),
    ],
)
def test_each_still_keeps_its_shape_and_is_tied_to_its_moment(width, frames, expected):
    benchmark(STILLS | {"width": width, "frames": frames})
    figure = harness.figure("bench.yaml", "f")
    assert stills_in(figure) == expected
    assert_legible(figure, figure.get_figwidth())
    boxes = [image.get_window_extent() for image in figure.axes[0].images]
    others = [text.get_window_extent() for text in texts_of(figure)]
    for box in boxes:
        assert abs(box.width / box.height) == pytest.approx(WIDTH / HEIGHT, rel=0.005)
        assert box.count_overlaps([*boxes, *others]) == 1
        assert figure.bbox.count_contains(box.corners()) == 4


def test_a_folder_of_images_needs_no_pyav_and_a_video_file_says_how_to_get_it(refused, monkeypatch):
    write_dataset({1: {"v": TRUTH}})
    write_benchmark({"ours": write_model("ours", {1: {"v": GUESS}})})
    folder = write_images("images/v", [f"{number}.png" for number in range(1, 25)])
    monkeypatch.setattr("harness.inputs.video.find_spec", lambda name: None)
    assert stills_in(harness.plot("bench.yaml", "v", video_file=folder, frames=[3, 20])) == {3: 3, 20: 20}
    for flags in (["--video-file", str(write("v.mp4", "?"))], ["--video-file", "images/{video}", "--format", "mp4"]):
        assert 'pip install "tas-harness[video]"' in refused("plot", "bench.yaml", "--video", "v", *flags)


@pytest.mark.parametrize(
    "keys",
    [
        {
            "ground_truth": {
                "path": "truth",
                "columns": ["start", "end", "label"],
                "end": "exclusive",
                "extent": "annotated",
            }
        },
        {"ground_truth": "frames", "video_info": "info.csv"},
    ],
)
def test_labels_of_a_part_show_that_part(keys):
    write("truth/v.txt", "8 12 add\n12 16 cut\n")
    write("frames/v.txt", "add\n" * 12 + "cut\n" * 12)
    write("info.csv", "video,start,end\nv,8,16\n")
    write("ours/v.txt", "add\n" * 5 + "cut\n" * 3)
    write_yaml("part.yaml", name="part", root=".", fps=4, **keys)
    video = write_video("v.mp4", range(72), 12)
    figure = harness.plot(datasets=["part.yaml"], models={"ours": "ours"}, video="v", video_file=video, frames=2)
    assert stills_in(figure) == {0.5: 30, 1.5: 42}


def test_a_pdf_with_six_stills_of_noise_stays_under_a_megabyte(cli):
    benchmark(STILLS | {"scores": False})
    noise = np.random.default_rng(0).integers(0, 256, (6, 240, 320, 3), np.uint8)
    pictures = iter([noise[0], *noise])
    write_video("videos/toy/v.mp4", range(6), 1, change=lambda _: next(pictures), qp="0", preset="ultrafast")
    cli("run", "bench.yaml")
    pdf = snapshot()["figures/f.pdf"]
    assert pdf.count(b"/Subtype /Image") == 6
    assert 300_000 < len(pdf) < 1_000_000


def test_plot_takes_a_count_or_times_and_a_path_that_starts_at_the_root(cli, monkeypatch):
    benchmark()
    monkeypatch.chdir("videos")
    for frames, count in [("4", 4), ("1,2.5", 2), ("4.0", 1)]:
        flags = ["--root", "..", "--video-file", STILLS["video_file"], "--frames", frames, "--video", "v"]
        assert Path(cli("plot", "../bench.yaml", *flags).out.strip()).read_text().count("<image") == count


def frames_of(path):
    with library("av").open(str(path)) as container:
        (stream,) = container.streams
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        frames = [(frame.time, frame.to_ndarray(format="rgb24")) for frame in container.decode(stream)]
        return frames, container.duration / 1e6


def test_a_film_has_each_picture_over_the_cursor_and_the_words_of_its_moment(cli):
    benchmark(FILM | {"title": False, "legend": False})
    cli("run", "bench.yaml")
    frames, seconds = frames_of("out/figures/f.mp4")
    assert (seconds, frames[0][1].shape[1]) == (6, 960)
    assert [(round(12 * time), number_in(pixels[:480])) for time, pixels in frames] == [(n, n) for n in range(72)]

    panels = [pixels[480:] for _, pixels in frames]
    is_coloured = np.ptp(panels[0], axis=2) > 40
    rows, columns = np.flatnonzero(is_coloured.any(axis=1)), np.flatnonzero(is_coloured.any(axis=0))
    bars = slice(rows[0], rows[-1])
    for number in range(3, 72, 9):
        cursor = panels[number][bars].max(axis=(0, 2)).argmin()
        assert cursor == pytest.approx(columns[0] + (columns[-1] - columns[0]) * number / 72, abs=5)

    def words(number):
        """Return the ink at the right of the truth's bar and of the model's, as it looks in grey."""
        return np.array_split(panels[number][bars, columns[-1] + 6 :].mean(axis=2) < 150, 2)

    def same(first, second):
        return (first != second).sum() < 0.2 * first.sum()

    inks = [words(number) for number in range(72)]
    changes = [[n for n in range(1, 72) if not same(inks[n - 1][row], inks[n][row])] for row in (0, 1)]
    assert changes == [[24, 48], [24, 48]]  # the model says `cut` from 24 on, which is wrong until 48
    wrong, right = (np.flatnonzero(words(number)[1].any(axis=0))[-1] for number in (30, 60))
    assert wrong > right + 10  # by its cross


def test_a_film_of_a_large_video_is_1280_wide_shows_every_label_and_tells_its_progress():
    benchmark(FILM, fps=12)
    write_video("videos/toy/v.mp4", range(8), 4, change=lambda pixels: pixels.repeat(16, 0).repeat(16, 1))
    told = []
    figure_files(harness.run("bench.yaml"), Log(), lambda *step: told.append(step))["figures/f.mp4"](Path("f.mp4"))
    frames, seconds = frames_of("f.mp4")
    assert (seconds, frames[0][1].shape[1]) == (2, 1280)
    assert [number_in(pixels[:640]) for _, pixels in frames] == [label // 3 for label in range(24)]
    assert told == [(done, 24) for done in range(1, 25)]


@pytest.mark.parametrize(
    ("figure", "fault"), [(STILLS, "missing"), (FILM, "short"), (STILLS, "damaged"), (FILM, "damaged")]
)
def test_a_wrong_video_is_refused_by_name_and_nothing_is_written(refused, figure, fault):
    path = benchmark(figure)
    if fault == "missing":
        path.unlink()
    elif fault == "short":
        write_video(path, range(36), 12)
    else:
        content = write_video(path, range(72), 12, muxer={"movflags": "faststart"}).read_bytes()
        write(path, content[:-900] + bytes(900))
    assert f"{path}: " in refused()
    assert snapshot() == {}


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"kind": "timeline", "frames": 4}, "stills and films need the video"),
        ({"kind": "timeline", "format": "mp4"}, "stills and films need the video"),
        ({"kind": "errors", "format": "mp4"}, "only a timeline can be a film"),
        (FILM | {"frames": 4}, "a film has no stills"),
        (STILLS | {"video": None, "video_file": "v.mp4"}, "can show only one video"),
        *((STILLS | {"frames": each}, "from 1 to 50, or a list") for each in (0, 51, 2.5, [], [-1], ["nan"], "all")),
        (STILLS | {"frames": [2, 7]}, "v ends after 6 s, but `frames` has 7"),
        (FILM | {"video": ["v", "w"]}, "a film shows one video, not v of toy, w of toy"),
    ],
)
def test_keys_that_cannot_be_meant_are_refused(refused, keys, says):
    write_dataset({1: {"v": TRUTH, "w": TRUTH}}, fps=4)
    write_benchmark({"ours": write_model("ours", {1: {"v": GUESS, "w": GUESS}})}, figures={"f": keys})
    assert re.search(rf"(bench.yaml:\d+|figure f): .*{says}", refused())


def test_a_film_never_replaces_its_own_video(refused):
    benchmark(FILM | {"video_file": "out/figures/f.mp4"})
    content = write_video("out/figures/f.mp4", range(24), 4).read_bytes()
    assert "own input" in refused()
    assert snapshot() == {"figures/f.mp4": content}


def test_the_demo_makes_a_video_that_fits_its_labels(cli, monkeypatch):
    library("av")
    monkeypatch.setattr("harness.cli.demo._truth", lambda random: ["background"] * 8 + ["take"] * 12)  # for speed
    cli("demo", "--video", "--output", "demo")
    assert set(snapshot("demo/figures")) == {"stills.pdf", "stills.csv", "film.mp4", "film.csv"}
    assert len(frames_of("demo/videos/cook1_dish1.mp4")[0]) == len(frames_of("demo/figures/film.mp4")[0]) == 20
