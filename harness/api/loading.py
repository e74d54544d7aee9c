"""From a call's arguments to a benchmark, and from a log to Python's warnings."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from harness.config.benchmark import Benchmark, Request, load_benchmark
from harness.inputs.model.variants import with_variants
from harness.problems import InputWarning, Log

if TYPE_CHECKING:
    pass

PathLike = str | os.PathLike[str]


def load(
    benchmark: PathLike | None,
    root: PathLike | None,
    data: PathLike | None,
    datasets: Sequence[PathLike],
    models: Mapping[str, PathLike] | None,
    protocol: PathLike | None,
    jobs: int | None,
    log: Log,
    splits: Sequence[int | str] = (),
) -> Benchmark:
    def text(path: PathLike | None) -> str | None:
        return None if path is None else os.fspath(path)

    names = [os.fspath(name) for name in ([datasets] if isinstance(datasets, str | os.PathLike) else datasets)]
    paths = [(str(name), os.fspath(path)) for name, path in (models or {}).items()]
    loaded = load_benchmark(
        Request(
            text(benchmark),
            text(root),
            text(data),
            names,
            paths,
            text(protocol),
            jobs=jobs,
            splits=list(map(str, splits)),
        ),
        log,
    )
    loaded = with_variants(loaded, log)
    # A library must not start processes unasked: under `spawn` they would run the caller's script again.
    return replace(loaded, settings=replace(loaded.settings, jobs=loaded.settings.jobs or 1))


def issue_warnings(log: Log) -> None:
    for line in log.warnings.lines():
        warnings.warn(line, InputWarning, stacklevel=3)
