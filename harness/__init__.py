"""Exact, split-averaged leaderboards for temporal action segmentation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harness.errors import InputError, InputWarning
from harness.version import __version__

if TYPE_CHECKING:
    from harness.api.analyses import audit, classes, compare, confusion, diagnose, lengths, segments
    from harness.api.evaluator import Evaluator, score
    from harness.api.figures import figure, plot
    from harness.api.results import Results, pack, run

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

_NAMES_BY_MODULE = {
    "analyses": ("audit", "classes", "compare", "confusion", "diagnose", "lengths", "segments"),
    "evaluator": ("Evaluator", "score"),
    "figures": ("figure", "plot"),
    "results": ("Results", "pack", "run"),
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `tas-harness --help` loads neither numpy nor pandas.
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"harness.api.{module}"), name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
