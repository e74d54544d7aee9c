"""Finding what a path with placeholders means on disk. Nothing here opens a file."""
