"""Warnings about a truth that can be scored, but may not be what was meant."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from harness.config.dataset import Dataset
from harness.inputs.formats.rows import parse_number
from harness.inputs.labels import TABLE_REMEDY
from harness.problems import Log, counted, listed, quoted
from harness.results.tree import Size
from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Segments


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


def warn_of_splits(videos: Mapping[str, Sequence[str]], place: str, log: Log) -> None:
    splits_of: dict[str, list[str]] = {}
    for split, names in videos.items():
        for video in names:
            splits_of.setdefault(video, []).append(split)
    if repeated := [f"{video} ({', '.join(names)})" for video, names in splits_of.items() if len(names) > 1]:
        text = f"more than one test split holds {counted(len(repeated), 'video')}: {listed(repeated)}."
        log.warn(place, f"{text} Each counts in all of its splits: check the lists.")


def warn_of_files(dataset: Dataset, roles: ClassRoles, files: Mapping[str, Segments], place: str, log: Log) -> None:
    for path, segments in files.items() if roles.ignore else ():
        if np.isin(segments.labels, roles.ignore).all():
            log.warn(path, "every frame is ignored, so its Edit counts as 100. Take it off the list.", "ignored")
    videos = files.values()
    if (
        dataset.mapping is None
        and sum(len(video.ends) for video in videos) == sum(video.frames for video in videos) > 50
    ):
        log.warn(place, f"no label of the truth lasts longer than one frame. {TABLE_REMEDY}")


def warn_of_classes(dataset: Dataset, roles: ClassRoles, classes: Sequence[str], place: str, log: Log) -> None:
    kept = [label for label in dict.fromkeys(roles.becomes) if label not in roles.ignore]
    actions = [classes[label] for label in kept if label not in (*roles.background, *roles.padding)]
    evident = [name for name in actions if _bare(name) in ("background", "bg") or name == dataset.ground_truth.gaps]
    if evident and dataset.background is None:
        remedy = f"To leave it out of Edit and F1, set `background: [{evident[0]}]`; to keep it, `background: []`."
        log.warn(place, f"{quoted(evident[0])} is scored as an action. {remedy}")
    if dataset.mapping is not None:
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
