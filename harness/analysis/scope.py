"""Where an analysis has nothing to say."""

from collections.abc import Sequence

from harness.analysis.significance import Comparison, compare
from harness.errors import InputError, Log
from harness.results.tree import DatasetResult
from harness.scoring.protocol import Protocol

NOTHING_TO_COMPARE = "no other model was scored on the same videos as the baseline"


def compared(datasets: Sequence[DatasetResult], baseline: str, log: Log, threads: int = 1) -> list[Comparison]:
    """Where tests were asked for, it is an error if there is nothing to test."""
    if comparisons := compare(datasets, baseline, log, threads=threads):
        return comparisons
    remedy = "Add a model with its datasets and splits, or give another --baseline."
    raise InputError(f'{NOTHING_TO_COMPARE}, "{baseline}". {remedy}', warnings=log.warnings.lines())


def no_diagnosis(protocol: Protocol) -> str:
    """The reason, if there is one."""
    if protocol.has_clusters:
        return "The diagnosis has no meaning under an unsupervised protocol: a repair would change the matching."
    return ""
