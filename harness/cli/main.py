"""Runs a command, and turns its text, warnings and problems into output and an exit status."""

import gc
import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from harness.cli.parser import build_parser
from harness.problems import InputError, Log

BAD_INPUT, INTERRUPTED = 2, 130


def program() -> int:
    """`main`, in a process of its own. The tuning saves a tenth of a short run."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the work is spread over processes instead
    gc.set_threshold(100_000)
    try:
        return main()
    finally:
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = build_parser().parse_args(arguments)
    log = Log()
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's stop cleans up as Ctrl-C does
    try:
        result = _perform(options, log)
        _warn(log)
        print(result, flush=True)
    except InputError as error:
        _warn(log)
        _tell(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        _tell("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; the flush at exit must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        signal.signal(signal.SIGTERM, earlier)
    return 0


def _perform(options: Namespace, log: Log) -> str:
    from harness.cli.dispatch import perform, request_of  # loads numpy, which --help does not need
    from harness.commands.invocation import Invocation

    with _progress_bar() as progress:
        return perform(Invocation(request_of(options), progress, _tell, log), options)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread of its own, since workers may be forked
    bars: list[Any] = []

    def show(done: int, total: int) -> None:
        if not bars:
            bars.append(
                tqdm(total=total, leave=False, bar_format="{l_bar}{bar}| {n_fmt}/{total_fmt} [{remaining} left]")
            )
        bars[0].update(done - bars[0].n)
        if done == total:
            bars.pop().close()

    try:
        yield show
    finally:
        for bar in bars:
            bar.close()


def _warn(log: Log) -> None:
    for line in log.warnings.lines():
        _tell(f"warning: {line}")


def _tell(text: str) -> None:
    print(text, file=sys.stderr)
