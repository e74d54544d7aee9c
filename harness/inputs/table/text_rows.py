"""Text in columns, cut into a header and rows."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise

from harness.config.layout import Layout
from harness.errors import BadFile
from harness.inputs.cells import casefolded, parse_number, parse_whole_number
from harness.inputs.checks.positions import check_positions
from harness.inputs.formats.content import TabbedText
from harness.inputs.headings import is_known_heading
from harness.inputs.table.header import header_by_name, header_by_position
from harness.inputs.table.repeats import counting_rows, equal_rows
from harness.inputs.table.rows import NO_ROW, SAMPLE, SEPARATORS, Cutter, Repeats, Row, check_text
from harness.inputs.table.shape import Shape, find_separator
from harness.inputs.table.sheet import Getters, Positions, RowFilter, Sheet, SheetHints
from harness.wording import listed, quoted

NOT_JSON = "is not a JSON file, and only such a file has `rows`. Remove the key."


def text_sheet(text: str, layout: Layout, hints: SheetHints) -> Sheet:
    check_text(text)
    if layout.rows:
        raise BadFile("rows", NOT_JSON)
    columns, separator = layout.columns, "\t" if isinstance(text, TabbedText) else layout.separator
    names = [name for headings in columns.values() for name in headings] if isinstance(columns, dict) else []
    if names or layout.where:
        cutter, header = _named_header(text, [*names, *layout.where], separator, layout, hints)
        shape, start = Shape(text, layout, _positions(layout, header), hints), int(header.line) + 1
        for row in shape.sample(cutter):
            if int(row.line) < int(header.line) and shape.numbers and shape.fits(row):
                raise BadFile("row", "is a row, but stands above the header. Move the header to the top.", row.line)
    else:
        shape = Shape(text, layout, _positions(layout, NO_ROW), hints)
        cutter = Cutter(separator or find_separator(shape), hints.phrases)
        sample = shape.sample(cutter)
        try:
            header, start = header_by_position(sample, shape, cutter)
        except BadFile:  # a header that has the columns in another order is the better explanation
            for row in sample[:3]:
                if sum(map(is_known_heading, row.cells)) > 1 and all(parse_number(cell) is None for cell in row.cells):
                    check_positions(row, list(columns), hints)
            raise
    if not names:
        check_positions(header, list(columns), hints)
    repeats, step = _repeats(shape, cutter)
    rows = list(_rows(shape, cutter, header, start, repeats))
    return Sheet(shape.positions, rows, partial(_unread, shape, header), header, cutter.separator, step)


def _unread(shape: Shape, header: Row, first: Row) -> Getters:
    def cell(at: int, row: Row) -> str:
        return row.cells[at] if at < len(row.cells) else ""

    read = {at for each in shape.positions.values() for at in each}
    is_open_ended = isinstance(shape.layout.columns, tuple) and "scores" in shape.positions
    width = shape.width if is_open_ended else len(header.cells or first.cells)
    return {cell(at, header) or f"column {at + 1}": partial(cell, at) for at in range(width) if at not in read}


def _named_header(
    text: str, names: list[str], separator: str | None, layout: Layout, hints: SheetHints
) -> tuple[Cutter, Row]:
    if layout.header is False:
        raise BadFile("header", "`where`, and `columns` by name, need a header. Remove `header: false`.")
    phrases = [*hints.phrases, *(name for name in names if " " in name)]
    cutter, header = header_by_name(text, set(map(casefolded, names)), separator or SEPARATORS, casefolded, phrases)
    headings = [casefolded(cell) for cell in header.cells]
    for name in names:
        if casefolded(name) not in headings:
            there = listed(map(quoted, header.cells), 20) or "nothing"
            text = f"has no column {quoted(name)}. Its header holds {there}. Correct `columns` or `where`."
            raise BadFile("header", text, header.line)
        if headings.count(casefolded(name)) > 1 and header.cells.count(name) != 1:
            text = f"has two columns {quoted(name)}. Rename one, or give `columns` by position."
            raise BadFile("header", text, header.line)
    return cutter, header


def _position(name: str, header: Row) -> int:
    return (
        header.cells.index(name)
        if name in header.cells
        else list(map(casefolded, header.cells)).index(casefolded(name))
    )


def _positions(layout: Layout, header: Row) -> Positions:
    columns = layout.columns
    if isinstance(columns, tuple):
        return {role: [at for at, each in enumerate(columns) if each == role] for role in columns if role != "_"}
    positions = {role: [_position(name, header) for name in names] for role, names in columns.items()}
    if len(positions.get("scores", ())) == 1:
        taken = {at for role, each in positions.items() if role != "scores" for at in each}
        taken |= {_position(name, header) for name in layout.where}
        positions["scores"] = [at for at in range(positions["scores"][0], len(header.cells)) if at not in taken]
    return positions


def _repeats(shape: Shape, cutter: Cutter) -> tuple[Repeats | None, int]:
    if "label" not in shape.positions or shape.numbers.keys() - {"frame"}:
        return None, 1
    if "frame" not in shape.positions:
        return equal_rows, 1
    column = shape.positions["frame"][0]
    rows = [row for row in islice(cutter.rows(shape.text), SAMPLE) if shape.fits(row)]
    frames = [frame for row in rows if (frame := parse_whole_number(row.cells[column])) is not None]
    steps = Counter(second - first for first, second in pairwise(frames) if second > first)
    step = shape.hints.step if shape.hints.step is not None else max(steps, key=steps.__getitem__, default=0)
    return (counting_rows(cutter.separator, column, step), step) if step else (None, 1)


def _rows(shape: Shape, cutter: Cutter, header: Row, start: int, repeats: Repeats | None) -> Iterator[Row]:
    layout = shape.layout
    row_filter, tested = RowFilter(layout, shape.hints), [_position(name, header) for name in layout.where]
    filled = [each[0] for role, each in shape.positions.items() if role in ("label", "name", "video")]
    headings = len(header.cells) if header.cells and cutter.separator != " " else None
    is_worded = any(parse_number(cell) is None for cell in header.cells if cell)
    if "frame" in shape.positions and shape.positions["frame"][0] in tested:
        repeats = None
    for row in cutter.rows(shape.text, repeats):
        line, cells, count, _ = row
        assert isinstance(line, int)
        if line < start:  # pandas' header, 0, may have been joined to the rows below it
            if line + count <= start:
                continue
            if repeats is not equal_rows:
                raise shape.misfit(row)
            row = Row(start, cells, line + count - start)
        if cells[0][:1] == "#" and shape.is_comment(cells):
            continue
        if tested and not row_filter.keeps([cells[at] if at < len(cells) else "" for at in tested]):
            continue
        if len(cells) < shape.least_width or not all(cells[at] for at in filled):
            raise shape.misfit(row)
        if is_worded and cells == header.cells:
            raise BadFile("row", "repeats the header. Remove the line.", line)
        if headings and len(cells) > headings:
            text = "has more cells than the header. Give every column a heading, and quote a cell that holds"
            if isinstance(layout.columns, dict):
                raise BadFile("row", f"{text} {quoted(cutter.separator)}.", line)
            shape.hints.warn("width", f"{text} {quoted(cutter.separator)}.", line)
            headings = None
        yield row
    row_filter.check()
