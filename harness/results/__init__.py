"""What a run produced: the result tree, its rows, and their columns."""
