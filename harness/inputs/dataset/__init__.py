"""A dataset on disk: its mapping, splits, class roles and truth."""
