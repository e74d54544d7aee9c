"""Segments in, counts and scores out. Nothing here reads a file, prints, or knows a dataset."""
