"""What `import harness` offers. Nothing here writes a file."""

from harness.api.benchmarks import run
from harness.api.evaluator import score
from harness.api.figures import plot

__all__ = ["plot", "run", "score"]
