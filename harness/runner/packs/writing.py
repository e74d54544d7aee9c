"""Packing a model's predictions. A pack only ever grows, since it may be the last copy of a run."""

from pathlib import Path

import msgspec
import numpy as np

from harness import limits
from harness.errors import BadFile, InputError, Log
from harness.files import noting_reads
from harness.results.benchmark_result import BenchmarkResult
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.runner.packs.format import (
    FORMAT,
    Pack,
    PackedAdjustment,
    PackedDataset,
    PackedSeed,
    PackedSplit,
    read_pack,
)
from harness.scoring.overlay import changes
from harness.version import __version__
from harness.wording import listed, quoted

_REMEDY = "Choose another --output, or move that file away."


def pack_bytes(results: BenchmarkResult, name: str, file: Path) -> bytes:
    """Pack the model of this name, together with the other datasets of the pack that `file` may already hold."""
    datasets = {dataset.name: _dataset(dataset, model) for dataset, model in results.models() if model.name == name}
    pack = Pack(FORMAT, __version__, name, results.benchmark.protocol.has_clusters, datasets)
    if file.is_file():
        pack.datasets = _with_earlier_datasets(pack, file)
    content = msgspec.json.encode(pack) + b"\n"
    if len(content) > limits.PACK_BYTES:
        raise InputError(
            f"the pack of {quoted(name)} would have {len(content):,} bytes, over the limit of {limits.PACK_BYTES:,}. "
            "Pack each --dataset into an --output of its own."
        )
    return content


def _dataset(dataset: DatasetResult, model: ModelResult) -> PackedDataset:
    indices: dict[str, int] = {}  # only the classes that were predicted

    def packed_split(split: SplitResult) -> PackedSplit:
        overlay = split.overlay
        is_first = changes(overlay.video, overlay.predicted)
        present, labels = np.unique(overlay.predicted[is_first], return_inverse=True)
        index_of = np.array([indices.setdefault(split.classes[label], len(indices)) for label in present.tolist()])
        return PackedSplit(
            truth=dataset.split_digests[split.name],
            epoch=split.epoch,
            views=list(split.videos) if model.has_views else None,
            adjustments=[PackedAdjustment(*adjustment) for adjustment in split.adjustments],
            sizes=np.bincount(overlay.video[is_first]).tolist(),
            labels=index_of[labels].tolist(),
            ends=overlay.ends()[np.roll(is_first, -1)].tolist(),
        )

    seeds = [
        PackedSeed(
            seed.name,
            None if seed.gain is None else {**seed.gain},
            {each.name: packed_split(each) for each in seed.splits},
        )
        for seed in model.seeds
    ]
    return PackedDataset(model.select, model.selected_under, model.validated_on_test, list(indices), seeds)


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
    """Name the splits and seeds that only the earlier dataset has."""
    new_seeds = [each.seed for each in new.seeds]
    splits = [name for name in earlier.seeds[0].splits if name not in new.seeds[0].splits]
    seeds = [each.seed for each in earlier.seeds if each.seed not in (None, *new_seeds)]
    return " and ".join(f"{kind} {listed(names)}" for kind, names in (("split", splits), ("seed", seeds)) if names)
