"""Standard output and standard error that are full, closed, or not UTF-8."""

import errno
import io
import os
import subprocess
import sys

import pytest

from harness.cli.main import STAND_INS, Stream, main, spelled_for
from harness.outputs import table
from tests.support.helpers import GUESS, POOR, TRUTH, snapshot, toy, write_benchmark, write_dataset, write_model

FULL = "error: standard output cannot be written to (No space left on device). Free some space, or send it elsewhere.\n"


@pytest.fixture
def full():
    if not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    with open("/dev/full", "w") as device:
        yield device


def started(*arguments, unbuffered="", **streams):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    command = [sys.executable, "-m", "harness", *arguments]
    return subprocess.run(command, text=True, timeout=120, env=environment, **pipes)


@pytest.mark.parametrize(
    ("command", "unbuffered"), [("list", ""), ("--help", ""), ("run --help", "1"), ("--version", "1")]
)
def test_a_full_disk_under_standard_output_is_an_error(full, command, unbuffered):
    done = started(*command.split(), stdout=full, unbuffered=unbuffered)
    assert (done.returncode, done.stderr) == (2, FULL)


def test_a_full_disk_under_standard_error_loses_no_result_but_is_no_success(cli, full):
    toy()
    expected = cli("run", "bench.yaml", "--output", "usual").out
    done = started("run", "bench.yaml", stderr=full)
    assert (done.returncode, done.stdout, snapshot()) == (2, expected, snapshot("usual"))


@pytest.mark.parametrize("command", ["--help", "--no-such-flag", "run nowhere.yaml"])
def test_a_full_disk_under_both_keeps_the_status(full, command):
    assert started(*command.split(), stdout=full, stderr=full).returncode == 2


def test_a_reader_that_has_left_is_no_fault():
    toy()
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        assert started("run", "bench.yaml", stdout=pipe, stderr=pipe).returncode == 0
        helped = started("--help", stdout=pipe)
    assert (helped.returncode, helped.stderr, "run.json" in snapshot()) == (0, "", True)


@pytest.mark.parametrize(("platform", "fault"), [("win32", None), ("linux", "Invalid argument")])
def test_windows_has_its_own_code_for_a_reader_that_has_left(monkeypatch, platform, fault):
    def refuse(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    with open("pipe", "w") as file, monkeypatch.context() as patch:
        file.write = refuse
        patch.setattr(sys, "platform", platform)
        stream = Stream(file)
        stream.print("text")
    assert stream.fault == fault


def test_without_standard_error_its_text_stays_out_of_the_result(cli, monkeypatch):
    toy()
    expected = cli("run", "bench.yaml").out
    monkeypatch.setattr(sys, "stderr", None)
    assert cli("run", "bench.yaml").out == expected


def printed(encoding, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
        assert main(arguments) == 0
        return sys.stdout.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize(
    ("encoding", "marks"),
    [("cp1252", "^v†±"), ("cp437", "^v+±"), ("ascii", ["^", "v", "+", "+/-"]), ("cp932", "△▽†±")],
)
def test_marks_stay_readable_and_columns_aligned(encoding, marks):
    def many(videos):
        return {
            split: {f"{name}-{n}": drawn for name, drawn in videos[split].items() for n in range(6)} for split in videos
        }

    write_dataset(many(TRUTH))
    for number, guess in enumerate([GUESS, POOR]):
        write_model(f"run{number}", many(guess))
    models = {
        "seeds": "run{seed}/toy/split_{split}",
        "good": {"path": "run{epoch}/toy/split_{split}", "select": "best-shared"},
        "poor": "run1/toy/split_{split}",
    }
    write_benchmark(models)
    command = "run", "bench.yaml", "--baseline", "seeds"
    usual, spelled = printed("utf-8", *command), printed(encoding, *command)
    assert (len(spelled), "\\" in spelled) == (len(usual), False)
    for mark, expected in zip("△▽†±", marks, strict=True):
        places = [place - len(expected) // 2 for place, character in enumerate(usual) if character == mark]
        assert {spelled[place : place + len(expected)] for place in places} == {expected}


def test_every_mark_of_a_table_has_a_stand_in_of_its_width():
    marks = "".join(value for name, value in vars(table).items() if name.isupper() and isinstance(value, str))
    assert len(spelled_for("ascii", marks)) == len(marks) > 0
    assert [len(mark) for mark in STAND_INS] == [len(stand_in) for stand_in in STAND_INS.values()]


def test_names_that_cannot_be_spelled_stay_apart():
    assert spelled_for("cp1252", "é 甲 乙") == "é \\u7532 \\u4e59"
    assert spelled_for("utf-8", "not UTF-8: \udcff") == "not UTF-8: \\udcff"
