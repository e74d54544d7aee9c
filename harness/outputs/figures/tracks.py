"""What the figures and the report draw of each video."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.errors import Log
from harness.outputs.figures.colours import colours_of as colours_of
from harness.results.tree import DatasetResult, ModelResult, SplitResult
from harness.scoring.mistakes import KINDS, kinds_of
from harness.scoring.overlay import SURPLUS, Overlay
from harness.scoring.scorer import ScoreArrays
from harness.scoring.segments import Ints
from harness.wording import quoted, suggestion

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
        counts = ~np.isin(self.split.overlay.truth, (SURPLUS, *self.model.scorer.roles.ignore))
        kinds = np.full(len(counts), NOT_SCORED)
        kinds[counts] = kinds_of(self.overlay.where(counts))
        return kinds

    @cached_property
    def scores(self) -> ScoreArrays:
        """Each video's headline scores."""
        scores = self.model.scorer.video_scores(self.split.counts)
        return {name: scores[name] for name in self.model.scorer.protocol.scores}


def tracks_of(dataset: DatasetResult, split: str) -> list[Track]:
    return [Track(model, own) for model in dataset.models for own in model.seeds[0].splits if own.name == split]


def typical_videos(dataset: DatasetResult) -> list[str]:
    """The first model's best, median and worst."""
    model = dataset.models[0]
    merits = [
        (-value, video)
        for own in model.seeds[0].splits
        for value, video in zip(
            model.scorer.merit(model.scorer.video_scores(own.counts)).tolist(), own.videos, strict=True
        )
    ]
    order = [video for _, video in sorted(merits)]
    return list(dict.fromkeys([order[0], order[len(order) // 2], order[-1]]))


def median_video(dataset: DatasetResult) -> str:
    videos = typical_videos(dataset)
    return videos[len(videos) // 2]


def names_for(model: ModelResult, videos: Sequence[str]) -> set[str]:
    """The names by which these can be asked for: a view goes by its own, and by its video's."""
    return {*videos, *(video.rpartition("/")[0] for video in videos if model.has_views)}


def videos_of(dataset: DatasetResult) -> set[str]:
    """The names of all that can be drawn."""
    return {video for model in dataset.models for each in model.videos for video in names_for(model, each)}


def chosen_videos(
    datasets: Sequence[DatasetResult], wanted: Sequence[str], log: Log
) -> list[tuple[DatasetResult, str]]:
    datasets = [dataset for dataset in datasets if dataset.models]
    if not wanted:
        return [(dataset, video) for dataset in datasets for video in typical_videos(dataset)]
    videos = list(map(videos_of, datasets))
    chosen = []
    for video in dict.fromkeys(wanted):
        having = [(dataset, video) for dataset, own in zip(datasets, videos, strict=True) if video in own]
        if not having:
            remedy = suggestion(video, sorted(set().union(*videos)), most=3)
            log.error("--video", f"no model was scored on a video {quoted(video)}. {remedy}")
        chosen += having
    log.raise_problems()
    return chosen
