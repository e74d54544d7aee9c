"""Saving each model as a pack. A pack only ever grows, since it may be the last copy of a run."""

from pathlib import Path

from harness import limits
from harness.errors import BadFile, InputError, Log
from harness.files import noting_reads
from harness.runner.packs.reading import read_pack
from harness.outputs.file_names import safe_name
from harness.results.benchmark_result import BenchmarkResult
from harness.runner.packs.format import ENDING, Pack, PackedDataset, encoded, packed
from harness.outputs.folder import OutputFolder
from harness.wording import listed, quoted

_REMEDY = "Choose another --output, or move that file away."


def save_packs(folder: OutputFolder, results: BenchmarkResult) -> list[str]:
    """Returns the files' paths in the folder."""
    models = results.models()
    files: dict[str, bytes] = {}
    for name in dict.fromkeys(model.name for _, model in models):
        file = f"packs/{safe_name(name)}{ENDING}"
        if file.casefold() in map(str.casefold, files):
            raise InputError(f"the model {quoted(name)} differs from another only in letter case. Rename one.")
        pack = packed(name, [(dataset, model) for dataset, model in models if model.name == name])
        if (folder.path / file).is_file():
            pack.datasets = _with_earlier_datasets(pack, folder.path / file)
        files[file] = encoded(pack)
        if len(files[file]) > limits.PACK_BYTES:
            size = f"{len(files[file]):,} bytes, over the limit of {limits.PACK_BYTES:,}"
            remedy = "Pack each --dataset into an --output of its own."
            raise InputError(f"the pack of {quoted(name)} would have {size}. {remedy}")
    folder.put("pack", files)
    return list(files)


def _with_earlier_datasets(pack: Pack, file: Path) -> dict[str, PackedDataset]:
    try:
        with noting_reads(Log()):  # it is read to be kept, not to be scored
            earlier = read_pack(file)
    except BadFile:
        raise InputError(f"{file}: is not a pack that this release can add to. {_REMEDY}") from None
    if earlier.model != pack.model:
        raise InputError(f"{file}: holds the model {quoted(earlier.model)}, not {quoted(pack.model)}. {_REMEDY}")
    if earlier.clusters != pack.clusters:
        held, new = ("clusters", "classes") if earlier.clusters else ("classes", "clusters")
        raise InputError(f"{file}: holds {held}, and one pack cannot also hold {new}. {_REMEDY}")
    for name, dataset in pack.datasets.items():
        if name in earlier.datasets and (lost := _lost(earlier.datasets[name], dataset)):
            raise InputError(
                f"{file}: holds {lost} of {name}, which this run lacks, so the pack would have fewer. Nothing was "
                f"written. {_REMEDY}"
            )
    return earlier.datasets | pack.datasets


def _lost(earlier: PackedDataset, new: PackedDataset) -> str:
    splits = [name for name in earlier.seeds[0].splits if name not in new.seeds[0].splits]
    seeds = [each.seed for each in earlier.seeds if each.seed not in (None, *(own.seed for own in new.seeds))]
    return " and ".join(f"{kind} {listed(names)}" for kind, names in (("split", splits), ("seed", seeds)) if names)
