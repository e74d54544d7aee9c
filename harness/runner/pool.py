"""A pool of processes that stops at once on Ctrl-C."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress

from harness.runner.task import Outcome, Task, perform

_is_working = _is_stopping = False  # of a worker


@contextmanager
def process_pool(size: int) -> Iterator[ProcessPoolExecutor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(size, initializer=_start_worker) as pool:
        try:
            yield pool
        except BaseException:
            # A terminal signals every process, but `kill` and notebooks signal only this one.
            for worker in set(multiprocessing.active_children()) - others:
                with suppress(ProcessLookupError):
                    if worker.pid:
                        os.kill(worker.pid, signal.SIGINT)
            pool.shutdown(cancel_futures=True)
            raise


def interruptibly(task: Task) -> Outcome:
    """A worker is stopped only in here. Were it killed while sending a result, the pool would wait for ever."""
    global _is_working
    try:
        _is_working = True
        if _is_stopping:
            raise KeyboardInterrupt
        return perform(task)
    finally:
        _is_working = False


def _start_worker() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, _stop)


def _stop(*_: object) -> None:
    global _is_stopping
    _is_stopping, is_first = True, not _is_stopping
    if _is_working and is_first:
        raise KeyboardInterrupt
