"""Packs, each one model's predicted segments in a file: the format of docs/packs.md, writing one, and scoring one."""

import math
import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace
from itertools import product
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import astuple

from harness import limits
from harness.config.model import COMMON_KEYS, RULES, Entry, Model
from harness.config.source import PLACEHOLDER, fill
from harness.errors import BadFile, InputError, Log
from harness.files import noting_reads, open_binary, read_text
from harness.inputs.dataset.truth import Split, Truth
from harness.inputs.fit import check_work
from harness.inputs.labels import Labels
from harness.inputs.predictions import ModelInput, postprocess_and_check
from harness.results.benchmark_result import BenchmarkResult
from harness.results.tree import (
    GAP_KINDS,
    Adjustment,
    Citation,
    DatasetResult,
    Kind,
    ModelResult,
    SeedResult,
    SplitResult,
)
from harness.runner.plans import Part, model_result, scored_part
from harness.scoring.overlay import changes
from harness.scoring.scorer import BEST_RULES, Scorer
from harness.scoring.segments import Batch
from harness.version import __version__
from harness.wording import listed, quoted

FORMAT = 1
ENDING = ".pack.json"
_PACK_START = re.compile(rb'"clusters"\s*:\s*(?:true|false)\s*,\s*"datasets"\s*:\s*\{')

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


class _Header(Struct):
    format: Positive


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
            raise BadFile("pack", f"is a pack of format {found}, from a later release. Upgrade tas-harness.")
        return msgspec.json.decode(text, type=Pack)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(str(error)[:200]) from None


def _damaged(cause: str) -> BadFile:
    return BadFile("pack", f"is not a whole pack ({cause}). Get it again, or make it anew with `tas-harness pack`.")


def _check_seeds(packed: PackedDataset) -> None:
    """Refuse a dataset whose seeds, epochs and gains contradict each other."""
    seeds, select = packed.seeds, packed.select
    names = [seed.seed for seed in seeds]
    if len(set(names)) < len(names) or (None in names and len(names) > 1):
        raise _damaged("its seeds lack names of their own")
    if any(seed.splits.keys() != seeds[0].splits.keys() for seed in seeds):
        raise _damaged("its seeds have different splits")
    has_epochs = {split.epoch is not None for seed in seeds for split in seed.splits.values()}
    gains = {tuple(seed.gain or ()) for seed in seeds}
    is_rule = select in RULES or select.isdecimal()
    if not is_rule or len(has_epochs) > 1 or len(gains) > 1 or (select != "last" and has_epochs != {True}):
        raise _damaged("its `select`, epochs and gains do not fit each other")
    if gains != {()} and select not in BEST_RULES:
        raise _damaged("it has a gain, but chose no epoch")


def pack_bytes(results: BenchmarkResult, name: str, file: Path) -> bytes:
    """Pack the model of this name, with what `file` already holds. A pack only grows: it may be a run's last copy."""
    datasets = {
        dataset.name: _packed_dataset(dataset, model) for dataset, model in results.models() if model.name == name
    }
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


def _packed_dataset(dataset: DatasetResult, model: ModelResult) -> PackedDataset:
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
            {split.name: packed_split(split) for split in seed.splits},
        )
        for seed in model.seeds
    ]
    return PackedDataset(model.select, model.selected_under, model.validated_on_test, list(indices), seeds)


def _with_earlier_datasets(pack: Pack, file: Path) -> dict[str, PackedDataset]:
    remedy = "Nothing was written. Choose another --output, or move that file away."
    earlier = None
    with suppress(BadFile), noting_reads(Log()):  # it is read to be kept, not to be scored
        earlier = read_pack(file)
    if earlier is None or (earlier.model, earlier.clusters) != (pack.model, pack.clusters):
        kind = "clusters" if pack.clusters else "classes"
        raise InputError(f"{file}: is not a pack to which the {kind} of {quoted(pack.model)} can be added. {remedy}")
    for name, dataset in pack.datasets.items():
        held = _splits_and_seeds(earlier.datasets[name]) if name in earlier.datasets else []
        if lost := [part for part in held if part not in _splits_and_seeds(dataset)]:
            raise InputError(f"{file}: holds {listed(lost)} of {name}, which this run lacks. {remedy}")
    return earlier.datasets | pack.datasets


def _splits_and_seeds(packed: PackedDataset) -> list[str]:
    splits = [f"split {name}" for name in packed.seeds[0].splits]
    return splits + [f"seed {seed.seed}" for seed in packed.seeds if seed.seed is not None]


def is_pack(entry: Entry) -> bool:
    return is_pack_file(_file(entry))


