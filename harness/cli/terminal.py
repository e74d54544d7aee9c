"""Standard output and standard error, which may be full, closed or hung up."""

import errno
import os
import sys
from dataclasses import dataclass
from typing import TextIO

from harness.cli.spelling import spelled_for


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

    @property
    def is_terminal(self) -> bool:
        return self.file is not None and self.file.isatty()


def _has_reader_left(error: OSError) -> bool:
    """As under `| head`, which is no fault."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)
