"""Standard output and standard error, which may be full, closed, or unable to show a table's marks."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TextIO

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
        if self.file is None:
            return
        try:
            print(spelled_for(self.file.encoding or "utf-8", text), file=self.file, flush=True)
        except OSError as error:
            if not _has_reader_left(error):
                self.fault = error.strerror or str(error)
            with open(os.devnull, "wb") as nowhere:  # the flush at exit must not fail again
                os.dup2(nowhere.fileno(), self.file.fileno())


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


def _has_reader_left(error: OSError) -> bool:
    """Tell whether the reader closed the pipe, as `head` does. That is no fault."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)
