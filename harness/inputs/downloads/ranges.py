"""Ranges of bytes from a web server that may be busy, fail or break off."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count

import requests
import urllib3

from harness import limits
from harness.errors import InputError

OnWait = Callable[[str, float], None]  # told the fault, and the seconds until the next try

_PAUSES = (1, 2, 4, 8, 16, 32)  # seconds, after tries in a row that bring nothing
_PAUSES_BEFORE_ANY_ANSWER = (1, 2)  # the address is probably wrong, or this machine offline
_TEMPORARY_STATUSES = (408, 429, 500, 502, 503, 504)
_CONTENT_RANGE = re.compile(
    r"bytes\s+(?P<first>\d{1,19})-(?P<last>\d{1,19})/(?:(?P<size>\d{1,19})|\*)\s*", re.IGNORECASE
)
_CHUNK = 2**14  # a TLS error loses the chunk that is being read
_DOWNLOAD_IT = "Download it yourself, and give the file with --from."
_TRY_LATER = "Try again later, or download the archive and give it with --from."


class _TemporaryFault(Exception):
    """One that another try may not meet. `pause` is the seconds that the server asks for."""

    def __init__(self, text: str, pause: float = 0) -> None:
        super().__init__(text)
        self.pause = pause


class Ranges:
    """The file at `url`, which has `size` bytes."""

    def __init__(self, url: str, session: requests.Session, on_wait: OnWait) -> None:
        self._url, self._session, self._on_wait = url, session, on_wait
        self._has_answered = self._has_sent_a_range = False
        self.size = 0
        self.get(0, 1)  # nearly every server states the size in each answer
        self.size = self.size or self._ask_for_size()

    def get(self, start: int, end: int) -> bytes:
        """The bytes from `start` up to `end`. An answer that breaks off is resumed where it broke."""
        content = bytearray()
        failures = 0
        while start + len(content) < end:
            try:
                for chunk in self._chunks(start + len(content), end):
                    content += chunk
                    failures = 0
            except _TemporaryFault as fault:
                self._wait(fault, failures)
                failures += 1
        return bytes(content)

    def _chunks(self, start: int, end: int) -> Iterator[bytes]:
        position = start
        with self._answer("GET", f"bytes={start}-{end - 1}") as response:
            self._check_range(response, start)
            for chunk in response.iter_content(_CHUNK):
                if position == 0:
                    self._refuse_web_page(response, chunk)
                if position < end:
                    yield chunk[: end - position]
                position += len(chunk)
                if position > end:  # it sends more than was asked for
                    break
        if position == start:
            raise _TemporaryFault("the answer was empty")

    def _ask_for_size(self) -> int:
        """For a server that writes `*` in place of it: the number of the last byte tells, or the whole's length."""
        failures = count()
        while True:
            try:
                with self._answer("GET", "bytes=-1") as response:
                    if sent := _range_of(response):
                        return int(sent["last"]) + 1
                with self._answer("HEAD", None) as response:
                    length = response.headers.get("Content-Length", "")
                    if response.ok and re.fullmatch(r"[1-9]\d{0,18}", length):
                        return int(length)
                text = "the server does not say how large the archive is, so its list of files cannot be found."
                raise InputError(f"{self._url}: {text} {_DOWNLOAD_IT}")
            except _TemporaryFault as fault:
                self._wait(fault, next(failures))

    @contextmanager
    def _answer(self, method: str, wanted: str | None) -> Iterator[requests.Response]:
        """Sorts the faults of the request, and of reading its body, into temporary and lasting ones."""
        headers = {"Accept-Encoding": "identity"} | ({"Range": wanted} if wanted else {})
        try:
            with self._session.request(method, self._url, headers=headers, stream=True, timeout=60) as response:
                self._has_answered = True
                if response.status_code in _TEMPORARY_STATUSES:
                    raise _TemporaryFault(f"the server answered {response.status_code}", _pause_asked_for(response))
                yield response
        except requests.exceptions.SSLError as error:
            if not self._has_answered:  # its certificate, most likely
                raise self._failure(f"no secure connection: {error}") from None
            raise _TemporaryFault("the secure connection broke off") from None
        except (requests.ConnectionError, requests.Timeout):
            raise _TemporaryFault("the server does not answer") from None
        except requests.exceptions.ChunkedEncodingError:
            raise _TemporaryFault("the answer broke off") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise self._failure(error) from None

    def _check_range(self, response: requests.Response, start: int) -> None:
        if not response.ok:
            raise self._failure(f"the server answered {response.status_code}")
        sent = _range_of(response)
        if sent is None:
            self._refuse_web_page(response, next(response.iter_content(_CHUNK), b""))
        if sent is None or int(sent["first"]) != start:
            text = "the server ignores Range requests, so the labels cannot be had without the whole archive."
            raise InputError(f"{self._url}: {text} {_DOWNLOAD_IT}")
        size = int(sent["size"] or self.size)
        if self.size not in (0, size):
            raise InputError(f"{self._url}: the archive changed during the download. {_TRY_LATER}")
        self.size, self._has_sent_a_range = size, True

    def _refuse_web_page(self, response: requests.Response, beginning: bytes) -> None:
        """Some servers call every file HTML, so the type counts only where the bytes do not begin as a zip's do."""
        is_html = "html" in response.headers.get("Content-Type", "").lower() and not b"PK".startswith(beginning[:2])
        if is_html or beginning.decode("utf-8-sig", "replace").lstrip().startswith("<"):
            raise InputError(
                f"{self._url}: the server answers with a web page, which is not a whole zip archive or a part of one. "
                "Open the address in a browser. Then give --from the archive's own link, or the downloaded file."
            )

    def _wait(self, fault: _TemporaryFault, failures: int) -> None:
        pauses = _PAUSES if self._has_answered else _PAUSES_BEFORE_ANY_ANSWER
        if failures >= len(pauses):
            raise self._failure(fault) from None
        if fault.pause > limits.RETRY_SECONDS:
            text = f"the server asks for a pause of over {limits.RETRY_SECONDS // 60} minutes."
            raise InputError(f"{self._url}: {text} {_TRY_LATER}") from None
        pause = fault.pause or pauses[failures]
        self._on_wait(str(fault), pause)
        time.sleep(pause)

    def _failure(self, cause: object) -> InputError:
        remedy = _TRY_LATER if self._has_sent_a_range else f"Check the address. {_TRY_LATER}"
        return InputError(f"{self._url}: the download failed ({cause}). {remedy}")


def _range_of(response: requests.Response) -> re.Match[str] | None:
    return _CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", ""))


def _pause_asked_for(response: requests.Response) -> float:
    with suppress(urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0
