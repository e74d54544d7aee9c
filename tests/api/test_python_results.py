"""From Python, every result is a DataFrame, and saving gives the command's own files."""

import inspect
import os
import pickle
import re
import shutil
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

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
    with pytest.warns(harness.InputWarning, match="so it kept the fuller run's tables"):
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


QUESTIONS = {
    **{name: getattr(harness, name) for name in ("compare", "audit", "diagnose", "classes", "confusion", "lengths")},
    "segments": harness.segments,
    "figure": partial(harness.figure, name={"kind": "classes"}),
    "plot": harness.plot,
    "pack": partial(harness.pack, output="packed"),
}


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_to_results_reads_nothing_and_takes_no_keyword_of_run(name):
    results, ask = harness.run("bench.yaml"), QUESTIONS[name]
    expected = ask("bench.yaml")
    for folder in ("data", "ours", "poor"):
        shutil.rmtree(folder)
    os.remove("bench.yaml"), os.remove("toy.yaml")
    answer = ask(results)
    if isinstance(answer, pd.DataFrame):
        pd.testing.assert_frame_equal(answer, expected)
    elif name == "pack":
        assert answer == expected
    else:
        assert [text.get_text() for text in answer.findobj(Text)] == [
            text.get_text() for text in expected.findobj(Text)
        ]
    with pytest.raises(harness.InputError, match=r"Give `protocol` to `harness\.run`"):
        ask(results, protocol="bcn")
    with pytest.raises(TypeError, match="Did you mean `datasets`"):
        ask("bench.yaml", dataset=["toy"])


def test_a_model_that_samples_is_asked_once_and_every_answer_agrees():
    write_dataset()
    random, asked, truths = np.random.default_rng(0), [], TRUTH[1] | TRUTH[2]

    def sampled(dataset, split, video):
        asked.append(video)
        return [name if random.random() < 0.7 else "cut" for name in names(truths[video])]

    results = harness.run(datasets=["toy.yaml"], models={"base": write_model("ours"), "ours": {"predictions": sampled}})
    board = results.leaderboard.set_index("model")["acc"]
    assert harness.compare(results).set_index("metric")["difference"]["acc"] == board["ours"] - board["base"]
    harness.pack(results, "out")
    assert harness.run("out/packs/ours.pack.json", datasets=["toy.yaml"]).leaderboard["acc"].item() == board["ours"]
    assert sorted(asked) == sorted(truths)


def test_a_warning_comes_once_and_points_at_the_callers_line():
    write_dataset()
    with pytest.warns(harness.InputWarning, match="equals the truth") as caught:
        results = harness.run(datasets=["toy.yaml"], models={"copy": write_model("copy", TRUTH)})
    assert {warning.filename for warning in caught} == {__file__}
    with warnings.catch_warnings():
        warnings.simplefilter("error", harness.InputWarning)
        harness.classes(results)


def test_a_metric_that_one_table_names_is_in_no_other_file(cli):
    write_dataset()
    shutil.copytree(write_model("runs/1").partition("/{")[0], "runs/2")
    models = {"seeds": "runs/{seed}/toy/split_{split}", "epochs": "runs/{epoch}/toy/split_{split}"}
    write_benchmark(models, metrics=["f1_75"], tables={"strict": {"metrics": ["f1_90"]}, "usual": {}})
    printed = cli("run", "bench.yaml", "--baseline", "seeds").out
    assert ("F1@75" in printed, "F1@90" in printed) == (True, False)
    naming = {name for name, content in snapshot().items() if re.search(rb"f1_90|F1@90|tp_90", content)}
    assert {name for name in naming if not name.startswith("tables/strict.")} == {
        "tables/usual.csv",
        ".tas-harness.json",
        "numbers.tex",
        "run.json",
    }


@pytest.mark.usefixtures("study")
def test_further_metrics_are_counted_from_results_as_from_files():
    recounted = harness.run("bench.yaml").with_metrics(["f1_75", "jaccard"])
    write_benchmark({"ours": write_model("ours"), "poor": write_model("poor", POOR)}, metrics=["f1_75", "jaccard"])
    assert [row.scores for row in recounted.rows()] == [row.scores for row in harness.run("bench.yaml").rows()]


PUBLIC = [getattr(harness, name) for name in harness.__all__]
FUNCTIONS = [*filter(inspect.isfunction, PUBLIC), harness.Results.save]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_public_function_tells_its_arguments_errors_and_use(function):
    text = function.__doc__
    assert all(word in text for word in ("InputError", ">>>"))
    arguments = set(inspect.signature(function).parameters) - {"self"}
    assert {name for name in arguments if not re.search(rf"\b{name}\b", text)} == set()
