"""Finding files: what a path with placeholders and wildcards matches on disk."""
