"""The bars of one video's timeline: the truth, and each prediction of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from harness.outputs.figures.tracks import Track, names_for, tracks_of
from harness.outputs.table import ON_TEST
from harness.results.tree import DatasetResult
from harness.scoring.overlay import SURPLUS
from harness.scoring.scorer import Scores
from harness.scoring.segments import Ints, Segments, from_runs


@dataclass(frozen=True)
class Bar:
    name: str
    segments: Segments
    names: Sequence[str]  # of each segment's class
    scores: Scores = field(default_factory=dict)
    model: str | None = None  # the truth has none
    view: str = ""  # where a model has a bar for each of its views
    marks: str = ""

    @property
    def title(self) -> str:
        return self.name + self.marks + (f" ({self.view})" if self.view else "")


def bars_of(dataset: DatasetResult, video: str) -> tuple[str, list[Bar]]:
    """The first split that holds the video, and its bars there, with the truth's first."""
    split = next(
        own.name for model in dataset.models for own in model.seeds[0].splits if video in names_for(model, own.videos)
    )
    tracks = tracks_of(dataset, split)
    is_view = any(track.model.has_views and video in track.split.videos for track in tracks)
    bars: list[Bar] = []
    for track in tracks:
        for index, view in _predictions(track, video, is_view=is_view):
            pieces = track.overlay.where(track.overlay.video == index)
            if not bars:
                true = pieces.where(pieces.truth != SURPLUS)
                bars.append(Bar("Truth", *_named(true.truth, true.length, dataset.classes)))
            scores = {name: float(own[index]) for name, own in track.scores.items()}
            segments, names = _named(pieces.predicted, pieces.length, track.split.classes)
            marks = ON_TEST if track.model.chosen_on_test else ""
            bars.append(Bar(track.title, segments, names, scores, track.model.name, view, marks))
    return split, bars


def _predictions(track: Track, video: str, *, is_view: bool) -> Iterator[tuple[int, str]]:
    """Each one's place in the split, and its view if all are drawn. A view has its video's truth."""
    whole = video.rpartition("/")[0] if is_view else video
    for index, own in enumerate(track.split.videos):
        of, _, view = own.rpartition("/")
        if own == (video if track.model.has_views else whole):
            yield index, ""
        elif track.model.has_views and of == video:
            yield index, view


def _named(labels: Ints, lengths: Ints, classes: Sequence[str]) -> tuple[Segments, list[str]]:
    segments = from_runs(labels, np.cumsum(lengths))
    return segments, [classes[label] for label in segments.labels.tolist()]
