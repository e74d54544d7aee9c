"""The command `pack`."""

from harness import limits
from harness.atomic import write_all
from harness.commands.invocation import Invocation
from harness.outputs.file_names import safe_name
from harness.problems import InputError, quoted
from harness.results.pack import ENDING, encoded, packed


def pack(call: Invocation) -> str:
    benchmark = call.load()
    results = call.evaluate(benchmark, keep_overlays=True).models()
    files: dict[str, bytes] = {}
    for name in dict.fromkeys(model.name for _, model in results):
        file, content = (
            f"packs/{safe_name(name)}{ENDING}",
            encoded(packed(name, [own for own in results if own[1].name == name])),
        )
        if file.casefold() in map(str.casefold, files):
            raise InputError(f"the model {quoted(name)} differs from another only in letter case. Rename one.")
        if len(content) > limits.PACK_BYTES:
            size = f"{len(content):,} bytes, over the limit of {limits.PACK_BYTES:,}"
            raise InputError(f"the pack of {quoted(name)} would have {size}. Pack one --dataset at a time.")
        files[file] = content
    write_all(benchmark.output, files)
    return "\n".join(str(benchmark.output / file) for file in files)
