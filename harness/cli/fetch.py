"""The command `fetch`."""

from pathlib import Path

from harness.cli.invocation import Invocation


def fetch(call: Invocation) -> str:
    from harness.inputs.downloads import archive  # requests is slow to import

    data = Path(call.request.data or "data").expanduser()
    return archive.fetch(call.options.names, call.options.source, data, call.progress, call.tell)
