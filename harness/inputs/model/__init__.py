"""A model on disk: its seeds and epochs, and its predictions laid over the truth."""
