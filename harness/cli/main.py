"""Runs a command, and prints its text, warnings and problems on streams that may be full, closed or not UTF-8."""

import errno
import gc
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any, TextIO

from harness.cli.parser import parse
from harness.errors import InputError, Log
from harness.files import noting_reads

BAD_INPUT, INTERRUPTED = 2, 130
_BAR = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{remaining} left]"
# For an encoding that lacks a mark, as cp1252 does on Windows. Each is as wide as its mark, so columns stay aligned.
STAND_INS = {
    "\N{WHITE UP-POINTING TRIANGLE}": "^",
    "\N{WHITE DOWN-POINTING TRIANGLE}": "v",
    "\N{DAGGER}": "+",
    "\N{DOUBLE DAGGER}": "#",
    "\N{SECTION SIGN}": "$",
    "\N{CHECK MARK}": "x",
    "\N{EN DASH}": "-",
    " \N{PLUS-MINUS SIGN} ": "+/-",
    "\N{PLUS-MINUS SIGN}": "~",
}


@dataclass
class Stream:
    """Printing never raises, so that the work is finished and the other stream is still served."""

    file: TextIO | None  # None if the program was started without it
    fault: str | None = None  # why text was lost

    def print(self, text: str) -> None:
        self.write(f"{text}\n")

    def write(self, text: str) -> int:
        if self.file is None:
            return 0
        try:
            print(spelled_for(self.file.encoding or "utf-8", text), end="", file=self.file, flush=True)
        except OSError as error:
            # A reader that closes the pipe, as `head` does, is no fault.
            if error.errno != errno.EPIPE and (sys.platform, error.errno) != ("win32", errno.EINVAL):
                self.fault = error.strerror or str(error)
            with open(os.devnull, "wb") as nowhere:  # the flush at exit must not fail again
                os.dup2(nowhere.fileno(), self.file.fileno())
        return len(text)

    def flush(self) -> None:
        """Do nothing, since each write is flushed."""


def spelled_for(encoding: str, text: str) -> str:
    """Replace the marks that the encoding lacks, and escape other such characters, so that no two names look alike."""
    for mark, stand_in in STAND_INS.items():
        if mark.encode(encoding, "ignore").decode(encoding) != mark:
            text = text.replace(mark, stand_in)
    return text.encode(encoding, "backslashreplace").decode(encoding)


@contextmanager
def progress_bar(stream: Stream) -> Iterator[Callable[[int, int], None]]:
    """Give a function that shows how much is done, of how much. Only a terminal gets the bar."""
    if stream.file is None or not stream.file.isatty():
        yield lambda done, total: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread of its own, since workers may be forked
    bars: list[Any] = []

    def show(done: int, total: int) -> None:
        if not bars:
            bars.append(tqdm(total=total, leave=False, bar_format=_BAR))
        bars[0].update(done - bars[0].n)
        if done == total:
            bars.pop().close()

    try:
        yield show
    finally:
        for bar in bars:
            bar.close()


def program() -> int:
    """Run `main` as a process of its own. The tuning saves a tenth of a short run."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the work is spread over processes instead
    gc.set_threshold(100_000)
    try:
        return main()
    finally:
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> int:
    out, err = Stream(sys.stdout), Stream(sys.stderr)
    try:
        with redirect_stdout(out), redirect_stderr(err):  # argparse itself would hide a failure to print
            options = parse(sys.argv[1:] if arguments is None else arguments)
        with _stopping_as_on_ctrl_c():
            status = _run(options, out, err)
    except KeyboardInterrupt:
        err.print("Interrupted.")
        status = INTERRUPTED
    except SystemExit:  # after --help, --version or a wrong flag
        if not out.fault:
            raise
        status = BAD_INPUT
    if out.fault:
        err.print(f"error: standard output cannot be written to ({out.fault}). Free some space, or send it elsewhere.")
    # What standard error lost may have been a warning, so that is no success either.
    return status or (BAD_INPUT if out.fault or err.fault else 0)


def _run(options: Namespace, out: Stream, err: Stream) -> int:
    from harness.cli import checkout, commands, demo  # these load numpy, which --help does not need

    command, log = {"demo": demo.demo, **checkout.COMMANDS, **commands.COMMANDS}[options.command], Log()
    try:
        with progress_bar(err) as progress, noting_reads(log):
            call = commands.Invocation(options, commands.request_of(options), log, progress, err.print)
            status, stream, text = 0, out, command(call)
    except InputError as error:
        status, stream, text = BAD_INPUT, err, f"error: {error}"
    for line in log.warnings.lines():
        err.print(f"warning: {line}")
    stream.print(text)
    return status


@contextmanager
def _stopping_as_on_ctrl_c() -> Iterator[None]:
    """Clean up after SIGTERM, a hang-up and Windows' Ctrl-Break too. A signal that nohup ignores stays ignored."""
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
