"""A dataset's labels, each file read once."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness.adjustments import Adjustment, totals
from harness.config import bundled
from harness.config.dataset import ONLY_SPLIT, Dataset, Lists
from harness.inputs.dataset import plausibility
from harness.inputs.dataset.mapping import ClassMap, read_mapping
from harness.inputs.dataset.roles import roles_of
from harness.inputs.dataset.splits import read_split
from harness.inputs.decoding import Decoding
from harness.inputs.labels import Labels
from harness.inputs.stores import read_videos
from harness.inputs.stores.files import FileStore
from harness.inputs.stores.paths import Locator
from harness.problems import BadFile, Log
from harness.results.tree import Size
from harness.scoring.protocol import ClassRoles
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
    roles: ClassRoles
    splits: dict[str, Split]
    validation: dict[str, Split]
    size: Size
    adjustments: list[Adjustment]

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
        log.absent(str(folder), _no_folder(dataset))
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
    files = _Files(dataset, folder, Decoding(source, labels, dataset.fps, log))
    splits = files.splits(dataset.splits) if dataset.splits else files.only_split()
    adjustments, tested = totals(files.decoding.adjustments), dict(files.segments)
    frames = _frames_by_video(splits.values())
    size = Size(videos=len(frames), frames=sum(frames.values()), classes=len(names or labels.classes))
    validation = files.splits(dataset.validation)
    if source.gaps is not None:
        labels.named(source.gaps)

    # A class may seem to be lacking only because its file could not be read.
    roles = roles_of(dataset, labels, "", Log() if log.failed and mapping is None else log)
    if not log.failed:
        plausibility.warn_of_sizes(dataset, size, str(folder), log)
        plausibility.warn_of_splits({name: split.videos for name, split in splits.items()}, str(folder), log)
        plausibility.warn_of_files(dataset, roles, tested, str(folder), log)
        plausibility.warn_of_classes(dataset, roles, labels.classes, str(folder), log)
    return Truth(dataset, mapping, tuple(labels.classes), roles, splits, validation, size, adjustments)


class _Files:
    def __init__(self, dataset: Dataset, folder: Path, decoding: Decoding) -> None:
        self.dataset, self.folder, self.decoding, self.log = dataset, folder, decoding, decoding.log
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
            self.log.absent(locator.folder, _no_folder(self.dataset))
            return None
        return locator

    def _read(self, name: str, videos: list[str], locator: Locator) -> Split:
        store = FileStore(locator, self.decoding, self.segments)
        found, _ = read_videos(store, videos, self.log)
        return Split(name, tuple(found), tuple(map(store.place, found)), Batch.of(list(found.values())))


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
