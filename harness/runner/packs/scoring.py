"""A model whose path is a pack. It needs no task: a pack is scored in the time that a worker takes to get one."""

import math
import os
from dataclasses import fields
from pathlib import Path

from harness.config.model import COMMON_KEYS, Entry, Model
from harness.config.source import PLACEHOLDER, fill
from harness.errors import BadFile, Log
from harness.inputs.dataset.truth import Truth
from harness.inputs.predictions import ModelInput
from harness.results.citation import Citation
from harness.results.tree import ModelResult, SeedResult
from harness.runner.packs.format import Pack, PackedDataset, PackedSeed, check_seeds, damaged, is_pack_file, read_pack
from harness.runner.packs.reading import PackReader, foreign_class
from harness.runner.plans import model_result
from harness.runner.task import Part, scored_part
from harness.scoring.scorer import Scorer
from harness.wording import listed, quoted


def is_pack(entry: Entry) -> bool:
    return is_pack_file(_file(entry))


def _file(entry: Entry) -> Path:
    return entry.folder / os.path.expanduser(fill(entry.model.path, {"dataset": entry.dataset}))


class PackScorer:
    """Scores entries in the benchmark's order, so each pack is read once and only one is held."""

    def __init__(self, log: Log, *, keep_overlays: bool) -> None:
        self._log, self._keep_overlays = log, keep_overlays
        self._held: dict[Path, Pack] = {}
        self._unused: dict[str, tuple[Path, str]] = {}  # by model: its file, and what that holds
        self._used: set[str] = set()

    def score(self, entry: Entry, truth: Truth, scorer: Scorer, reproduces: Citation | None) -> ModelResult | None:
        """None after a problem, and where the pack lacks the dataset."""
        file, log = _file(entry), self._log.about(entry.scope)
        try:
            _check_keys(entry.model)
            if file not in self._held:
                self._held = {file: read_pack(file)}
            pack = self._held[file]
            _check_family(pack, scorer)
            packed = _dataset_in(pack, truth)
            splits = [name for name in truth.splits if name in entry.model.splits]
            splits = [name for name in splits if packed and name in packed.seeds[0].splits]
            if packed is None or not splits:
                self._unused[entry.name] = file, _contents(pack, truth)
                return None
            self._used.add(entry.name)
            check_seeds(packed)
            if truth.failed:
                return None
            reader = PackReader(packed, truth, ModelInput.of(entry, truth, has_clusters=pack.clusters), str(file))
            seeds = [self._seed(seed, splits, reader, scorer, log) for seed in packed.seeds]
            if len({tuple(split.videos for split in seed.splits) for seed in seeds}) > 1 and not log.failed:
                raise damaged("its seeds have different views")
        except BadFile as fault:
            self._log.about(f'model "{entry.name}"').bad_file(file, fault)
            return None
        if log.failed:
            return None
        return model_result(
            entry,
            truth,
            scorer,
            seeds,
            log,
            reproduces=reproduces,
            select=packed.select,
            validated_on_test=packed.validated_on_test,
            has_views=packed.seeds[0].splits[splits[0]].views is not None,
            packed_under=packed.selected_under,
        )

    def tell_of_unused(self, *, is_fatal: bool) -> None:
        for name, (file, held) in self._unused.items():
            if name not in self._used:
                log, text = self._log.about(f'model "{name}"'), f"holds none of these datasets and splits, only {held}."
                (log.error if is_fatal else log.warn)(str(file), f"{text} Name one of those, or leave the model out.")

    def _seed(self, seed: PackedSeed, names: list[str], reader: PackReader, scorer: Scorer, log: Log) -> SeedResult:
        splits = []
        for name in names:
            packed, part = seed.splits[name], Part(reader.truth.splits[name], keeps_overlay=self._keep_overlays)
            predictions = reader.predictions(packed, part.truth, log)
            result, _, doubt = scored_part(predictions, part, reader.given, scorer, packed.epoch, log)
            splits += [result] if result else []
            if doubt:
                log.error(f"split {name}", doubt, "order")
        # The gain is a mean over all splits, of the labels as they were packed.
        if not seed.gain or len(names) < len(seed.splits) or reader.given.entry.model.postprocess:
            return SeedResult(seed.seed, splits)
        gain = {name: math.nan if gain is None else gain for name, gain in seed.gain.items()}
        return SeedResult(seed.seed, splits, gain=gain)


def _dataset_in(pack: Pack, truth: Truth) -> PackedDataset | None:
    """By its name, or else by its truth: a dataset that only merges or ignores classes has the same one."""
    if truth.dataset.name in pack.datasets:
        return pack.datasets[truth.dataset.name]
    fitting = (packed for packed in pack.datasets.values() if _has_truth(packed, truth))
    return next((packed for packed in fitting if pack.clusters or not foreign_class(packed, truth)), None)


def _has_truth(packed: PackedDataset, truth: Truth) -> bool:
    return any(truth.digests.get(name) == split.truth for name, split in packed.seeds[0].splits.items())


def _contents(pack: Pack, truth: Truth) -> str:
    def described(name: str, packed: PackedDataset) -> str:
        foreign = not pack.clusters and _has_truth(packed, truth) and foreign_class(packed, truth)
        why = f", with the class {quoted(foreign)}, which {truth.dataset.name} lacks" if foreign else ""
        return f"{name} (split {listed(packed.seeds[0].splits)}){why}"

    return listed(described(name, packed) for name, packed in pack.datasets.items())


def _check_keys(model: Model) -> None:
    default = Model()
    keys = [each.name for each in fields(Model) if getattr(model, each.name) != getattr(default, each.name)]
    if others := [f"`{key}`" for key in keys if key not in ("path", *COMMON_KEYS)]:
        raise BadFile("pack", f"is a pack, which was read and chosen when it was made. Remove {listed(others)}.")
    if others := [f"{{{name}}}" for name in PLACEHOLDER.findall(model.path) if name != "dataset"]:
        raise BadFile("pack", f"a pack holds all of a model's splits and seeds. Remove {listed(others)} from its path.")


def _check_family(pack: Pack, scorer: Scorer) -> None:
    if pack.clusters and not scorer.protocol.has_clusters:
        raise BadFile("pack", "holds clusters. Choose an unsupervised protocol, such as `cte` or `asot`.")
    if scorer.protocol.has_clusters and not pack.clusters:
        raise BadFile("pack", f"holds classes, but {scorer.protocol.name} is a protocol for clusters. Choose another.")
