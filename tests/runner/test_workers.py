import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from types import SimpleNamespace

import pytest

import harness
from harness.runner import workers
from tests.support.helpers import (
    GUESS,
    POOR,
    library,
    python,
    snapshot,
    write,
    write_benchmark,
    write_dataset,
    write_model,
)

# The command line under a chosen start method. `perform` may be replaced, in the workers too.
SCRIPT = """
import multiprocessing, os, signal, sys, time
from harness.cli.main import program
from harness.runner import workers
{patch}
if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a suite that runs in the background ignores it
    multiprocessing.set_start_method("{method}")
    sys.exit(program())
"""
WAITING = """
def perform(task, perform=workers.perform):
    os.write(1, b'working\\n')
    while not os.path.exists('go'):
        time.sleep(0.01)
    return perform(task)
workers.perform = perform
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
    done = python(script("spawn", "workers.perform = lambda task: os._exit(9)"), "run", "bench.yaml", "--jobs", "2")
    assert (done.returncode, "Traceback" in done.stderr, snapshot()) == (2, False, before)
    assert "a worker process died" in done.stderr


@contextmanager
def at_work(method, patch=""):
    """A run whose two workers wait in a task for the file `go`. Its pipes close only once every worker has gone."""
    if not hasattr(os, "killpg"):
        pytest.skip("needs process groups")
    command = [sys.executable, script(method, WAITING + patch), "run", "bench.yaml", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as run:
        try:
            assert [run.stdout.readline() for _ in range(2)] == ["working\n"] * 2
            yield run
        except BaseException:
            os.killpg(run.pid, signal.SIGKILL)
            raise


@pytest.mark.parametrize(("method", "send"), list(zip(cycle(METHODS), ["killpg", "killpg", "kill"])))
def test_ctrl_c_stops_everything_and_keeps_earlier_output(cli, method, send):
    cli("run", "bench.yaml")
    before = snapshot()
    with at_work(method) as run:
        getattr(os, send)(run.pid, signal.SIGINT)
        write("go", "")
        _, errors = run.communicate(timeout=30)
    assert (run.returncode, errors, snapshot()) == (130, "Interrupted.\n", before)


@pytest.mark.parametrize("method", METHODS)
def test_no_worker_outlives_a_parent_that_is_killed(method):
    with at_work(method) as run:
        run.kill()
        run.communicate(timeout=30)
    assert run.returncode == -9


@pytest.mark.parametrize(
    ("send", "handler", "status"),
    [("kill", "SIG_DFL", 130), ("killpg", "SIG_DFL", 130), ("killpg", "SIG_IGN", 0)],
)
def test_a_hang_up_stops_everything_except_under_nohup(send, handler, status):
    with at_work(METHODS[0], f"signal.signal(signal.SIGHUP, signal.{handler})") as run:
        getattr(os, send)(run.pid, signal.SIGHUP)
        write("go", "")
        run.communicate(timeout=30)
    assert (run.returncode, "run.json" in snapshot()) == (status, status == 0)


def test_ctrl_c_needs_no_signal_that_windows_lacks():
    with at_work("spawn", "del signal.SIGHUP") as run:
        os.killpg(run.pid, signal.SIGINT)
        write("go", "")
        _, errors = run.communicate(timeout=30)
    assert (run.returncode, errors) == (130, "Interrupted.\n")


@pytest.mark.parametrize(("platform", "expected"), [("win32", 61), ("linux", 64)])
def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, platform, expected):
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", lambda size, **_: size)
    assert workers.process_pool(64) == expected


def test_small_work_starts_no_process_and_large_work_takes_every_core(cli, monkeypatch):
    sizes = []
    monkeypatch.setattr(workers, "usable_cores", lambda: 3)
    monkeypatch.setattr(workers, "process_pool", lambda size: sizes.append(size) or ThreadPoolExecutor(size))
    cli("run", "bench.yaml")
    monkeypatch.setattr(workers, "FRAMES_A_WORKER", 1)
    cli("run", "bench.yaml")
    assert sizes == [3]


def test_any_executor_is_used_and_left_open(monkeypatch):
    monkeypatch.setattr(workers, "IN_FLIGHT", 3)
    with ThreadPoolExecutor(2) as pool:
        assert harness.run("bench.yaml", executor=pool).videos.equals(harness.run("bench.yaml").videos)
        assert pool.submit(int).result() == 0


def test_a_dask_cluster_in_another_folder_reads_every_file_anew_and_its_dead_worker_is_our_error(
    monkeypatch, tmp_path_factory
):
    distributed, config = library("dask.distributed"), library("dask.config")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with config.set({"distributed.scheduler.allowed-failures": 0}), distributed.Client(**options) as client:
        client.run(os.chdir, tmp_path_factory.mktemp("elsewhere"))
        for guess in (GUESS, POOR):
            write_model("ours", guess)
            expected = harness.run("bench.yaml").videos
            with monkeypatch.context() as patch:
                patch.setattr("harness.runner.plans.read_predictions", lambda *_: pytest.fail("it ran in this process"))
                assert harness.run("bench.yaml", executor=client.get_executor()).videos.equals(expected)

        client.run(exec, "import os, harness.runner.workers as w; w.perform = lambda task: os._exit(9)", {})
        with pytest.raises(harness.InputError, match=r"a worker process died.*run without `executor`"):
            harness.run("bench.yaml", executor=client.get_executor())


def test_work_that_the_executor_cancels_is_our_error():
    cancelled = Future()
    cancelled.cancel()
    with pytest.raises(harness.InputError, match="the executor cancelled the work"):
        harness.run("bench.yaml", executor=SimpleNamespace(submit=lambda call: cancelled))
