"""Moved to `dataset` and `protocol`."""

from harness.config.dataset import check_group_names
from harness.config.protocol import check_named_groups, named_groups

__all__ = ["check_group_names", "check_named_groups", "named_groups"]
