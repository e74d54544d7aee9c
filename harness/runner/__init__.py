"""Models, datasets and splits to results."""
