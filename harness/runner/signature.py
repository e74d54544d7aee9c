"""The line under every table that names all that can move a score."""

import hashlib
from collections.abc import Collection, Iterable

from harness.config.groups import named_groups
from harness.inputs.dataset.truth import Truth
from harness.scoring.protocol import FAMILIES, Protocol
from harness.scoring.scorer import Scorer
from harness.version import __version__


def signatures(truth: Truth, scorer: Scorer, left_out_splits: Collection[str]) -> tuple[str, str]:
    """Return the whole signature, and the part of it that holds under every protocol."""
    data = _data_fields(truth, scorer.metrics, left_out_splits)
    return _line(_protocol_fields(truth, scorer.protocol) | data), _line(data)


def _line(fields: dict[str, str]) -> str:
    return "; ".join([f"tas-harness {__version__}", *(f"{key}={value}" for key, value in fields.items())])


def _protocol_fields(truth: Truth, protocol: Protocol) -> dict[str, str]:
    roles, fields = truth.roles, {"protocol": protocol.name}
    if protocol.family != "supervised":
        fields["family"] = protocol.family
    for key in FAMILIES[protocol.family].keys:
        value = roles.step(protocol) if key == "score_every" else getattr(protocol, key)
        fields[key] = ("+".join(value) or "none") if isinstance(value, tuple) else str(value).lower()
    if protocol.relaxed != "none" and roles.boundaries:
        by_class = zip(truth.classes, *roles.boundaries, strict=False)
        lists = [(name, *(_names(truth, labels) for labels in allowed)) for name, *allowed in by_class]
        fields |= {"window": str(roles.window(protocol)), "boundaries": _digest(repr(sorted(lists)))}
    if protocol.has_clusters:
        fields["activity"] = truth.dataset.activity or "none"
    return fields


def _data_fields(truth: Truth, metrics: Iterable[str], left_out_splits: Collection[str]) -> dict[str, str]:
    roles = truth.roles
    members: dict[str, list[int]] = {}
    for label, coarse in enumerate(roles.merged):
        if label != coarse:
            members.setdefault(truth.classes[coarse], []).append(label)
    fields = {
        "dataset": truth.dataset.name,
        "background": _names(truth, roles.background),
        "padding": _names(truth, roles.padding),
        "ignore": _names(truth, roles.ignore),
        "merge": "+".join(f"{name}({_names(truth, members[name])})" for name in sorted(members)) or "none",
        "splits": ",".join(name for name in truth.splits if name not in left_out_splits) or "none",
        "truth": truth.digest,
    }
    if groups := sorted(named_groups(metrics).keys() & roles.groups.keys()):
        fields["groups"] = "+".join(f"{group}({_digest(_names(truth, roles.groups[group]))})" for group in groups)
    return fields


def _names(truth: Truth, labels: Iterable[int]) -> str:
    return ",".join(sorted({truth.classes[label] for label in labels})) or "none"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]
