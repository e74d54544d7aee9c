"""A dataset's results: its published rows, and its models down to splits, with what was done to their labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from harness.scoring.overlay import Overlay
from harness.scoring.scorer import ON_TEST_VIDEOS, Scorer, Scores, Tallies, mean
from harness.scoring.segments import Batch
from harness.wording import counted


@dataclass(frozen=True)
class Citation:
    method: str
    dataset: str
    scores: dict[str, float]  # by metric: those that were reported
    source: str
    first_hand: bool | None = None
    code_protocol: str = ""  # what the method's released code does, where that is known
    code_selection: str = ""
    note: str = ""
    tags: dict[str, str] = field(default_factory=dict)  # venue, year, features, and any further column of its file
    spreads: dict[str, float] = field(default_factory=dict)  # the reported ± of each score
    decimals: dict[str, int] = field(default_factory=dict)  # as published, by column: a metric, or <metric>_spread
    same_protocol: bool | None = None  # as the table in which it stands
    dataset_difference: str = ""  # a sentence, where it was scored on other classes, splits or frames than these

    @property
    def chosen_on_test(self) -> bool:
        return self.code_selection in ON_TEST_VIDEOS


Kind = Literal[
    "stride",
    "skipped",
    "gaps",
    "tail",
    "beyond",
    "overlap",
    "half-rate",
    "kept",
    "cut",
    "padded",
    "resampled",
    "postprocess",
]
GAP_KINDS = ("gaps", "tail")  # their setting is the class that filled the frames


class Adjustment(NamedTuple):
    kind: Kind
    frames: int  # for "skipped", rows
    setting: str = ""  # the value of the key that asked for it
    videos: int = 1


def totals(adjustments: Iterable[Adjustment]) -> list[Adjustment]:
    """One for each kind, in the order in which they are told."""
    sums: dict[tuple[Kind, str], Adjustment] = {}
    for kind, frames, setting, videos in adjustments:
        before = sums.get((kind, setting), Adjustment(kind, 0, setting, 0))
        sums[kind, setting] = Adjustment(kind, before.frames + frames, setting, before.videos + videos)
    return sorted(sums.values(), key=lambda total: get_args(Kind).index(total.kind))


def described(adjustments: Iterable[Adjustment]) -> str:
    return "; ".join(map(_clause, totals(adjustments)))


def _clause(total: Adjustment) -> str:
    frames, videos, setting = counted(total.frames, "frame"), counted(total.videos, "video"), total.setting
    were = "was" if total.frames == 1 else "were"
    clauses: dict[Kind, str] = {
        "stride": f"each label stands for {setting} frames in {videos} (stride: {setting})",
        "skipped": f"{counted(total.frames, 'row')} that covered no frame {were} skipped in {videos}",
        "gaps": f"{frames} that no interval covers {were} taken as {setting} in {videos}",
        "tail": f"{frames} after the last interval {were} taken as {setting} in {videos}",
        "beyond": f"{frames} past the length in video_info {were} cut in {videos}",
        "overlap": f"the {setting} interval won {frames} of overlap in {videos}",
        "half-rate": f"the one surplus frame of half-rate output was kept for Edit and F1 in {videos} (align: auto)",
        "kept": f"{frames} past the truth's end {were} kept for Edit and F1 in {videos} (align: keep)",
        "cut": f"{frames} past the truth's end {were} cut in {videos}",
        "padded": f"the last label was repeated for {frames} in {videos} (align: fit)",
        "resampled": f"labels were resampled to the truth's length in {videos}, a difference of {frames} "
        "(align: resample)",
        "postprocess": f"post-processing changed {frames} in {videos} ({setting})",
    }
    return clauses[total.kind]


@dataclass(frozen=True)
class SplitResult:
    """One split of one seed, at the epoch that was chosen."""

    name: str
    epoch: int | None
    videos: tuple[str, ...]
    counts: Tallies
    classes: tuple[str, ...]  # the dataset's, then any labels that only this prediction has
    kept_overlay: Overlay | None  # compact, and only for the commands that need more than counts
    adjustments: Sequence[Adjustment] = ()

    @property
    def overlay(self) -> Overlay:
        assert self.kept_overlay is not None, "the run was not asked to keep overlays"
        return self.kept_overlay.widened()


@dataclass(frozen=True)
class EpochScores:
    epoch: int
    split: str
    scores: Scores
    validation: float | None  # the headline mean on the validation videos


@dataclass(frozen=True)
class SeedResult:
    name: str | None  # None where the model's path has no {seed}
    splits: Sequence[SplitResult]
    epochs: Sequence[EpochScores] = ()
    gain: Scores | None = None  # of the chosen epochs over the last one, in the scores that chose them


@dataclass(frozen=True)
class ModelResult:
    """One model on one dataset."""

    name: str
    title: str
    scorer: Scorer
    seeds: Sequence[SeedResult]
    complete: bool
    select: str = "last"
    validated_on_test: bool = False  # its validation videos include test videos
    reproduces: Citation | None = None
    latex: str = ""  # its title as LaTeX, where the user wrote one
    tags: Mapping[str, str | None] = field(default_factory=dict)
    packed_under: str = ""  # for a pack, the protocol under which its epochs were chosen
    has_views: bool = False  # its videos are named <video>/<view>
    varied_from: str = ""  # for a row that `vary` made, the name of its entry

    @cached_property
    def seed_scores(self) -> list[Scores]:
        return [self.scorer.dataset_scores(split.counts for split in seed.splits) for seed in self.seeds]

    @cached_property
    def scores(self) -> Scores:
        return mean(self.seed_scores)

    @cached_property
    def spreads(self) -> Scores:
        """Each score's own ±, where its family has one: the mean of those of the splits and seeds."""
        return mean([self.scorer.split_spreads(split.counts) for split in self.splits])

    @property
    def splits(self) -> list[SplitResult]:
        """Those of every seed."""
        return [split for seed in self.seeds for split in seed.splits]

    @property
    def views(self) -> int:
        return sum(map(len, self.videos)) if self.has_views else 0

    @property
    def split_names(self) -> tuple[str, ...]:
        return tuple(split.name for split in self.seeds[0].splits)

    @property
    def videos(self) -> tuple[tuple[str, ...], ...]:
        """Those of each split. Models are ranked and tested together only where these are the same."""
        return tuple(split.videos for split in self.seeds[0].splits)

    @property
    def has_seeds(self) -> bool:
        return self.seeds[0].name is not None

    @property
    def has_epochs(self) -> bool:
        return self.seeds[0].splits[0].epoch is not None

    @property
    def selected_under(self) -> str:
        return self.packed_under or self.scorer.protocol.name

    @property
    def chosen_on_test(self) -> bool:
        return self.select in ON_TEST_VIDEOS or self.validated_on_test

    @property
    def gain(self) -> Scores | None:
        gains = [seed.gain for seed in self.seeds if seed.gain is not None]
        return mean(gains) if gains else None

    @property
    def adjustments(self) -> list[Adjustment]:
        return [adjustment for split in self.splits for adjustment in split.adjustments]


