"""What the Python functions share: their arguments, the results that those lead to, and their warnings."""

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypedDict, TypeVar

from harness.config.benchmark import Benchmark, Request
from harness.config.python_values import Way, plain_value
from harness.config.yaml_file import Section
from harness.errors import InputError, InputWarning, Log
from harness.files import noting_reads
from harness.results.benchmark_result import BenchmarkResult
from harness.runner.evaluate import evaluate
from harness.runner.loading import load
from harness.wording import in_prose, suggestion

PathLike = str | os.PathLike[str]
PathOrKeys = PathLike | Mapping[str, Any]  # a dict has the keys of the YAML file
ResultsOrBenchmark = BenchmarkResult | PathOrKeys | None
Function = TypeVar("Function", bound=Callable[..., object])

_SHARED_ARGUMENTS = """\
benchmark: the Results of `harness.run`, so that nothing is read or scored again. Or what `run` takes: a
        benchmark file, a bundled name, a pack or a dict.
    **options: the keywords of `harness.run`, such as `datasets`, `models` and `protocol`. Not beside Results."""


class RunOptions(TypedDict, total=False):
    """The keywords of `harness.run`."""

    root: PathLike | None
    data: PathLike | None
    datasets: Sequence[PathOrKeys]
    models: Mapping[str, PathOrKeys] | Sequence[str] | None
    protocol: PathLike | None
    splits: Sequence[int | str]
    jobs: int | None
    executor: Executor | None


def with_shared_arguments(function: Function) -> Function:
    """Describe `benchmark` and `options` in the docstring, so that `help` shows each function whole."""
    function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("{shared arguments}", _SHARED_ARGUMENTS)
    return function


@contextmanager
def issuing_warnings() -> Iterator[Log]:
    """Give a public function its log, and afterwards issue the log's warnings at the line that called it."""
    log = Log()
    with noting_reads(log):
        yield log
    for line in log.warnings.lines():
        warnings.warn(line, InputWarning, stacklevel=4)


def results_of(
    given: ResultsOrBenchmark,
    options: RunOptions,
    log: Log,
    *,
    needs_models: bool = True,
    prepare: Callable[[Benchmark], Benchmark] = lambda benchmark: benchmark,
) -> BenchmarkResult:
    """Return the results that were given, or score the benchmark that was.

    `prepare` sees the benchmark before any scoring. It may check it, or add a figure to it.
    """
    for key in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {key!r}. {suggestion(key, RunOptions.__annotations__)}")
    if isinstance(given, BenchmarkResult) and options:
        keys = in_prose([f"`{key}`" for key in options])
        raise InputError(f"{keys} cannot change Results, which are already scored. Give {keys} to `harness.run`.")
    benchmark = prepare(given.benchmark if isinstance(given, BenchmarkResult) else _load(given, options, log))
    if needs_models:
        benchmark.require_models()
    if isinstance(given, BenchmarkResult):
        return replace(given.with_metrics(benchmark.counted_metrics), benchmark=benchmark)
    return evaluate(benchmark, log, keep_overlays=True, executor=options.get("executor"))


def path_of(given: object, place: str) -> str | None:
    """Check that an optional argument is a path, and return it as text."""
    if given is not None and not isinstance(given, str | os.PathLike):
        raise InputError(f"{place}: must be a name or a path, but is a {type(given).__name__}.")
    return None if given is None else os.fspath(given)


def _load(benchmark: PathOrKeys | None, options: RunOptions, log: Log) -> Benchmark:
    models = options.get("models")
    added = models if isinstance(models, Mapping) else {}
    kept = [] if models is None or models is added else list(_as_list(models))
    if not all(isinstance(name, str) for name in kept) or (kept and benchmark is None):
        raise InputError(
            'models must be a dict, such as {"ours": "results/{dataset}/split_{split}"}, '
            "or a list of the names of a benchmark's models."
        )
    request = Request(
        benchmark=None if benchmark is None else _path_or_keys(benchmark, "benchmark", ()),
        root=path_of(options.get("root"), "root"),
        data=path_of(options.get("data"), "data"),
        datasets=[
            _path_or_keys(dataset, f"datasets[{index}]", ("datasets", ""))
            for index, dataset in enumerate(_as_list(options.get("datasets", ())))
        ],
        models=[
            (str(name), _path_or_keys(model, f"models[{name!r}]", ("models", str(name))))
            for name, model in added.items()
        ],
        only_models=kept,
        protocol=path_of(options.get("protocol"), "protocol"),
        jobs=options.get("jobs"),
        splits=[str(split) for split in _as_list(options.get("splits", ()))],
    )
    loaded = load(request, log)
    # A library must not start processes unasked: under `spawn` they would run the caller's script again.
    return replace(loaded, settings=replace(loaded.settings, jobs=loaded.settings.jobs or 1))


def _as_list(given: Any) -> Iterable[Any]:
    """Let one value stand for a list of it."""
    return given if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [given]


def _path_or_keys(given: Any, place: str, way: Way) -> str | Section:
    keys = plain_value(given, place, way) if hasattr(given, "keys") or callable(given) else None
    if not isinstance(keys, Section) and not isinstance(given, str | os.PathLike):
        raise InputError(f"{place}: must be a name or a path, or a dict of keys, but is a {type(given).__name__}.")
    return keys if isinstance(keys, Section) else os.fspath(given)
