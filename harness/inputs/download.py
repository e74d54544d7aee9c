"""Taking labels, mappings and split lists out of MS-TCN's data.zip, without downloading the rest of it."""

import filecmp
import io
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import requests
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError, InvalidHeader

from harness import limits
from harness.atomic import staging, swap_in
from harness.config.bundled import FETCHABLE
from harness.config.dataset import bundled_dataset
from harness.errors import InputError, Log
from harness.files import unreadable
from harness.version import __version__
from harness.wording import counted, in_prose, listed, quoted

_LABEL_FILE = re.compile(r"data/(?P<dataset>[^/]+)/(mapping\.txt|(groundTruth|splits)/.*[^/])", re.DOTALL)
_CLUTTER = re.compile(r"/(\.[^./]|(__MACOSX|Thumbs\.db|desktop\.ini)(/|$))", re.IGNORECASE)  # .DS_Store and its like
_UNSAFE_PATH = re.compile(r"[\\:]|(^|/)\.{0,2}(/|$)")
_TAIL = 2**16  # holds the records that end an archive, which are read backwards
_GAP = 2**18  # unwanted bytes between two members that cost less than another request
_LARGEST_RANGE = 2**24
_BUSY = (408, 429, 500, 502, 503, 504)
_CONTENT_RANGE = re.compile(r"bytes\s+(?P<first>\d{1,19})-(?P<last>\d{1,19})/(?P<size>\d{1,19}|\*)", re.IGNORECASE)


def fetch(
    names: Sequence[str], source: str, data: Path, progress: Callable[[int, int], None], tell: Callable[[str], None]
) -> str:
    """Unpack the named datasets into `data`, all of them or none. Return what to tell the user."""
    names = list(dict.fromkeys(names))
    if others := [quoted(name) for name in names if name not in FETCHABLE]:
        text = f"{listed(others)} is not in the archive, from which `fetch` can get only {in_prose(FETCHABLE)}."
        raise InputError(f"{text} Get other labels from their makers.")

    def is_wanted(member: str) -> bool:
        found = _LABEL_FILE.fullmatch(member)
        return found is not None and found["dataset"] in names and not _CLUTTER.search(member)

    try:
        with _open(source, is_wanted, tell) as archive:
            members = [member for member in archive.infolist() if is_wanted(member.filename)]
            members.sort(key=lambda member: member.header_offset)
            _check_members(members, names, source)
            with staging(data) as stage:
                for done, member in enumerate(members, 1):
                    target = stage / member.filename.removeprefix("data/")
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as packed, open(target, "wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                    progress(done, len(members))
                summaries = [_summary(name, stage, data) for name in names]
                swap_in(stage, data, [path for name in names for path in _new_paths(stage, data, name)])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{source}: is not a whole zip archive ({error}). Get it again, or correct --from.") from None
    except _DownloadError as error:
        remedy = "Check the address and try again later, or download the archive yourself and give it with --from."
        raise InputError(f"{source}: the download failed ({error}). {remedy}") from None
    return "\n".join(summaries)


@contextmanager
def _open(source: str, is_wanted: Callable[[str], bool], tell: Callable[[str], None]) -> Iterator[zipfile.ZipFile]:
    """Open the archive at a path or an address. `tell` is given a line before each wait for the server."""
    if not source.lower().startswith(("http://", "https://")):
        try:
            archive = zipfile.ZipFile(os.path.expanduser(source))
        except OSError as error:
            raise InputError(f"{source}: {unreadable(error).text}") from None
        with archive:
            yield archive
        return
    retry = _retry_policy(tell)
    with requests.Session() as session:
        session.headers.update({"User-Agent": f"tas-harness/{__version__}", "Accept-Encoding": "identity"})
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        file = _RemoteFile(source, session, retry)
        with zipfile.ZipFile(file) as archive:
            file.spans = _wanted_spans(archive, is_wanted, file.size)
            yield archive


def _check_members(members: Sequence[zipfile.ZipInfo], names: Sequence[str], source: str) -> None:
    log = Log()
    for member in members:
        if _UNSAFE_PATH.search(member.filename):
            text = f"its member {quoted(member.filename, 200)} could lead out of the folder."
            log.error(source, f"{text} Use another copy of the archive.", "unsafe")
    for folder in (f"data/{name}/" for name in names):
        inside = [member for member in members if member.filename.startswith(folder)]
        parts = {member.filename.split("/")[2] for member in inside}
        if lacking := [folder + part for part in ("groundTruth", "splits", "mapping.txt") if part not in parts]:
            log.error(source, f"it lacks {listed(lacking)}. Is it the data.zip that comes with MS-TCN?")
        size = sum(member.file_size for member in inside)
        if size > limits.FETCH_BYTES:
            text = f"{folder} unpacks to {size:,} bytes of labels, over the limit of {limits.FETCH_BYTES:,}."
            log.error(source, f"{text} Use another copy of the archive.")
    log.raise_problems()


def _new_paths(stage: Path, data: Path, path: str) -> list[str]:
    """Return what must move for `path` to be whole. What is there already, such as features, is never replaced."""
    if not os.path.lexists(data / path):
        return [path]
    if (stage / path).is_dir() and (data / path).is_dir():
        return [new for name in sorted(os.listdir(stage / path)) for new in _new_paths(stage, data, f"{path}/{name}")]
    if not filecmp.cmp(stage / path, data / path, shallow=False):
        raise InputError(
            f"{data / path} differs from the archive's, so nothing was changed. Move it, or give another --data."
        )
    return []


def _summary(name: str, stage: Path, data: Path) -> str:
    dataset = bundled_dataset(name)
    files = counted(len(list((stage / name / "groundTruth").glob("*.txt"))), "label file")
    licence = dataset.licence or "not recorded here; see its makers' terms"
    return (
        f"{dataset.title}: {files}, the mapping and the split lists are in {data / name}.\n"
        f"  Made by {dataset.credit.rstrip('.')}. Licence: {licence}. Please cite its makers."
    )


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
