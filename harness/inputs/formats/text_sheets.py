"""Text in columns. A separator or a header is found only where the file can be read in one way."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from harness.config.layout import Layout
from harness.inputs.cells import parse_number, parse_whole_number
from harness.inputs.formats.comment_headers import comment_header
from harness.inputs.formats.preamble import check_titles, first_row
from harness.inputs.formats.repeats import counting_rows, equal_rows
from harness.inputs.formats.rows import (
    SAMPLE,
    SEPARATORS,
    Cutter,
    Repeats,
    Row,
    check_length,
    find_header,
    refuse_markup,
)
from harness.inputs.formats.separators import find_separator
from harness.inputs.formats.shape import Shape
from harness.inputs.formats.sheets import Positions, Reader, Selection, Sheet, is_whole_file
from harness.inputs.headings import check_positions, folded, is_known_heading
from harness.problems import BadFile, listed, quoted


def text_sheet(text: str, layout: Layout, reader: Reader) -> Sheet:
    refuse_markup(text)
    check_length(text)
    if layout.rows:
        raise BadFile("rows", "is not a .json file, and only such a file has `rows`. Remove the key.")
    by_name = isinstance(layout.columns, dict)
    names = (
        [name for headings in layout.columns.values() for name in headings] if isinstance(layout.columns, dict) else []
    )
    if names or layout.where:
        cutter, header = _named_header(text, [*names, *layout.where], layout, reader)
        shape = Shape(text, layout, _positions(layout, header), reader)
        check_titles([row for row in shape.sample(cutter) if int(row.line) < int(header.line)], shape)
        start = int(header.line) + 1
    else:
        shape = Shape(text, layout, _positions(layout, Row(0, [])), reader)
        cutter = Cutter(layout.separator or find_separator(shape), reader.phrases)
        sample = shape.sample(cutter)
        try:
            header, start = first_row(sample, shape)
        except BadFile:  # a header that has the columns in another order is the better explanation
            for row in sample[:3]:
                if sum(map(is_known_heading, row.cells)) > 1 and all(parse_number(cell) is None for cell in row.cells):
                    _check_header(row, layout, reader)
            raise
        if not header.cells:
            header = comment_header(shape, cutter, [row for row in sample if int(row.line) >= start]) or header
    if header.cells and not by_name:
        _check_header(header, layout, reader)
    repeats, step = _repeats(shape, cutter)
    return Sheet(shape.positions, _rows(shape, cutter, header, start, repeats), header, cutter.separator, step)


def _check_header(header: Row, layout: Layout, reader: Reader) -> None:
    def warn(doubt: str) -> None:
        reader.warn("heading", doubt, header.line)

    try:
        check_positions(header.cells, list(layout.columns), warn, is_truth=reader.is_truth)
    except BadFile as fault:
        raise BadFile(fault.kind, fault.text, header.line) from None


def _named_header(text: str, names: list[str], layout: Layout, reader: Reader) -> tuple[Cutter, Row]:
    if layout.header is False:
        raise BadFile("header", "`where`, and `columns` by name, need a header. Remove `header: false`.")
    phrases = [*reader.phrases, *(name for name in names if " " in name)]
    cutter, header = find_header(text, set(map(folded, names)), layout.separator or SEPARATORS, folded, phrases)
    headings = [folded(cell) for cell in header.cells]
    for name in names:
        if folded(name) not in headings:
            there = listed(map(quoted, header.cells), 20) or "nothing"
            text = f"has no column {quoted(name)}. Its header holds {there}. Correct `columns` or `where`."
            raise BadFile("header", text, header.line)
        if headings.count(folded(name)) > 1 and header.cells.count(name) != 1:
            text = f"has two columns {quoted(name)}. Rename one, or give `columns` by position."
            raise BadFile("header", text, header.line)
    return cutter, header


def _position(name: str, header: Row) -> int:
    return header.cells.index(name) if name in header.cells else list(map(folded, header.cells)).index(folded(name))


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
    step = shape.reader.step if shape.reader.step is not None else max(steps, key=steps.__getitem__, default=0)
    return (counting_rows(cutter.separator, column, step), step) if step else (None, 1)


def _rows(shape: Shape, cutter: Cutter, header: Row, start: int, repeats: Repeats | None) -> Iterator[Row]:
    layout = shape.layout
    selection, tested = Selection(layout, shape.reader), [_position(name, header) for name in layout.where]
    filled = [each[0] for role, each in shape.positions.items() if role in ("label", "name", "video")]
    headings = len(header.cells) if header.cells and cutter.separator != " " else None
    is_worded = any(parse_number(cell) is None for cell in header.cells if cell)
    if "frame" in shape.positions and shape.positions["frame"][0] in tested:
        repeats = None
    for row in cutter.rows(shape.text, repeats):
        line, cells, count = row
        assert isinstance(line, int)
        if line < start:  # pandas' header, 0, may have been joined to the rows below it
            if line + count <= start:
                continue
            if repeats is not equal_rows:
                raise shape.misfit(row)
            row = Row(start, cells, line + count - start)
        if cells[0][:1] == "#" and shape.is_comment(cells):
            continue
        if tested and not selection.keeps([cells[at] if at < len(cells) else "" for at in tested]):
            continue
        if len(cells) < shape.least_width or not all(cells[at] for at in filled):
            raise shape.misfit(row)
        if is_worded and cells == header.cells:
            raise BadFile("row", "repeats the header. Remove the line.", line)
        if headings and len(cells) > headings:
            text = "has more cells than the header. Give every column a heading, and quote a cell that holds"
            if isinstance(layout.columns, dict):
                raise BadFile("row", f"{text} {quoted(cutter.separator)}.", line)
            shape.reader.warn("width", f"{text} {quoted(cutter.separator)}.", line)
            headings = None
        yield row
    selection.check(needs_every_value=is_whole_file(layout))
