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


@pytest.mark.parametrize("arguments", ["run --dataset gtea 50salads breakfast", "run --split 1 2"])
def test_several_values_after_one_flag_get_the_right_form(capsys, arguments):
    status, _, err = exits(capsys, *arguments.split())
    assert (status, "repeat the flag, as in --dataset gtea --dataset 50salads" in err) == (2, True)


def test_under_split_the_signature_names_that_split_and_keeps_its_digest(cli):
    def signature(*flags):
        cli("run", "bench.yaml", *flags)
        found = json.loads(Path("out/run.json").read_text())["signatures"]["toy"]
        assert found in Path("out/leaderboard.md").read_text(encoding="utf-8").replace("\\", "")
        return found

    toy()
    whole = signature()
    assert signature("--split", 2) == whole.replace("; splits=1,2; truth=", "; splits=2; truth=") != whole
