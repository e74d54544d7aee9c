"""Fitting a table to a venue's page: never too wide, never too tall, and no text under 6 points.

Sizes are estimated here, in points. TeX then measures the table in the paper's own font, and gives it its exact width.
"""
