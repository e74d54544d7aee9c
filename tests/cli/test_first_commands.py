"""What a new user types first."""

import json
import os
from pathlib import Path

import pytest

from harness.cli.main import main
from tests.support.helpers import table, toy, write


def exits(capsys, *arguments):
    with pytest.raises(SystemExit) as caught:
        main(arguments)
    return caught.value.code, *capsys.readouterr()


def test_no_arguments_list_the_commands(capsys):
    status, out, err = exits(capsys)
    assert (status, err) == (0, "")
    assert {"demo", "init", "run", "compare"} <= {line.split()[0] for line in out.splitlines() if line.strip()}


@pytest.mark.parametrize("command", ["run", "check", "audit", "run --split 1"])
def test_a_command_takes_benchmark_yaml_when_nothing_else_is_named(cli, refused, command):
    toy()
    assert "there is no benchmark.yaml here. Write one with `tas-harness init`" in refused(*command.split())
    os.rename("bench.yaml", "benchmark.yaml")
    assert cli(*command.split()).out == cli(*command.split(), "benchmark.yaml").out


def test_flags_that_name_a_dataset_and_a_model_leave_benchmark_yaml_unread(cli):
    toy()
    write("benchmark.yaml", "not: [a benchmark")
    cli("run", "--dataset", "toy.yaml", "--model", "new=ours/toy/split_{split}")
    assert table("leaderboard.csv", "results/latest")["model"].tolist() == ["new"]


@pytest.mark.parametrize(
    ("arguments", "form"),
    [
        ("run --dataset gtea 50salads breakfast", "--dataset gtea --dataset 50salads --dataset breakfast"),
        ("run paper.yaml --dataset gtea 50salads --split 1", "--dataset gtea --dataset 50salads"),
        ("run --split 1 2", "--split 1 --split 2"),
        ("plot paper.yaml --split 1 --video a b", "--video a --video b"),
    ],
)
def test_several_values_after_one_flag_get_the_right_form(capsys, arguments, form):
    status, _, err = exits(capsys, *arguments.split())
    assert (status, err.endswith(f"{form}\n")) == (2, True)


def test_under_split_the_signature_names_that_split_and_keeps_its_digest(cli):
    def signature(*flags):
        cli("run", "bench.yaml", *flags)
        found = json.loads(Path("out/run.json").read_text())["signatures"]["toy"]
        assert found in Path("out/leaderboard.md").read_text(encoding="utf-8").replace("\\", "")
        return found

    toy()
    whole = signature()
    assert signature("--split", 2) == whole.replace("; splits=1,2; truth=", "; splits=2; truth=") != whole
