"""Writing several files so that either all of them change or none does, and one run at a time."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.errors import InputError

LOCK_SECONDS = 600  # the longest wait for another run, which may have been suspended
_LOCK = ".tas-harness-lock"
_SCRATCH = ".tas-harness-partial-"


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Sole use of `folder`, and a scratch folder inside it: on the same file system, so that moving out is atomic."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            for left_by_killed_run in folder.glob(f"{_SCRATCH}*"):
                shutil.rmtree(left_by_killed_run, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch:
                stage = Path(scratch, "new")
                stage.mkdir()
                yield stage
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be written to ({error.strerror or error}). Choose another folder, or free this one."
        ) from None


def swap_in(stage: Path, folder: Path, names: Sequence[str], aside: Mapping[str, str] | None = None) -> list[str]:
    """Move the named entries from `stage` to `folder`, and undo it all on any failure, Ctrl-C included.

    What stood there is deleted, unless `aside` gives it a new name. Returns the names that were set aside so.

    A kill cannot be undone. So that it leaves no mixture, every old entry goes before a new one comes. The last name
    is the last to go and the first to come, so a record of the others is there whenever any of them is.
    """
    aside = aside or {}
    moves = [
        (folder / name, folder / aside[name] if name in aside else stage.with_name(f"old-{number}"))
        for number, name in enumerate(names)
    ]
    moves += [(stage / name, folder / name) for name in reversed(names)]
    begun = []
    try:
        for source, target in moves:
            if os.path.lexists(source):  # asked only now: where letter case is ignored, two names may be one file
                target.parent.mkdir(parents=True, exist_ok=True)
                begun.append((source, target))
                os.replace(source, target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                os.replace(target, source)
        raise
    return [name for name in aside if any(target == folder / aside[name] for _, target in begun)]


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The lock lies in the folder, where other machines see it too. The system frees it if its holder is killed."""
    import filelock  # slow to import, and not every command writes

    try:
        held = filelock.FileLock(folder / _LOCK).acquire(timeout=LOCK_SECONDS)
    except filelock.Timeout:
        raise InputError(f"{folder}: another run is still writing there. End it, or choose another folder.") from None
    with held:
        try:
            yield
        finally:
            # Deleted while held, or the next run could lock a file that is about to go. Windows refuses, and there
            # filelock deletes it.
            with suppress(OSError):
                (folder / _LOCK).unlink()
