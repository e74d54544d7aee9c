"""A pack's file: one model's predicted segments, as they are read and written. docs/packs.md has the format."""

import os
import re
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from harness import limits
from harness.config.model import RULES
from harness.errors import BadFile, InputError, Log
from harness.files import noting_reads, open_binary, read_text
from harness.results.adjustments import Kind
from harness.results.benchmark_result import BenchmarkResult
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.overlay import changes
from harness.scoring.scorer import BEST_RULES
from harness.version import __version__
from harness.wording import listed, quoted

FORMAT = 1
ENDING = ".pack.json"
_PACK_START = re.compile(rb'"clusters"\s*:\s*(?:true|false)\s*,\s*"datasets"\s*:\s*\{')

Name = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f]+\Z", max_length=1000)]
Whole = Annotated[int, Meta(ge=0, le=2**53)]
Positive = Annotated[int, Meta(ge=1, le=2**31)]
_REMEDY = "Choose another --output, or move that file away."


class PackedAdjustment(Struct):
    kind: Kind
    frames: Whole
    setting: Annotated[str, Meta(max_length=1000)]
    videos: Whole


class PackedSplit(Struct):
    truth: Name  # the digest of this split's true labels and videos
    epoch: Whole | None
    views: list[Name] | None  # each <video>/<view>; otherwise the videos are the truth's, in the order of their names
    adjustments: list[PackedAdjustment]
    sizes: list[Positive]  # each video's number of segments
    labels: list[Whole]  # indices in `classes`
    ends: list[Positive]  # exclusive, from the start of each video


class PackedSeed(Struct):
    seed: Name | None
    gain: dict[Name, Annotated[float, Meta(ge=-1000, le=1000)] | None] | None
    splits: Annotated[dict[Name, PackedSplit], Meta(min_length=1)]


class PackedDataset(Struct):
    select: Name
    selected_under: Name  # a protocol
    validated_on_test: bool
    classes: list[Name]
    seeds: Annotated[list[PackedSeed], Meta(min_length=1)]


class Pack(Struct):
    format: int
    version: Name
    model: Name
    clusters: bool  # whether `classes` are clusters' ids
    datasets: Annotated[dict[Name, PackedDataset], Meta(min_length=1)]


class _Header(msgspec.Struct):
    format: int


def is_pack_file(path: str | os.PathLike[str]) -> bool:
    """Recognise a pack by its name, or else by its first bytes: a browser may save one as `x.pack (1).json`."""
    if os.fspath(path).lower().endswith(ENDING):
        return True
    if not os.path.isfile(path):
        return False
    try:
        with open_binary(path) as file:
            return _PACK_START.search(file.read(8192)) is not None
    except OSError:  # whatever reads it next says why
        return False


def read_pack(path: str | os.PathLike[str]) -> Pack:
    text = read_text(path, limits.PACK_BYTES)
    try:
        if (found := msgspec.json.decode(text, type=_Header).format) > FORMAT:
            remedy = f"tas-harness {__version__} reads format {FORMAT}: upgrade it."
            raise BadFile("pack", f"is a pack of format {found}, from a later release. {remedy}")
        if found != FORMAT:
            raise damaged(f"there is no format {found}")
        return msgspec.json.decode(text, type=Pack)
    except (msgspec.DecodeError, RecursionError) as error:
        raise damaged(str(error)[:200]) from None


def damaged(cause: str) -> BadFile:
    return BadFile("pack", f"is not a whole pack ({cause}). Get it again, or make it anew with `tas-harness pack`.")


def check_seeds(packed: PackedDataset) -> None:
    """Refuse a dataset whose seeds, epochs and gains contradict each other."""
    seeds, select = packed.seeds, packed.select
    names = [seed.seed for seed in seeds]
    if len(set(names)) < len(names) or (None in names and len(names) > 1):
        raise damaged("its seeds lack names of their own")
    if any(seed.splits.keys() != seeds[0].splits.keys() for seed in seeds):
        raise damaged("its seeds have different splits")
    has_epochs = {split.epoch is not None for seed in seeds for split in seed.splits.values()}
    gains = {tuple(seed.gain or ()) for seed in seeds}
    is_rule = select in RULES or select.isdecimal()
    if not is_rule or len(has_epochs) > 1 or len(gains) > 1 or (select != "last" and has_epochs != {True}):
        raise damaged("its `select`, epochs and gains do not fit each other")
    if gains != {()} and select not in BEST_RULES:
        raise damaged("it has a gain, but chose no epoch")


def pack_bytes(results: BenchmarkResult, name: str, file: Path) -> bytes:
    """Pack the model of this name, with what `file` already holds. A pack only grows: it may be a run's last copy."""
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
