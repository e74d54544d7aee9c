"""Labels that are in memory, as `harness.Evaluator` and `harness.score` take them."""
