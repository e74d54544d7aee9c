"""Taking labels, mappings and split lists out of MS-TCN's data.zip, without downloading the rest of it."""

import filecmp
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import requests
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError, InvalidHeader

from harness import limits
from harness.atomic import Change, change_all, staging
from harness.config.bundled import FETCHABLE
from harness.config.dataset import bundled_dataset
from harness.errors import InputError, Log
from harness.files import open_binary, unreadable
from harness.version import __version__
from harness.wording import counted, in_prose, listed, quoted

_LABEL_FILE = re.compile(r"data/(?P<dataset>[^/]+)/(mapping\.txt|(groundTruth|splits)/.*[^/])", re.DOTALL)
_CLUTTER = re.compile(r"/(\.[^./]|(__MACOSX|Thumbs\.db|desktop\.ini)(/|$))", re.IGNORECASE)  # .DS_Store and its like
_UNSAFE_PATH = re.compile(r"[\\:]|(^|/)\.{0,2}(/|$)")
_BLOCK = 2**16  # the least that is asked for. A folder's members lie together, so one block holds many of them.
_BUSY = (408, 429, 500, 502, 503, 504)
_CONTENT_RANGE = re.compile(r"bytes\s+(?P<first>\d{1,19})-\d{1,19}/(?P<size>\d{1,19})", re.IGNORECASE)


def fetch(
    names: Sequence[str], source: str, data: Path, progress: Callable[[int, int], None], tell: Callable[[str], None]
) -> str:
    """Unpack the named datasets into `data`, all of them or none. Return what to tell the user."""
    names = list(dict.fromkeys(names))
    if others := [quoted(name) for name in names if name not in FETCHABLE]:
        text = f"{listed(others)} is not in the archive, from which `fetch` can get only {in_prose(FETCHABLE)}."
        raise InputError(f"{text} Get other labels from their makers.")
    try:
        with _open(source, tell) as file, zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if _dataset_of(member.filename) in names]
            members.sort(key=lambda member: member.header_offset)
            _check_members(members, names, source)
            with staging(data) as stage:
                for done, member in enumerate(members, 1):
                    archive.extract(member, stage)
                    progress(done, len(members))
                unpacked = stage / "data"
                summaries = [_summary(name, unpacked, data) for name in names]
                new_paths = [path for name in names for path in _new_paths(unpacked, data, name)]
                change_all(stage, [Change(data / path, unpacked / path) for path in new_paths])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{source}: is not a whole zip archive ({error}). Get it again, or correct --from.") from None
    except _DownloadError as error:
        remedy = "Check the address and try again later, or download the archive yourself and give it with --from."
        raise InputError(f"{source}: the download failed ({error}). {remedy}") from None
    return "\n".join(summaries)


def _open(source: str, tell: Callable[[str], None]) -> BinaryIO:
    if source.lower().startswith(("http://", "https://")):
        return io.BufferedReader(_RemoteFile(source, _retry_policy(tell)), _BLOCK)
    try:
        return open_binary(os.path.expanduser(source))
    except OSError as error:
        raise InputError(f"{source}: {unreadable(error).text}") from None


def _dataset_of(member: str) -> str | None:
    """Return the dataset whose labels, mapping or split list this member is."""
    found = _LABEL_FILE.fullmatch(member)
    return found["dataset"] if found and not _CLUTTER.search(member) else None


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
    """A file on a web server, of which only the parts that are read are downloaded."""

    def __init__(self, url: str, retry: Retry) -> None:
        self._url, self._retry, self._position = url, retry, 0
        self._session = requests.Session()
        self._session.headers.update({"User-Agent": f"tas-harness/{__version__}", "Accept-Encoding": "identity"})
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        self._size = self._request(1)[1]

    def close(self) -> None:
        self._session.close()
        super().close()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origin = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}[whence]
        if origin + offset < 0:
            raise zipfile.BadZipFile("it is too short")
        self._position = origin + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        """Read at least one byte, unless the file has ended. The caller asks again for the rest, which resumes."""
        count, retry = min(len(buffer), self._size - self._position), self._retry
        if count <= 0:
            return 0
        while True:
            content, size = self._request(count)
            if size != self._size:
                raise _DownloadError("the archive changed meanwhile")
            if content:
                buffer[: len(content)] = content
                self._position += len(content)
                return len(content)
            if not retry.total:
                raise _DownloadError("the answers keep breaking off")
            retry = retry.increment()
            retry.sleep()

    def _request(self, count: int) -> tuple[bytes, int]:
        """Ask for the next `count` bytes. Return those that came before any break, and the file's size."""
        wanted = {"Range": f"bytes={self._position}-{self._position + count - 1}"}
        try:
            response = self._session.get(self._url, headers=wanted, stream=True, timeout=60)
        except (requests.RequestException, HTTPError) as error:
            raise _DownloadError(getattr(error.args[0], "reason", error)) from None
        with response:
            if not response.ok:
                raise _DownloadError(f"the server answered {response.status_code}")
            sent = _CONTENT_RANGE.match(response.headers.get("Content-Range", ""))
            if sent is None or int(sent["first"]) != self._position:
                raise _DownloadError("the server ignores Range requests, hides the size, or answers with a web page")
            content = bytearray()
            with suppress(requests.RequestException):
                for chunk in response.iter_content(2**14):
                    content += chunk
                    if len(content) > count:
                        break
            return bytes(content[:count]), int(sent["size"])
