"""What to do about labels or predictions that are not there at all."""

import os

from harness.config.benchmark import Benchmark
from harness.errors import Log
from harness.wording import command_line


def advice_on_absences(benchmark: Benchmark, log: Log) -> str:
    """Return the line that ends the errors, or "" if each of them already has its remedy."""
    if not log.absences:
        return ""
    if flags := _narrowing_flags(benchmark, log):
        return f"To score only what has predictions, add: {command_line(flags)}"
    beside = benchmark.folder / benchmark.settings.data
    if not os.path.isdir(benchmark.data) and os.path.isdir(beside):
        root = command_line([benchmark.folder])
        return f"There is {beside}, beside the benchmark file. To use it, add: --root {root}"
    scopes = {scope for scope, _ in log.absences}
    paths = [entry.model.path for entry in benchmark.entries if entry.scope in scopes]
    if benchmark.protocol.has_clusters and any("{split}" in path for path in paths):
        text = f"Under {benchmark.protocol.name}, all videos are one split, `all`."
        return f"{text} To read them from several folders, write * for {{split}}, as in split_*/{{video}}."
    if any(split is not None for _, split in log.absences):
        return "Predict what is missing, or correct the model's `path`. A model can list the `splits` that it ran on."
    return ""


def _narrowing_flags(benchmark: Benchmark, log: Log) -> list[str]:
    """Name the datasets that lack nothing or, if there are none, the splits that the others all have."""
    whole, partial = [], {}
    for dataset in benchmark.datasets:
        entries = [entry for entry in benchmark.entries if entry.dataset == dataset.name]
        has_nothing = {(entry.scope, None) in log.absences for entry in entries}
        if has_nothing == {True, False}:
            return []  # leaving the dataset out would also drop the models that ran on it
        scopes = {f"dataset {dataset.name}", *(entry.scope for entry in entries)}
        absent = {split for scope, split in log.absences if scope in scopes}
        wanted = [split for split in dataset.split_names if any(split in entry.model.splits for entry in entries)]
        present = [split for split in wanted if split not in absent and None not in absent]
        if present and not absent:
            whole.append(dataset.name)
        elif present:
            partial[dataset.name] = present
    if whole:
        return _flags("--dataset", whole)
    splits = next(iter(partial.values()), [])
    names = [name for name, present in partial.items() if set(splits) <= set(present)]
    return _flags("--dataset", names if len(names) < len(benchmark.datasets) else []) + _flags("--split", splits)


def _flags(flag: str, values: list[str]) -> list[str]:
    return [word for value in values for word in (flag, value)]
