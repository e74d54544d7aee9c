"""CSV and JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from harness.results import Results
from harness.version import __version__

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
_FORMULA_STARTS = ("=", "+", "-", "@")


def csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    guarded = {
        name: column.astype(object).map(_as_text)
        for name, column in table.items()
        if column.dtype.kind == "O" and any(_as_text(value) is not value for value in column.unique())
    }
    return table.assign(**{str(name): column for name, column in guarded.items()}).to_csv(
        index=False, lineterminator="\n"
    )


def _as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value


def run_record(results: Results, files: Sequence[str], baseline: str | None) -> str:
    record = {
        "format": FORMAT,
        "version": __version__,
        "configuration": results.configuration,
        "baseline": baseline,
        "signatures": results.signatures,
        "warnings": list(results.warnings),
        "files": sorted(files),
    }
    return json.dumps(record, indent=2, ensure_ascii=False) + "\n"
