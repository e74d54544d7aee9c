"""A dataset's labels, each file read once."""

import hashlib
import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.config import bundled
from harness.config.dataset import ONLY_SPLIT, Dataset, Lists
from harness.inputs.cells import number
from harness.inputs.formats import read_segments
from harness.inputs.labels import TABLE_REMEDY, Labels
from harness.inputs.locate import Locator
from harness.inputs.mapping import ClassMap, read_mapping
from harness.inputs.reading import Reading
from harness.inputs.roles import scheme_of
from harness.inputs.splits import read_split
from harness.problems import BadFile, Log, counted, listed, quoted
from harness.scoring.protocol import Scheme
from harness.scoring.segments import Batch, Segments


@dataclass(frozen=True)
class Split:
    name: str
    videos: tuple[str, ...]
    files: tuple[str, ...]
    segments: Batch


@dataclass(frozen=True)
class Truth:
    dataset: Dataset
    mapping: ClassMap | None
    classes: tuple[str, ...]
    scheme: Scheme
    splits: dict[str, Split]
    validation: dict[str, Split]
    size: dict[str, int]  # videos, frames and classes
    adjusted: Counter[tuple[str, str]]

    def digest(self) -> str:
        """Of the decoded labels and the splits' members: the same whatever the files' format, order or ids."""
        digest = hashlib.sha256()
        for name, split in sorted(self.splits.items()):
            batch = split.segments
            names = [self.classes[label] for label in batch.labels.tolist()]
            digest.update(json.dumps([name, split.videos, batch.sizes.tolist(), batch.ends.tolist(), names]).encode())
        return digest.hexdigest()[:10]


def read_truth(dataset: Dataset, folder: Path, log: Log) -> Truth | None:
    """What could be read, so that predictions can be checked against it even after a problem."""
    if not os.path.isdir(folder):
        log.error(str(folder), _no_folder(dataset), "absent")
        return None
    mapping = None
    if dataset.mapping:
        try:
            mapping = read_mapping(folder / os.path.expanduser(dataset.mapping), names_may_repeat=False)
        except BadFile as fault:
            log.bad_file(folder / dataset.mapping, fault)
            return None
    source = dataset.ground_truth
    names = list(mapping.names.values()) if mapping else []
    labels = Labels(names, mapping, is_open=mapping is None, written_as=source.labels, is_truth=True)
    files = _Files(dataset, folder, Reading(source, labels, dataset.fps, log))
    splits = files.splits(dataset.splits) if dataset.splits else files.only_split()
    adjusted, tested = files.reading.adjusted.copy(), dict(files.segments)
    size = {
        "videos": len({video for split in splits.values() for video in split.videos}),
        "frames": sum(_frames_by_video(splits.values()).values()),
        "classes": len(names or labels.classes),
    }
    validation = files.splits(dataset.validation)
    if source.gaps is not None:
        labels.named(source.gaps)

    # A class may seem to be lacking only because its file could not be read.
    scheme = scheme_of(dataset, labels, "", Log() if log.failed and mapping is None else log)
    truth = Truth(dataset, mapping, tuple(labels.classes), scheme, splits, validation, size, adjusted)
    if not log.failed:
        _warn_of_doubts(truth, tested, str(folder), log)
    return truth


class _Files:
    def __init__(self, dataset: Dataset, folder: Path, reading: Reading) -> None:
        self.dataset, self.folder, self.reading, self.log = dataset, folder, reading, reading.log
        self.segments: dict[str, Segments] = {}

    def splits(self, lists: Lists) -> dict[str, Split]:
        splits = {}
        for name, given in lists.items():
            if locator := self._locator(name):
                splits[name] = self._read(name, read_split(name, given, self.folder, locator, self.log), locator)
        return splits

    def only_split(self) -> dict[str, Split]:
        locator = self._locator(ONLY_SPLIT)
        if locator is None:
            return {}
        videos = locator.videos()
        if not videos:
            self.log.error(locator.shown, "no file fits this path. Correct the dataset's `ground_truth`.")
        return {ONLY_SPLIT: self._read(ONLY_SPLIT, videos, locator)}

    def _locator(self, split: str) -> Locator | None:
        locator = Locator(self.folder, self.dataset.ground_truth.path, {"dataset": self.dataset.name, "split": split})
        if not locator.exists:
            self.log.error(locator.folder, _no_folder(self.dataset), "absent")
            return None
        return locator

    def _read(self, name: str, videos: list[str], locator: Locator) -> Split:
        files = {}
        for video in videos:
            path = locator.folder
            try:
                self.reading.path = path = locator.find(video) or path
                if path not in self.segments:
                    self.segments[path] = read_segments(path, self.reading)
                files[video] = path
            except BadFile as fault:
                self.log.bad_file(path, fault)
        return Split(
            name, tuple(files), tuple(files.values()), Batch.of([self.segments[path] for path in files.values()])
        )


def _frames_by_video(splits: Iterable[Split]) -> dict[str, int]:
    return {
        video: frames
        for split in splits
        for video, frames in zip(split.videos, split.segments.frames.tolist(), strict=True)
    }


def _no_folder(dataset: Dataset) -> str:
    lists = [given for given in dataset.splits.values() if isinstance(given, str)]
    layout = ", ".join(filter(None, [dataset.ground_truth.path, dataset.mapping, *lists[:1]]))
    text = f"there is no such folder. The folder of {dataset.name} should hold {layout}. "
    if dataset.root or dataset.name not in bundled.names("dataset"):
        return text + "Correct the dataset's `root`, or give --root or --data."
    return text + (
        f"That is the layout of the data.zip that comes with MS-TCN: get it with `tas-harness fetch {dataset.name}`, "
        "or point --data or --root at your copy."
    )


def _warn_of_doubts(truth: Truth, tested: dict[str, Segments], place: str, log: Log) -> None:
    for key, expected in vars(truth.dataset.expect).items():
        if expected is not None and truth.size[key] != expected:
            text = f"this copy has {truth.size[key]:,} {key}, but `expect` says {expected:,}."
            log.warn(place, f"{text} Its scores may not compare with published ones.")

    splits_of: dict[str, list[str]] = {}
    for split in truth.splits.values():
        for video in split.videos:
            splits_of.setdefault(video, []).append(split.name)
    if repeated := [f"{video} ({', '.join(names)})" for video, names in splits_of.items() if len(names) > 1]:
        text = f"more than one test split holds {counted(len(repeated), 'video')}: {listed(repeated)}."
        log.warn(place, f"{text} Each counts in all of its splits: check the lists.")

    if truth.scheme.ignore:
        for path, segments in tested.items():
            if np.isin(segments.labels, truth.scheme.ignore).all():
                log.warn(path, "every frame is ignored, so its Edit counts as 100. Take it off the list.", "ignored")

    if truth.mapping is None:
        names = [truth.classes[label] for label in dict.fromkeys(truth.scheme.merged or range(len(truth.classes)))]
        spellings = Counter(map(_bare, names))
        if twins := [quoted(name) for name in names if spellings[_bare(name)] > 1]:
            text = f"{listed(twins)} differ only in letter case or punctuation, and count as different classes."
            log.warn(place, f"{text} If they are one, correct them or `merge` them.")
        if truth.size["frames"] > 50 and all(len(video.ends) == video.frames for video in tested.values()):
            log.warn(place, f"no label of the truth lasts longer than one frame. {TABLE_REMEDY}")


def _bare(name: str) -> str:
    return name if number(name) is not None else re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())
