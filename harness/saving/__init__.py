"""The output folder: which files a command leaves there, and the rules by which nothing is lost."""
