"""The command `pack`."""

from harness.cli.invocation import Invocation
from harness.runner.packs.writing import save_packs


def pack(call: Invocation) -> str:
    benchmark = call.load()
    results = call.evaluate(benchmark, keep_overlays=True)
    with call.opened(benchmark.output) as folder:
        return "\n".join(str(benchmark.output / name) for name in save_packs(folder, results))
