"""Names that were found on disk."""

from collections.abc import Iterable

from harness.problems import Log


def writable(names: Iterable[str], place: str, log: Log) -> list[str]:
    """The names that results can hold. Python keeps a file name's other bytes as halves of characters."""
    kept = []
    for name in names:
        if any("\ud800" <= character <= "\udfff" for character in name):
            log.error(place, f"the name {name} is not UTF-8. Rename it.", "encoding")
        else:
            kept.append(name)
    return kept
