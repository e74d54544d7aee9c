"""What a release offered keeps working. The CSV files in stored/0.1.0/written are that release's own output."""

import inspect
import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import harness
from tests.helpers import TOP, table

STORED = TOP / "tests/stored/0.1.0"
BENCHMARK = STORED / "benchmark.yaml"
FILES = {
    "run": ["leaderboard", "splits", "videos", "epochs"],
    "compare": ["comparison"],
    "audit": ["audit"],
    "diagnose": ["diagnosis", "classes"],
}
pytestmark = pytest.mark.filterwarnings("ignore::harness.InputWarning")


@pytest.fixture(autouse=True)
def synthetic_data(in_empty_folder, cli):
    cli("demo", "--output", ".")
    for index, model in enumerate(["late", "muddled", "forgetful", "flickering"]):
        shutil.copytree(f"predictions/{model}/synthetic", f"sweep/seed{index // 2}/epoch-{index % 2}")


def assert_holds_all_of(ours, name):
    stored = table(f"{name}.csv", STORED / "written")
    stored = stored.drop(columns=["low", "high"], errors="ignore")  # that release's intervals were too narrow
    pd.testing.assert_frame_equal(ours[list(stored)], stored, check_dtype=False, rtol=1e-10)


@pytest.mark.parametrize("command", FILES)
def test_stored_files_give_the_releases_columns_and_figures(cli, command):
    cli(command, BENCHMARK)
    for name in FILES[command]:
        assert_holds_all_of(table(f"{name}.csv"), name)


def test_run_json_keeps_its_keys_and_signatures(cli):
    def holds(ours, stored):
        if isinstance(stored, dict):
            return all(key in ours and holds(ours[key], value) for key, value in stored.items())
        if isinstance(stored, list):
            return len(ours) == len(stored) and all(map(holds, ours, stored))
        return ours == stored

    cli("run", BENCHMARK)
    stored = (STORED / "written/run.json").read_text().replace("0.1.0", harness.__version__)
    ours, theirs = json.loads(Path("out/run.json").read_text()), json.loads(stored)
    assert set(theirs.pop("files")) <= set(ours["files"])
    assert holds(ours, theirs)


def test_the_flags(cli):
    model = "late=predictions/late/{dataset}/split_{split}"
    flags = ["--dataset", STORED / "dataset.yaml", "--model", model, "--model", f"also-{model}", "--root", "."]
    flags += ["--data", "data", "--protocol", STORED / "protocol.yaml", "--output", "out", "--jobs", 1]
    for command in ("run", "compare", "report"):
        cli(command, *flags, "--baseline", "late")
    cli("check", *flags)
    cli("plot", *flags, "--video", "cook1_dish1", "--format", "png")
    stored = table("leaderboard.csv", STORED / "written").set_index("model")
    assert table("leaderboard.csv")["f1_50"].tolist() == pytest.approx([stored.loc["late", "f1_50"]] * 2)
    assert {"comparison.csv", "report.html", "timelines", "leaderboard.tex"} <= set(os.listdir("out"))
    usual = cli("eval", "--dataset=synthetic", "--split=all", "--result_dir=predictions/late", "--protocol=bcn")
    assert usual.out == (STORED / "written/eval.txt").read_text()


def test_the_python_names_and_their_arguments():
    flags = ["root", "data", "datasets", "models", "protocol"]
    released = {
        "score": (["truths", "predictions", "background", "padding", "protocol"], ["dataset"]),
        "run": (["benchmark"], [*flags, "jobs", "executor"]),
        "plot": (["benchmark", "video"], flags),
    }
    assert {*released, "InputError", "InputWarning", "__version__"} <= set(harness.__all__)
    for name, (positional, keywords) in released.items():
        inspect.signature(getattr(harness, name)).bind(*positional, **dict.fromkeys(keywords))
        assert list(inspect.signature(getattr(harness, name)).parameters)[: len(positional)] == positional


def test_the_python_calls():
    results = harness.run(BENCHMARK, root=".", jobs=1)
    for name in FILES["run"]:
        getattr(results, name).to_csv("ours.csv", index=False)
        assert_holds_all_of(pd.read_csv("ours.csv"), name)
    assert "protocol=every-key" in results.signatures["synthetic"]
    assert harness.score([[0, 0, 1, 1, 9]], [[0, 1, 1, 1, 9]], [9], [], "mstcn-2019", dataset="gtea") == pytest.approx(
        {"f1_10": 100, "f1_25": 100, "f1_50": 100, "edit": 100, "acc": 80}
    )
    assert "Truth" in [text.get_text() for text in harness.plot(BENCHMARK, "cook1_dish1").axes[0].texts]
