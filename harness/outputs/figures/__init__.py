"""Figures for a paper. `drawing` is the way in. Lengths are in points unless they say otherwise."""
