"""Checks of labels that have been read. They warn or refuse, and never change a label."""
