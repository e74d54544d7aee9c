"""Excel's .xlsx files. A sheet becomes text with a line for each of its rows, and is then read as any table is."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any

from harness import limits
from harness.config.source import Layout
from harness.errors import BadFile
from harness.files import read_bytes
from harness.inputs.formats.content import TabbedText, check_unpacked_size, damage_as_bad_file
from harness.wording import listed, quoted, suggestion

_LONGEST_CELL = 2 * limits.LABEL_CHARACTERS  # a longer one is no label, and many cells may share its text
_AS_CSV = "Save the sheet as CSV."
_NEVER_CALCULATED = "#FORMULA!"  # reads as a failed formula, so it is refused where its cell is needed
_NOT_A_FORMAT_CODE = re.compile(r'\[\$[^\]]*\]|"[^"]*"')  # a locale, as in [$-en-US], or literal text


def read_workbook(path: str, layout: Layout) -> TabbedText:
    from openpyxl import load_workbook

    file = io.BytesIO(read_bytes(path, limits.WORKBOOK_BYTES))
    with damage_as_bad_file(".xlsx", "Save it again, without a password."), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it drops
        unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        check_unpacked_size(unpacked, limits.WORKBOOK_BYTES, _AS_CSV)
        values, formulas = (load_workbook(file, read_only=True, data_only=only) for only in (True, False))
        titles = [sheet.title for sheet in values.worksheets]
        if layout.sheet is not None and layout.sheet not in titles:
            raise BadFile("sheet", f"has no sheet {quoted(layout.sheet)}. {suggestion(layout.sheet, titles)}")
        wanted = titles if layout.sheet is None else [layout.sheet]
        texts = {title: text for title in wanted if (text := _as_text(values[title], formulas[title])).strip()}
    if len(texts) > 1:
        sheets = listed(map(quoted, texts))
        raise BadFile("sheet", f"has rows in the sheets {sheets}. Name the one to read with `sheet`.")
    return next(iter(texts.values()), TabbedText())


def _as_text(values: Any, formulas: Any) -> TabbedText:
    """Write out a sheet, given as its saved values and as its formulas."""
    rows = list(_rows(values))
    cells = [cell for row in rows for cell in row]
    has_typed_minutes = any(isinstance(cell.value, time | timedelta) and not _shows_seconds(cell) for cell in cells)
    shown = [[_shown(cell, has_typed_minutes) for cell in row] for row in rows]
    if any(cell.value is None and cell.data_type == "n" and hasattr(cell, "row") for cell in cells):
        for cell in (cell for row in _rows(formulas) for cell in row if cell.data_type == "f"):
            saved = rows[cell.row - 1][cell.column - 1]
            if saved.value is None and saved.data_type == "n":
                shown[cell.row - 1][cell.column - 1] = _NEVER_CALCULATED
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(row if any(row) else [] for row in shown)
    return TabbedText(text.getvalue())


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state too small a size, and the rest would be lost
    cells = characters = 0
    for row in sheet.rows:
        cells += len(row) or 1
        characters += sum(min(len(cell.value), _LONGEST_CELL) for cell in row if isinstance(cell.value, str))
        if cells > limits.WORKBOOK_CELLS or characters > limits.WORKBOOK_BYTES:
            limit = f"{limits.WORKBOOK_CELLS:,} cells and {limits.WORKBOOK_BYTES:,} characters"
            raise BadFile("size", f"its sheet {quoted(sheet.title)} is over the limit of {limit}. {_AS_CSV}")
        yield row


def _shows_seconds(cell: Any) -> bool:
    return "s" in _NOT_A_FORMAT_CODE.sub("", cell.number_format).lower()


def _shown(cell: Any, has_typed_minutes: bool) -> str:
    """Return a cell as it was typed. A spreadsheet stores a typed 1:30 as an hour and a half, and shows it as h:mm.

    From 24:00 on it changes the format to [h]:mm:ss, so beside typed minutes such a cell is minutes too.
    """
    value = cell.value
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    if not isinstance(value, timedelta):
        return "" if value is None else " ".join(str(value)[:_LONGEST_CELL].split())
    minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
    hours_and_minutes = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
    was_typed_as_minutes = not _shows_seconds(cell) or (has_typed_minutes and value.days > 0 and not seconds)
    return hours_and_minutes if was_typed_as_minutes else f"{hours_and_minutes}:{seconds:06.3f}"
