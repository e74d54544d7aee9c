"""The choices on which evaluators differ, and what the scorer needs to know of a dataset."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Protocol:
    """Two protocols are equal when they make the same choices, whatever they are called."""

    name: str = field(compare=False)
    description: str = field(default="", compare=False)
    family: Literal["supervised", "unsupervised", "weak", "phases"] = "supervised"
    drop: tuple[Literal["background", "padding"], ...] = ("background",)
    last_segment: Literal["full", "short"] = "full"
    accuracy: Literal["all-frames", "foreground"] = "all-frames"
    average: Literal["pooled", "per-video"] = "pooled"
    edit_merges_neighbours: bool = False
    score_every: dict[str, int] = field(default_factory=dict, hash=False)
    scores: tuple[str, ...] = ("f1_10", "f1_25", "f1_50", "edit", "acc")  # the headline metrics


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

    @property
    def becomes(self) -> tuple[int, ...]:
        """What each class becomes, which is itself where none is merged."""
        return self.merged or tuple(range(self.classes))

    def dropped(self, protocol: Protocol) -> tuple[int, ...]:
        by_role = {"background": self.background, "padding": self.padding}
        return tuple(label for role in protocol.drop for label in by_role[role])

    def step(self, protocol: Protocol) -> int:
        return protocol.score_every.get(self.dataset, self.score_every)
