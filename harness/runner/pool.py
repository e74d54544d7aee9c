"""A pool of processes that stops at once on Ctrl-C, and never outlives its parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.synchronize import Semaphore

from harness.runner.task import Outcome, Task, perform

_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more

_is_working = _is_stopping = False  # of a worker


@contextmanager
def process_pool(size: int) -> Iterator[ProcessPoolExecutor]:
    if sys.platform == "win32":
        size = min(size, _MOST_ON_WINDOWS)
    # A terminal signals every process, but `kill` and notebooks signal only this one. It cannot pass the signal on,
    # since on Windows that kills outright.
    stop_orders = multiprocessing.Semaphore(0)
    with ProcessPoolExecutor(size, initializer=_start_worker, initargs=(stop_orders,)) as pool:
        try:
            yield pool
        except BaseException:
            for _ in range(size):
                stop_orders.release()
            pool.shutdown(cancel_futures=True)
            raise


def interruptibly(task: Task) -> Outcome:
    """Perform a task, and stop only meanwhile: a worker that died while sending a result would hang the pool."""
    global _is_working
    try:
        _is_working = True
        if _is_stopping:
            raise KeyboardInterrupt
        return perform(task)
    finally:
        _is_working = False


def _start_worker(stop_orders: Semaphore) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, _stop)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the parent decides, and may run under nohup
    threading.Thread(target=_end_with_parent, daemon=True).start()
    threading.Thread(target=_stop_when_ordered, args=(stop_orders,), daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _stop_when_ordered(stop_orders: Semaphore) -> None:
    stop_orders.acquire()
    if hasattr(signal, "pthread_kill") and (working_thread := threading.main_thread().ident):
        signal.pthread_kill(working_thread, signal.SIGINT)  # also ends a wait, as for a slow disk
    else:
        signal.raise_signal(signal.SIGINT)


def _stop(*_: object) -> None:
    global _is_stopping
    _is_stopping, is_first = True, not _is_stopping
    if _is_working and is_first:
        raise KeyboardInterrupt
