"""Moved."""

from harness.outputs.selection import seed_range as seed_range
