"""The record of an output folder: which files we wrote, and from which scores."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path, PureWindowsPath

import msgspec

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.files import relative_path
from harness.wording import command_line

RECORD = ".tas-harness.json"
_FORMAT = 1


class Written(msgspec.Struct):
    """Files that one command wrote from the same scores."""

    command: str
    files: dict[str, str]  # each one's digest, by its path in the folder
    fingerprint: dict[str, str] = {}  # a digest of each part of the scores that they show, by that part's description
    parts: list[str] = []  # the datasets, models and splits that the command scored
    benchmark: str = ""  # a bundled name, or the way from the folder to its file; empty if it had no file

    def is_of_other_benchmark(self, benchmark: str) -> bool:
        return self.benchmark not in ("", benchmark)

    def command_line(self, folder: Path) -> str:
        """Name the command that wrote these files, without its flags."""
        is_file = self.benchmark and self.benchmark not in bundled.names("benchmark")
        benchmark = os.path.normpath(folder / self.benchmark) if is_file else self.benchmark
        return command_line(filter(None, ["tas-harness", self.command, benchmark]))


class _Record(msgspec.Struct):
    format: int
    written: list[Written]


def read_record(folder: Path) -> dict[str, Written]:
    """Return how each of our files was written. Without a readable record none is ours, which loses nothing."""
    try:
        record = msgspec.json.decode((folder / RECORD).read_bytes(), type=_Record)
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    origins: dict[str, Written] = {}
    for written in record.written:
        for name, digest in written.files.items():
            # A command that was killed leaves both the old and the new version of a file on record.
            if _is_inside(name) and (name not in origins or is_unedited(folder / name, digest)):
                origins[name] = written
    return origins


def record_bytes(*versions: Mapping[str, Written]) -> bytes:
    """Encode one version of the record, or an old one and a new one while files are being replaced."""
    entries: list[Written] = []
    for origins in versions:
        grouped: dict[bytes, Written] = {}
        for name, written in sorted(origins.items()):
            origin = msgspec.structs.replace(written, files={})
            grouped.setdefault(msgspec.json.encode(origin), origin).files[name] = written.files[name]
        entries += grouped.values()
    return msgspec.json.format(msgspec.json.encode(_Record(_FORMAT, entries))) + b"\n"


def _is_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # it knows both kinds of slash
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def digest_of(file: Path, *, ignore_crlf: bool = False) -> str:
    """Hash a file's bytes. One that is missing or cannot be read gives an empty digest."""
    if not (file.is_file() and os.access(file, os.R_OK)):
        return ""
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        lines = (line.replace(b"\r\n", b"\n") for line in stream)
        for block in lines if ignore_crlf else iter(partial(stream.read, 2**20), b""):
            digest.update(block)
    return digest.hexdigest()


def is_unedited(file: Path, digest: str) -> bool:
    """Tell whether a file is as we wrote it, but for the line endings that git may give it. A link is the user's."""
    return not file.is_symlink() and (digest_of(file) == digest or digest_of(file, ignore_crlf=True) == digest)


def benchmark_key(benchmark: Benchmark, folder: Path) -> str:
    """Name a benchmark's file in a way that still holds after the project is moved or cloned."""
    if not benchmark.file:
        return ""
    file = benchmark.file
    return benchmark.name if file == bundled.path("benchmark", benchmark.name) else relative_path(file, folder)


def named_parts(datasets: Iterable[str], models: Iterable[str], splits: Iterable[str]) -> list[str]:
    names_by_kind = {"dataset": datasets, "model": models, "split": splits}
    return [f"{kind} {name}" for kind, names in names_by_kind.items() for name in dict.fromkeys(names)]


def parts_of(benchmark: Benchmark) -> list[str]:
    """List the datasets, models and splits that a benchmark scores."""
    return named_parts(
        (dataset.name for dataset in benchmark.datasets),
        (entry.name for entry in benchmark.entries),
        (split for entry in benchmark.entries for split in entry.model.splits),
    )
