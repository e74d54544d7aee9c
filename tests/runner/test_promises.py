"""What a release offered keeps working. The `written` folders in stored/ hold each release's own output."""

import argparse
import inspect
import json
import os
import shutil
from operator import attrgetter
from pathlib import Path

import pandas as pd
import pytest

import harness
from harness.cli.parser import build_parser
from tests.support.helpers import TOP, snapshot, table, write_yaml

STORED = TOP / "tests/stored/0.1.0"
BENCHMARK = STORED / "benchmark.yaml"
SECOND = TOP / "tests/stored/0.2.0"
OFFERED = json.loads((SECOND / "offered.json").read_text())  # by 0.2.0
FILES = {
    "run": ["leaderboard", "splits", "videos", "epochs"],
    "compare": ["comparison"],
    "audit": ["audit"],
    "diagnose": ["diagnosis", "classes"],
}
pytestmark = pytest.mark.filterwarnings("ignore::harness.InputWarning")


@pytest.fixture
def first_data(cli):
    cli("demo", "--output", ".")
    for index, model in enumerate(["late", "muddled", "forgetful", "flickering"]):
        shutil.copytree(f"predictions/{model}/synthetic", f"sweep/seed{index // 2}/epoch-{index % 2}")


@pytest.fixture
def second_data():
    shutil.copytree(SECOND, ".", dirs_exist_ok=True)


