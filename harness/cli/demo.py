"""The command `demo`."""

from dataclasses import replace
from pathlib import Path

from harness.cli.commands import run
from harness.cli.demo_data import BENCHMARK_FILE, demo_files
from harness.cli.invocation import Invocation
from harness.wording import command_line


def demo(call: Invocation) -> str:
    folder = Path(call.request.output or "results/demo").expanduser()
    file = folder / BENCHMARK_FILE
    with call.opened(folder) as output:
        output.put("demo", demo_files())
    request = replace(call.request, benchmark=str(file), root=str(folder), output=str(folder))
    command = command_line(["tas-harness", "run", str(file), "--root", str(folder)])
    return f"{run(replace(call, request=request))}\n\nCopy {file} to begin your own. It runs with:\n  {command}"
