"""The line under every table that names all that can move a score."""

from collections.abc import Iterable

from harness.inputs.dataset.truth import Truth
from harness.scoring.protocol import Protocol
from harness.version import __version__


def signatures(truth: Truth, protocol: Protocol) -> tuple[str, str]:
    """The whole signature, and the part of it that holds under every protocol."""
    roles = truth.roles

    def names(labels: Iterable[int]) -> str:
        return ",".join(sorted({truth.classes[label] for label in labels})) or "none"

    groups = {
        truth.classes[target]: names(label for label, into in enumerate(roles.merged) if into == target != label)
        for source, target in enumerate(roles.merged)
        if source != target
    }
    choices = {
        "protocol": protocol.name,
        "drop": "+".join(protocol.drop) or "none",
        "last_segment": protocol.last_segment,
        "accuracy": protocol.accuracy,
        "average": protocol.average,
        "edit_merges_neighbours": str(protocol.edit_merges_neighbours).lower(),
        "score_every": roles.step(protocol),
    }
    data = {
        "dataset": truth.dataset.name,
        "background": names(roles.background),
        "padding": names(roles.padding),
        "ignore": names(roles.ignore),
        "merge": "+".join(f"{coarse}({fine})" for coarse, fine in sorted(groups.items())) or "none",
        "splits": ",".join(truth.splits),
        "truth": truth.digest(),
    }
    whole, part = ("; ".join(f"{key}={value}" for key, value in fields.items()) for fields in (choices | data, data))
    return f"tas-harness {__version__}; {whole}", f"tas-harness {__version__}; {part}"