class Size(NamedTuple):
    videos: int
    frames: int
    classes: int


@dataclass(frozen=True)
class DatasetResult:
    """One dataset: its models in the benchmark's order, and its cited rows."""

    name: str
    title: str
    fps: float | None
    classes: tuple[str, ...]
    scorer: Scorer  # it also counts the metrics that only a table or a figure names
    metrics: tuple[str, ...]  # those of the leaderboard
    split_videos: dict[str, tuple[str, ...]]
    truth: Sequence[Batch]  # of each split
    size: Size
    signature: str
    data_signature: str  # without the protocol
    models: Sequence[ModelResult]
    cited: Sequence[Citation] = ()
    adjustments: Sequence[Adjustment] = ()  # to the truth
    digest: str = ""  # of the truth
    difference_from_usual: str = ""  # a sentence, if it has a bundled dataset's name but other classes, folds or frames
    split_digests: Mapping[str, str] = field(default_factory=dict)
    length_bins: tuple[float, ...] | None = None  # the benchmark's own edges
    video_fps: Mapping[str, float] = field(default_factory=dict)  # of the videos that have their own
    video_starts: Mapping[str, int] = field(default_factory=dict)  # the first frame, where only a part is scored

    @property
    def length_unit(self) -> str:
        return "s" if self.fps else "frames"

    @property
    def length_edges(self) -> tuple[float, ...]:
        """The lengths, in `length_unit`, at which one bin of segments ends and the next begins."""
        return self.length_bins or ((1, 2, 5, 10, 30) if self.fps else (30, 60, 150, 300, 900))

    def fps_of(self, video: str) -> float | None:
        """The rate of a video, or of a view of it. None where the dataset has no `fps`."""
        return self.fps and (self.video_fps.get(video) or self.video_fps.get(video.rpartition("/")[0], self.fps))

    @cached_property
    def splits(self) -> dict[str, int]:
        """The number of videos in each."""
        return {name: len(videos) for name, videos in self.split_videos.items()}

    @property
    def has_rows(self) -> bool:
        return bool(self.models or self.cited)

    def with_metrics(self, metrics: Sequence[str]) -> "DatasetResult":
        """Count further metrics from the kept overlays. The epochs of a sweep keep the scores that they have."""
        if set(metrics) <= set(self.scorer.metrics):
            return self
        scorer = Scorer(self.scorer.protocol, self.scorer.roles, (*self.scorer.metrics, *metrics))

        def recounted(seed: SeedResult) -> SeedResult:
            return replace(seed, splits=[replace(split, counts=scorer.count(split.overlay)) for split in seed.splits])

        models = [replace(model, scorer=scorer, seeds=list(map(recounted, model.seeds))) for model in self.models]
        return replace(self, scorer=scorer, models=models)
