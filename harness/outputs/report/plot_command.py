"""The parts of the `plot` command that an open video shows, each quoted for a shell. The page joins them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from harness.wording import command_line


@dataclass(frozen=True)
class PlotCommand:
    """It repeats the report's own arguments, so that it draws the same labels at the same epochs."""

    benchmark: str | None
    flags: Mapping[str, str | None]  # those that are given once at most, such as root
    datasets: Sequence[str]
    splits: Sequence[str]
    added_paths: Mapping[str, str]  # of the rows that --model added
    has_several_datasets: bool

    def start(self, dataset: str) -> str:
        benchmark = [] if self.benchmark is None else [self.benchmark]
        flags = [word for key, value in self.flags.items() if value is not None for word in _flag(key, [value])]
        datasets = self.datasets or ([dataset] if self.has_several_datasets else [])
        return command_line(["tas-harness", "plot", *benchmark, *flags, *_flag("dataset", datasets)])

    def model_flag(self, name: str) -> str | None:
        """Return None for an added row whose name holds =, since --model would cut NAME=PATH there."""
        if name in self.added_paths and "=" in name[1:]:
            return None
        added = [f"{name}={self.added_paths[name]}"] if name in self.added_paths else []
        # Only a bare name leaves out the benchmark's other models.
        return command_line(_flag("model", added if self.benchmark is None else [*added, name]))

    def split_flags(self, only: str | None = None) -> str:
        return command_line(_flag("split", self.splits if only is None else [only]))

    def video_flag(self, name: str) -> str:
        return command_line(_flag("video", [name]))


def _flag(name: str, values: Iterable[str]) -> list[str]:
    """Repeat a flag for each value. One that starts with a hyphen is joined by =, or it would be taken for a flag."""
    pairs = ([f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value] for value in values)
    return [word for pair in pairs for word in pair]
