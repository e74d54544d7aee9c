"""Reading a dataset's labels, each file once."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from harness.config.dataset import ONLY_SPLIT, Dataset, Lists, PooledDataset
from harness.config.fetchable import FETCHABLE
from harness.config.in_memory import InMemory
from harness.config.layout import as_layout
from harness.errors import BadFile, Log
from harness.inputs.checks import truth as checks
from harness.inputs.dataset.class_map import ClassMap
from harness.inputs.dataset.families import activities_of
from harness.inputs.dataset.mapping import mapping_file, read_mapping
from harness.inputs.dataset.roles import roles_of
from harness.inputs.dataset.splits import listed_entries, readings, videos_of
from harness.inputs.dataset.truth import Split, Truth, as_one
from harness.inputs.dataset.video_info import VideoInfo
from harness.inputs.decoded import Context, Decoded, Timing
from harness.inputs.fit import fit_truth, with_stride
from harness.inputs.label_files import LabelFiles, ParseCache, open_label_files
from harness.inputs.labels import Labels
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.patterns import utf8_names
from harness.inputs.memory.as_files import LabelsInMemory
from harness.results.adjustments import totals
from harness.results.tree import Size
from harness.scoring.segments import Batch
from harness.wording import listed


def read_truth(dataset: Dataset, folder: Path, log: Log) -> Truth | None:
    """What could be read, so that predictions can be checked against it even after a problem."""
    if os.path.isfile(folder):
        log.error(str(folder), "is a file. A dataset's `root` is a folder: name the file in `ground_truth`.")
        return None
    if not os.path.isdir(folder) and not isinstance(dataset.ground_truth.path, InMemory):
        log.absent(str(folder), f"there is no such folder. {_layout_advice(dataset)}")
        return None
    mapping = ClassMap("the dataset's `classes`", dict(enumerate(dataset.classes))) if dataset.classes else None
    source, cache, file = dataset.ground_truth, ParseCache(), folder
    try:
        if dataset.mapping:
            layout = as_layout(dataset.mapping)
            file = mapping_file(folder, layout.path)
            mapping = read_mapping(file, names_may_repeat=False, layout=layout, log=log)
        info = VideoInfo(dataset.video_info, dataset, folder, cache, log) if dataset.video_info else None
    except BadFile as fault:
        log.bad_file(file, fault)
        return None
    names = list(mapping.names.values()) if mapping else []
    labels = Labels(names, mapping, is_open=mapping is None, written_as=source.labels, is_truth=True)
    reader = _SplitReader(dataset, folder, Context(source, labels, log), info, cache)
    splits = reader.splits(dataset.splits) if dataset.splits else reader.only_split()
    tested = dict(reader.decoded)
    adjustments = totals(adjustment for video in tested.values() for adjustment in video.adjustments)
    frames = _frames_by_video(splits.values())
    size = Size(videos=len(frames), frames=sum(frames.values()), classes=len(names or labels.classes))
    validation = reader.splits(dataset.validation)
    if source.gaps is not None:
        labels.named(source.gaps)

    # A class may seem to be lacking only because its file could not be read.
    roles = roles_of(dataset, labels, "", Log() if log.failed and mapping is None else log)
    may_have_header = False
    if not log.failed:
        place = source.path if folder == Path() else str(folder)
        may_have_header = checks.warn_of_header(tested, log)
        checks.warn_of_first_frame(dataset, tested.values(), place, log)
        checks.warn_of_sizes(dataset, size, place, log)
        checks.warn_of_rate(dataset, size, place, log)
        if not dataset.expect.splits_overlap:
            checks.warn_of_splits({name: split.videos for name, split in splits.items()}, place, log)
        checks.warn_of_files(dataset, roles, {path: video.segments for path, video in tested.items()}, place, log)
        checks.warn_of_classes(dataset, roles, labels.classes, place, log)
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


class _SplitReader:
    def __init__(
        self, dataset: Dataset, folder: Path, context: Context, info: VideoInfo | None, cache: ParseCache
    ) -> None:
        self.dataset, self.folder, self.context, self.log = dataset, folder, context, context.log
        self.info, self.cache = info, cache
        self.decoded: dict[str, Decoded] = {}  # by place, since a video may stand in several splits

    def splits(self, lists: Lists) -> dict[str, Split]:
        entries = {name: listed_entries(name, given, self.folder, self.log) for name, given in lists.items()}
        known = []
        if "*" in self.dataset.ground_truth.path:
            plain = self._locator(ONLY_SPLIT, [])
            known = [name for _, each in entries.values() for _, entry in each for name in readings(entry, plain)[:1]]
        splits = {}
        for name, (place, each) in entries.items():
            if files := self._open(self._locator(name, known)):
                splits[name] = self._read(name, videos_of(name, place, each, files, self.log), files)
        return splits

    def only_split(self) -> dict[str, Split]:
        files = self._open(self._locator(ONLY_SPLIT, []))
        if files is None:
            return {}
        (videos, empty), shown = files.list_videos(), files.locator.shown
        split = self._read(ONLY_SPLIT, utf8_names(videos, shown, self.log), files, empty)
        if not split.videos and not (videos and self.log.failed):
            remedy = files.advice([]) or "Correct the dataset's `ground_truth`."
            self.log.error(shown, f"no video's labels were found at this path. {remedy}")
        elif empty:
            text = f"there is no row for {listed(empty)}, which is left out of the scores."
            self.log.warn(shown, f"{text} To settle which videos count, list them under `splits`.")
        return {ONLY_SPLIT: split}

    def _locator(self, split: str, videos: list[str]) -> Locator:
        values = {"dataset": self.dataset.name, "split": split}
        return Locator(self.folder, self.dataset.ground_truth.path, values, videos=videos)

    def _open(self, locator: Locator) -> LabelFiles | None:
        if isinstance(path := self.dataset.ground_truth.path, InMemory):
            return LabelsInMemory(path, self.dataset.name, locator.values["split"], self.context)
        if not locator.exists:
            self.log.absent(locator.folder, f"{locator.absence}. {_layout_advice(self.dataset)}")
            return None
        return open_label_files(locator, self.context, self.cache)

    def _read(self, name: str, videos: list[str], files: LabelFiles, empty: list[str] | None = None) -> Split:
        """With `empty`, a video without intervals is added to it and left out: datasets withhold labels that way."""
        source, found, timings = self.dataset.ground_truth, {}, {}
        usual = Timing(self.dataset.fps)
        for video in videos:
            place = files.place(video) + (f" in split {name}" if "{split}" in (source.rows or "") else "")
            try:
                timing = self.info.timing(video) if self.info else usual
                if place not in self.decoded:
                    if (written := files.decode(video, timing)) is None:
                        raise BadFile("gone", "was removed while it was being read. Run again.")
                    if empty is not None and not written.segments.frames:
                        empty.append(video)
                        continue
                    warn = self.context._replace(path=place).warn
                    written = with_stride(written, source.stride)
                    self.decoded[place] = fit_truth(written, timing, source, self.context.labels, warn)
            except BadFile as fault:
                if empty is not None and fault.kind == "video_info" and _has_no_interval(video, files):
                    empty.append(video)
                else:
                    self.log.bad_file(files.file(video) if fault.line else place, fault)
                continue
            found[video] = truth = self.decoded[place]
            if self.info or truth.annotated:
                guessed_from = truth.last_change if timing.frames is None else None
                timings[video] = timing._replace(
                    origin=truth.origin, annotated=truth.annotated, guessed_from=guessed_from
                )
        segments = Batch.of([truth.segments for truth in found.values()])
        return Split(name, tuple(found), tuple(map(files.file, found)), segments, timings)


def _has_no_interval(video: str, files: LabelFiles) -> bool:
    try:
        return (decoded := files.decode(video, Timing(fps=1))) is not None and not decoded.segments.frames
    except BadFile:
        return False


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
