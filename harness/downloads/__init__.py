"""Getting labels, for `fetch`."""
