"""Runs a command, and turns its text, warnings and problems into output and an exit status."""

import gc
import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from harness.cli.parser import parse
from harness.cli.terminal import Stream, progress_bar
from harness.errors import InputError, Log
from harness.files import noting_reads

BAD_INPUT, INTERRUPTED = 2, 130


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
    """Parse the arguments, and print what argparse has to say. It would itself hide a failure to print."""
    answer, complaint = io.StringIO(), io.StringIO()
    try:
        with redirect_stdout(answer), redirect_stderr(complaint):
            return parse(sys.argv[1:] if arguments is None else arguments)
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


def _perform(options: Namespace, log: Log, err: Stream) -> str:
    # These load numpy, which --help does not need.
    from harness.cli import checkout, commands, demo, report
    from harness.cli.invocation import Invocation, request_of

    functions = {
        "demo": demo.demo,
        "run": commands.run,
        "check": commands.check,
        "init": checkout.init,
        "fetch": checkout.fetch,
        "eval": checkout.usual_eval,
        "compare": commands.compare,
        "audit": commands.audit,
        "diagnose": commands.diagnose,
        "plot": commands.plot,
        "report": report.report,
        "pack": commands.pack,
        "list": commands.list_bundled,
    }
    with progress_bar(err) as progress, noting_reads(log):
        return functions[options.command](Invocation(options, request_of(options), log, progress, err.print))


def _warn(log: Log, err: Stream) -> None:
    for line in log.warnings.lines():
        err.print(f"warning: {line}")
