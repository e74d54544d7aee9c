"""A pack: one model's predicted segments, as they are stored. docs/packs.md describes the format."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from harness.results.adjustments import Kind
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.overlay import changes
from harness.version import __version__

FORMAT = 1
ENDING = ".pack.json"

Name = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f]+\Z", max_length=1000)]
Whole = Annotated[int, Meta(ge=0, le=2**53)]
Positive = Annotated[int, Meta(ge=1, le=2**31)]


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
    labels: list[Whole]  # places in `classes`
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


def packed(name: str, results: Sequence[tuple[DatasetResult, ModelResult]]) -> Pack:
    """`results` holds one model's, on each of its datasets."""
    datasets = {dataset.name: _dataset(dataset, model) for dataset, model in results}
    clusters = results[0][1].scorer.protocol.has_clusters
    return Pack(FORMAT, __version__, name, clusters, datasets)


def encoded(pack: Pack) -> bytes:
    return msgspec.json.encode(pack) + b"\n"


def _dataset(dataset: DatasetResult, model: ModelResult) -> PackedDataset:
    places: dict[str, int] = {}  # only the classes that were predicted

    def packed_split(split: SplitResult) -> PackedSplit:
        overlay = split.overlay
        is_first = changes(overlay.video, overlay.predicted)
        present, labels = np.unique(overlay.predicted[is_first], return_inverse=True)
        own = np.array([places.setdefault(split.classes[label], len(places)) for label in present.tolist()])
        return PackedSplit(
            truth=dataset.split_digests[split.name],
            epoch=split.epoch,
            views=list(split.videos) if model.has_views else None,
            adjustments=[PackedAdjustment(*adjustment) for adjustment in split.adjustments],
            sizes=np.bincount(overlay.video[is_first]).tolist(),
            labels=own[labels].tolist(),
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
    return PackedDataset(model.select, model.selected_under, model.validated_on_test, list(places), seeds)
