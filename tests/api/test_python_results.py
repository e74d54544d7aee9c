"""From Python, every result is a DataFrame, and saving gives the command's own files."""

import inspect
import pickle
import re

import pandas as pd
import pytest

import harness
from tests.support.helpers import (
    GUESS,
    POOR,
    TRUTH,
    names,
    snapshot,
    table,
    write_benchmark,
    write_dataset,
    write_model,
)


@pytest.fixture
def study():
    write_dataset()
    write_benchmark({"ours": write_model("ours"), "poor": write_model("poor", POOR)}, tables={"main": {}})


def frames(segments):
    assert segments["start"].tolist() == [0, *segments["end"].tolist()[:-1]]
    assert (segments["label"] != segments["label"].shift()).all()
    return segments["label"].repeat(segments["end"] - segments["start"]).tolist()


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize("baseline", [None, "poor"])
def test_save_writes_what_run_would(cli, baseline):
    cli("run", "bench.yaml", *(["--baseline", baseline] if baseline else []))
    written = pickle.loads(pickle.dumps(harness.run("bench.yaml"))).save("saved", baseline=baseline)
    assert snapshot("saved") == snapshot("out")
    assert {str(file.relative_to("saved")) for file in written} == snapshot("out").keys() - {".tas-harness.json"}


@pytest.mark.usefixtures("study")
def test_pack_writes_what_the_command_would(cli):
    cli("pack", "bench.yaml")
    assert [file.name for file in harness.pack("bench.yaml", output="saved")] == ["ours.pack.json", "poor.pack.json"]
    assert snapshot("saved") == snapshot("out")


@pytest.mark.usefixtures("study")
def test_a_narrowed_save_says_what_it_kept():
    harness.run("bench.yaml").save()
    with pytest.warns(harness.InputWarning, match="leaves out model poor, so it kept"):
        harness.run("bench.yaml", models=["ours"]).save()


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize("name", ["classes", "confusion", "lengths"])
def test_a_function_gives_its_files_table(cli, name):
    cli("diagnose", "bench.yaml")
    getattr(harness, name)("bench.yaml").to_csv("out/own.csv", index=False)
    pd.testing.assert_frame_equal(table("own.csv"), table(f"{name}.csv"))


@pytest.mark.usefixtures("study")
def test_segments_are_the_labels_of_each_side():
    segments = harness.segments("bench.yaml")
    assert list(segments) == ["dataset", "model", "split", "video", "start", "end", "label"]
    sides = {"": TRUTH, "ours": GUESS, "poor": POOR}
    found = {key: frames(own) for key, own in segments.fillna("").groupby(["model", "split", "video"])}
    assert found == {
        (model, split, video): names(drawn)
        for model, splits in sides.items()
        for split, videos in splits.items()
        for video, drawn in videos.items()
    }
    assert harness.segments("bench.yaml", splits=[2])["video"].unique().tolist() == ["v3", "v4"]
    assert harness.segments(datasets=["toy.yaml"])["model"].isna().all()


@pytest.mark.filterwarnings("ignore:.*equals the truth")
def test_segments_are_aligned_and_merged_and_keep_ignored_frames():
    write_dataset({1: {"v": "..aabbcc"}}, merge={"heat": ["add", "boil"]}, ignore=["cut"])
    write_model("s1", {1: {"v": ".abc"}}), write_model("s2", {1: {"v": "aacc"}})
    write_benchmark({"ours": {"path": "s{seed}/toy/split_1", "stride": 2}})
    segments = harness.segments("bench.yaml")
    usual = ["background"] * 2 + ["heat"] * 4 + ["cut"] * 2
    assert frames(segments[segments["model"].isna()]) == frames(segments[segments["seed"] == 1]) == usual
    assert frames(segments[segments["seed"] == 2]) == ["heat"] * 4 + ["cut"] * 4


PUBLIC = [getattr(harness, name) for name in harness.__all__]
FUNCTIONS = [*filter(inspect.isfunction, PUBLIC), harness.Results.save]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_public_function_tells_its_arguments_errors_and_use(function):
    text = function.__doc__
    assert all(word in text for word in ("InputError", ">>>"))
    arguments = set(inspect.signature(function).parameters) - {"self"}
    assert {name for name in arguments if not re.search(rf"\b{name}\b", text)} == set()
