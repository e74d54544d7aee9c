"""Runs a command, and turns its text, warnings and problems into output and an exit status."""

import gc
import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from harness.cli.parser import build_parser
from harness.cli.terminal import Stream
from harness.errors import InputError, Log
from harness.files import noting_reads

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
    out, err = Stream(sys.stdout), Stream(sys.stderr)
    try:
        status = _run(_parse(arguments, out, err), out, err)
    except SystemExit:  # after --help, --version or a wrong flag
        if not out.fault:
            raise
        status = BAD_INPUT
    if out.fault:
        err.print(f"error: standard output cannot be written to ({out.fault}). Free some space, or send it elsewhere.")
    # What standard error lost may have been a warning, so that is no success either.
    return status or (BAD_INPUT if out.fault or err.fault else 0)


def _parse(arguments: Sequence[str] | None, out: Stream, err: Stream) -> Namespace:
    """argparse would print for itself, and hide a failure to."""
    answer, complaint = io.StringIO(), io.StringIO()
    try:
        with redirect_stdout(answer), redirect_stderr(complaint):
            return build_parser().parse_args(arguments)
    finally:
        for stream, text in ((out, answer.getvalue()), (err, complaint.getvalue())):
            if text:
                stream.print(text.removesuffix("\n"))


def _run(options: Namespace, out: Stream, err: Stream) -> int:
    log = Log()
    try:
        with _stopping_as_on_ctrl_c():
            result = _perform(options, log, err)
            _warn(log, err)
            out.print(result)
    except InputError as error:
        _warn(log, err)
        err.print(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        err.print("Interrupted.")
        return INTERRUPTED
    return 0


@contextmanager
def _stopping_as_on_ctrl_c() -> Iterator[None]:
    """A scheduler's stop, a closed terminal and Windows' Ctrl-Break clean up too. What nohup ignores stays ignored."""
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    earlier = {stop: signal.getsignal(stop) for stop in stops if signal.getsignal(stop) != signal.SIG_IGN}

    def interrupt(*_: object) -> None:
        for stop in earlier:  # a hang-up often comes twice, and must not cut the cleaning short
            signal.signal(stop, lambda *_: None)
        raise KeyboardInterrupt

    try:
        for stop in earlier:
            signal.signal(stop, interrupt)
        yield
    finally:
        for stop, handler in earlier.items():
            signal.signal(stop, handler)


def _perform(options: Namespace, log: Log, err: Stream) -> str:
    from harness.cli.dispatch import perform, request_of  # loads numpy, which --help does not need
    from harness.cli.invocation import Invocation

    with _progress_bar(err) as progress, noting_reads(log):
        return perform(Invocation(request_of(options), progress, err.print, log), options)


@contextmanager
def _progress_bar(err: Stream) -> Iterator[Callable[[int, int], None]]:
    if not err.is_terminal:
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


def _warn(log: Log, err: Stream) -> None:
    for line in log.warnings.lines():
        err.print(f"warning: {line}")
