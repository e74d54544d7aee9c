"""Taking labels, mappings and split lists out of the data.zip that comes with MS-TCN."""

import filecmp
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from harness import limits
from harness.atomic import staging, swap_in
from harness.config import bundled
from harness.config.bundled import FETCHABLE
from harness.config.dataset import bundled_dataset
from harness.errors import InputError, Log
from harness.files import unreadable
from harness.inputs.downloads.remote import open_remote
from harness.wording import counted, in_prose, listed, quoted, suggestion

_LABEL_FILE = re.compile(r"data/(?P<dataset>[^/]+)/(mapping\.txt|(groundTruth|splits)/.*[^/])", re.DOTALL)
_CLUTTER = re.compile(r"/(\.[^./]|(__MACOSX|Thumbs\.db|desktop\.ini)(/|$))", re.IGNORECASE)  # .DS_Store and its like
_UNSAFE_PATH = re.compile(r"[\\:]|(^|/)\.{0,2}(/|$)")


def fetch(
    names: Sequence[str], source: str, data: Path, progress: Callable[[int, int], None], tell: Callable[[str], None]
) -> str:
    """Unpack the named datasets into `data`, all of them or none. Return what to tell the user."""
    names = list(dict.fromkeys(names))
    _check_names(names)

    def is_wanted(member: str) -> bool:
        found = _LABEL_FILE.fullmatch(member)
        return found is not None and found["dataset"] in names and not _CLUTTER.search(member)

    try:
        with _open(source, is_wanted, tell) as archive:
            members = [member for member in archive.infolist() if is_wanted(member.filename)]
            members.sort(key=lambda member: member.header_offset)
            _check_members(members, names, source)
            with staging(data) as stage:
                for done, member in enumerate(members, 1):
                    target = stage / member.filename.removeprefix("data/")
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as packed, open(target, "wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                    progress(done, len(members))
                summaries = [_summary(name, stage, data) for name in names]
                swap_in(stage, data, [path for name in names for path in _new_paths(stage, data, name)])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{source}: is not a whole zip archive ({error}). Get it again, or correct --from.") from None
    return "\n".join(summaries)


def _check_names(names: Sequence[str]) -> None:
    log = Log()
    for name in names:
        if name in FETCHABLE:
            continue
        if name in bundled.names("dataset"):
            text = f"{quoted(name)} is not in the archive, from which `fetch` can get only {in_prose(FETCHABLE)}."
            log.error("", f"{text} Get its labels from its makers.")
        else:
            log.error("", f"{quoted(name)} is not a dataset that `fetch` can get. {suggestion(name, FETCHABLE)}")
    log.raise_problems()


def _open(
    source: str, is_wanted: Callable[[str], bool], tell: Callable[[str], None]
) -> AbstractContextManager[zipfile.ZipFile]:
    if source.lower().startswith(("http://", "https://")):
        return open_remote(source, is_wanted, tell)
    try:
        return zipfile.ZipFile(os.path.expanduser(source))
    except OSError as error:
        raise InputError(f"{source}: {unreadable(error).text}") from None


def _check_members(members: Sequence[zipfile.ZipInfo], names: Sequence[str], source: str) -> None:
    log = Log()
    for member in members:
        if _UNSAFE_PATH.search(member.filename):
            text = f"its member {quoted(member.filename, 200)} could lead out of the folder."
            log.error(source, f"{text} Use another copy of the archive.", "unsafe")
    for folder in (f"data/{name}/" for name in names):
        inside = [member for member in members if member.filename.startswith(folder)]
        parts = {member.filename.split("/")[2] for member in inside}
        if lacking := [folder + part for part in ("groundTruth", "splits", "mapping.txt") if part not in parts]:
            log.error(source, f"it lacks {listed(lacking)}. Is it the data.zip that comes with MS-TCN?")
        size = sum(member.file_size for member in inside)
        if size > limits.FETCH_BYTES:
            text = f"{folder} unpacks to {size:,} bytes of labels, over the limit of {limits.FETCH_BYTES:,}."
            log.error(source, f"{text} Use another copy of the archive.")
    log.raise_problems()


def _new_paths(stage: Path, data: Path, path: str) -> list[str]:
    """Return what must move for `path` to be whole. What is there already, such as features, is never replaced."""
    if not os.path.lexists(data / path):
        return [path]
    if (stage / path).is_dir() and (data / path).is_dir():
        return [new for name in sorted(os.listdir(stage / path)) for new in _new_paths(stage, data, f"{path}/{name}")]
    if not filecmp.cmp(stage / path, data / path, shallow=False):
        raise InputError(
            f"{data / path} differs from the archive's, so nothing was changed. Move it, or give another --data."
        )
    return []


def _summary(name: str, stage: Path, data: Path) -> str:
    dataset = bundled_dataset(name)
    files = counted(len(list((stage / name / "groundTruth").glob("*.txt"))), "label file")
    licence = dataset.licence or "not recorded here; see its makers' terms"
    return (
        f"{dataset.title}: {files}, the mapping and the split lists are in {data / name}.\n"
        f"  Made by {dataset.credit.rstrip('.')}. Licence: {licence}. Please cite its makers."
    )
