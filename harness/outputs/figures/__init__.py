"""Figures for a paper. `files` is the way in; each kind is one file of `kinds`."""
