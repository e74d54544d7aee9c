import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import harness
from harness.runner import workers
from tests.helpers import GUESS, POOR, library, python, snapshot, write, write_benchmark, write_dataset, write_model

# The command line under a chosen start method. `perform` may be replaced, in the workers too.
SCRIPT = """
import multiprocessing, os, sys, time
from harness.cli.main import program
from harness.runner import pool
{patch}
if __name__ == "__main__":
    multiprocessing.set_start_method("{method}")
    sys.exit(program())
"""
METHODS = multiprocessing.get_all_start_methods()


def script(method, patch=""):
    return write("script.py", SCRIPT.format(method=method, patch=patch))


@pytest.fixture(autouse=True)
def benchmark(in_empty_folder):
    write_dataset()
    for epoch, guess in enumerate([POOR, GUESS, POOR]):
        write_model(f"epoch{epoch}", guess)
    sweep = {"path": "epoch{epoch}/toy/split_{split}", "select": "best-shared"}
    write_benchmark({"ours": write_model("ours"), "sweep": sweep})


@pytest.mark.parametrize("method", METHODS)
def test_any_number_of_jobs_gives_the_same_bytes(cli, method):
    cli("run", "bench.yaml", "--jobs", 1)
    done = python(script(method), "run", "bench.yaml", "--jobs", "3", "--output", "parallel")
    assert done.returncode == 0, done.stderr
    assert snapshot("parallel") == snapshot()


def test_problems_from_all_workers_arrive_together(refused):
    for file in ("ours/toy/split_1/v1", "ours/toy/split_2/v4", "epoch2/toy/split_2/v3"):
        write(file, "")
    done = python(script("spawn"), "run", "bench.yaml", "--jobs", "2")
    assert (done.returncode, done.stderr) == (2, refused("run", "bench.yaml", "--jobs", 1))
    assert done.stderr.count("holds no labels") == 3


def test_a_worker_that_dies_is_an_error(cli):
    cli("run", "bench.yaml")
    before = snapshot()
    done = python(script("spawn", "pool.perform = lambda task: os._exit(9)"), "run", "bench.yaml", "--jobs", "2")
    assert (done.returncode, "Traceback" in done.stderr, snapshot()) == (2, False, before)
    assert "a worker process died" in done.stderr


@pytest.mark.skipif(not hasattr(os, "killpg"), reason="needs process groups")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("target", ["group", "parent"])
def test_ctrl_c_stops_everything_and_keeps_earlier_output(cli, method, target):
    cli("run", "bench.yaml")
    before = snapshot()
    stalled = script(method, "pool.perform = lambda task: (os.write(1, b'working\\n'), time.sleep(600))")
    command = [sys.executable, stalled, "run", "bench.yaml", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as run:
        try:
            assert [run.stdout.readline() for _ in range(2)] == ["working\n"] * 2
            (os.killpg if target == "group" else os.kill)(run.pid, signal.SIGINT)
            _, errors = run.communicate(timeout=30)  # the pipes close only once every worker has gone
        except BaseException:
            os.killpg(run.pid, signal.SIGKILL)
            raise
    assert (run.returncode, errors, snapshot()) == (130, "Interrupted.\n", before)


def test_small_work_starts_no_process_and_large_work_takes_every_core(cli, monkeypatch):
    sizes = []
    monkeypatch.setattr(workers, "usable_cores", lambda: 3)
    monkeypatch.setattr(
        "harness.runner.pool.ProcessPoolExecutor", lambda size, **_: sizes.append(size) or ThreadPoolExecutor(size)
    )
    cli("run", "bench.yaml")
    monkeypatch.setattr(workers, "FRAMES_A_WORKER", 1)
    cli("run", "bench.yaml")
    assert sizes == [3]


def test_any_executor_is_used_and_left_open(monkeypatch):
    monkeypatch.setattr(workers, "IN_FLIGHT", 3)
    with ThreadPoolExecutor(2) as pool:
        assert harness.run("bench.yaml", executor=pool).videos.equals(harness.run("bench.yaml").videos)
        assert pool.submit(int).result() == 0


def test_a_dask_cluster_in_another_folder_reads_every_file_anew(monkeypatch, tmp_path_factory):
    distributed = library("dask.distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(**options) as client:
        client.run(os.chdir, tmp_path_factory.mktemp("elsewhere"))
        for guess in (GUESS, POOR):
            write_model("ours", guess)
            expected = harness.run("bench.yaml").videos
            with monkeypatch.context() as patch:
                patch.setattr("harness.runner.task.read_predictions", lambda *_: pytest.fail("it ran in this process"))
                assert harness.run("bench.yaml", executor=client.get_executor()).videos.equals(expected)
