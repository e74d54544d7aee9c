"""Arguments, progress and exit status: the only code that prints."""
