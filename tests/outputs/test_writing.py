"""Output folders that are shared, read-only, or left by a killed run."""

import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness import atomic
from harness.atomic import staging
from harness.errors import InputError, Log
from harness.outputs.folder import opened
from tests.support.helpers import python, snapshot, toy

# A writer has a file of its own, so the one before it must go, as the epochs.csv of an earlier `run` does.
WRITER = """
import os, signal, sys
from pathlib import Path
from harness.atomic import staging
from harness.errors import Log
from harness.outputs.folder import opened

def write_as(name):
    with opened(Path("out"), Log()) as folder:
        folder.put("run", dict.fromkeys([name, "first", "inner/second", "record"], name))
"""
RACER = """
print(flush=True)
sys.stdin.read()
for _ in range(40):
    write_as(sys.argv[1])
    with staging(Path("out")):
        held = {file.name: file.read_text() for file in Path("out").glob("[!.]*") if file.is_file()}
    assert held == dict.fromkeys([held["record"], "first", "record"], held["record"]), held
"""
KILLED = """
write_as("old")
steps, replace = iter(range(int(sys.argv[1]), -1, -1)), os.replace
os.replace = lambda *paths: replace(*paths) if next(steps) else os.kill(os.getpid(), signal.SIGKILL)
write_as("new")
"""


def put(files):
    with opened(Path("out"), Log()) as folder:
        folder.put("run", files)


def visible():
    return {name: content for name, content in snapshot().items() if not name.startswith(".")}


def test_of_several_writers_one_always_wins_whole():
    command = [sys.executable, "-c", WRITER + RACER]
    with ExitStack() as stack:
        racers = [
            stack.enter_context(subprocess.Popen([*command, name], stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            for name in "abcd"
        ]
        for racer in racers:
            racer.stdout.readline()
        for racer in racers:
            racer.stdin.close()
    assert [racer.returncode for racer in racers] == [0] * 4
    winner = Path("out/record").read_text()
    assert sorted(os.listdir("out")) == [".tas-harness.json", winner, "first", "inner", "record"]


def test_a_second_writer_waits_and_only_then_asks_what_is_stale():
    with ThreadPoolExecutor(1) as pool, opened(Path("out"), Log()) as first:
        second = pool.submit(put, {"new": "2"})
        assert not wait([second], 0.2).done
        first.put("run", {"stale": "1"})
    second.result()
    assert visible() == {"new": b"2"}


def test_a_writer_that_never_ends_is_named(monkeypatch):
    monkeypatch.setattr(atomic, "LOCK_SECONDS", 0.05)
    with ThreadPoolExecutor(1) as pool, staging(Path("out")) as stage:
        with pytest.raises(InputError, match="out: another run is still writing there"):
            pool.submit(put, {"new": ""}).result()
        assert stage.is_dir()
    assert os.listdir("out") == []


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
@pytest.mark.parametrize("step", range(10))
def test_a_killed_writer_leaves_no_mixture_and_the_next_one_clears_up(step):
    assert python("-c", WRITER + KILLED, str(step)).returncode == -signal.SIGKILL
    assert len(set(visible().values())) <= 1
    assert python("-c", WRITER + "write_as('next')").returncode == 0
    assert sorted(os.listdir("out")) == [".tas-harness.json", "first", "inner", "next", "record"]


def test_a_file_that_does_not_change_is_never_absent(monkeypatch):
    put({"same": "1", "other": "1"})
    replace, is_there = os.replace, []
    monkeypatch.setattr(os, "replace", lambda *paths: (replace(*paths), is_there.append(os.path.exists("out/same"))))
    put({"same": "1", "other": "2"})
    assert (set(is_there), visible()) == ({True}, {"same": b"1", "other": b"2"})


def test_a_read_only_folder_is_refused_at_once(cli, refused, monkeypatch):
    toy()
    cli("run", "bench.yaml")
    before, open_file = snapshot(), os.open

    def read_only(path, flags, *more, **options):  # permissions would not stop root
        if flags & os.O_CREAT:
            raise OSError(errno.EROFS, "Read-only file system")
        return open_file(path, flags, *more, **options)

    monkeypatch.setattr(os, "open", read_only)
    assert "out: cannot be written to (Read-only file system)" in refused()
    assert snapshot() == before
