"""A cell as text or as a number, however spreadsheets, scripts and keyboards write it."""

import re
import unicodedata

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}(?:[.,][0-9]{0,30})?|[.,][0-9]{1,30})(?:[eE][-+]?[0-9]{1,3})?")


def nfc(text: str) -> str:
    """With each accent and its letter as one character. A Mac may write them as two."""
    return unicodedata.normalize("NFC", text)


def casefolded(text: str) -> str:
    """One spelling of a heading, in any letter case."""
    return nfc(text).casefold().strip()


def fuzzy_key(text: str) -> str:
    """Equal for names that differ only by a slip of the keyboard: letter case, a wide letter or a final stop."""
    return unicodedata.normalize("NFKC", text).casefold().strip(" .")


def unquoted(cell: str) -> str:
    """A lone cell, without the quotes and empty neighbours that a spreadsheet adds."""
    cell = cell.strip().strip(",;").strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "\"'":
        return cell[1:-1].replace('""', '"').strip()
    return cell


def parse_number(cell: str) -> float | None:
    """A decimal number, written with a point or a comma."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def parse_whole_number(cell: str) -> int | None:
    """An integer, also as `3.0` or `3.000e+00`."""
    value = parse_number(cell)
    return int(value) if value is not None and abs(value) < 2**53 and value.is_integer() else None
