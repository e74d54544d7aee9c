"""Builders: each decides all that a `Table` shows."""
