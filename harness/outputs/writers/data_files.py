"""CSV and JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from harness.results.dataframes import DataFrame, Results
from harness.version import __version__

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
_FORMULA_STARTS = ("=", "+", "-", "@")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def csv(table: DataFrame) -> str:
    """As pandas would write it, in a third of the time: each distinct value of a column is spelled once."""
    columns = [[_spelled(name), *_written(column)] for name, column in table.items()]
    return "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def _written(column: pd.Series[Any]) -> list[str]:
    codes, values = column.factorize()
    spell = _spelled if column.dtype.kind == "O" else str
    spellings = np.array([*map(spell, values.tolist()), ""], object)  # a missing value has the code -1
    return cast(list[str], spellings[codes].tolist())


def _spelled(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else str(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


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
