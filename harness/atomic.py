"""Changing several files of a folder together, one run at a time."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from harness.errors import InputError

LOCK_SECONDS = 600  # the longest wait for another run, which may have been suspended
_LOCK = ".tas-harness-lock"
_MARKER = ".tas-harness-busy"  # the lock of a file system that has no locks
_SCRATCH = ".tas-harness-partial-"


class Change(NamedTuple):
    target: Path
    source: Path | None  # what moves into the target's place; None removes the target


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Take sole use of `folder`, and give a scratch folder inside it, from which files move out in one step."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            for left_by_killed_run in folder.glob(f"{_SCRATCH}*"):
                shutil.rmtree(left_by_killed_run, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder, ignore_cleanup_errors=True) as scratch:
                stage = Path(scratch, "new")
                stage.mkdir()
                yield stage
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be written to ({error.strerror or error}). Choose another folder, or free this one."
        ) from None


def change_all(stage: Path, changes: Sequence[Change]) -> None:
    """Make the changes in order, and undo them on any failure, Ctrl-C included.

    A kill cannot be undone, but each change is one step: a file that is replaced is never absent or half written.
    """
    undoing: list[Change] = []
    try:
        for done, change in enumerate(changes):
            try:
                undoing.append(Change(change.target, scratch_copy(change.target, stage)))
                _make(change)
            except OSError as error:
                del undoing[done:]  # this change was not made, and undoing it would fail in the same way
                raise InputError(
                    f"{change.target}: cannot be written to ({error.strerror or error}), so nothing was changed. "
                    "Close it if it is open, free some space, or choose another folder."
                ) from None
    except BaseException:
        for change in reversed(undoing):
            _make(change)
        raise


def scratch_copy(file: Path, stage: Path) -> Path | None:
    """Copy a file or a link into the scratch folder, if it exists."""
    if not os.path.lexists(file):
        return None
    return shutil.copyfile(file, Path(tempfile.mkdtemp(dir=stage.parent), file.name), follow_symlinks=False)


def _make(change: Change) -> None:
    target, source = change
    if source is None and target.is_dir() and not target.is_symlink():
        shutil.rmtree(target)
    elif source is None:
        target.unlink(missing_ok=True)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        _replace(source, target)


def _replace(source: Path, target: Path) -> None:
    try:
        os.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # The target's folder is a link to another disk, and only a rename within that disk is one step.
        beside = target.with_name(f".{target.name}.partial")
        try:
            os.replace(shutil.move(source, beside, shutil.copyfile), target)
        finally:
            _make(Change(beside, None))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock a file in the folder, where other machines see it too. The system frees it if its holder is killed."""
    import filelock  # slow to import, and not every command writes

    try:
        try:
            held = filelock.FileLock(folder / _LOCK).acquire(timeout=LOCK_SECONDS)
        except filelock.Timeout:
            raise
        except OSError:  # some clusters' file systems have no locks, and each says so with another code
            held = filelock.SoftFileLock(folder / _MARKER).acquire(timeout=LOCK_SECONDS)
    except filelock.Timeout as timeout:
        raise InputError(
            f"{folder}: another run is still writing there. End it, or choose another folder. "
            f"If none is running, delete {timeout.lock_file}."
        ) from None
    with held:
        try:
            yield
        finally:
            # Deleted while held, or the next run could lock a file that is about to go. Windows refuses, and there
            # filelock deletes it.
            with suppress(OSError):
                (folder / _LOCK).unlink()
