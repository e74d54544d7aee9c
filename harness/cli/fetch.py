"""The command `fetch`."""

from collections.abc import Sequence
from pathlib import Path

from harness.cli.invocation import Invocation


def fetch(call: Invocation, names: Sequence[str], source: str) -> str:
    from harness.inputs.downloads import archive  # requests is slow to import

    return archive.fetch(names, source, Path(call.request.data or "data").expanduser(), call.progress, call.tell)
