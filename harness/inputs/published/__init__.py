"""Scores that papers report: the bundled rows, those of a user, and the ones that a benchmark asks for."""
