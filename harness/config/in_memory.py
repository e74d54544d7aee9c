"""Moved to `source`."""

from harness.config.source import InMemory

__all__ = ["InMemory"]
