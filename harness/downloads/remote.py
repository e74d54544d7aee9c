"""A zip file on a web server, read in a few large ranges."""

import io
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import remotezip
import requests
import urllib3
from requests.adapters import HTTPAdapter

from harness import limits
from harness.problems import InputError
from harness.version import __version__

_GAP = 256 * 1024  # unwanted bytes between two members that cost less than another request
_SPAN = 16 * 2**20
_ELSE = "Try again later, or download the archive and give it with --from."


class _SpanFetcher(remotezip.RemoteFetcher):  # type: ignore[misc]
    """Answers remotezip's request for one member out of one request for it and its neighbours."""

    spans: tuple[tuple[int, int], ...] = ()
    _held: tuple[int, bytes] = (-1, b"")

    def fetch(self, data_range: tuple[int, int | None], stream: bool = False) -> Any:
        first, last = data_range
        index = bisect_right(self.spans, first, key=lambda span: span[0]) - 1
        if last is None or index < 0 or first >= self.spans[index][1]:
            return super().fetch(data_range, stream)
        start, end = self.spans[index]
        if self._held[0] != start:
            self._held = start, super().fetch((start, end - 1)).read(end - start)
        part = self._held[1][first - start : last + 1 - start]
        return remotezip.PartialBuffer(io.BytesIO(part), first, len(part), stream=False)


@contextmanager
def open_remote(
    url: str, is_wanted: Callable[[str], bool], on_wait: Callable[[float], None]
) -> Iterator[zipfile.ZipFile]:
    class Patient(urllib3.Retry):
        def sleep(self, response: Any = None) -> None:
            seconds = (response and self.get_retry_after(response)) or self.get_backoff_time()
            if seconds > limits.RETRY_SECONDS:
                raise InputError(f"{url}: the server asks for a pause of {seconds:,.0f} seconds. {_ELSE}")
            if seconds:
                on_wait(seconds)
            super().sleep(response)

    with requests.Session() as session:
        retry = Patient(total=6, connect=1, read=2, backoff_factor=1, status_forcelist=(429, 502, 503, 504))
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        session.headers.update({"User-Agent": f"tas-harness/{__version__}", "Accept-Encoding": "identity"})
        fetcher = _SpanFetcher(url, session, timeout=60)
        try:
            with remotezip.RemoteZip(url, fetcher=lambda *_, **__: fetcher) as archive:
                fetcher.spans = tuple(_spans(archive, is_wanted))
                yield archive
        except remotezip.RangeNotSupported:
            raise InputError(
                f"{url}: the server ignores Range requests, so the labels cannot be had without the whole archive, "
                "which was not downloaded. Download it yourself and give the file with --from."
            ) from None
        except (remotezip.RemoteZipError, urllib3.exceptions.HTTPError) as error:
            raise InputError(f"{url}: the download failed ({error}). Check the address. {_ELSE}") from None


def _spans(archive: zipfile.ZipFile, is_wanted: Callable[[str], bool]) -> Iterable[tuple[int, int]]:
    members = sorted(archive.infolist(), key=lambda member: member.header_offset)
    ends = [member.header_offset for member in members[1:]] + [archive.start_dir]
    spans: list[tuple[int, int]] = []
    for member, end in zip(members, ends, strict=False):
        start = member.header_offset
        if not is_wanted(member.filename) or end - start > _SPAN:
            continue
        if spans and start - spans[-1][1] <= _GAP and end - spans[-1][0] <= _SPAN:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans
