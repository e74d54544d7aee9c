"""Packs: their format, and how they are read, scored and written."""
