"""What `import harness` offers. Only `pack` and `Results.save` write files."""

from harness.api.analyses import audit, classes, compare, confusion, diagnose, lengths, segments
from harness.api.benchmarks import pack, run
from harness.api.evaluator import Evaluator, score
from harness.api.figures import figure, plot
from harness.api.results import Results

__all__ = [
    "Evaluator",
    "Results",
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