def _file(entry: Entry) -> Path:
    return entry.folder / os.path.expanduser(fill(entry.model.path, {"dataset": entry.dataset}))


class PackScorer:
    """Scores packs in this process, which takes less time than sending them to a worker would.

    It gets the entries in the benchmark's order, so each pack is read once and only one is held.
    """

    def __init__(self, log: Log, *, keep_overlays: bool) -> None:
        self._log, self._keep_overlays = log, keep_overlays
        self._held: dict[Path, Pack] = {}
        self._unused: dict[str, tuple[Path, str]] = {}  # by model: its file, and what that holds
        self._used: set[str] = set()

    def score(self, entry: Entry, truth: Truth, scorer: Scorer, reproduces: Citation | None) -> ModelResult | None:
        """Score one dataset of a pack. Return None after a problem, and where the pack lacks the dataset."""
        try:
            return self._score(entry, truth, scorer, reproduces)
        except BadFile as fault:
            self._log.about(f'model "{entry.name}"').bad_file(_file(entry), fault)
            return None

    def tell_of_unused(self, *, is_fatal: bool) -> None:
        """Name the packs that gave no row at all."""
        for name, (file, held) in self._unused.items():
            if name not in self._used:
                log, text = self._log.about(f'model "{name}"'), f"holds none of these datasets and splits, only {held}."
                (log.error if is_fatal else log.warn)(str(file), f"{text} Name one of those, or leave the model out.")

    def _score(self, entry: Entry, truth: Truth, scorer: Scorer, reproduces: Citation | None) -> ModelResult | None:
        file, log = _file(entry), self._log.about(entry.scope)
        _check_keys(entry.model)
        if file not in self._held:
            self._held = {file: read_pack(file)}
        pack = self._held[file]
        if pack.clusters != scorer.protocol.has_clusters:
            held, remedy = ("clusters", "an unsupervised") if pack.clusters else ("classes", "a supervised")
            raise BadFile("pack", f"holds {held}. Choose {remedy} protocol: see `tas-harness list protocols`.")
        packed = _dataset_in(pack, truth)
        packed_splits = packed.seeds[0].splits if packed else {}
        splits = [name for name in truth.splits if name in entry.model.splits and name in packed_splits]
        if packed is None or not splits:
            contents = (f"{name} (split {listed(dataset.seeds[0].splits)})" for name, dataset in pack.datasets.items())
            self._unused[entry.name] = file, listed(contents)
            return None
        self._used.add(entry.name)
        _check_seeds(packed)
        if truth.failed:
            return None

        _check_truth(packed, splits, truth, has_clusters=pack.clusters)
        model = ModelInput.of(entry, truth, has_clusters=pack.clusters)
        numbers, classes = _class_numbers(packed, () if pack.clusters else truth.classes)

        def score_split(packed_split: PackedSplit, name: str) -> SplitResult | None:
            """Turn a packed split into predictions, which then go the way of those from files."""
            part, views = Part(truth.splits[name], keeps_overlay=self._keep_overlays), packed_split.views
            split = part.truth if views is None else _with_views(part.truth, views)
            predicted = _segments(packed_split, numbers, split.segments, f"split {name} of {entry.dataset}")
            adjustments = [Adjustment(*astuple(adjustment)) for adjustment in packed_split.adjustments]
            predictions = postprocess_and_check(
                predicted, classes, adjustments, split, model, str(file), log, has_views=views is not None
            )
            outcome = scored_part(predictions, part, model, scorer, packed_split.epoch, log)
            outcome.tell_doubt(log)
            return outcome.result

        seeds = []
        for seed in packed.seeds:
            results = [result for name in splits if (result := score_split(seed.splits[name], name))]
            # The gain is a mean over all splits, of the labels as they were packed.
            gain_holds = len(splits) == len(seed.splits) and not entry.model.postprocess
            gain = {name: math.nan if gain is None else gain for name, gain in (seed.gain or {}).items()}
            seeds.append(SeedResult(seed.seed, results, gain=gain if gain and gain_holds else None))
        if log.failed:
            return None
        if len({tuple(split.videos for split in seed.splits) for seed in seeds}) > 1:
            raise _damaged("its seeds have different views")
        return model_result(
            entry,
            truth,
            scorer,
            seeds,
            log,
            reproduces=reproduces,
            select=packed.select,
            validated_on_test=packed.validated_on_test,
            has_views=packed_splits[splits[0]].views is not None,
            packed_under=packed.selected_under,
        )


