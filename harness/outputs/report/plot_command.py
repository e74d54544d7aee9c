"""The parts of the `plot` command that an open video shows, each quoted for a shell. The page joins them."""

from collections.abc import Iterable

from harness.config.benchmark import Benchmark, Request
from harness.problems import command_line


class PlotCommand:
    """It repeats the report's own flags, so that it draws the same labels at the same epochs."""

    def __init__(self, request: Request, benchmark: Benchmark) -> None:
        self._request, self._benchmark = request, benchmark
        added = {row for name, _ in request.models for row in benchmark.variants.get(name, [name])}
        self._added_paths = {entry.name: entry.model.path for entry in benchmark.entries if entry.name in added}

    def start(self, dataset: str) -> str:
        request = self._request
        benchmark = [request.benchmark] if isinstance(request.benchmark, str) else []
        paths = {"root": request.root, "data": request.data, "protocol": request.protocol, "output": request.output}
        words = [word for key, value in paths.items() if value is not None for word in _flag(key, [value])]
        given = [each for each in request.datasets if isinstance(each, str)]
        datasets = given or ([dataset] if len(self._benchmark.datasets) > 1 else [])
        return command_line(["tas-harness", "plot", *benchmark, *words, *_flag("dataset", datasets)])

    def model(self, name: str) -> str | None:
        """None for an added row whose name holds =, since --model would cut NAME=PATH there."""
        if name in self._added_paths and "=" in name[1:]:
            return None
        added = [f"{name}={self._added_paths[name]}"] if name in self._added_paths else []
        # Only a bare name leaves out the benchmark's other models.
        return command_line(_flag("model", added if self._request.benchmark is None else [*added, name]))

    def splits(self, only: str | None = None) -> str:
        return command_line(_flag("split", self._request.splits if only is None else [only]))

    def video(self, name: str) -> str:
        return command_line(_flag("video", [name]))


def _flag(name: str, values: Iterable[str]) -> list[str]:
    """A value that starts with a hyphen would be taken for a flag, if it stood alone."""
    pairs = ([f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value] for value in values)
    return [word for pair in pairs for word in pair]
