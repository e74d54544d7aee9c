"""The commands, with their arguments, progress and exit status: the only code that prints."""
