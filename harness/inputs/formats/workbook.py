"""Excel's .xlsx files. A sheet becomes text with a line for each of its rows, and is then read as any table is."""

import csv
import io
import warnings
import zipfile
from datetime import datetime, time, timedelta
from typing import Any

from harness import limits
from harness.config.layout import Layout
from harness.errors import BadFile
from harness.files import read_bytes
from harness.inputs.formats.content import TabbedText, check_unpacked_size, damage_as_bad_file
from harness.wording import listed, quoted, suggestion

_LONGEST_CELL = 2 * limits.LABEL_CHARACTERS  # a longer one is no label, and many cells may share its text
_AS_CSV = "Save the sheet as CSV."


def read_workbook(path: str, layout: Layout) -> TabbedText:
    from openpyxl import load_workbook

    file = io.BytesIO(read_bytes(path, limits.WORKBOOK_BYTES))
    with damage_as_bad_file(".xlsx", "Save it again, without a password."), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it drops
        unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        check_unpacked_size(unpacked, limits.WORKBOOK_BYTES, _AS_CSV)
        sheets = {sheet.title: sheet for sheet in load_workbook(file, read_only=True, data_only=True).worksheets}
        if layout.sheet is not None:
            if layout.sheet not in sheets:
                raise BadFile("sheet", f"has no sheet {quoted(layout.sheet)}. {suggestion(layout.sheet, sheets)}")
            return _text(sheets[layout.sheet])
        texts = {title: text for title, sheet in sheets.items() if (text := _text(sheet)).strip()}
    if len(texts) > 1:
        raise BadFile(
            "sheet", f"has rows in the sheets {listed(map(quoted, texts))}. Name the one to read with `sheet`."
        )
    return next(iter(texts.values()), TabbedText())


def _text(sheet: Any) -> TabbedText:
    sheet.reset_dimensions()  # some programs state too small a size, and the rest would be lost
    text, cells = io.StringIO(), 0
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in sheet.rows:
        cells += len(row) or 1
        if cells > limits.WORKBOOK_CELLS or text.tell() > limits.WORKBOOK_BYTES:
            limit = f"{limits.WORKBOOK_CELLS:,} cells and {limits.WORKBOOK_BYTES:,} characters"
            raise BadFile("size", f"its sheet {quoted(sheet.title)} is over the limit of {limit}. {_AS_CSV}")
        values = [_shown(cell) for cell in row]
        writer.writerow(values if any(values) else [])
    return TabbedText(text.getvalue())


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    if not isinstance(value, timedelta):
        return "" if value is None else " ".join(str(value)[:_LONGEST_CELL].split())
    minutes, seconds = divmod(value.total_seconds(), 60)
    hours_and_minutes = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
    # A spreadsheet stores a typed 1:30 as an hour and a half. It is read as it is shown, and as its CSV would be.
    return f"{hours_and_minutes}:{seconds:06.3f}" if "s" in cell.number_format.lower() else hours_and_minutes
