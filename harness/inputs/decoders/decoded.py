"""What decoding one video's labels is given, and what it gives back. Neither can be changed."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from harness.config.source import Source
from harness.inputs.labels import Labels
from harness.inputs.table.times import Timing
from harness.results.tree import Adjustment, Kind
from harness.scoring.segments import Segments


class Context(NamedTuple):
    source: Source
    labels: Labels
    timing: Timing = Timing()

    def gap_class(self) -> int:
        return self.labels.class_named_by_key(self.source.gaps or "")


class Decoded(NamedTuple):
    """One video's labels as they were written. An empty list of intervals has no segments."""

    segments: Segments
    adjustments: tuple[Adjustment, ...] = ()
    possible_header: str | None = None  # a first line that was read as a frame, but is 0 or stands alone
    annotated: range | None = None  # the frames from its first row to its last
    last_change: int | None = None  # where its last row starts, if its rows stand only at changes of the label
    spacings: Sequence[int] = ()  # the frames from each interval's end to the next one's start
    origin: Decimal | None = None  # the time of frame 0, where times are dates

    @property
    def stride(self) -> int:
        """The frames that each label as written has been made to stand for."""
        return next((int(each.setting) for each in self.adjustments if each.kind == "stride"), 1)

    def adjusted(self, segments: Segments, kind: Kind, frames: int, setting: object = "") -> "Decoded":
        """Return it with other segments, and a note of what was done to how many frames."""
        note = (Adjustment(kind, frames, str(setting)),) if frames else ()
        return self._replace(segments=segments, adjustments=self.adjustments + note)


def with_first_line(segments: Segments, first_line: str, source: Source) -> Decoded:
    """Note whether a file of a label a line may start with a header. Its length and the other files will tell."""
    may_be_header = source.header is None and (first_line == "0" or segments.ends.item(0) == 1)
    return Decoded(segments, (), first_line if may_be_header else None)
