"""Reading a dataset's labels, each file once, and checking them as a whole."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from harness.config.bundled import FETCHABLE
from harness.config.dataset import ONLY_SPLIT, Dataset, Lists, PooledDataset
from harness.config.source import InMemory, as_layout
from harness.errors import BadFile, Log
from harness.inputs.checks import check_first_lines
from harness.inputs.dataset.mapping import mapping_file, read_mapping
from harness.inputs.dataset.splits import listed_videos, read_split_list
from harness.inputs.dataset.truth import Split, Truth, as_one
from harness.inputs.dataset.video_info import VideoInfo
from harness.inputs.decoders.decoded import Context, Decoded
from harness.inputs.fit import fit_truth, with_stride
from harness.inputs.label_files import LabelFiles, ParseCache, has_no_rows, open_label_files
from harness.inputs.labels import FEW_FRAMES, TABLE_REMEDY, ClassMap, Labels
from harness.inputs.lengths import check_frame_numbers
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.patterns import utf8_names
from harness.inputs.roles import activities_of, bare_spelling, check_class_names, check_rate, roles_of
from harness.inputs.table.times import Timing
from harness.results.tree import Size, totals
from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Batch
from harness.wording import counted, in_prose, listed


def read_truth(dataset: Dataset, folder: Path, log: Log) -> Truth | None:
    """Return what could be read, so that predictions can be checked against it even after a problem."""
    source, cache, layout = dataset.ground_truth, ParseCache(), as_layout(dataset.mapping or "")
    file = mapping_file(folder, layout.path)
    if os.path.isfile(folder):
        log.error(str(folder), "is a file. A dataset's `root` is a folder: name the file in `ground_truth`.")
        return None
    if missing := _first_missing(dataset, folder, file):
        kind = "file" if dataset.mapping and missing == file else "folder"
        log.absent(str(missing), f"there is no such {kind}. {_layout_advice(dataset)}")
        return None
    mapping = ClassMap("the dataset's `classes`", dict(enumerate(dataset.classes))) if dataset.classes else None
    try:
        mapping = read_mapping(file, names_may_repeat=False, layout=layout) if dataset.mapping else mapping
        info = VideoInfo(dataset.video_info, dataset, folder, cache) if dataset.video_info else None
    except BadFile as fault:
        log.bad_file(file, fault)
        return None

    names = list(mapping.names.values()) if mapping else []
    labels = Labels(names, mapping, accepts_new_classes=mapping is None, written_as=source.labels, is_truth=True)
    reader = _SplitReader(dataset, folder, Context(source, labels), info, cache, log)
    splits = reader.splits(dataset.splits, are_tested=True) if dataset.splits else reader.only_split()
    tested = dict(reader.decoded)
    frames = {
        video: frames
        for split in splits.values()
        for video, frames in zip(split.videos, split.segments.frames.tolist(), strict=True)
    }
    size = Size(videos=len(frames), frames=sum(frames.values()), classes=len(names or labels.classes))
    validation = reader.splits(dataset.validation, are_tested=False)
    if source.gaps is not None:
        labels.class_named_by_key(source.gaps)
    for name in dataset.optional_classes if mapping is None else ():  # a prediction may have what the truth lacks
        if bare_spelling(name) not in map(bare_spelling, labels.classes):
            labels.class_named_by_key(name)

    # A class may seem to be lacking only because its file could not be read.
    roles = roles_of(dataset, labels, "", Log() if log.failed and mapping is None else log)
    if not log.failed:
        place = source.path if folder == Path() else str(folder)
        check_first_lines(tested, len(names), log)
        check_frame_numbers(tested.values(), source, place, log)
        check_rate(dataset, size.frames / size.videos, place, log)
        check_class_names(dataset, roles, labels.classes, place, log)
        _check_videos(dataset, roles, tested, place, log)
        _check_rows_reach_the_videos(dataset, list(splits.values()), place, log)
        _warn_of_other_data(dataset, size, splits, place, log)
    if isinstance(dataset, PooledDataset) and splits:
        splits = {ONLY_SPLIT: _with_activities(as_one(ONLY_SPLIT, list(splits.values())), dataset, log)}
        validation = {name: _with_activities(split, dataset, log) for name, split in validation.items()}
    return Truth(
        dataset,
        mapping,
        tuple(labels.classes),
        roles,
        splits,
        validation,
        size,
        adjustments=totals(adjustment for video in tested.values() for adjustment in video.adjustments),
        may_have_header=all(video.possible_header for video in tested.values()),
        has_ids=labels.has_read_ids,
        failed=log.failed,
    )


def _first_missing(dataset: Dataset, folder: Path, mapping: Path) -> Path | None:
    """Find what every split needs but is not there, so that it is told once."""
    needed, path = [], dataset.ground_truth.path
    if not isinstance(path, InMemory):
        first_folder = re.match(r"([^/\\{*~]+)[/\\]", path)
        needed = [folder, folder / first_folder[1]] if first_folder else [folder]
    needed += [mapping] if dataset.mapping else []
    return next((each for each in needed if not os.path.lexists(each)), None)


def _with_activities(split: Split, dataset: Dataset, log: Log) -> Split:
    try:
        return replace(split, activity=activities_of(split.videos, dataset.activity))
    except BadFile as fault:
        log.bad_file("", fault)
        return split


class _SplitReader:
    def __init__(
        self, dataset: Dataset, folder: Path, context: Context, info: VideoInfo | None, cache: ParseCache, log: Log
    ) -> None:
        self.dataset, self.folder, self.context, self.log = dataset, folder, context, log
        self.info, self.cache = info, cache
        self.decoded: dict[str, Decoded] = {}  # by place, since a video may stand in several splits

    def splits(self, lists: Lists, *, are_tested: bool) -> dict[str, Split]:
        split_lists = [read_split_list(name, given, self.folder, self.log) for name, given in lists.items()]
        path, splits = self.dataset.ground_truth.path, {}
        all_videos = [video for each in split_lists for video in each.names()] if "*" in path else []
        for each in split_lists:
            in_order = each.names() if are_tested else ()
            is_for_one_split = "{split}" in path or len(lists) == 1
            if files := self._open(each.name, all_videos, in_order if is_for_one_split else ()):
                split = self._read(each.name, listed_videos(each, files, self.log), files)
                splits[each.name] = replace(split, in_order=in_order)
        return splits

    def only_split(self) -> dict[str, Split]:
        """Read every video that has labels, where no list says which there are."""
        files = self._open(ONLY_SPLIT, [], ())
        if files is None:
            return {}
        videos, shown = files.videos(), files.locator.shown
        if videos:
            layouts = [as_layout(each) for each in (self.dataset.mapping, self.dataset.video_info) if each]
            files.check_none_left_out([str(self.folder / layout.path) for layout in layouts], self.log)
        else:
            remedy = files.advice([]) or "Correct the dataset's `ground_truth`."
            self.log.error(shown, f"no video's labels were found at this path. {remedy}")
        return {ONLY_SPLIT: self._read(ONLY_SPLIT, utf8_names(videos, shown, self.log), files)}

    def _open(self, split: str, all_videos: list[str], in_order: tuple[str, ...]) -> LabelFiles | None:
        path = self.dataset.ground_truth.path
        locator = Locator(self.folder, path, {"dataset": self.dataset.name, "split": split}, videos=all_videos)
        if not isinstance(path, InMemory) and not locator.exists:
            self.log.absent(locator.folder, f"{locator.absence}. {_layout_advice(self.dataset)}")
            return None
        return open_label_files(locator, self.context, self.cache, in_order, self.log)

    def _read(self, name: str, videos: list[str], files: LabelFiles) -> Split:
        source, found, timings, starts = self.dataset.ground_truth, {}, {}, {}
        usual = Timing(self.dataset.fps)
        for video in videos:
            place = files.place(video) + (f" in split {name}" if "{split}" in (source.rows or "") else "")
            try:
                timing = self.info.timing(video) if self.info else usual
                if place not in self.decoded:
                    self.decoded[place] = self._decode(video, timing, files)
            except BadFile as fault:
                files.report(video, fault, self.log)
                continue
            found[video] = truth = self.decoded[place]
            if self.info or truth.annotated:
                timings[video] = self._with_facts_of(truth, timing)
            if part := timing.region or (truth.annotated if source.extent else None):
                starts[video] = part.start
        segments = Batch.of([truth.segments for truth in found.values()])
        return Split(name, tuple(found), tuple(map(files.file, found)), segments, timings, starts=starts)

    def _decode(self, video: str, timing: Timing, files: LabelFiles) -> Decoded:
        written = files.decode(video, timing)
        if written is None:
            raise BadFile("gone", "was removed while it was being read. Run again.")
        if not written.segments.frames and not self.dataset.splits:
            raise BadFile("no rows", has_no_rows([video]))
        return fit_truth(with_stride(written, self.context.source.stride), self.context._replace(timing=timing))

    def _with_facts_of(self, truth: Decoded, timing: Timing) -> Timing:
        source, has_no_length = self.context.source, timing.frames is None
        ends_with_an_action = source.gaps is not None and truth.segments.labels[-1] != self.context.gap_class()
        return timing._replace(
            origin=truth.origin,
            annotated=truth.annotated,
            may_go_on=has_no_length and ends_with_an_action and not source.extent,
            is_end_guessed=has_no_length and truth.last_change is not None,
        )


def _check_videos(dataset: Dataset, roles: ClassRoles, videos: Mapping[str, Decoded], place: str, log: Log) -> None:
    """Refuse a video with no frame left to score, and labels that are no labels. `videos` are given by their places."""
    for file, video in videos.items() if roles.ignore else ():
        if np.isin(video.segments.labels, roles.ignore).all():
            text = "every frame is ignored, so its Edit would count as 100. Leave the video out of the `splits`."
            log.error(file, text, "ignored")
    frames = sum(video.segments.frames for video in videos.values())
    if not dataset.has_classes and sum(len(video.segments.ends) for video in videos.values()) == frames > FEW_FRAMES:
        text = "no label of the truth lasts longer than one frame."
        log.error(place, f"{text} {TABLE_REMEDY} If they are labels, list the dataset's `classes`.")


def _check_rows_reach_the_videos(dataset: Dataset, splits: Sequence[Split], place: str, log: Log) -> None:
    """Refuse rows that `gaps` or `lasts` would stretch far, in every video: they are in another unit or rate."""
    timings = [timing for split in splits for timing in split.timings.values()]
    rows = [
        (timing.annotated, timing.region or range(timing.frames))
        for timing in timings
        if timing.annotated and timing.frames
    ]
    if not rows or dataset.ground_truth.extent:
        return
    has_intervals = dataset.ground_truth.has_intervals
    share = 0.52 if len(rows) >= 5 and has_intervals else 0.1
    end_early = all(1 < annotated.stop <= share * scored.stop for annotated, scored in rows)
    lie_outside = all(annotated.stop <= scored.start or annotated.start >= scored.stop for annotated, scored in rows)
    if (end_early and sum(scored.stop for _, scored in rows) >= FEW_FRAMES) or (lie_outside and has_intervals):
        annotated, scored = rows[0]
        text = f"in every video the rows miss most of what `video_info` gives: the first has frames {annotated.start:,}"
        text += f" to {annotated.stop - 1:,}, of {scored.start:,} to {scored.stop - 1:,}."
        log.error(place, f"{text} Check the truth's `unit` and `stride`, and the `fps`.")


def _warn_of_other_data(dataset: Dataset, size: Size, splits: Mapping[str, Split], place: str, log: Log) -> None:
    """Warn of a copy that is not the usual one. Its scores are right for these files."""
    counts = {noun: (getattr(size, noun), getattr(dataset.expect, noun)) for noun in ("videos", "frames", "classes")}
    if differing := {noun: pair for noun, pair in counts.items() if pair[1] not in (None, pair[0])}:
        found, expected = (in_prose([f"{pair[at]:,} {noun}" for noun, pair in differing.items()]) for at in (0, 1))
        text = f"this copy has {found}, but `expect` says {expected}."
        log.warn(place, f"{text} Its scores may not compare with published ones.")
    splits_of: dict[str, list[str]] = {}
    for name, split in splits.items():
        for video in split.videos:
            splits_of.setdefault(video, []).append(name)
    repeated = [f"{video} ({', '.join(names)})" for video, names in splits_of.items() if len(names) > 1]
    if repeated and not dataset.expect.splits_overlap:
        text = f"more than one test split holds {counted(len(repeated), 'video')}: {listed(repeated)}."
        remedy = "If they are meant to overlap, say so with `expect: {splits_overlap: true}`."
        log.warn(place, f"{text} Each counts in all of its splits: check the lists. {remedy}")


def _layout_advice(dataset: Dataset) -> str:
    lists = [given for given in dataset.splits.values() if isinstance(given, str)]
    layout = ", ".join(filter(None, [dataset.ground_truth.path, as_layout(dataset.mapping or "").path, *lists[:1]]))
    text = f"The folder of {dataset.name} should hold {layout}. "
    name = dataset.folder or dataset.name
    if dataset.root or name not in FETCHABLE:
        return text + "Give that folder itself as --root, or as the dataset's `root`."
    return text + (
        f"That is the layout of the data.zip that comes with MS-TCN: get it with `tas-harness fetch {name}`, "
        "or point --data or --root at your copy."
    )
