"""Whole benchmarks from Python."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from tests.support.helpers import POOR, snapshot, table, toy, write_benchmark, write_dataset, write_model


@pytest.mark.parametrize(("name", "file"), [("compare", "comparison"), ("audit", "audit"), ("diagnose", "diagnosis")])
def test_each_function_returns_its_commands_table_and_writes_nothing(cli, name, file):
    write_dataset()
    write_benchmark({"ours": write_model("ours"), "poor": write_model("poor", POOR)})
    before, options = snapshot("."), {"baseline": "poor"} if name == "compare" else {}
    found = getattr(harness, name)("bench.yaml", protocol="bcn", **options)
    assert snapshot(".") == before
    cli(name, "bench.yaml", "--protocol", "bcn", *(f"--{key}={value}" for key, value in options.items()))
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(found.to_csv(index=False))), table(f"{file}.csv"))


def test_a_dict_is_a_benchmark_and_a_model():
    write_dataset()
    keys = {"path": Path(write_model("ours")), "splits": np.array([2]), "stride": 1, "tags": {"big": True}}
    results = harness.run({"datasets": ("toy.yaml",), "models": {"a": keys}, "metrics": ["f1_75"]}, models={"b": keys})
    assert results.leaderboard[["model", "acc"]].to_numpy().tolist() == [["a", 80], ["b", 80]]
    assert harness.run(datasets="toy.yaml", models={"a": keys["path"]}, splits=[1]).leaderboard["acc"].tolist() == [85]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"benchmark": {"dataset": ["toy.yaml"]}},
            "benchmark['dataset']: unknown key `dataset`. Did you mean `datasets`",
        ),
        ({"models": {"a": {"path": "x", "strid": 2}}}, "models['a']['strid']: unknown key"),
        ({"models": {"a": {"path": object()}}}, "models['a']['path']: is a object"),
        ({"models": {"a": 3}}, "must be a name or a path"),
        ({"models": ["a"]}, "models must be a dict"),
    ],
)
def test_a_faulty_dict_is_located(options, message):
    write_dataset()
    with pytest.raises(harness.InputError, match=re.escape(message)):
        harness.run(**{"datasets": ["toy.yaml"]} | options)


def test_compare_needs_a_second_model():
    toy()
    with pytest.raises(harness.InputError, match="no other model"):
        harness.compare("bench.yaml")


def test_results_show_their_leaderboard_in_a_notebook():
    write_dataset()
    results = harness.run(datasets=["toy.yaml"], models={"<b>": write_model("ours")})
    assert isinstance(results, harness.Results)
    assert [part in results._repr_html_() for part in ("<td>82.50</td>", "&lt;b&gt;", "truth=", "<b>")] == [1, 1, 1, 0]
