"""The commands that come before a benchmark: fetch, init and list."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from harness.commands.context import Context
from harness.config import bundled
from harness.config.dataset import bundled_dataset
from harness.config.protocol import bundled_protocols
from harness.config.yaml_file import read_yaml
from harness.inputs.published import bundled_citations
from harness.problems import Log, counted
from harness.workspace.scaffold import scaffold


def fetch(context: Context, names: Sequence[str], source: str) -> str:
    from harness.workspace import fetch as archive  # requests is slow to import

    def on_wait(seconds: float) -> None:
        context.tell(f"The server is busy: waiting {seconds:.0f} s.")

    return archive.fetch(names, source, Path(context.request.data or "data").expanduser(), context.progress, on_wait)


def init(context: Context, folder: str) -> str:
    file = Path(context.request.output or "benchmark.yaml").expanduser()
    if file.is_dir():
        file /= "benchmark.yaml"
    summary = scaffold(Path(folder).expanduser(), file, context.log)
    return f"{summary}\nScore it with:\n  tas-harness run {shlex.quote(str(file))}"


def list_bundled(context: Context, kind: str | None) -> str:
    blocks = []
    for name in [kind] if kind else _CATALOGUES:
        entries = _CATALOGUES[name]()
        width = max(map(len, entries))
        blocks.append("\n".join([f"{name}:", *(f"  {key:{width}}  {text}" for key, text in entries.items())]))
    return "\n\n".join([*blocks, f"Their files are in {bundled.FOLDER}"])


def _benchmarks() -> dict[str, str]:
    sections = {name: read_yaml(bundled.path("benchmark", name), Log()) for name in bundled.names("benchmark")}
    return {name: section.get("note", "") for name, section in sections.items() if section}


def _datasets() -> dict[str, str]:
    return {
        each.name: ", ".join(
            filter(None, [each.title, each.credit and f"by {each.credit}", counted(len(each.split_names), "split")])
        )
        for each in map(bundled_dataset, bundled.names("dataset"))
    }


def _methods() -> dict[str, str]:
    datasets: dict[str, list[str]] = {}
    for method, dataset in bundled_citations():
        datasets.setdefault(method, []).append(dataset)
    return {method: ", ".join(sorted(names)) for method, names in datasets.items()}


_CATALOGUES: dict[str, Callable[[], dict[str, str]]] = {
    "benchmarks": _benchmarks,
    "datasets": _datasets,
    "protocols": lambda: {protocol.name: protocol.description for protocol in bundled_protocols()},
    "methods": _methods,
}
