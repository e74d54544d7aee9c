"""The choices on which evaluators differ, and what the scorer needs to know of a dataset."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

Family = Literal["supervised", "unsupervised", "weak", "phases"]
RELAXED_SECONDS = 10


class FamilyRules(NamedTuple):
    keys: tuple[str, ...]  # its protocols' choices
    scores: tuple[str, ...]  # the headline, unless a protocol names another


_SUPERVISED = FamilyRules(
    ("drop", "last_segment", "accuracy", "average", "edit_merges_neighbours", "score_every"),
    ("f1_10", "f1_25", "f1_50", "edit", "acc"),
)
FAMILIES: dict[Family, FamilyRules] = {
    "supervised": _SUPERVISED,
    "weak": _SUPERVISED,
    "unsupervised": FamilyRules(("match", "cluster_scores", "score_every"), ("mof", "miou", "cluster_f1")),
    "phases": FamilyRules(
        ("relaxed", "order", "absent", "undefined", "spread", "score_every"),
        ("acc", "phase_precision", "phase_recall", "phase_jaccard"),
    ),
}


@dataclass(frozen=True)
class Protocol:
    """Two protocols are equal when they make the same choices, whatever they are called and lead with."""

    name: str = field(compare=False)
    description: str = field(default="", compare=False)
    family: Family = "supervised"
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
    def has_clusters(self) -> bool:
        return self.family == "unsupervised"

    @property
    def has_background(self) -> bool:
        return "drop" in FAMILIES[self.family].keys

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
        """What each class becomes, which is itself where none is merged."""
        return self.merged or tuple(range(self.classes))

    def dropped(self, protocol: Protocol) -> tuple[int, ...]:
        by_role = {"background": self.background, "padding": self.padding}
        return tuple(label for role in protocol.drop for label in by_role[role])

    def step(self, protocol: Protocol) -> int:
        return protocol.score_every.get(self.dataset, self.score_every)

    def effective(self, protocol: Protocol) -> Protocol:
        """Without the choices that these classes give no hold, so that protocols that score alike are equal."""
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
        """The scored frames at each end of a segment in which a relaxed protocol forgives."""
        return math.floor((self.fps or 0) / self.step(protocol) * RELAXED_SECONDS + 0.5 + 1e-9)

    def can_be_relaxed(self) -> bool:
        return self.fps is not None and self.boundaries is not None
