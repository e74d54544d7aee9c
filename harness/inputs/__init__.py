"""Finding label files and reading them into segments."""
