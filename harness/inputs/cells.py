"""A cell as text or as a number, however spreadsheets, scripts and keyboards write it."""

import re
import unicodedata

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}(?:[.,][0-9]{0,30})?|[.,][0-9]{1,30})(?:[eE][-+]?[0-9]{1,3})?")
FAILED_FORMULA = re.compile(r"#[A-Z][A-Z/0]*[!?]|#N/?[AVD]|#{4,}")  # as #REF! and #N/A
FORMULA_REMEDY = "is a formula that failed or was never calculated. Correct it in a spreadsheet, and save the file."


def nfc(text: str) -> str:
    """Join each accent and its letter into one character. A Mac may write them as two."""
    return unicodedata.normalize("NFC", text)


def casefolded(text: str) -> str:
    """Return one spelling for a heading in any letter case."""
    return nfc(text).casefold().strip()


def fuzzy_key(text: str) -> str:
    """Return one spelling for names that differ only by a slip: letter case, a wide letter or a stray mark."""
    return unicodedata.normalize("NFKC", text).casefold().strip(" .#")


def unquoted(cell: str) -> str:
    """Remove the quotes and the empty neighbours that a spreadsheet adds to a lone cell."""
    cell = cell.strip().strip(",;").strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "\"'":
        return cell[1:-1].replace('""', '"').strip()
    return cell


def parse_number(cell: str) -> float | None:
    """Read a decimal number, written with a point or a comma."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def parse_whole_number(cell: str) -> int | None:
    """Read an integer, also as `3.0` or `3.000e+00`."""
    value = parse_number(cell)
    return int(value) if value is not None and abs(value) < 2**53 and value.is_integer() else None
