"""Output folders that are shared, read-only, or left by a killed run."""

import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest

from harness import atomic
from harness.atomic import staging
from harness.errors import InputError, Log
from harness.outputs.folder import opened
from tests.support.helpers import python, snapshot, toy, write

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
@pytest.mark.parametrize("step", range(6))
def test_a_killed_writer_leaves_no_file_absent_and_the_next_one_clears_up(step):
    assert python("-c", WRITER + KILLED, str(step)).returncode == -signal.SIGKILL
    assert {visible()[name] for name in ("first", "inner/second", "record")} <= {b"old", b"new"}
    put(dict.fromkeys(["next", "first", "inner/second", "record"], "next"))
    assert sorted(os.listdir("out")) == [".tas-harness.json", "first", "inner", "next", "record"]


@pytest.mark.parametrize("is_on_record", [True, False])
def test_a_pack_that_grows_is_never_absent(cli, monkeypatch, is_on_record):
    toy()
    cli("pack", "bench.yaml", "--split", 1)
    if not is_on_record:
        os.remove("out/.tas-harness.json")
    replace, was_there = os.replace, []

    def watched(*paths):
        was_there.append(os.path.exists("out/packs/ours.pack.json"))
        replace(*paths)
        was_there.append(os.path.exists("out/packs/ours.pack.json"))

    monkeypatch.setattr(os, "replace", watched)
    cli("pack", "bench.yaml")
    assert set(was_there) == {True}


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), PermissionError(errno.EACCES, "Access is denied")])
@pytest.mark.parametrize("step", range(6))
def test_a_failure_at_any_step_leaves_the_folder_as_it_was(monkeypatch, fault, step):
    put({"dropped": "1", "edited": "1", "replaced": "1"})
    write("out/edited", "mine")
    before, replace, calls = snapshot(), os.replace, count()

    def failing(source, target):
        if next(calls) == step:
            raise fault
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises((KeyboardInterrupt, InputError)):
        put({"edited": "2", "replaced": "2", "added": "2"})
    assert snapshot() == before


def test_an_open_file_is_left_alone_if_it_would_not_change_and_is_named_if_it_would(monkeypatch):
    def as_on_windows(source, target, replace=os.replace):
        if Path(target).name == "open.pdf":
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    put({"other": "1", "open.pdf": "1"})
    monkeypatch.setattr(os, "replace", as_on_windows)
    put({"other": "2", "open.pdf": "1"})
    with pytest.raises(InputError, match=r"open\.pdf: cannot be written to .* Close it if it is open"):
        put({"other": "3", "open.pdf": "3"})
    assert visible() == {"other": b"2", "open.pdf": b"1"}


def test_a_file_may_write_itself_and_its_failure_leaves_nothing():
    def cut_off(file):
        file.write_text("half")
        raise InputError("the video is cut off")

    put({"film": lambda file: file.write_text("whole")})
    with pytest.raises(InputError, match="cut off"):
        put({"other": "1", "film": cut_off})
    assert visible() == {"film": b"whole"}


def test_a_folder_inside_may_be_a_link_to_another_disk(monkeypatch):
    def within_one_disk(move):
        def moved(source, target):
            if len({"disk" in Path(path).parent.resolve().parts for path in (source, target)}) > 1:
                raise OSError(errno.EXDEV, "Invalid cross-device link")
            move(source, target)

        return moved

    os.mkdir("disk"), os.mkdir("out")
    os.symlink("../disk", "out/figures")
    for name in ("replace", "rename"):
        monkeypatch.setattr(os, name, within_one_disk(getattr(os, name)))
    put({"figures/dropped": "1", "figures/edited": "1", "figures/replaced": "1"})
    write("disk/edited", "mine")
    put({"figures/edited": "2", "figures/replaced": "2"})
    assert snapshot("disk") == {"edited": b"2", "replaced": b"2"}
    assert snapshot("out/set-aside") == {"figures/edited": b"mine"}


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOSYS, 524])
@pytest.mark.filterwarnings("ignore:flock not supported")
def test_writers_take_turns_where_the_file_system_has_no_locks(monkeypatch, code):
    def unsupported(*arguments):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", unsupported)
    with ThreadPoolExecutor(1) as pool, opened(Path("out"), Log()) as first:
        second = pool.submit(put, {"second": "2"})
        assert not wait([second], 0.1).done
        first.put("run", {"first": "1"})
    second.result()
    assert sorted(os.listdir("out")) == [".tas-harness.json", "second"]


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
