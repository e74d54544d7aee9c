"""Questions asked of a finished run: significance, other protocols, and where points were lost."""
