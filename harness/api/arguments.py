"""From a call's arguments to a benchmark, and from a log to Python's warnings."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from harness.config.benchmark import Benchmark, Request, expanded
from harness.config.python_values import Way, plain_value
from harness.config.yaml_file import Section
from harness.errors import InputError, InputWarning, Log
from harness.runner import loading
from harness.outputs.folder import OutputFolder, opened

PathLike = str | os.PathLike[str]
PathOrKeys = PathLike | Mapping[str, Any]  # a dict has the keys of the YAML


def load(
    benchmark: PathOrKeys | None,
    root: PathLike | None,
    data: PathLike | None,
    datasets: Sequence[PathOrKeys],
    models: Mapping[str, PathOrKeys] | Sequence[str] | None,
    protocol: PathLike | None,
    jobs: int | None,
    log: Log,
    splits: Sequence[int | str] = (),
) -> Benchmark:
    added = models if isinstance(models, Mapping) else {}
    kept = [] if models is None or models is added else list(_items(models))
    if not all(isinstance(name, str) for name in kept) or (kept and benchmark is None):
        raise InputError(
            'models must be a dict, such as {"ours": "results/{dataset}/split_{split}"}, '
            "or a list of the names of a benchmark's models."
        )
    request = Request(
        benchmark=None if benchmark is None else _path_or_keys(benchmark, "benchmark", ()),
        root=None if root is None else _path(root, "root"),
        data=None if data is None else _path(data, "data"),
        datasets=[_path_or_keys(own, f"datasets[{at}]", ("datasets", "")) for at, own in enumerate(_items(datasets))],
        models=[
            (str(name), _path_or_keys(own, f"models[{name!r}]", ("models", str(name)))) for name, own in added.items()
        ],
        only_models=kept,
        protocol=None if protocol is None else _path(protocol, "protocol"),
        jobs=jobs,
        splits=[str(split) for split in _items(splits)],
    )
    loaded = loading.load(request, log)
    # A library must not start processes unasked: under `spawn` they would run the caller's script again.
    return replace(loaded, settings=replace(loaded.settings, jobs=loaded.settings.jobs or 1))


def issue_warnings(log: Log) -> None:
    for line in log.warnings.lines():
        warnings.warn(line, InputWarning, stacklevel=3)


@contextmanager
def output_folder(given: PathLike | None, benchmark: Benchmark, log: Log) -> Iterator[OutputFolder]:
    """Python has no terminal for the folder's notes, so they become warnings."""
    with opened(benchmark.output if given is None else expanded(_path(given, "the folder")), log) as folder:
        yield folder
    for note in folder.notes:
        log.warn("", note)


def _items(given: Any) -> Iterable[Any]:
    """One value is short for a list of it."""
    return given if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [given]


def _path(given: object, place: str) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{place}: must be a name or a path, but is a {type(given).__name__}.")
    return os.fspath(given)


def _path_or_keys(given: Any, place: str, way: Way) -> str | Section:
    keys = plain_value(given, place, way) if hasattr(given, "keys") or callable(given) else None
    if not isinstance(keys, Section) and not isinstance(given, str | os.PathLike):
        raise InputError(f"{place}: must be a name or a path, or a dict of keys, but is a {type(given).__name__}.")
    return keys if isinstance(keys, Section) else os.fspath(given)
