"""Taking labels, mappings and split lists out of the field's data.zip."""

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
from harness.config.dataset import Dataset, bundled_dataset
from harness.config.fetchable import FETCHABLE
from harness.errors import InputError, Log
from harness.files import unreadable
from harness.inputs.downloads.ranges import OnWait
from harness.inputs.downloads.remote import open_remote
from harness.wording import counted, in_prose, listed, quoted, suggestion

_MEMBER = re.compile(r"data/(?P<dataset>[^/]+)/(?P<path>mapping\.txt|(?:groundTruth|splits)/.*[^/])", re.DOTALL)
_CLUTTER = re.compile(r"/(\.[^./]|(__MACOSX|Thumbs\.db|desktop\.ini)(/|$))", re.IGNORECASE)  # .DS_Store and its like


def fetch(
    names: Sequence[str],
    source: str,
    data: Path,
    progress: Callable[[int, int], None],
    on_wait: OnWait,
) -> str:
    """Returns what to tell the user. Nothing appears under `data` until every dataset is whole."""
    _check_names(names)
    datasets = [bundled_dataset(name) for name in dict.fromkeys(names)]

    def is_wanted(member: str) -> bool:
        found = _MEMBER.fullmatch(member)
        return found is not None and found["dataset"] in names and not _CLUTTER.search(member)

    try:
        with _opened(source, is_wanted, on_wait) as archive:
            members = sorted(
                (each for each in archive.infolist() if is_wanted(each.filename)), key=lambda each: each.header_offset
            )
            _check(members, datasets, source)
            with staging(data) as stage:
                for done, member in enumerate(members, 1):
                    target = stage / member.filename.removeprefix("data/")
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as packed, open(target, "wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                    progress(done, len(members))
                lines = [_summary(dataset, stage, data) for dataset in datasets]
                swap_in(
                    stage, data, [entry for dataset in datasets for entry in _new_entries(stage, data, dataset.name)]
                )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{source}: is not a whole zip archive ({error}). Get it again, or correct --from.") from None
    return "\n".join(lines)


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


def _opened(source: str, is_wanted: Callable[[str], bool], on_wait: OnWait) -> AbstractContextManager[zipfile.ZipFile]:
    if source.lower().startswith(("http://", "https://")):
        return open_remote(source, is_wanted, on_wait)
    try:
        return zipfile.ZipFile(os.path.expanduser(source))
    except OSError as error:
        raise InputError(f"{source}: {unreadable(error).text}") from None


def _check(members: Sequence[zipfile.ZipInfo], datasets: Sequence[Dataset], source: str) -> None:
    log = Log()
    for member in members:
        if re.search(r"[\\:]|(^|/)\.{0,2}(/|$)", member.filename):
            text = f"its member {quoted(member.filename, 200)} could lead out of the folder."
            log.error(source, f"{text} Use another copy of the archive.", "unsafe")
    for dataset in datasets:
        prefix = f"data/{dataset.name}/"
        own = {each.filename.removeprefix(prefix): each for each in members if each.filename.startswith(prefix)}
        parts = {path.partition("/")[0] for path in own}
        if lacking := [prefix + part for part in ("groundTruth", "splits", "mapping.txt") if part not in parts]:
            log.error(source, f"it lacks {listed(lacking)}. Is it the data.zip that comes with MS-TCN?")
        size = sum(each.file_size for each in members if each.filename.startswith(prefix))
        if size > limits.FETCH_BYTES:
            text = f"{prefix} unpacks to {size:,} bytes of labels, over the limit of {limits.FETCH_BYTES:,}."
            log.error(source, f"{text} Use another copy of the archive.")
    log.raise_problems()


def _new_entries(stage: Path, data: Path, path: str) -> list[str]:
    """What to move so that `path` is whole. What is there already, such as features, is never replaced."""
    if not os.path.lexists(data / path):
        return [path]
    if (stage / path).is_dir() and (data / path).is_dir():
        return [
            entry for name in sorted(os.listdir(stage / path)) for entry in _new_entries(stage, data, f"{path}/{name}")
        ]
    if not filecmp.cmp(stage / path, data / path, shallow=False):
        raise InputError(
            f"{data / path} differs from the archive's, so nothing was changed. Move it, or give another --data."
        )
    return []


def _summary(dataset: Dataset, stage: Path, data: Path) -> str:
    files = counted(len(list((stage / dataset.name / "groundTruth").glob("*.txt"))), "label file")
    licence = dataset.licence or "not recorded here; see its makers' terms"
    return (
        f"{dataset.title}: {files}, the mapping and the split lists are in {data / dataset.name}.\n"
        f"  Made by {dataset.credit.rstrip('.')}. Licence: {licence}. Please cite its makers."
    )
