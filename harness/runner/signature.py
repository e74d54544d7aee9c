"""The line under every table that names all that can move a score."""

import hashlib
from collections.abc import Collection, Iterable

from harness.config.groups import named_groups
from harness.inputs.dataset.truth import Truth
from harness.scoring.protocol import FAMILIES
from harness.scoring.scorer import Scorer
from harness.version import __version__


def signatures(truth: Truth, scorer: Scorer, left_out_splits: Collection[str]) -> tuple[str, str]:
    """Return the whole signature, and the part of it that holds under every protocol."""
    roles, protocol = truth.roles, scorer.protocol

    def names(labels: Iterable[int]) -> str:
        return ",".join(sorted({truth.classes[label] for label in labels})) or "none"

    merges = {
        truth.classes[target]: names(label for label, into in enumerate(roles.merged) if into == target != label)
        for source, target in enumerate(roles.merged)
        if source != target
    }
    choices = {"protocol": protocol.name}
    if protocol.family != "supervised":
        choices["family"] = protocol.family
    for key in FAMILIES[protocol.family].keys:
        value = roles.step(protocol) if key == "score_every" else getattr(protocol, key)
        choices[key] = ("+".join(value) or "none") if isinstance(value, tuple) else str(value).lower()
    if protocol.relaxed != "none" and roles.boundaries:
        choices["window"] = str(roles.window(protocol))
        lists = [(truth.classes[at], *map(names, own)) for at, own in enumerate(zip(*roles.boundaries, strict=True))]
        choices["boundaries"] = _digest(repr(sorted(lists)))
    if protocol.has_clusters:
        choices["activity"] = truth.dataset.activity or "none"
    data = {
        "dataset": truth.dataset.name,
        "background": names(roles.background),
        "padding": names(roles.padding),
        "ignore": names(roles.ignore),
        "merge": "+".join(f"{coarse}({fine})" for coarse, fine in sorted(merges.items())) or "none",
        "splits": ",".join(name for name in truth.splits if name not in left_out_splits) or "none",
        "truth": truth.digest,
    }
    if scored := sorted(named_groups(scorer.metrics).keys() & roles.groups.keys()):
        data["groups"] = "+".join(f"{group}({_digest(names(roles.groups[group]))})" for group in scored)
    whole, part = ("; ".join(f"{key}={value}" for key, value in fields.items()) for fields in (choices | data, data))
    return f"tas-harness {__version__}; {whole}", f"tas-harness {__version__}; {part}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]
