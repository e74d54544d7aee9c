"""What to do about labels or predictions that are not there at all."""

import os

from harness.config.benchmark import Benchmark
from harness.errors import Log
from harness.wording import command_line


def advice_on_absences(benchmark: Benchmark, log: Log) -> str:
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
    if paths:
        return (
            "Predict what is missing, or check --root and the model's `path`. "
            "In a benchmark file of your own, a model can list the `datasets` and `splits` that it ran on."
        )
    return ""


def _narrowing_flags(benchmark: Benchmark, log: Log) -> list[str]:
    """Whole datasets where there are any; otherwise the splits that the begun datasets share."""
    whole, begun = [], {}
    for dataset in benchmark.datasets:
        entries = [entry for entry in benchmark.entries if entry.dataset == dataset.name]
        scopes = {f"dataset {dataset.name}", *(entry.scope for entry in entries)}
        absent = {split for scope, split in log.absences if scope in scopes}
        present = [split for split in dataset.split_names if any(split in entry.model.splits for entry in entries)]
        present = [split for split in present if split not in absent and None not in absent]
        if present and not absent:
            whole.append(dataset.name)
        elif present:
            begun[dataset.name] = present
    if whole:
        return [word for name in whole for word in ("--dataset", name)]
    first = next(iter(begun.values()), [])
    names = [name for name, present in begun.items() if set(first) <= set(present)]
    datasets = [word for name in names for word in ("--dataset", name)] if len(names) < len(benchmark.datasets) else []
    return [*datasets, *(word for split in first for word in ("--split", split))]
