"""The command `list`."""

from harness.cli.invocation import Invocation
from harness.config import bundled
from harness.config.dataset import bundled_dataset
from harness.config.protocol import bundled_protocols
from harness.config.yaml_file import read_yaml
from harness.errors import Log
from harness.inputs.published.citations import bundled_citations
from harness.scoring.protocol import FAMILIES
from harness.wording import counted


def list_bundled(call: Invocation) -> str:
    catalogues = {"benchmarks": _benchmarks, "datasets": _datasets, "protocols": _protocols, "methods": _methods}
    blocks = []
    for kind in [call.options.kind] if call.options.kind else catalogues:
        entries = catalogues[kind]()
        width = max(map(len, entries))
        blocks.append("\n".join([f"{kind}:", *(f"  {name:{width}}  {text}" for name, text in entries.items())]))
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
    for method, dataset in (key for family in FAMILIES for key in bundled_citations(family)):
        datasets.setdefault(method, []).append(dataset)
    return {method: ", ".join(sorted(names)) for method, names in datasets.items()}


def _protocols() -> dict[str, str]:
    return {each.name: f"{family}: {each.description}" for family in FAMILIES for each in bundled_protocols(family)}
