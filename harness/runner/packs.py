"""A model whose path is a pack. It needs no task: a pack is scored in the time that a worker takes to get one."""

import math
import os
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

from harness.adjustments import Adjustment
from harness.config.model import RULES, Entry, Model
from harness.config.source import PLACEHOLDER, fill
from harness.inputs.dataset.truth import Truth
from harness.inputs.pack import damaged, read_pack, unpacked
from harness.problems import BadFile, Log, listed
from harness.results.citation import Citation
from harness.results.pack import ENDING, Pack, PackedDataset, PackedSeed
from harness.results.tree import ModelResult, SeedResult, SplitResult
from harness.scoring.scorer import Scorer, Scores
from harness.scoring.selection import BEST_RULES

_KEYS = ("path", "title", "latex", "tags", "splits", "reproduces")  # the others say how to read files


def is_pack(entry: Entry) -> bool:
    return entry.model.path.lower().endswith(ENDING)


class PackScorer:
    """Scores entries in the benchmark's order, so each pack is read once and only one is held."""

    def __init__(self, log: Log, *, keep_overlays: bool) -> None:
        self._log, self._keep_overlays = log, keep_overlays
        self._held: dict[Path, Pack] = {}
        self._unused: dict[str, tuple[Path, str]] = {}  # by model: its file, and what that holds
        self._used: set[str] = set()

    def score(self, entry: Entry, truth: Truth, scorer: Scorer, reproduces: Citation | None) -> ModelResult | None:
        """None after a problem, and where the pack lacks the dataset."""
        file = entry.folder / os.path.expanduser(fill(entry.model.path, {"dataset": entry.dataset}))
        try:
            _check_keys(entry.model)
            if file not in self._held:
                self._held = {file: read_pack(file)}
            pack = self._held[file]
            _check_family(pack, scorer)
            packed = _dataset_in(pack, truth)
            names = [name for name in entry.model.splits if packed and name in packed.seeds[0].splits]
            if packed is None or not names:
                held = listed(f"{name} (split {listed(own.seeds[0].splits)})" for name, own in pack.datasets.items())
                self._unused[entry.name] = file, held
                return None
            self._used.add(entry.name)
            _check_seeds(packed)
            if truth.failed:
                return None
            names = [name for name in truth.splits if name in names]
            seeds = [self._seed(seed, names, packed, truth, scorer) for seed in packed.seeds]
            if len({tuple(split.videos for split in seed.splits) for seed in seeds}) > 1:
                raise damaged("its seeds have different views")
        except BadFile as fault:
            self._log.about(f'model "{entry.name}"').bad_file(file, fault)
            return None
        return ModelResult(
            name=entry.name,
            title=entry.model.title,
            scorer=scorer,
            seeds=seeds,
            complete=len(names) == len(truth.splits),
            select=packed.select,
            validated_on_test=packed.validated_on_test,
            reproduces=reproduces,
            latex=entry.model.latex,
            tags=entry.model.tags,
            packed_under=packed.selected_under,
            has_views=packed.seeds[0].splits[names[0]].views is not None,
            varied_from=entry.varied_from,
        )

    def tell_of_unused(self, *, is_fatal: bool) -> None:
        for name, (file, held) in self._unused.items():
            if name not in self._used:
                log, text = self._log.about(f'model "{name}"'), f"holds none of these datasets and splits, only {held}."
                (log.error if is_fatal else log.warn)(str(file), f"{text} Name one of those, or leave the model out.")

    def _seed(
        self, seed: PackedSeed, names: list[str], packed: PackedDataset, truth: Truth, scorer: Scorer
    ) -> SeedResult:
        splits = []
        for name in names:
            own, has_clusters = seed.splits[name], scorer.protocol.has_clusters
            split, overlay, classes = unpacked(
                own, packed.classes, truth.splits[name], truth, has_clusters=has_clusters
            )
            adjustments = [Adjustment(each.kind, each.frames, each.setting, each.videos) for each in own.adjustments]
            kept = overlay.compact() if self._keep_overlays else None
            splits.append(SplitResult(name, own.epoch, split.videos, scorer.count(overlay), classes, kept, adjustments))
        is_whole = len(names) == len(seed.splits)  # the gain is a mean over all of them
        return SeedResult(seed.seed, splits, gain=_gain(seed.gain) if seed.gain and is_whole else None)


def _gain(packed: Mapping[str, float | None]) -> Scores:
    return {name: math.nan if gain is None else gain for name, gain in packed.items()}


def _dataset_in(pack: Pack, truth: Truth) -> PackedDataset | None:
    """By its name, or else by its truth: a dataset that only merges or ignores classes has the same one."""
    if truth.dataset.name in pack.datasets:
        return pack.datasets[truth.dataset.name]
    for packed in pack.datasets.values():
        if any(truth.digests.get(name) == split.truth for name, split in packed.seeds[0].splits.items()):
            return packed
    return None


def _check_keys(model: Model) -> None:
    default = Model()
    keys = [each.name for each in fields(Model) if getattr(model, each.name) != getattr(default, each.name)]
    if others := [f"`{key}`" for key in keys if key not in _KEYS]:
        raise BadFile("pack", f"is a pack, which was read and chosen when it was made. Remove {listed(others)}.")
    if others := [f"{{{name}}}" for name in PLACEHOLDER.findall(model.path) if name != "dataset"]:
        raise BadFile("pack", f"a pack holds all of a model's splits and seeds. Remove {listed(others)} from its path.")


def _check_family(pack: Pack, scorer: Scorer) -> None:
    if pack.clusters and not scorer.protocol.has_clusters:
        raise BadFile("pack", "holds clusters. Choose an unsupervised protocol, such as `cte` or `asot`.")
    if scorer.protocol.has_clusters and not pack.clusters:
        raise BadFile("pack", f"holds classes, but {scorer.protocol.name} is a protocol for clusters. Choose another.")


def _check_seeds(packed: PackedDataset) -> None:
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
