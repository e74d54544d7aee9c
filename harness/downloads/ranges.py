"""Ranges of bytes from a web server that may be busy, fail or break off."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import requests
import urllib3

from harness import limits
from harness.problems import InputError

OnWait = Callable[[str, float], None]  # told the fault, and the seconds until the next try

_PAUSES = (1, 2, 4, 8, 16, 32)  # seconds, after tries in a row that bring nothing
_PAUSES_BEFORE_ANY_ANSWER = (1, 2)  # the address is probably wrong, or this machine offline
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_CHUNK = 2**16
_ELSE = "Try again later, or download the archive and give it with --from."


class _PassingFault(Exception):
    """One that another try may not meet. `pause` is the seconds that the server asks for."""

    def __init__(self, text: str, pause: float = 0) -> None:
        super().__init__(text)
        self.pause = pause


class Ranges:
    """The file at `url`, which has `size` bytes."""

    def __init__(self, url: str, session: requests.Session, on_wait: OnWait) -> None:
        self._url, self._session, self._on_wait = url, session, on_wait
        self._pauses: tuple[int, ...] = _PAUSES_BEFORE_ANY_ANSWER
        self.size = 0
        self.get(0, 1)  # every answer states the size

    def get(self, start: int, end: int) -> bytes:
        """The bytes from `start` up to `end`. An answer that breaks off is taken up where it broke."""
        content = bytearray()
        failures = 0
        while start + len(content) < end:
            try:
                for chunk in self._chunks(start + len(content), end):
                    content += chunk
                    failures = 0
            except _PassingFault as fault:
                self._wait(fault, failures)
                failures += 1
        return bytes(content)

    def _chunks(self, start: int, end: int) -> Iterator[bytes]:
        headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
        try:
            with self._session.get(self._url, headers=headers, stream=True, timeout=60) as response:
                self._pauses = _PAUSES
                self._check(response, start)
                position = start
                for chunk in response.iter_content(_CHUNK):
                    if position < end:
                        yield chunk[: end - position]
                    position += len(chunk)
                    if position > end:  # it sends more than was asked for
                        break
        except requests.exceptions.SSLError as error:
            raise self._failure(f"no secure connection: {error}") from None
        except (requests.ConnectionError, requests.Timeout):
            raise _PassingFault("the server does not answer") from None
        except requests.exceptions.ChunkedEncodingError:
            raise _PassingFault("the answer broke off") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise self._failure(error) from None
        if position == start:
            raise _PassingFault("the answer was empty")

    def _check(self, response: requests.Response, start: int) -> None:
        status = f"the server answered {response.status_code}"
        if response.status_code in _PASSING_STATUSES:
            raise _PassingFault(status, _pause_asked_for(response))
        if not response.ok:
            raise self._failure(status)
        extent = re.fullmatch(r"bytes (?P<start>\d+)-\d+/(?P<size>\d+)", response.headers.get("Content-Range", ""))
        if extent is None or int(extent["start"]) != start:
            raise InputError(
                f"{self._url}: the server ignores Range requests, so the labels cannot be had without the whole "
                "archive, which was not downloaded. Download it yourself and give the file with --from."
            )
        if self.size not in (0, int(extent["size"])):
            raise InputError(f"{self._url}: the archive changed during the download. {_ELSE}")
        self.size = int(extent["size"])

    def _wait(self, fault: _PassingFault, failures: int) -> None:
        if failures >= len(self._pauses):
            raise self._failure(fault) from None
        if fault.pause > limits.RETRY_SECONDS:
            text = f"the server asks for a pause of over {limits.RETRY_SECONDS // 60} minutes."
            raise InputError(f"{self._url}: {text} {_ELSE}") from None
        pause = fault.pause or self._pauses[failures]
        self._on_wait(str(fault), pause)
        time.sleep(pause)

    def _failure(self, cause: object) -> InputError:
        return InputError(f"{self._url}: the download failed ({cause}). Check the address. {_ELSE}")


def _pause_asked_for(response: requests.Response) -> float:
    with suppress(urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0
