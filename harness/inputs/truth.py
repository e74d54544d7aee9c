"""A dataset's labels, each file read once."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness.config import bundled
from harness.config.dataset import ONLY_SPLIT, Dataset, Lists
from harness.inputs import doubts
from harness.inputs.formats import read_segments
from harness.inputs.labels import Labels
from harness.inputs.locate import Locator
from harness.inputs.mapping import ClassMap, read_mapping
from harness.inputs.reading import Reading
from harness.inputs.roles import scheme_of
from harness.inputs.splits import read_split
from harness.problems import BadFile, Log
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
    if not log.failed:
        doubts.warn_of_sizes(dataset, size, str(folder), log)
        doubts.warn_of_splits({name: split.videos for name, split in splits.items()}, str(folder), log)
        doubts.warn_of_files(dataset, scheme, tested, str(folder), log)
        doubts.warn_of_classes(dataset, scheme, labels.classes, str(folder), log)
    return Truth(dataset, mapping, tuple(labels.classes), scheme, splits, validation, size, adjusted)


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
