"""What a run produced: the result tree, its DataFrames, and published rows."""
