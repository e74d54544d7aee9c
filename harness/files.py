"""Naming files, and the one place where an input file is opened and its bytes become text."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from harness import limits
from harness.errors import BadFile, Log

NOT_TEXT = "is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8), or an array as .npy."
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)

_log: ContextVar[Log | None] = ContextVar("log", default=None)


def file_id(path: str | os.PathLike[str], status: os.stat_result | None = None) -> int:
    """Identify a file, by whatever link or letter case it is reached."""
    status = status or os.stat(path)
    # Some mounted drives give every file the inode 0, and a deleted file's inode is soon used again.
    return hash((status.st_dev, status.st_ino or os.path.normcase(os.path.realpath(path)), status.st_mtime_ns))


def relative_path(path: str | os.PathLike[str], start: str | os.PathLike[str]) -> str:
    """Write the way from `start` to `path` with slashes, or the whole path if they are on different drives."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return Path(os.path.abspath(path)).as_posix()


def safe_name(name: str) -> str:
    """Make a user's name a file's. Percent signs stand for what is not allowed, or could lead out of the folder."""
    return re.sub(r'^\.|[/\\:*?"<>|%]', lambda found: f"%{ord(found[0]):02X}", name)


@contextmanager
def noting_reads(log: Log) -> Iterator[None]:
    """Note in the log each file that is opened meanwhile, so that no output replaces it."""
    token = _log.set(log)
    try:
        yield
    finally:
        _log.reset(token)


def _note(path: str | os.PathLike[str], status: os.stat_result) -> None:
    if (log := _log.get()) is not None:
        log.files_read.append(file_id(path, status))


def open_binary(path: str | os.PathLike[str]) -> BinaryIO:
    """Open a file for a library that reads only a part of it. Raises OSError, which `unreadable` puts into words."""
    file = open(path, "rb")  # noqa: SIM115 (the caller closes it)
    _note(path, os.fstat(file.fileno()))
    return file


def read_text(path: str | os.PathLike[str], limit: int = limits.FILE_BYTES) -> str:
    """Read a file's text, with every line ending as a newline."""
    try:
        text = read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadFile("encoding", NOT_TEXT, error.object.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:  # UTF-16 without a byte-order mark is valid UTF-8
        raise BadFile("encoding", NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_bytes(path: str | os.PathLike[str], limit: int = limits.FILE_BYTES) -> bytes:
    try:
        return _read_bytes(path, limit)
    except OSError as error:
        raise unreadable(error) from None


def _read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    # A file object would add a tenth to the time that a model takes.
    descriptor = os.open(path, _READ_ONLY)
    try:
        status = os.fstat(descriptor)
        _note(path, status)
        size = status.st_size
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
