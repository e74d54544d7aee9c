"""The one place where an input file is opened and its bytes become text."""

import os

from harness import limits
from harness.problems import BadFile

NOT_TEXT = "is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8), or an array as .npy."


def read_text(path: str | os.PathLike[str], limit: int = limits.FILE_BYTES) -> str:
    """The file's text, with every line ending as a newline."""
    try:
        with open(path, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise BadFile("size", f"has {size:,} bytes, over the limit of {limit:,}. Is it the right file?")
            text = file.read(size).decode("utf-8-sig")
    except OSError as error:
        raise unreadable(error) from None
    except UnicodeDecodeError as error:
        raise BadFile("encoding", NOT_TEXT, error.object.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:  # UTF-16 without a byte-order mark is valid UTF-8
        raise BadFile("encoding", NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unreadable(error: OSError) -> BadFile:
    return BadFile("unreadable", f"cannot be read ({error.strerror or error}). Check the path and its permissions.")
