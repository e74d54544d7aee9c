"""Named columns, which become a CSV file or a DataFrame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

DataFrame: TypeAlias = "pd.DataFrame"

# Beside missing values, these columns do not become floats. A seed's name may be any text.
_WHOLE_NUMBERS = ("rank", "seeds", "epoch")
_SEED = "seed"


@dataclass(frozen=True)
class Columns:
    arrays: Mapping[str, NDArray[Any]]

    @classmethod
    def of(cls, records: Sequence[Mapping[str, object]], first: Sequence[str]) -> Columns:
        """Make a column of each key that a record has, beginning with those in `first`."""
        arrays = {}
        for key in dict.fromkeys([*first, *(key for record in records for key in record)]):
            values = [record.get(key) for record in records]
            is_kept = key in (*_WHOLE_NUMBERS, _SEED)
            arrays[key] = np.array(values, float if not is_kept and _needs_floats(values) else object)
        return cls(arrays)

    def dataframe(self) -> DataFrame:
        # pandas takes longer to import than a model takes to score, so no command loads it.
        import pandas as pd

        def typed(key: str, values: NDArray[Any]) -> pd.Series[Any]:
            column = pd.Series(values, dtype=values.dtype)
            if key in _WHOLE_NUMBERS and column.isna().any():
                return column.astype("Int64")
            return column if key == _SEED and column.isna().any() else column.infer_objects()

        return pd.DataFrame({key: typed(key, values) for key, values in self.arrays.items()})


def _needs_floats(values: Sequence[object]) -> bool:
    """Tell whether these are numbers of which some are missing or not whole."""
    present = [value for value in values if value is not None]
    if not present or not all(isinstance(value, Real) and not isinstance(value, bool) for value in present):
        return False
    return len(present) < len(values) or not all(isinstance(value, Integral) for value in present)
