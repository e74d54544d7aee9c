"""The choices on which evaluators differ, and what the scorer needs to know of a dataset."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

RELAXED_SECONDS = 10


@dataclass(frozen=True)
class Family:
    """Protocols whose scores can be compared. Other code asks for these traits, and never for a family's name."""

    keys: tuple[str, ...]  # the choices that its protocols make
    scores: tuple[str, ...]  # the headline metrics, unless a protocol names others
    has_clusters: bool = False  # predictions are clusters, to be matched with classes; all videos are one split
    has_phases: bool = False  # classes come in an order, and each score has a spread of its own
    titles: dict[str, str] = field(default_factory=dict)  # what its papers call the standard metrics


_SUPERVISED = Family(
    keys=("drop", "last_segment", "accuracy", "average", "edit_merges_neighbours", "score_every"),
    scores=("f1_10", "f1_25", "f1_50", "edit", "acc"),
)
FamilyName = Literal["supervised", "unsupervised", "weak", "phases"]
FAMILIES: dict[FamilyName, Family] = {
    "supervised": _SUPERVISED,
    "weak": replace(_SUPERVISED, titles={"acc": "MoF", "acc_action": "MoF-bg"}),
    "unsupervised": Family(
        keys=("match", "cluster_scores", "score_every"), scores=("mof", "miou", "cluster_f1"), has_clusters=True
    ),
    "phases": Family(
        keys=("relaxed", "order", "absent", "undefined", "spread", "score_every"),
        scores=("acc", "phase_precision", "phase_recall", "phase_jaccard"),
        has_phases=True,
    ),
}


@dataclass(frozen=True)
class Protocol:
    """Two protocols are equal when they make the same choices, whatever they are called and lead with."""

    name: str = field(compare=False)
    description: str = field(default="", compare=False)
    family: FamilyName = "supervised"
    scores: tuple[str, ...] = field(default=_SUPERVISED.scores, compare=False)  # the headline metrics
    score_every: dict[str, int] = field(default_factory=dict, hash=False)

    drop: tuple[Literal["background", "padding"], ...] = ("background",)
    last_segment: Literal["full", "short"] = "full"
    accuracy: Literal["all-frames", "foreground"] = "all-frames"
    average: Literal["pooled", "per-video"] = "pooled"
    edit_merges_neighbours: bool = False

    match: Literal["activity", "video", "dataset"] = "activity"
    cluster_scores: Literal["cte", "asot", "tw-finch"] = "cte"

    relaxed: Literal["none", "script", "intended"] = "none"
    order: Literal["videos-then-phases", "phases-then-videos", "pooled"] = "videos-then-phases"
    absent: Literal["skip", "score"] = "skip"
    undefined: Literal["skip", "zero"] = "skip"
    spread: Literal["sample", "population"] = "sample"

    @property
    def rules(self) -> Family:
        return FAMILIES[self.family]

    @property
    def has_clusters(self) -> bool:
        return self.rules.has_clusters

    @property
    def has_phases(self) -> bool:
        return self.rules.has_phases

    @property
    def has_background(self) -> bool:
        return "drop" in self.rules.keys

    @property
    def averages_videos(self) -> bool:
        return self.average == "per-video" or self.match == "video"


class Boundaries(NamedTuple):
    """For each class, the predictions that are forgiven at the start of its segments, and at their end."""

    late: tuple[tuple[int, ...], ...]
    early: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class ClassRoles:
    """A dataset's classes by their numbers, 0 to classes - 1, and the roles that some of them have."""

    dataset: str
    classes: int
    background: tuple[int, ...] = ()
    padding: tuple[int, ...] = ()
    ignore: tuple[int, ...] = ()
    merged: tuple[int, ...] = ()  # what each class becomes; empty when none is merged
    score_every: int = 1
    ids: tuple[int, ...] = ()  # each class's id, where that is not its number: they order clusters' ties
    fps: float | None = None
    boundaries: Boundaries | None = None  # None where the classes have no order
    groups: dict[str, tuple[int, ...]] = field(default_factory=dict, hash=False)
    unfit_groups: dict[str, str] = field(default_factory=dict, hash=False)  # bundled ones, and why each does not fit

    @property
    def becomes(self) -> tuple[int, ...]:
        """Return what each class becomes, which is itself where none is merged."""
        return self.merged or tuple(range(self.classes))

    def dropped(self, protocol: Protocol) -> tuple[int, ...]:
        by_role = {"background": self.background, "padding": self.padding}
        return tuple(label for role in protocol.drop for label in by_role[role])

    def step(self, protocol: Protocol) -> int:
        return protocol.score_every.get(self.dataset, self.score_every)

    def effective(self, protocol: Protocol) -> Protocol:
        """Remove the choices that have no effect on these classes, so that protocols that score alike are equal."""
        by_role = {"background": self.background, "padding": self.padding}
        drop = tuple(role for role in protocol.drop if by_role[role])
        return replace(
            protocol,
            drop=drop,
            accuracy=protocol.accuracy if self.background else "all-frames",
            edit_merges_neighbours=protocol.edit_merges_neighbours and bool(drop),
            score_every={self.dataset: self.step(protocol)},
        )

    def window(self, protocol: Protocol) -> int:
        """Return the number of scored frames at each end of a segment in which a relaxed protocol forgives."""
        return math.floor((self.fps or 0) / self.step(protocol) * RELAXED_SECONDS + 0.5 + 1e-9)

    def can_be_relaxed(self) -> bool:
        return self.fps is not None and self.boundaries is not None
