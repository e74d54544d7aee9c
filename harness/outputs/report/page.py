"""The page itself. Tables are written here; its scripts draw the rest from embedded data."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import msgspec

from harness.outputs.report.data import DatasetData, settings
from harness.outputs.report.plot_command import PlotCommand
from harness.outputs.report.rows import html_rows
from harness.outputs.table import Table
from harness.results.benchmark_result import BenchmarkResult
from harness.version import __version__


@dataclass(frozen=True)
class Contents:
    """A section without tables is left out, and its remarks stand in its place."""

    name: str
    note: str
    leaderboard: Sequence[Table]
    splits: Sequence[Table]
    differences: Sequence[Table]
    audit: Sequence[Table]
    diagnosis: Sequence[Table]
    remarks: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by section, named as above


def render(results: BenchmarkResult, contents: Contents, plot: PlotCommand, decimals: int) -> Iterator[str]:
    """Part by part, so that only one model's data is ever in memory."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "static"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"html_rows": html_rows, "script_json": _script_json, "with_code": _with_code}
    return environment.get_template("report.html").generate(
        contents=contents,
        warnings=results.warnings,
        settings=settings(results.datasets, decimals),
        datasets=[DatasetData(dataset, plot) for dataset in results.datasets if dataset.models],
        has_sweeps=any(seed.epochs for _, model in results.models() for seed in model.seeds),
        version=__version__,
    )


def _script_json(data: object) -> str:
    """JSON that cannot end its script element. NaN becomes null."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _with_code(text: str) -> str:
    """As HTML. Messages put keys and commands between backticks, which a page shows as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))
