"""What a format gives: rows, as lines of text or as JSON; an array; or several arrays by name. With their limits."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from harness import limits
from harness.errors import BadFile, PlaceInFile
from harness.files import unreadable

IN_PYTHON = (
    "Or load it in Python, and pass it as a model's `predictions` or a dataset's `ground_truth`: docs/notebook.md."
)


class TabbedText(str):
    """Text whose cells are known to be parted by tabs."""


class Document(NamedTuple):
    """Lists and objects, as JSON has them."""

    value: Any
    lines: Sequence[int] = ()  # of the items, where each has a line of its own


# Each is unpacked only when it is called for. A MATLAB cell array of arrays is a list.
NamedArrays: TypeAlias = dict[str, Callable[[], NDArray[Any] | list[NDArray[Any]]]]
Content: TypeAlias = str | Document | NDArray[Any] | NamedArrays


def empty_file() -> BadFile:
    return BadFile("empty", "holds no labels. Write it again: the job that made it may have been cut short.")


def check_frames(frames: float, line: PlaceInFile | None = None) -> None:
    if frames > limits.FRAMES:
        text = f"reaches frame {frames:,.0f}, over the limit of {limits.FRAMES:,} a video. Check its times and `unit`."
        raise BadFile("size", text, line)


def check_row_count(rows: int) -> None:
    if rows > limits.TABLE_ROWS:
        raise BadFile("size", f"has more than the limit of {limits.TABLE_ROWS:,} rows. Save the labels as .npy.")


def check_array_size(shape: Sequence[int], item_bytes: int) -> None:
    """Refuse an array that is empty or too large, before it is unpacked."""
    if min(shape, default=1) < 1:
        raise empty_file()
    check_frames(max(shape, default=1))
    check_unpacked_size(math.prod(shape) * item_bytes, limits.FILE_BYTES, "Save ids instead.")


def check_unpacked_size(size: int, limit: int, remedy: str) -> None:
    if size > limit:
        raise BadFile("size", f"unpacks to {size:,} bytes, over the limit of {limit:,}. {remedy}")


@contextmanager
def damage_as_bad_file(ending: str, remedy: str) -> Iterator[None]:
    """Turn the errors of every type that libraries raise on a damaged file into ours."""
    try:
        yield
    except BadFile:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise unreadable(error) from None
        cause = str(error).partition("\n")[0][:80] or type(error).__name__
        raise BadFile("damaged", f"is not a whole {ending} file ({cause}). {remedy}") from None
