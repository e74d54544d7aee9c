"""Exact, split-averaged leaderboards for temporal action segmentation."""

from typing import TYPE_CHECKING, Any

from harness.errors import InputError, InputWarning
from harness.version import __version__

if TYPE_CHECKING:
    from harness.api import (
        Evaluator,
        Results,
        audit,
        classes,
        compare,
        confusion,
        diagnose,
        figure,
        lengths,
        pack,
        plot,
        run,
        score,
        segments,
    )

__all__ = [
    "Evaluator",
    "InputError",
    "InputWarning",
    "Results",
    "__version__",
    "audit",
    "classes",
    "compare",
    "confusion",
    "diagnose",
    "figure",
    "lengths",
    "pack",
    "plot",
    "run",
    "score",
    "segments",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `tas-harness --help` loads neither numpy nor pandas.
    if name in __all__:
        from harness import api

        return getattr(api, name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
