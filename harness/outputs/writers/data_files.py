"""CSV and JSON."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from harness.results.benchmark_result import BenchmarkResult
from harness.results.columns import Columns
from harness.version import __version__

FORMAT = 1
_ROWS_AT_ONCE = 50_000
_FORMULA_STARTS = ("=", "+", "-", "@")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def csv(table: Columns) -> str:
    return "".join(csv_in_parts(table))


def csv_in_parts(table: Columns) -> Iterator[str]:
    """Some rows at a time, so that a long table's text is never held whole."""
    yield ",".join(map(_spelled, table.arrays)) + "\n"
    for first in range(0, max(map(len, table.arrays.values())), _ROWS_AT_ONCE):
        columns = [_written(column[first : first + _ROWS_AT_ONCE]) for column in table.arrays.values()]
        yield "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def _written(column: NDArray[Any]) -> list[str]:
    """Each distinct value is spelled once, which saves most of the time."""
    if column.dtype == object:
        cells = column.tolist()
        spellings = {value: "" if value is None else _spelled(value) for value in set(cells)}
        return [spellings[value] for value in cells]
    values, places = np.unique(column, return_inverse=True)
    numbers = np.array(["" if math.isnan(value) else str(value) for value in values.tolist()], object)
    return cast(list[str], numbers[places].tolist())


def _spelled(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else str(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def run_record(results: BenchmarkResult, files: Sequence[str], baseline: str | None, warnings: Sequence[str]) -> str:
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
