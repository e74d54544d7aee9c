"""The record of an output folder: which files we wrote, and from which scores."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path, PurePosixPath, PureWindowsPath

import msgspec

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.files import relative_path, safe_name
from harness.results.benchmark_result import BenchmarkResult
from harness.results.tree import DatasetResult, ModelResult
from harness.wording import command_line

RECORD = ".tas-harness.json"
_FORMAT = 1
Fingerprint = dict[str, str]  # a digest of each part of the scores, by that part's description


class Written(msgspec.Struct):
    """Files that one command wrote from the same scores."""

    command: str
    files: dict[str, str]  # each one's digest, by its path in the folder
    fingerprint: Fingerprint = {}  # of the scores that they show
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
    if benchmark.file == bundled.path("benchmark", benchmark.name):
        return benchmark.name
    return relative_path(benchmark.file, folder) if benchmark.file else ""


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


def fingerprints(results: BenchmarkResult, files: Collection[str]) -> tuple[Fingerprint, dict[str, Fingerprint]]:
    """Return the fingerprint of all the scores, and for each file that of the scores which it shows."""
    parts, paper = list(_parts(results)), results.benchmark.paper

    @cache
    def narrowed(datasets: tuple[str, ...] = (), rows: tuple[str, ...] = ()) -> Fingerprint:
        fingerprint = {"protocol": results.benchmark.protocol.name}
        for dataset, row, digests in parts:
            if (not datasets or dataset in datasets) and (not rows or row is None or row in rows):
                fingerprint |= digests
        return fingerprint

    def of_file(file: PurePosixPath) -> Fingerprint:
        match file.parts:
            case ("packs", _):  # a pack holds no score
                return {}
            case ("timelines", folder, _):
                return narrowed(tuple(name for name in results.signatures if safe_name(name) == folder))
            case ("figures", _) if file.stem in paper.figures:
                return narrowed(paper.figures[file.stem].datasets, tuple(paper.figures[file.stem].row_names))
            # Under --baseline, a table's marks depend on every model.
            case ("tables", _) if file.stem in paper.tables and "comparison.csv" not in files:
                return narrowed(paper.tables[file.stem].datasets, tuple(paper.tables[file.stem].row_names))
        return narrowed()

    return narrowed(), {name: of_file(PurePosixPath(name)) for name in files}


def contradiction(earlier: Mapping[str, str], now: Mapping[str, str]) -> str:
    """Describe the first difference between two fingerprints, as in "made before...". Empty if they agree."""
    key = next((key for key, value in earlier.items() if now.get(key, value) != value), None)
    if key == "protocol":
        return f"made under the protocol {earlier[key]}, not {now[key]}"
    return f"made before {key} changed" if key else ""


def _parts(results: BenchmarkResult) -> Iterator[tuple[str, str | None, Fingerprint]]:
    """Yield each part's dataset, row and digests. The row is None for what all rows share.

    Scores go by split, so that a run of some datasets, models or splits agrees with a run of all.
    """
    for dataset in results.datasets:
        name = dataset.name
        yield name, None, _digests({f"the labels or settings of {name}": [_settings(dataset)]})
        for model in dataset.models:
            yield name, model.name, _digests(_scores_by_split(dataset, model))
            if not results.benchmark.left_out.splits:
                yield name, model.name, _digests({f"the splits of {model.name} on {name}": model.split_names})
        for citation in dataset.cited:
            scores = [citation.scores.get(metric) for metric in dataset.scorer.protocol.scores]
            yield name, citation.method, _digests({f"the published scores of {citation.method} on {name}": scores})


def _digests(values: Mapping[str, object]) -> Fingerprint:
    return {key: hashlib.sha256(repr(value).encode()).hexdigest()[:12] for key, value in values.items()}


def _settings(dataset: DatasetResult) -> str:
    """Return the signature without what differs between runs that agree: the version, --split and the metrics."""
    settings = dataset.signature.partition(";")[2]
    whole = f"; splits={','.join(dataset.splits)}; truth={dataset.digest}"
    return re.sub(r"; splits=.*", lambda _: whole, settings)


def _scores_by_split(dataset: DatasetResult, model: ModelResult) -> dict[str, list[str]]:
    """Gather the scores of all seeds: the headline ones together, and each further metric apart."""
    values: dict[str, list[str]] = {}
    for split in model.splits:
        for name, score in model.scorer.split_scores(split.counts).items():
            kind = "scores" if name in model.scorer.protocol.scores else f"{name} scores"
            key = f"the {kind} of {model.name} on {dataset.name}, split {split.name}"
            values.setdefault(key, []).append(f"{score:.8f}")
    return values
