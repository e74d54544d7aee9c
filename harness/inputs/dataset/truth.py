"""A dataset's labels, once they are read."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from harness.config.dataset import Dataset
from harness.inputs.labels import ClassMap
from harness.inputs.table.times import Timing
from harness.results.tree import Adjustment, Size
from harness.scoring.overlay import Overlay
from harness.scoring.protocol import ClassRoles
from harness.scoring.segments import Batch, Ints

_DIGITS = 10  # of a digest


@dataclass(frozen=True)
class Split:
    name: str
    videos: tuple[str, ...]
    files: tuple[str, ...]
    segments: Batch
    timings: Mapping[str, Timing] = field(default_factory=dict)  # of the videos of which more is known than `fps`
    activity: Ints | None = None  # of each video, where clusters are matched within one
    in_order: tuple[str, ...] = ()  # a test split's videos as its list has them, for files that do not name theirs
    starts: Mapping[str, int] = field(default_factory=dict)  # the first scored frame, where only a part is scored

    @property
    def rates(self) -> dict[str, float]:
        """The frame rates of the videos that have a timing."""
        return {video: timing.fps for video, timing in self.timings.items() if timing.fps}

    def overlay(self, predicted: Batch) -> Overlay:
        return replace(Overlay.of(self.segments, predicted), activity=self.activity)

    def repeated(self, places: Mapping[str, int]) -> "Split":
        """Return the videos at these places, under these names."""
        old = {name: self.videos[place] for name, place in places.items()}
        return Split(
            self.name,
            tuple(places),
            tuple(self.files[place] for place in places.values()),
            self.segments.videos_at(list(places.values())),
            {name: self.timings[video] for name, video in old.items() if video in self.timings},
            None if self.activity is None else self.activity[list(places.values())],
            starts={name: self.starts[video] for name, video in old.items() if video in self.starts},
        )


def as_one(name: str, splits: Sequence[Split]) -> Split:
    """Join splits: every video once, in the order of their names."""
    videos = tuple(video for split in splits for video in split.videos)
    joined = Split(
        name,
        videos,
        tuple(file for split in splits for file in split.files),
        Batch.joined([split.segments for split in splits]),
        {video: timing for split in splits for video, timing in split.timings.items()},
        starts={video: start for split in splits for video, start in split.starts.items()},
    )
    return joined.repeated(dict(sorted((video, place) for place, video in enumerate(videos))))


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
    may_have_header: bool = False  # every file starts with a line that could be one
    has_ids: bool = False  # it was written in ids, not in names
    failed: bool = False  # some of it could not be read

    @property
    def digest(self) -> str:
        """A digest of the decoded labels and the splits' members: the same whatever the files' format, order or ids."""
        return _digest(b"".join(self._described[name] for name in sorted(self.splits)))

    @cached_property
    def digests(self) -> dict[str, str]:
        """The same of each split. Packs store these, so they can never change."""
        return {name: _digest(described) for name, described in self._described.items()}

    @cached_property
    def _described(self) -> dict[str, bytes]:
        described = {}
        for name, split in self.splits.items():
            batch = split.segments
            names = [self.classes[label] for label in batch.labels.tolist()]
            described[name] = json.dumps(
                [name, split.videos, batch.sizes.tolist(), batch.ends.tolist(), names]
            ).encode()
        return described


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]
