"""Timelines and their colours."""
