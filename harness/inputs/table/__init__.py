"""The one table reader: for labels, mappings, split lists and `video_info`, from text or from JSON."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from statistics import mode

from harness.config.source import Layout, Source
from harness.errors import BadFile
from harness.inputs.cells import FAILED_FORMULA as FAILED_FORMULA
from harness.inputs.cells import FORMULA_REMEDY as FORMULA_REMEDY
from harness.inputs.cells import casefolded as casefolded
from harness.inputs.cells import parse_number as parse_number
from harness.inputs.cells import parse_whole_number as parse_whole_number
from harness.inputs.formats.content import Content, Document, TabbedText
from harness.inputs.headings import LABEL_HEADINGS as LABEL_HEADINGS
from harness.inputs.headings import check_positions as check_positions
from harness.inputs.headings import is_known_heading as is_known_heading
from harness.inputs.headings import is_video_heading as is_video_heading
from harness.inputs.labels import Labels
from harness.inputs.table.columns import WORD, Columns, find_separator, position_of
from harness.inputs.table.header import header_by_name, header_by_position
from harness.inputs.table.json_table import read_json_table
from harness.inputs.table.rows import (
    NO_ROW,
    SEPARATORS,
    CellGetters,
    Repeats,
    Row,
    RowFilter,
    Table,
    check_table_text,
    counting_rows,
    cut_rows,
    equal_rows,
)
from harness.inputs.table.rows import SAMPLE as SAMPLE
from harness.inputs.table.rows import Positions as Positions
from harness.inputs.table.times import TIME_FORMS as TIME_FORMS
from harness.inputs.table.times import is_time as is_time
from harness.inputs.table.times import split_range as split_range
from harness.wording import listed as listed
from harness.wording import nearest as nearest
from harness.wording import quoted

NOT_JSON = "is not a JSON file, and only such a file has `rows`. Remove the key."


def read_table(content: Content, layout: Layout, labels: Labels | None = None) -> Table:
    """Read the rows that `layout` describes. The known `labels` help to tell a row from a header."""
    if isinstance(content, Document):
        return read_json_table(content, layout)
    if isinstance(content, str):
        return _read_text_table(content, layout, labels or Labels([], is_truth=True))
    raise BadFile("array", "holds an array, not a table. Remove `columns`, or save the table as CSV.")


def _read_text_table(text: str, layout: Layout, labels: Labels) -> Table:
    check_table_text(text)
    if layout.rows:
        raise BadFile("rows", NOT_JSON)
    separators = "\t" if isinstance(text, TabbedText) else layout.separator or SEPARATORS
    is_by_name = isinstance(layout.columns, dict)
    names = [name for each in layout.columns.values() for name in each] if isinstance(layout.columns, dict) else []
    names += [name for name in layout.where if is_by_name or not name.isdecimal()]
    if names:
        separator, header = header_by_name(text, names, separators, layout, labels)
        columns, last_skipped = Columns(text, layout, header, labels), int(header.line)
        for row in columns.sample(separator):
            if int(row.line) < last_skipped and columns.numbers and columns.fits(row):
                raise BadFile("row", "is a row, but stands above the header. Move the header to the top.", row.line)
    else:
        columns = Columns(text, layout, NO_ROW, labels)
        separator = find_separator(columns, separators)
        header, last_skipped = header_by_position(columns, separator)
    if not is_by_name:
        columns.check_header(header)
    tested = [position_of(name, header) for name in layout.where]
    repeats, step = _repeats(columns, separator, tested)
    rows = _checked_rows(cut_rows(text, separator, labels.phrases, repeats, last_skipped), columns, header, tested)
    return Table(columns.positions, rows, partial(_unread_columns, columns, header, tested), header, separator, step)


def _repeats(columns: Columns, separator: str, tested: list[int]) -> tuple[Repeats | None, int]:
    """Return the way to pass over rows that repeat a label, and the frames from one of them to the next."""
    source = columns.layout
    if not isinstance(source, Source) or "label" not in columns.positions or columns.numbers.keys() - {"frame"}:
        return None, 1
    if "frame" not in columns.positions:
        return equal_rows, 1
    at = columns.numbers["frame"]
    frames = [int(row.cells[at][:12]) for row in columns.sample(separator) if row.cell(at).isdecimal()]
    step = source.row_frames or mode([after - before for before, after in pairwise(frames) if after > before] or [0])
    if source.unit != "frames" or not step or at in tested:  # times are rounded one by one
        return None, 1
    return counting_rows(separator, at, step), step


def _checked_rows(lines: Iterable[Row], columns: Columns, header: Row, tested: list[int]) -> list[Row]:
    """Return the rows that `where` keeps. `tested` holds the columns that it names."""
    layout, rows, row_filter = columns.layout, [], RowFilter(columns.layout)
    needed, width = list(columns.first_cells.values()), columns.width
    may_run_on = not header.cells or (not isinstance(layout.columns, dict) and layout.columns[-1] in ("_", "name"))
    is_worded = any(WORD.match(cell) for cell in header.cells)
    for row in lines:
        cells = row.cells
        if cells[0][:1] == "#" and columns.is_comment(row):
            continue
        if tested and not row_filter.keeps([row.cell(at) for at in tested]):
            continue
        if len(cells) < width or ("" in cells and not all(cells[at] for at in needed)):
            raise columns.misfit(row)
        if is_worded and cells == header.cells:
            raise BadFile("row", "repeats the header. Remove the line.", row.line)
        if len(cells) > len(header.cells) and not may_run_on:
            text = f"has more cells than the header: {quoted(columns.written(row))}."
            remedy = "Quote a name that holds the separator, or give every column a heading."
            raise BadFile("row", f"{text} {remedy} To skip the rest, end `columns` with `_`.", row.line)
        rows.append(row)
    row_filter.check()
    return rows


def _unread_columns(columns: Columns, header: Row, tested: list[int], first: Row) -> CellGetters:
    read = {*tested, *(at for each in columns.positions.values() for at in each)}
    takes_the_rest = "scores" in columns.positions and not isinstance(columns.layout.columns, dict)
    width = columns.width if takes_the_rest else len(header.cells or first.cells)
    return {header.cell(at) or str(at + 1): partial(Row.cell, at=at) for at in range(width) if at not in read}
