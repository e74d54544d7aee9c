"""Moved to `source`."""

from harness.config.source import MAY_REPEAT, ColumnRoles, Layout, as_layout

__all__ = ["MAY_REPEAT", "ColumnRoles", "Layout", "as_layout"]
