"""Reading a dataset's labels, each file once."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from harness.adjustments import totals
from harness.config.dataset import ONLY_SPLIT, Dataset, Lists, PooledDataset
from harness.config.fetchable import FETCHABLE
from harness.config.layout import as_layout
from harness.inputs.dataset import plausibility
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.dataset.families import activities_of
from harness.inputs.dataset.mapping import read_mapping
from harness.inputs.dataset.roles import roles_of
from harness.inputs.dataset.splits import listed_entries, readings, videos_of
from harness.inputs.dataset.truth import Split, Truth, as_one
from harness.inputs.dataset.video_info import VideoInfo, at_full_length, read_video_info
from harness.inputs.decoding import Decoding
from harness.inputs.labels import Labels
from harness.inputs.locate.on_disk import DiskStore, open_store, writable
from harness.inputs.locate.paths import Locator
from harness.inputs.stores.shared_files import Shelf
from harness.problems import BadFile, Log
from harness.results.tree import Size
from harness.scoring.segments import Batch, Segments


def read_truth(dataset: Dataset, folder: Path, log: Log) -> Truth | None:
    """What could be read, so that predictions can be checked against it even after a problem."""
    if os.path.isfile(folder):
        log.error(str(folder), "is a file. A dataset's `root` is a folder: name the file in `ground_truth`.")
        return None
    if not os.path.isdir(folder):
        log.absent(str(folder), f"there is no such folder. {_layout_advice(dataset)}")
        return None
    mapping = ClassMap("the dataset's `classes`", dict(enumerate(dataset.classes))) if dataset.classes else None
    source, info = dataset.ground_truth, None
    with Shelf() as shelf:
        try:
            if dataset.mapping:
                layout = as_layout(dataset.mapping)
                file = _mapping_file(folder, layout.path)
                mapping = read_mapping(file, names_may_repeat=False, layout=layout, log=log)
            if dataset.video_info:
                file = folder / os.path.expanduser(dataset.video_info.path)
                info = read_video_info(str(file), dataset.video_info, dataset.fps, shelf, log)
        except BadFile as fault:
            log.bad_file(file, fault)
            return None
        names = list(mapping.names.values()) if mapping else []
        labels = Labels(names, mapping, is_open=mapping is None, written_as=source.labels, is_truth=True)
        files = _Files(dataset, folder, Decoding(source, labels, dataset.fps, log), info, shelf)
        splits = files.splits(dataset.splits) if dataset.splits else files.only_split()
        adjustments, tested = totals(files.decoding.adjustments), dict(files.segments)
        frames = _frames_by_video(splits.values())
        size = Size(videos=len(frames), frames=sum(frames.values()), classes=len(names or labels.classes))
        openings = list(files.decoding.openings.values())
        validation = files.splits(dataset.validation)
    if source.gaps is not None:
        labels.named(source.gaps)

    # A class may seem to be lacking only because its file could not be read.
    roles = roles_of(dataset, labels, "", Log() if log.failed and mapping is None else log)
    may_have_header = False
    if not log.failed:
        may_have_header = plausibility.warn_of_header(openings, list(tested.values()), log)
        plausibility.warn_of_sizes(dataset, size, str(folder), log)
        plausibility.warn_of_rate(dataset, size, str(folder), log)
        if not dataset.expect.splits_overlap:
            plausibility.warn_of_splits({name: split.videos for name, split in splits.items()}, str(folder), log)
        plausibility.warn_of_files(dataset, roles, tested, str(folder), log)
        plausibility.warn_of_classes(dataset, roles, labels.classes, str(folder), log)
    if isinstance(dataset, PooledDataset) and splits:
        splits = {ONLY_SPLIT: _with_activities(as_one(ONLY_SPLIT, list(splits.values())), dataset, log)}
        validation = {name: _with_activities(split, dataset, log) for name, split in validation.items()}
    classes = tuple(labels.classes)
    return Truth(dataset, mapping, classes, roles, splits, validation, size, adjustments, may_have_header, log.failed)


def _with_activities(split: Split, dataset: Dataset, log: Log) -> Split:
    try:
        return replace(split, activity=activities_of(split.videos, dataset.activity))
    except BadFile as fault:
        log.bad_file("", fault)
        return split


def _mapping_file(folder: Path, path: str) -> Path:
    """C2F-TCN's copy of the usual datasets has mapping.csv in place of mapping.txt."""
    file = folder / os.path.expanduser(path)
    other = file.with_suffix(".csv") if path == "mapping.txt" else file
    return other if other.is_file() and not os.path.lexists(file) else file