def _class_numbers(packed: PackedDataset, known: Sequence[str]) -> tuple[list[int], Sequence[str]]:
    """Return the number of each packed class, and the classes' names by number, which begin with the known ones."""
    labels = Labels(known)
    numbers = [labels.class_of_name(name) for name in packed.classes]
    if twice := [labels.classes[number] for number, count in Counter(numbers).items() if count > 1]:
        raise _damaged(f"it names the class {quoted(twice[0])} twice")
    return numbers, labels.classes


def _dataset_in(pack: Pack, truth: Truth) -> PackedDataset | None:
    """Find the dataset by its name, or else by its truth, which merging or ignoring classes does not change."""
    if truth.dataset.name in pack.datasets:
        return pack.datasets[truth.dataset.name]
    for packed in pack.datasets.values():
        has_truth = any(truth.digests.get(name) == split.truth for name, split in packed.seeds[0].splits.items())
        if has_truth and (pack.clusters or not _foreign_class(packed, truth)):
            return packed
    return None


def _foreign_class(packed: PackedDataset, truth: Truth) -> str | None:
    """Find a predicted class that the dataset's mapping rules out. The class that filled gaps need not be in it."""
    if truth.mapping is None or set(packed.classes) <= set(truth.classes):
        return None
    splits = (split for seed in packed.seeds for split in seed.splits.values())
    fillers = {
        adjustment.setting for split in splits for adjustment in split.adjustments if adjustment.kind in GAP_KINDS
    }
    labels = Labels(truth.classes)
    return next((name for name in packed.classes if name not in fillers and not labels.is_known(name)), None)


def _check_keys(model: Model) -> None:
    default = Model()
    keys = [field.name for field in fields(Model) if getattr(model, field.name) != getattr(default, field.name)]
    others = [f"`{key}`" for key in keys if key not in ("path", *COMMON_KEYS)]
    others += [f"{{{name}}}" for name in PLACEHOLDER.findall(model.path) if name != "dataset"]
    if others:
        raise BadFile("pack", f"is a pack, which holds all splits and seeds, already read. Remove {listed(others)}.")


def _check_truth(packed: PackedDataset, splits: list[str], truth: Truth, *, has_clusters: bool) -> None:
    """Refuse a pack that was made on other labels or classes than these."""
    for seed, name in product(packed.seeds, splits):
        if seed.splits[name].truth != truth.digests[name]:
            raise BadFile(
                "truth",
                f"was made on another truth for split {name} of {truth.dataset.name}: its digest is "
                f"{quoted(seed.splits[name].truth)}, and that of these labels {truth.digests[name]}. "
                "Score it on its author's copy of the labels and the split's videos, or pack the model again.",
            )
    if not has_clusters and (foreign := _foreign_class(packed, truth)):
        text = f"has the class {quoted(foreign)}, which {truth.dataset.name} lacks."
        raise BadFile("label", f"{text} Score it with the dataset file that it was made with, and its `merge`.")


def _with_views(split: Split, views: list[str]) -> Split:
    indices = {video: index for index, video in enumerate(split.videos)}
    videos = [view.rpartition("/")[0] for view in views]
    if set(videos) != set(indices) or len(set(views)) < len(views):
        raise _damaged(f"its views are not those of the videos in split {split.name}")
    return split.repeated({view: indices[video] for view, video in zip(views, videos, strict=True)})


def _segments(packed: PackedSplit, class_numbers: list[int], truth: Batch, place: str) -> Batch:
    """Return a split's segments, if they are whole and fit the truth's videos."""
    segments = sum(packed.sizes)
    if len(packed.sizes) != len(truth.sizes) or len(packed.labels) != segments or len(packed.ends) != segments:
        raise _damaged(f"in {place}, its sizes, labels and ends do not fit each other and the videos")
    columns = (packed.labels, packed.ends, packed.sizes)
    predicted = Batch(*(np.fromiter(column, np.int64, len(column)) for column in columns))
    if predicted.labels.max() >= len(class_numbers):
        raise _damaged(f"in {place}, the id {predicted.labels.max()} lies past its {len(class_numbers)} classes")
    if predicted.lengths.min() < 1:
        raise _damaged(f"in {place}, a video's ends do not rise")
    surplus = predicted.frames - truth.frames
    kept = sum(adjustment.frames for adjustment in packed.adjustments if adjustment.kind in ("kept", "half-rate"))
    if surplus.min() < 0 or surplus.sum() != kept:
        raise _damaged(f"in {place}, a video does not end where its truth does")
    hardest = int((predicted.sizes * truth.sizes).argmax())
    check_work(truth.sizes.item(hardest), predicted.sizes.item(hardest))
    return replace(predicted, labels=np.array(class_numbers, np.int64)[predicted.labels])
