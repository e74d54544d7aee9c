"""Getting started: the demo, fetching labels, and finding out what a folder holds."""
