"""Running tasks here, in a pool of processes, or on the caller's executor. Outcomes come back in order."""

import os
import sys
import uuid
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from functools import partial

from harness.errors import InputError
from harness.runner.task import Outcome, Task, perform

FRAMES_A_WORKER = 8_000_000  # about the work that repays starting a process afresh
IN_FLIGHT = 256  # bounds the memory that waiting tasks and outcomes take


def outcomes_of(tasks: Sequence[Task], jobs: int | None, executor: Executor | None) -> Generator[Outcome, None, None]:
    """Perform the tasks. Without `jobs`, use as many cores as the work repays."""
    if jobs is None:
        frames = sum(int(part.truth.segments.frames.sum()) for task in tasks for part in task.parts)
        jobs = min(usable_cores(), frames // FRAMES_A_WORKER)
    try:
        if executor is not None:
            yield from _on_executor(tasks, executor)
        elif min(jobs, len(tasks)) > 1:
            yield from _on_own_pool(tasks, min(jobs, len(tasks)))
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


def _on_own_pool(tasks: Sequence[Task], size: int) -> Iterator[Outcome]:
    from harness.runner.pool import interruptibly, process_pool  # slow to import, and small runs never need it

    with process_pool(size) as pool:
        yield from _in_order((pool.submit(interruptibly, task) for task in tasks), deque())


def _on_executor(tasks: Sequence[Task], executor: Executor) -> Iterator[Outcome]:
    # Dask answers a call that it has seen before from memory, although the files may have changed since.
    run = uuid.uuid4().hex
    waiting: deque[Future[Outcome]] = deque()
    try:
        yield from _in_order((executor.submit(partial(_perform, task, run)) for task in tasks), waiting)
    except BaseException as error:
        if not isinstance(error, BrokenExecutor):  # before Python 3.12, cancelling can hang a broken pool
            for future in waiting:
                future.cancel()
        raise


def _in_order(futures: Iterable[Future[Outcome]], waiting: deque[Future[Outcome]]) -> Iterator[Outcome]:
    for future in futures:
        waiting.append(future)
        if len(waiting) >= IN_FLIGHT:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _perform(task: Task, run: str) -> Outcome:
    return perform(task)
