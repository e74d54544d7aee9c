"""What `import harness` offers. Nothing here writes a file."""

from harness.api.benchmarks import audit, compare, diagnose, run
from harness.api.evaluator import Evaluator, score
from harness.api.figures import plot
from harness.results.dataframes import Results

__all__ = ["Evaluator", "Results", "audit", "compare", "diagnose", "plot", "run", "score"]
