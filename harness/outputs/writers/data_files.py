"""CSV and JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.results.dataframes import DataFrame, Results
from harness.version import __version__

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
_FORMULA_STARTS = ("=", "+", "-", "@")


def csv(table: DataFrame) -> str:
    written = {str(name): _written(column) for name, column in table.items() if column.dtype.kind in "fO"}
    return table.assign(**written).to_csv(index=False, lineterminator="\n")


def _written(column: pd.Series[Any]) -> pd.Series[Any]:
    """Each distinct value is spelled once, since spelling floats is most of the cost of a large table."""
    codes, values = column.factorize()
    spellings = np.array([*map(_spelled, values.tolist()), ""], object)  # a missing value has the code -1
    return type(column)(spellings[codes], column.index, dtype=object)


def _spelled(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else str(value)


def run_record(results: Results, files: Sequence[str], baseline: str | None, warnings: Sequence[str]) -> str:
    record = {
        "format": FORMAT,
        "version": __version__,
        "configuration": results.configuration,
        "baseline": baseline,
        "signatures": results.signatures,
        "warnings": list(warnings),
        "files": sorted(files),
    }
    return json.dumps(record, indent=2, ensure_ascii=False) + "\n"
