"""A zip file on a web server, read in a few large ranges."""

import io
import os
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import requests

from harness.inputs.downloads.ranges import OnWait, Ranges
from harness.version import __version__

_TAIL = 2**16  # holds the records that end an archive, which are read backwards
_GAP = 256 * 1024  # unwanted bytes between two members that cost less than another request
_LARGEST_RANGE = 16 * 2**20


@contextmanager
def open_remote(url: str, is_wanted: Callable[[str], bool], on_wait: OnWait) -> Iterator[zipfile.ZipFile]:
    with requests.Session() as session:
        session.headers["User-Agent"] = f"tas-harness/{__version__}"
        ranges = Ranges(url, session, on_wait)
        file = _RemoteFile(ranges)
        with zipfile.ZipFile(file) as archive:
            file.spans = _spans(archive, is_wanted, ranges.size)
            yield archive


class _RemoteFile(io.RawIOBase):
    """A file to read and seek in. A read that begins in one of `spans` fetches the rest of that span too."""

    def __init__(self, ranges: Ranges) -> None:
        self.spans: list[range] = []
        self._ranges = ranges
        self._position = 0
        self._held_from = max(0, ranges.size - _TAIL)
        self._held = ranges.get(self._held_from, ranges.size)

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origin = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._ranges.size}[whence]
        if origin + offset < 0:
            raise zipfile.BadZipFile("it is too short")
        self._position = origin + offset
        return self._position

    def read(self, size: int = -1) -> bytes:
        end = self._ranges.size if size < 0 else min(self._position + size, self._ranges.size)
        parts = []
        while self._position < end:
            if not 0 <= self._position - self._held_from < len(self._held):
                self._fetch(end)
            parts.append(self._held[self._position - self._held_from : end - self._held_from])
            self._position += len(parts[-1])
        return b"".join(parts)

    def _fetch(self, end: int) -> None:
        start = self._position
        index = bisect_right(self.spans, start, key=lambda span: span.start) - 1
        if index >= 0:
            end = max(end, self.spans[index].stop)
        self._held_from, self._held = start, self._ranges.get(start, min(end, start + _LARGEST_RANGE))


def _spans(archive: zipfile.ZipFile, is_wanted: Callable[[str], bool], size: int) -> list[range]:
    """Where the wanted members lie, with near neighbours joined."""
    starts = sorted({member.header_offset for member in archive.infolist() if member.header_offset < size})
    wanted = {member.header_offset for member in archive.infolist() if is_wanted(member.filename)}
    spans: list[range] = []
    for start, end in pairwise([*starts, size]):
        if start in wanted:
            is_near = bool(spans) and start - spans[-1].stop <= _GAP
            spans.append(range(spans.pop().start if is_near else start, end))
    return spans
