"""The command `fetch`."""

from collections.abc import Sequence
from pathlib import Path

from harness.commands.invocation import Invocation


def fetch(call: Invocation, names: Sequence[str], source: str) -> str:
    from harness.inputs.downloads import archive  # requests is slow to import

    def on_wait(fault: str, seconds: float) -> None:
        call.tell(f"{fault.capitalize()}: waiting {seconds:.0f} s to try again.")

    return archive.fetch(names, source, Path(call.request.data or "data").expanduser(), call.progress, on_wait)
