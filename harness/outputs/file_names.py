"""Users' names as the names of files."""

import re


def safe_name(name: str) -> str:
    """Percent signs stand for what could lead out of the folder, or cannot be in a file's name."""
    return re.sub(r'^\.|[/\\:*?"<>|%]', lambda found: f"%{ord(found[0]):02X}", name)
