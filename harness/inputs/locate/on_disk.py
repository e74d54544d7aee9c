"""The one place where a path gets its store, for the truth and for models alike."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from harness.inputs.decoding import Decoding
from harness.inputs.locate.paths import Locator
from harness.inputs.stores import Store
from harness.inputs.stores.files import FileStore
from harness.inputs.stores.shared_files import SharedFileStore, Shelf
from harness.problems import BadFile, Log


class DiskStore(Store, Protocol):
    def has(self, video: str) -> bool: ...

    def file(self, video: str) -> str:
        """The file that holds the video."""

    def advice(self, missing: Sequence[str]) -> str:
        """What it has in place of these videos, if that helps."""

    def check_listing(self, log: Log) -> None:
        """Tell of what `videos` leaves out."""


def open_store(locator: Locator, decoding: Decoding, shelf: Shelf) -> DiskStore | None:
    """None after a problem, of which the decoding's log has been told."""
    if not locator.shared_files:
        return FileStore(locator, decoding)
    try:
        return SharedFileStore(locator, decoding, shelf)
    except BadFile as fault:
        decoding.log.bad_file(locator.shown, fault)
        return None


def writable(names: Iterable[str], place: str, log: Log) -> list[str]:
    """The names that results can hold. Python keeps a file name's other bytes as halves of characters."""
    kept = []
    for name in names:
        if any("\ud800" <= character <= "\udfff" for character in name):
            log.error(place, f"the name {name} is not UTF-8. Rename it.", "encoding")
        else:
            kept.append(name)
    return kept
