"""Tables and numbers as LaTeX.

A table is never too wide or too tall for the venue's page, and has no text under 6 points. Python estimates its size,
to choose its blocks and floats. TeX then measures it in the paper's own font, and gives it its exact width.
"""
