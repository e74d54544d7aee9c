"""A short trace of a run's scores, by which a later command sees that they contradict an earlier file."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from harness.outputs.file_names import safe_name
from harness.results.benchmark_result import BenchmarkResult
from harness.results.tree import DatasetResult, ModelResult

Fingerprint = dict[str, str]  # a digest of each part of the scores, by that part's description


class _Part(NamedTuple):
    dataset: str
    row: str | None  # None for what all of a dataset's rows share
    digests: Fingerprint


def fingerprints(results: BenchmarkResult, files: Collection[str]) -> tuple[Fingerprint, dict[str, Fingerprint]]:
    """Return the fingerprint of all the scores, and for each file that of the scores which it shows."""
    parts, paper = list(_parts(results)), results.benchmark.paper

    @cache
    def narrowed(datasets: tuple[str, ...] = (), rows: tuple[str, ...] = ()) -> Fingerprint:
        fingerprint = {"protocol": results.benchmark.protocol.name}
        for part in parts:
            if (not datasets or part.dataset in datasets) and (not rows or part.row is None or part.row in rows):
                fingerprint |= part.digests
        return fingerprint

    def of_file(file: PurePosixPath) -> Fingerprint:
        match file.parts:
            case ("packs", _):  # a pack holds no score
                return {}
            case ("timelines", folder, _):
                return narrowed(tuple(each.name for each in results.datasets if safe_name(each.name) == folder))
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


def _parts(results: BenchmarkResult) -> Iterator[_Part]:
    """Go through the scores by split, so that a run of some datasets, models or splits agrees with a run of all."""
    for dataset in results.datasets:
        yield _part(dataset, None, {f"the labels or settings of {dataset.name}": [_settings(dataset)]})
        for model in dataset.models:
            yield _part(dataset, model.name, _scores_by_split(dataset, model))
            if not results.benchmark.left_out.splits:
                yield _part(dataset, model.name, {f"the splits of {model.name} on {dataset.name}": model.split_names})
        for citation in dataset.cited:
            scores = [citation.scores.get(name) for name in dataset.scorer.protocol.scores]
            yield _part(
                dataset, citation.method, {f"the published scores of {citation.method} on {dataset.name}": scores}
            )


def _part(dataset: DatasetResult, row: str | None, values: Mapping[str, object]) -> _Part:
    digests = {key: hashlib.sha256(repr(value).encode()).hexdigest()[:12] for key, value in values.items()}
    return _Part(dataset.name, row, digests)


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