class _Files:
    def __init__(
        self, dataset: Dataset, folder: Path, decoding: Decoding, info: VideoInfo | None, shelf: Shelf
    ) -> None:
        self.dataset, self.folder, self.decoding, self.log = dataset, folder, decoding, decoding.log
        self.info, self.shelf = info, shelf
        self.segments: dict[str, Segments] = {}  # by place, since a video may stand in several splits
        self.rates: dict[str, float] = {}
        decoding.rates = self.rates

    def splits(self, lists: Lists) -> dict[str, Split]:
        entries = {name: listed_entries(name, given, self.folder, self.log) for name, given in lists.items()}
        known = []
        if "*" in self.dataset.ground_truth.path:
            plain = self._locator(ONLY_SPLIT, [])
            known = [name for _, each in entries.values() for _, entry in each for name in readings(entry, plain)[:1]]
        splits = {}
        for name, (place, each) in entries.items():
            locator = self._locator(name, known)
            if store := self._store(name, locator):
                splits[name] = self._read(name, videos_of(name, place, each, locator, store, self.log), store)
        return splits

    def only_split(self) -> dict[str, Split]:
        locator = self._locator(ONLY_SPLIT, [])
        store = self._store(ONLY_SPLIT, locator)
        if store is None:
            return {}
        videos = store.videos()
        if videos:
            store.check_listing(self.log)
        else:
            remedy = store.advice([]) or "Correct the dataset's `ground_truth`."
            self.log.error(locator.shown, f"no video's labels were found at this path. {remedy}")
        return {ONLY_SPLIT: self._read(ONLY_SPLIT, writable(videos, locator.shown, self.log), store)}

    def _locator(self, split: str, videos: list[str]) -> Locator:
        values = {"dataset": self.dataset.name, "split": split}
        return Locator(self.folder, self.dataset.ground_truth.path, values, videos=videos)

    def _store(self, split: str, locator: Locator) -> DiskStore | None:
        if not locator.exists:
            self.log.absent(locator.folder, f"{locator.absence}. {_layout_advice(self.dataset)}")
            return None
        self.decoding.values = {"dataset": self.dataset.name, "split": split}
        return open_store(locator, self.decoding, self.shelf)

    def _read(self, name: str, videos: list[str], store: DiskStore) -> Split:
        found, files = {}, []
        for video in videos:
            place = store.place(video)
            if "{split}" in (self.dataset.ground_truth.rows or ""):
                place += f" in split {name}"
            try:
                if place not in self.segments:
                    self.segments[place] = self._read_video(video, store)
            except BadFile as fault:
                self.log.bad_file(place, fault)
                continue
            found[video] = self.segments[place]
            files.append(store.file(video))
        rates = {video: self.rates[video] for video in found if video in self.rates}
        annotated = {video: self.decoding.annotated[video] for video in found if video in self.decoding.annotated}
        return Split(name, tuple(found), tuple(files), Batch.of(list(found.values())), rates, annotated)

    def _read_video(self, video: str, store: DiskStore) -> Segments:
        frames, fps = self.info.of(video) if self.info else (None, None)
        if fps is not None:
            self.rates[video] = fps
        segments = store.read(video)
        if segments is None:
            raise BadFile("gone", "was removed while it was being read. Run again.")
        return segments if frames is None else at_full_length(segments, frames, self.decoding)


def _frames_by_video(splits: Iterable[Split]) -> dict[str, int]:
    return {
        video: frames
        for split in splits
        for video, frames in zip(split.videos, split.segments.frames.tolist(), strict=True)
    }


def _layout_advice(dataset: Dataset) -> str:
    lists = [given for given in dataset.splits.values() if isinstance(given, str)]
    layout = ", ".join(filter(None, [dataset.ground_truth.path, as_layout(dataset.mapping or "").path, *lists[:1]]))
    text = f"The folder of {dataset.name} should hold {layout}. "
    name = dataset.folder or dataset.name
    if dataset.root or name not in FETCHABLE:
        return text + "Correct the dataset's `root`, or give --root or --data."
    return text + (
        f"That is the layout of the data.zip that comes with MS-TCN: get it with `tas-harness fetch {name}`, "
        "or point --data or --root at your copy."
    )
