"""What `import harness` offers. Nothing here writes a file."""

from harness.api.benchmarks import run
from harness.api.evaluator import Evaluator, score
from harness.api.figures import plot

__all__ = ["Evaluator", "plot", "run", "score"]
