"""One function for each command. It writes the command's files, and returns the text to print."""
