"""A row of scores that someone else published."""

from dataclasses import dataclass, field

from harness.scoring.scorer import ON_TEST_VIDEOS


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
