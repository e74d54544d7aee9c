"""`optional: true`: a model that has a row only where its predictions' folder exists."""

from dataclasses import replace

from harness.config.benchmark import Benchmark
from harness.config.model import Entry
from harness.inputs.locate.paths import Locator


def without_absent_models(benchmark: Benchmark) -> Benchmark:
    """Where a dataset would be left with no model, all of its models stay, so that the error names each path."""
    present = [entry for entry in benchmark.entries if not entry.model.optional or _has_folder(entry)]
    scored = {entry.dataset for entry in present}
    scopes = {entry.scope for entry in present}
    entries = [entry for entry in benchmark.entries if entry.scope in scopes or entry.dataset not in scored]
    return replace(benchmark, entries=entries)


def _has_folder(entry: Entry) -> bool:
    values = ({"dataset": entry.dataset, "split": split} for split in entry.model.splits)
    return any(Locator(entry.folder, entry.model.path, each).exists for each in values)