def holds(ours, stored):
    if isinstance(stored, dict):
        return all(key in ours and holds(ours[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(ours) == len(stored) and all(map(holds, ours, stored))
    return ours == stored


def assert_same_columns(ours, stored):
    ends = [name for name in stored if name in ("low", "high")]  # older scipy has t's quantiles to nine digits only
    for names, tolerance in ((ends, {"atol": 1e-6, "rtol": 0}), (list(stored.drop(columns=ends)), {"rtol": 1e-10})):
        pd.testing.assert_frame_equal(ours[names], stored[names], check_dtype=False, **tolerance)


def assert_holds_all_of(ours, name):
    stored = table(f"{name}.csv", STORED / "written")
    stored = stored.drop(columns=["low", "high"], errors="ignore")  # that release's intervals were too narrow
    assert_same_columns(ours, stored)


@pytest.mark.parametrize("command", FILES)
def test_stored_files_give_the_releases_columns_and_figures(cli, first_data, command):
    cli(command, BENCHMARK)
    for name in FILES[command]:
        assert_holds_all_of(table(f"{name}.csv"), name)


def test_run_json_keeps_its_keys_and_signatures(cli, first_data):
    cli("run", BENCHMARK)
    stored = (STORED / "written/run.json").read_text().replace("0.1.0", harness.__version__)
    ours, theirs = json.loads(Path("out/run.json").read_text()), json.loads(stored)
    assert set(theirs.pop("files")) <= set(ours["files"])
    assert holds(ours, theirs)


def test_the_flags(cli, first_data):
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


def test_the_python_calls(first_data):
    results = harness.run(BENCHMARK, root=".", jobs=1)
    for name in FILES["run"]:
        getattr(results, name).to_csv("ours.csv", index=False)
        assert_holds_all_of(pd.read_csv("ours.csv"), name)
    assert "protocol=every-key" in results.signatures["synthetic"]
    assert harness.score([[0, 0, 1, 1, 9]], [[0, 1, 1, 1, 9]], [9], [], "mstcn-2019", dataset="gtea") == pytest.approx(
        {"f1_10": 100, "f1_25": 100, "f1_50": 100, "edit": 100, "acc": 80}
    )
    assert "Truth" in [text.get_text() for text in harness.plot(BENCHMARK, "cook1_dish1").axes[0].texts]


def test_second_releases_files_give_its_output(cli, second_data):
    cli("run", "benchmark.yaml", "--baseline", "base")
    for command in ("audit", "diagnose", "report", "pack"):
        cli(command, "benchmark.yaml")
    cli("plot", "benchmark.yaml", "--video", "cook1_tea")
    written = snapshot("written")
    assert written.keys() <= snapshot("out").keys()
    for name in (name for name in written if name.endswith(".csv")):
        assert_same_columns(table(name), table(name, "written"))
    ours = json.loads(Path("out/run.json").read_text())
    theirs = json.loads(written["run.json"].decode().replace("0.2.0", harness.__version__))
    assert set(theirs.pop("files")) <= set(ours["files"])
    assert len(theirs.pop("warnings")) <= len(ours["warnings"])  # their wording may change
    assert holds(ours, theirs)


@pytest.mark.parametrize("family", ["clusters", "phases"])
def test_second_releases_other_families(cli, second_data, family):
    cli("run", f"{family}.yaml")
    for name in os.listdir(f"written-{family}"):
        assert_same_columns(table(name), table(name, f"written-{family}"))


def test_second_releases_packs_give_its_scores(second_data):
    models = {name: {"path": f"written/packs/{name}.pack.json"} for name in ("base", "ours", "sweep")}
    models["views"] = {"path": "written/packs/views.pack.json", "splits": [1]}
    ours = harness.run(datasets=["dataset.yaml"], protocol="protocol.yaml", models=models).leaderboard
    stored = table("leaderboard.csv", "written").set_index("model").loc[list(models), "f1_10":"jaccard"]
    assert_same_columns(ours.set_index("model").loc[list(models)], stored)


def test_second_releases_python_calls(second_data):
    results = harness.run("benchmark.yaml", jobs=1)
    frames = {name: getattr(results, name) for name in FILES["run"]}
    frames["comparison"] = harness.compare("benchmark.yaml", "base")
    frames |= {"audit": harness.audit("benchmark.yaml"), "diagnosis": harness.diagnose("benchmark.yaml")}
    for name, frame in frames.items():
        frame.to_csv("ours.csv", index=False)
        assert_same_columns(pd.read_csv("ours.csv"), table(f"{name}.csv", "written"))
    assert isinstance(results, harness.Results)
    assert "protocol=own-headline" in results.signatures["kitchen"]


def test_second_releases_names_and_arguments():
    assert set(OFFERED["names"]) <= set(harness.__all__)
    for name, released in OFFERED["calls"].items():
        signature, positional = inspect.signature(attrgetter(name)(harness)), released["positional"]
        assert list(signature.parameters)[: len(positional)] == positional
        signature.bind(*positional, **dict.fromkeys(released["keywords"]))
        signature.bind(**dict.fromkeys(released["required"]))


def test_second_releases_commands_flags_and_bundled_names(cli):
    (commands,) = (each.choices for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    for name, flags in OFFERED["flags"].items():
        assert set(flags) <= {flag for action in commands[name]._actions for flag in action.option_strings}
    for kind, names in OFFERED["bundled"].items():
        assert set(names) <= {line.split()[0] for line in cli("list", f"{kind}s").out.splitlines() if line}


@pytest.mark.parametrize("kind", OFFERED["keys"])
def test_second_releases_keys_are_all_known(refused, kind):
    """Each key gets a value of the wrong type, which is another fault than the unknown key's."""

    def problems_of(keys):
        dataset = {"dataset": keys, "ground_truth": {"ground_truth": keys}, "expect": {"expect": keys}}.get(kind, {})
        write_yaml("dataset.yaml", **dataset)
        write_yaml("protocol.yaml", **(keys if kind == "protocol" else {"name": "own"}))
        own = {"benchmark": keys, "model": {"models": {"ours": keys}}, "table": {"tables": {"main": keys}}}
        write_yaml("bench.yaml", **{"datasets": ["dataset.yaml"], "protocol": "protocol.yaml", **own.get(kind, {})})
        return refused()

    assert "unknown key" in problems_of({"invented": [[0]]})
    assert "unknown key" not in problems_of({key: [[0]] for key in OFFERED["keys"][kind]})
