"""Text for a stream whose encoding lacks some of our marks, as cp1252 does on Windows."""

# Each is as wide as its mark, so that columns stay aligned. A table's notes change with it, and so still explain it.
STAND_INS = {
    "\N{WHITE UP-POINTING TRIANGLE}": "^",
    "\N{WHITE DOWN-POINTING TRIANGLE}": "v",
    "\N{DAGGER}": "+",
    "\N{DOUBLE DAGGER}": "#",
    "\N{SECTION SIGN}": "$",
    "\N{CHECK MARK}": "x",
    "\N{EN DASH}": "-",
    " \N{PLUS-MINUS SIGN} ": "+/-",
    "\N{PLUS-MINUS SIGN}": "~",
}


def spelled_for(encoding: str, text: str) -> str:
    """Other characters that the encoding lacks, as in a name, become escapes: two names must not come to look alike."""
    for mark, stand_in in STAND_INS.items():
        if mark.encode(encoding, "ignore").decode(encoding) != mark:
            text = text.replace(mark, stand_in)
    return text.encode(encoding, "backslashreplace").decode(encoding)
