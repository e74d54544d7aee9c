"""What timelines and the report draw of each video: its true and its predicted segments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.overlay import KINDS, SURPLUS, Overlay, kinds_of
from harness.scoring.scorer import ScoreArrays, Scores
from harness.scoring.segments import Ints, from_runs

NOT_SCORED = len(KINDS)  # the kind of a piece that is ignored, or lies past the truth's end


@dataclass(frozen=True)
class Track:
    """One split of a model's first seed, on the videos' own time axis: classes merged or matched, but no frame cut."""

    model: ModelResult
    split: SplitResult

    @property
    def title(self) -> str:
        seed = self.model.seeds[0].name
        return self.model.title if seed is None else f"{self.model.title} (seed {seed})"

    @cached_property
    def overlay(self) -> Overlay:
        return self.model.scorer.shown_frames(self.split.overlay)

    @cached_property
    def kinds(self) -> Ints:
        """Each piece's kind of error."""
        is_scored = ~np.isin(self.split.overlay.truth, (SURPLUS, *self.model.scorer.roles.ignore))
        kinds = np.full(len(is_scored), NOT_SCORED)
        kinds[is_scored] = kinds_of(self.overlay.where(is_scored))
        return kinds

    @cached_property
    def scores(self) -> ScoreArrays:
        """Each video's headline scores."""
        scores = self.model.scorer.video_scores(self.split.counts)
        return {name: scores[name] for name in self.model.scorer.protocol.scores}

    @cached_property
    def video_names(self) -> set[str]:
        """The names by which its videos can be asked for. A view goes by its own, and by its video's."""
        videos = self.split.videos
        return {*videos, *(video.rpartition("/")[0] for video in videos if self.model.has_views)}


@dataclass(frozen=True)
class Bar:
    """The segments of one video, as the truth or one prediction has them."""

    title: str
    ends: Ints
    classes: Sequence[str]  # of each segment
    model: str | None = None  # the truth has none
    view: str = ""  # where a model has a bar for each of its views
    scores: Scores = field(default_factory=dict)


@dataclass(frozen=True)
class Timeline:
    dataset: DatasetResult
    video: str
    split: str
    bars: Sequence[Bar]  # the truth's first

    @property
    def fps(self) -> float | None:
        return self.dataset.fps_of(self.video)

    @property
    def frames(self) -> int:
        return int(self.bars[0].ends[-1])


def tracks_of(dataset: DatasetResult, split: str = "") -> list[Track]:
    """Return each model's tracks: of one split, or of all."""
    tracks = [Track(model, result) for model in dataset.models for result in model.seeds[0].splits]
    return [track for track in tracks if split in ("", track.split.name)]


def videos_of(dataset: DatasetResult, split: str = "") -> set[str]:
    """Return the names of all videos that can be drawn."""
    return {video for track in tracks_of(dataset, split) for video in track.video_names}


def typical_videos(dataset: DatasetResult, split: str = "") -> list[str]:
    """Return the first model's best, median and worst video, or none if no model has the split."""
    tracks = tracks_of(dataset, split)
    ranked = sorted(
        (-score, video)
        for track in tracks
        if track.model is tracks[0].model
        for score, video in zip(
            track.model.scorer.headline_mean(track.scores).tolist(), track.split.videos, strict=True
        )
    )
    return [ranked[place][1] for place in (0, len(ranked) // 2, -1) if ranked]


def timeline_of(dataset: DatasetResult, video: str, split: str = "") -> Timeline:
    """Gather a video's bars, by default from the first split that holds it."""
    split = next(track.split.name for track in tracks_of(dataset, split) if video in track.video_names)
    tracks = tracks_of(dataset, split)
    is_view = any(track.model.has_views and video in track.split.videos for track in tracks)
    bars: list[Bar] = []
    for track in tracks:
        for index, view in _predictions_of(track, video, is_view=is_view):
            pieces = track.overlay.where(track.overlay.video == index)
            if not bars:
                true = pieces.without_surplus()
                bars.append(Bar("Truth", *_segments(true.truth, true.length, dataset.classes)))
            ends, classes = _segments(pieces.predicted, pieces.length, track.split.classes)
            scores = {name: float(by_video[index]) for name, by_video in track.scores.items()}
            bars.append(Bar(track.title, ends, classes, track.model.name, view, scores))
    return Timeline(dataset, video, split, bars)


def _predictions_of(track: Track, video: str, *, is_view: bool) -> Iterator[tuple[int, str]]:
    """Yield each prediction's place in the split, with its view where all of the video's views are drawn."""
    whole_video = video.rpartition("/")[0] if is_view else video
    for index, name in enumerate(track.split.videos):
        parent, _, view = name.rpartition("/")
        if name == (video if track.model.has_views else whole_video):
            yield index, ""
        elif track.model.has_views and parent == video:
            yield index, view


def _segments(labels: Ints, lengths: Ints, classes: Sequence[str]) -> tuple[Ints, list[str]]:
    segments = from_runs(labels, np.cumsum(lengths))
    return segments.ends, [classes[label] for label in segments.labels.tolist()]
