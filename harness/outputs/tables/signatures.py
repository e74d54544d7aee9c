"""The short forms of a dataset's signature. Files for reference hold the whole one."""

from collections.abc import Sequence

from harness.results.tree import DatasetResult
from harness.version import __version__

_LONGEST_NAME = 40  # of a protocol, so that the terminal's signature stays within 100 columns


def terminal_signature(dataset: DatasetResult, *, with_protocol: bool = True) -> str:
    name = dataset.scorer.protocol.name
    if len(name) > _LONGEST_NAME:
        name = f"{name[: _LONGEST_NAME - 3]}..."
    protocol = f" protocol={name};" if with_protocol else ""
    return f"tas-harness {__version__};{protocol} truth={dataset.digest}{' (changed)' if dataset.is_changed else ''}"


def paper_signature(datasets: Sequence[DatasetResult]) -> str:
    digests = ", ".join(f"{each.digest} ({each.title}{', changed' if each.is_changed else ''})" for each in datasets)
    return f"tas-harness {__version__}; protocol={datasets[0].scorer.protocol.name}; truth={digests}"
