"""Running tasks here, in a pool of processes, or on the caller's executor. Outcomes come back in order."""

import os
import signal
import sys
import threading
import uuid
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from functools import partial

from harness.errors import InputError
from harness.runner.plans import Outcome, Task, perform

FRAMES_A_WORKER = 8_000_000  # about the work that repays starting a process afresh
IN_FLIGHT = 256  # bounds the memory that waiting tasks and outcomes take
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more


def outcomes_of(tasks: Sequence[Task], jobs: int | None, executor: Executor | None) -> Generator[Outcome, None, None]:
    """Perform the tasks. Without `jobs`, use as many cores as the work repays."""
    if jobs is None:
        frames = sum(int(part.truth.segments.frames.sum()) for task in tasks for part in task.parts)
        jobs = min(usable_cores(), frames // FRAMES_A_WORKER)
    try:
        if executor is not None:
            yield from _on_executor(tasks, executor)
        elif min(jobs, len(tasks)) > 1:
            with process_pool(min(jobs, len(tasks))) as pool:
                yield from _on_executor(tasks, pool)
        else:
            yield from map(perform, tasks)
    except _deaths() as error:
        remedy = "Try again with --jobs 1." if executor is None else "See the workers' logs, or run without `executor`."
        text = f"a worker process died, perhaps for lack of memory, so nothing was written. {remedy}"
        raise InputError(text) from error
    except CancelledError as error:
        text = "the executor cancelled the work, as when a cluster shuts down. Start it anew, and run again."
        raise InputError(text) from error


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _deaths() -> tuple[type[Exception], ...]:
    """Return the errors that report a dead worker. Dask is no dependency, but whoever uses it has imported it."""
    dask = sys.modules.get("distributed")
    return (BrokenExecutor, dask.KilledWorker) if dask else (BrokenExecutor,)


def process_pool(size: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor  # slow to import, and small runs never need it

    size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
    return ProcessPoolExecutor(size, initializer=_start_worker)


def _start_worker() -> None:
    """Leave Ctrl-C and hang-ups to the parent: a worker that died while sending its outcome would hang the pool."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _on_executor(tasks: Sequence[Task], executor: Executor) -> Iterator[Outcome]:
    """Yield the outcomes in order. After a failure or Ctrl-C, cancel the tasks that have not begun."""
    run = uuid.uuid4().hex
    waiting: deque[Future[Outcome]] = deque()
    try:
        for task in tasks:
            waiting.append(executor.submit(partial(_perform, task, run)))
            if len(waiting) >= IN_FLIGHT:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BaseException as error:
        if not isinstance(error, BrokenExecutor):  # before Python 3.12, cancelling can hang a broken pool
            for future in waiting:
                future.cancel()
        raise


def _perform(task: Task, run: str) -> Outcome:
    """Perform a task. Without `run`, Dask would answer a repeated call from memory, though its files have changed."""
    return perform(task)
