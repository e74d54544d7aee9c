"""Warnings about a truth that can be scored, but may not be what was meant."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from harness.config.dataset import Dataset
from harness.errors import Log
from harness.inputs.cells import parse_number
from harness.inputs.decoded import Decoded
from harness.inputs.headings import is_known_heading
from harness.inputs.labels import TABLE_REMEDY
from harness.results.tree import Size
from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Segments
from harness.wording import counted, listed, quoted

_FAR_OFF = 4  # times


def warn_of_sizes(dataset: Dataset, size: Size, place: str, log: Log) -> None:
    expect = dataset.expect
    for noun, found, expected in (
        ("videos", size.videos, expect.videos),
        ("frames", size.frames, expect.frames),
        ("classes", size.classes, expect.classes),
    ):
        if expected is not None and found != expected:
            text = f"this copy has {found:,} {noun}, but `expect` says {expected:,}."
            log.warn(place, f"{text} Its scores may not compare with published ones.")


def warn_of_rate(dataset: Dataset, size: Size, place: str, log: Log) -> None:
    """Labels at one a second, read as if there were one for every frame; or the other way round."""
    expected, fps = dataset.expect.seconds_a_video, dataset.fps
    if not (expected and fps):
        return
    seconds = size.frames / size.videos / fps
    text = f"at `fps: {fps:g}` its videos last {seconds:,.0f} s on average, but `expect` says about {expected:,}."
    if seconds < expected / _FAR_OFF:
        remedy = f"If there is a label a second, set `stride: {fps:.0f}` on the `ground_truth` and on the models."
        log.warn(place, f"{text} The scores will be wrong if that is not their rate. {remedy}")
    elif seconds > expected * _FAR_OFF:
        log.warn(place, f"{text} Check `fps`; rows that are numbered by their frame need no `stride`.")
    elif dataset.score_every > _FAR_OFF * fps:
        text = f"with `fps: {fps:g}`, `score_every: {dataset.score_every}` scores one label in"
        log.warn(
            place, f"{text} {dataset.score_every / fps:,.0f} s. If there is a label a second, set `score_every: 1`."
        )


def warn_of_splits(videos: Mapping[str, Sequence[str]], place: str, log: Log) -> None:
    splits_of: dict[str, list[str]] = {}
    for split, names in videos.items():
        for video in names:
            splits_of.setdefault(video, []).append(split)
    if repeated := [f"{video} ({', '.join(names)})" for video, names in splits_of.items() if len(names) > 1]:
        text = f"more than one test split holds {counted(len(repeated), 'video')}: {listed(repeated)}."
        remedy = "If they are meant to overlap, say so with `expect: {splits_overlap: true}`."
        log.warn(place, f"{text} Each counts in all of its splits: check the lists. {remedy}")


def warn_of_files(dataset: Dataset, roles: ClassRoles, files: Mapping[str, Segments], place: str, log: Log) -> None:
    for path, segments in files.items() if roles.ignore else ():
        if np.isin(segments.labels, roles.ignore).all():
            log.warn(path, "every frame is ignored, so its Edit counts as 100. Take it off the list.", "ignored")
    videos = files.values()
    if (
        not dataset.has_classes
        and sum(len(video.ends) for video in videos) == sum(video.frames for video in videos) > 50
    ):
        log.warn(place, f"no label of the truth lasts longer than one frame. {TABLE_REMEDY}")


def warn_of_header(files: Mapping[str, Decoded], log: Log) -> bool:
    """Whether the files may each start with a header that was read as a frame. A valid truth can look the same."""
    firsts = {path: file.first_line for path, file in files.items() if file.first_line}
    if len(firsts) < len(files) or len(texts := {first.text for first in firsts.values()}) != 1:
        return False
    alone, text = [path for path, first in firsts.items() if first.stands_alone], texts.pop()
    videos = [file.segments for file in files.values()]
    if text == "0":
        is_doubtful = 10 * len(alone) >= len(firsts)
    else:  # a column's name: no other frame has it
        is_evidence = len(firsts) > 1 or (text.isidentifier() and is_known_heading(text))
        is_doubtful = (
            is_evidence and len(alone) == len(firsts) and all(each.labels[0] not in each.labels[1:] for each in videos)
        )
    if is_doubtful:
        cause = f"every truth file starts with the line {quoted(text)}, as under a header that pandas wrote"
        remedy = "If it is one, set `header: true`, also on models that have it; if it is a frame, `header: false`."
        log.warn(alone[0], f"{cause}, and it was scored as a frame. {remedy}")
    return is_doubtful or text == "0"


def warn_of_first_frame(dataset: Dataset, videos: Collection[Decoded], place: str, log: Log) -> None:
    source, starts = dataset.ground_truth, [video.annotated.start for video in videos if video.annotated]
    if len(starts) > 1 and all(map(source.may_count_from_one, starts)):
        text = "every video's rows start at frame 1, and a frame 0 was put before them."
        log.warn(place, f"{text} If frames count from 1, set `first_frame: 1`.")


def warn_of_classes(dataset: Dataset, roles: ClassRoles, classes: Sequence[str], place: str, log: Log) -> None:
    kept = [label for label in dict.fromkeys(roles.becomes) if label not in roles.ignore]
    actions = [classes[label] for label in kept if label not in (*roles.background, *roles.padding)]
    evident = [
        name for name in actions if _bare(name) in ("background", "bg", "null") or name == dataset.ground_truth.gaps
    ]
    if evident and dataset.background is None:
        remedy = f"To leave it out of Edit and F1, set `background: [{evident[0]}]`; to keep it, `background: []`."
        log.warn(place, f"{quoted(evident[0])} is scored as an action. {remedy}")
    if dataset.has_classes:
        return
    if negative := [name for name in actions if (parse_number(name) or 0) < 0]:
        log.warn(place, f"the id {listed(negative)} is scored as an action. If it is filler, list it under `ignore`.")
    spellings = Counter(_bare(classes[label]) for label in kept)
    if twins := [quoted(classes[label]) for label in kept if spellings[_bare(classes[label])] > 1]:
        text = f"{listed(twins)} differ only in letter case or punctuation, and count as different classes."
        log.warn(place, f"{text} If they are one, correct them or `merge` them.")


def _bare(name: str) -> str:
    return (
        name
        if parse_number(name) is not None
        else re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())
    )
