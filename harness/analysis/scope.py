"""Where an analysis has nothing to say."""

from harness.problems import InputError, Log
from harness.scoring.protocol import Protocol

NOTHING_TO_COMPARE = "no other model was scored on the same videos as the baseline"


def nothing_to_compare(baseline: str, log: Log) -> InputError:
    remedy = "Add a model with its datasets and splits, or give another --baseline."
    return InputError(f'{NOTHING_TO_COMPARE}, "{baseline}". {remedy}', warnings=log.warnings.lines())


def no_diagnosis(protocol: Protocol) -> str:
    """The reason, if there is one."""
    if protocol.has_clusters:
        return "The diagnosis has no meaning under an unsupervised protocol: a repair would change the matching."
    return ""
