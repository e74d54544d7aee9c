"""A zip file on a web server, of which only the wanted members are downloaded."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise

import requests
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError, InvalidHeader

from harness import limits
from harness.errors import InputError
from harness.version import __version__

_TAIL = 2**16  # holds the records that end an archive, which are read backwards
_GAP = 2**18  # unwanted bytes between two members that cost less than another request
_LARGEST_RANGE = 2**24
_BUSY = (408, 429, 500, 502, 503, 504)
_CONTENT_RANGE = re.compile(r"bytes\s+(?P<first>\d{1,19})-(?P<last>\d{1,19})/(?P<size>\d{1,19}|\*)", re.IGNORECASE)
_REMEDY = "Check the address and try again later, or download the archive yourself and give it with --from."


@contextmanager
def open_remote(url: str, is_wanted: Callable[[str], bool], tell: Callable[[str], None]) -> Iterator[zipfile.ZipFile]:
    """Open the archive at `url`. `tell` is given a line before each wait for the server."""
    retry = _retry_policy(tell)
    with requests.Session() as session:
        session.headers.update({"User-Agent": f"tas-harness/{__version__}", "Accept-Encoding": "identity"})
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        try:
            file = _RemoteFile(url, session, retry)
            with zipfile.ZipFile(file) as archive:
                file.spans = _wanted_spans(archive, is_wanted, file.size)
                yield archive
        except _DownloadError as error:
            raise InputError(f"{url}: the download failed ({error}). {_REMEDY}") from None


class _DownloadError(Exception):
    """Not an OSError, as the errors of `requests` are, since zipfile would take that for a damaged archive."""


def _retry_policy(tell: Callable[[str], None]) -> Retry:
    class AnnouncedRetry(Retry):
        def sleep(self, response: BaseHTTPResponse | None = None) -> None:
            asked = None
            with suppress(InvalidHeader):
                asked = self.get_retry_after(response) if response else None
            if asked and asked > limits.RETRY_SECONDS:
                raise _DownloadError(f"the server asks for a pause of over {limits.RETRY_SECONDS // 60} minutes")
            if seconds := asked or self.get_backoff_time():
                tell(f"The server is busy, or the connection broke: waiting {seconds:.0f} s to try again.")
            super().sleep(response if asked else None)

    # Waiting will not mend a wrong address (`connect`) or an untrusted certificate (`other`).
    return AnnouncedRetry(total=6, connect=2, other=1, backoff_factor=1, status_forcelist=_BUSY)


class _RemoteFile(io.RawIOBase):
    """A file to read and seek in. A read that begins in one of `spans` downloads the rest of that span too."""

    def __init__(self, url: str, session: requests.Session, retry: Retry) -> None:
        self._url, self._session, self._retry = url, session, retry
        self.spans: list[range] = []
        self.size = self._ask_for_size()
        self._position = 0
        self._held_from = max(0, self.size - _TAIL)
        self._held = self._download(self._held_from, self.size)

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origin = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self.size}[whence]
        if origin + offset < 0:
            raise zipfile.BadZipFile("it is too short")
        self._position = origin + offset
        return self._position

    def read(self, size: int = -1) -> bytes:
        end = self.size if size < 0 else min(self._position + size, self.size)
        parts = []
        while (start := self._position) < end:
            if not 0 <= start - self._held_from < len(self._held):
                stop = max([end, *(span.stop for span in self.spans if start in span)])
                self._held_from, self._held = start, self._download(start, min(stop, start + _LARGEST_RANGE))
            parts.append(self._held[start - self._held_from : end - self._held_from])
            self._position += len(parts[-1])
        return b"".join(parts)

    def _ask_for_size(self) -> int:
        with self._request("0-0") as (_, sent):
            if sent["size"] != "*":
                return int(sent["size"])
        with self._request("-1") as (_, sent):
            return int(sent["last"]) + 1

    def _download(self, start: int, end: int) -> bytes:
        """Return these bytes. The session repeats a request that fails, and this resumes an answer that breaks off."""
        content, retry = bytearray(), self._retry
        while (position := start + len(content)) < end:
            with self._request(f"{position}-{end - 1}") as (response, sent):
                if sent["size"] not in ("*", str(self.size)):
                    raise _DownloadError("the archive changed meanwhile")
                if int(sent["first"]) != position:
                    raise _DownloadError("the server ignores Range requests")
                with suppress(requests.RequestException):
                    for chunk in response.iter_content(2**14):
                        content += chunk
                        if start + len(content) > end:
                            break
            if start + len(content) > position:
                retry = self._retry
            elif retry.total:
                retry = retry.increment()
                retry.sleep()
            else:
                raise _DownloadError("the answers keep breaking off")
        return bytes(content[: end - start])

    @contextmanager
    def _request(self, wanted: str) -> Iterator[tuple[requests.Response, re.Match[str]]]:
        """Ask for a range of bytes. Yield the answer, with its body unread, and the range that it holds."""
        try:
            response = self._session.get(self._url, headers={"Range": f"bytes={wanted}"}, stream=True, timeout=60)
        except (requests.RequestException, HTTPError) as error:
            raise _DownloadError(getattr(error.args[0], "reason", error)) from None
        with response:
            if not response.ok:
                raise _DownloadError(f"the server answered {response.status_code}")
            sent = _CONTENT_RANGE.match(response.headers.get("Content-Range", ""))
            if sent is None:
                raise _DownloadError("the server ignores Range requests, or answers with a web page")
            yield response, sent


def _wanted_spans(archive: zipfile.ZipFile, is_wanted: Callable[[str], bool], size: int) -> list[range]:
    """Return where the wanted members lie, with near neighbours joined."""
    starts = sorted({member.header_offset for member in archive.infolist() if member.header_offset < size})
    wanted = {member.header_offset for member in archive.infolist() if is_wanted(member.filename)}
    spans: list[range] = []
    for start, end in pairwise([*starts, size]):
        if start not in wanted:
            continue
        if spans and start - spans[-1].stop <= _GAP:
            start = spans.pop().start
        spans.append(range(start, end))
    return spans
