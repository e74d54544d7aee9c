"""The page itself. Tables are written here; its scripts draw the rest from embedded data."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from harness.outputs.report.data import page_data
from harness.outputs.table import Table
from harness.results.dataframes import Results
from harness.version import __version__


@dataclass(frozen=True)
class Contents:
    name: str
    note: str
    leaderboard: Sequence[Table]
    splits: Sequence[Table]
    differences: Sequence[Table]
    not_compared: Sequence[str]
    audit: Sequence[Table]
    diagnosis: Sequence[Table]


def render(results: Results, contents: Contents, decimals: int) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "static"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.get_template("report.html").render(
        contents=contents,
        warnings=results.warnings,
        data=page_data(results.datasets, decimals),
        has_sweeps=any(model.has_epochs for _, model in results.models()),
        version=__version__,
    )
