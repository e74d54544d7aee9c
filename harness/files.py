"""The one place where an input file is opened and its bytes become text."""

import os

from harness import limits
from harness.problems import BadFile

NOT_TEXT = "is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8), or an array as .npy."
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def read_text(path: str | os.PathLike[str], limit: int = limits.FILE_BYTES) -> str:
    """The file's text, with every line ending as a newline."""
    try:
        text = _read_bytes(path, limit).decode("utf-8-sig")
    except OSError as error:
        raise unreadable(error) from None
    except UnicodeDecodeError as error:
        raise BadFile("encoding", NOT_TEXT, error.object.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:  # UTF-16 without a byte-order mark is valid UTF-8
        raise BadFile("encoding", NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    # A file object would add a tenth to the time that a model takes.
    descriptor = os.open(path, _READ_ONLY)
    try:
        size = os.fstat(descriptor).st_size
        if size > limit:
            raise BadFile("size", f"has {size:,} bytes, over the limit of {limit:,}. Is it the right file?")
        content = os.read(descriptor, size)
        while len(content) < size and (more := os.read(descriptor, size - len(content))):
            content += more
        return content
    finally:
        os.close(descriptor)


def unreadable(error: OSError) -> BadFile:
    if isinstance(error, FileNotFoundError) and error.filename and os.path.islink(error.filename):
        return broken_link(error.filename)
    return BadFile("unreadable", f"cannot be read ({error.strerror or error}). Check the path and its permissions.")


def broken_link(path: str) -> BadFile:
    return BadFile("link", f"is a link to {os.readlink(path)}, which leads nowhere. Mend the link, or remove it.")
