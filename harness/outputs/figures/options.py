"""What a user chooses of a timeline. Nothing here needs matplotlib, so a bad choice is refused before any scoring."""

from dataclasses import dataclass

from harness.config.figure_spec import check_width


@dataclass(frozen=True, kw_only=True)
class TimelineOptions:
    width: str | float  # "column", "page", or inches
    title: bool
    scores: bool
    legend: bool

    def __post_init__(self) -> None:
        check_width(self.width)
