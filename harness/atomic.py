"""Writing several files so that either all of them change or none does."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from harness.problems import InputError

Stale = Iterable[str] | Callable[[], Iterable[str]]


def write_all(folder: Path, files: Mapping[str, str | bytes], remove: Stale = ()) -> None:
    """Put `files` (relative path: content) in `folder` and delete `remove`, all or nothing.

    Where `remove` depends on what the folder holds, give a function: it is called once no other run can write there.
    """
    with staging(folder) as stage:
        for name, content in files.items():
            if (folder / name).is_dir():
                raise InputError(f"{folder / name} is a folder, so it cannot be written. Choose another --output.")
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).write_bytes(content.encode() if isinstance(content, str) else content)
        swap_in(stage, folder, dict.fromkeys([*files, *(remove() if callable(remove) else remove)]))


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A scratch folder inside `folder`: on the same file system, so that moving out of it is atomic."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
            stage = Path(scratch, "new")
            stage.mkdir()
            yield stage
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be written to ({error.strerror or error}). Choose another folder, or free this one."
        ) from None


def swap_in(stage: Path, folder: Path, names: Iterable[str]) -> None:
    """Move the named entries from `stage` to `folder`, and undo it all on any failure, Ctrl-C included."""
    moves = []
    for number, name in enumerate(names):
        if os.path.lexists(folder / name):
            moves.append((folder / name, stage.with_name(f"old-{number}")))
        if (stage / name).exists():
            moves.append((stage / name, folder / name))
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            os.replace(source, target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                os.replace(target, source)
        raise
