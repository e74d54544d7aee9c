"""What stands above a table's rows: titles and a header. No line passes for one if it could be a damaged row."""

import re

from harness.inputs.cells import parse_number
from harness.inputs.formats.rows import Row
from harness.inputs.formats.shape import NO_NUMBER, Shape
from harness.inputs.formats.times import is_time
from harness.inputs.headings import LABEL_HEADINGS, folded, is_known_heading, is_video_heading, names_role
from harness.problems import BadFile, quoted

_TIME_HEADING = re.compile("start|begin|end|stop|frame|time", re.IGNORECASE)
_NO_HEADER = Row(0, [])


def check_titles(rows: list[Row], shape: Shape) -> None:
    """Above a header, a title may hold anything but a whole row."""
    for row in rows:
        if shape.numbers and shape.fits(row):
            raise BadFile("row", "is a row, but stands above the header. Move the header to the top.", row.line)


def first_row(sample: list[Row], shape: Shape) -> tuple[Row, int]:
    """The header, which has no cells if there is none, and the line from which on there are rows."""
    is_declared = shape.layout.header
    if not sample or is_declared is False:
        return _NO_HEADER, 1
    if is_declared and not shape.text.lstrip().startswith("#"):  # a comment may be the header, so it settles nothing
        above = _declared_header(sample, shape)
    elif shape.numbers:
        above = _above_numbered_rows(sample, shape)
    else:
        above = _above_named_rows(sample, shape)
    if not above:
        return _NO_HEADER, 1
    last = sample[above - 1]
    return last if len(last.cells) >= shape.least_width else _NO_HEADER, int(last.line) + 1


def _declared_header(sample: list[Row], shape: Shape) -> int:
    index = next((index for index, row in enumerate(sample) if len(row.cells) >= shape.least_width), 0)
    header = sample[index]
    is_row = shape.fits(header) and (shape.numbers.keys() - {"scores"} or shape.reader.knows(shape.name(header)))
    if is_row and not _counts_columns(header.cells):
        text = "`header: true` passed over this line, which looks like a row. If it is one, remove the key."
        shape.reader.warn("header", text, header.line)
    return index + 1


def _counts_columns(cells: list[str]) -> bool:
    """Whether this is the header that pandas gives columns without names: 0, 1, 2, after any index."""
    named = cells[1:] if cells[0] == "" else cells
    return named == [str(at) for at in range(len(named))]


def _above_numbered_rows(sample: list[Row], shape: Shape) -> int:
    top = sample[0].cells
    if _counts_columns(top) and (top[0] == "" or ("scores" in shape.numbers and len(top) > 2)):
        return 1
    first = next((index for index, row in enumerate(sample) if shape.fits(row)), len(sample))
    if first == len(sample) and (first > 2 or not _is_header(sample[-1], shape)):
        raise shape.misfit(sample[min(1, first - 1)])
    if first == 0 and _counts_columns(top) and len(top) > 1 and len(sample) > 1 and shape.fits(sample[1]):
        at = shape.numbers.get("frame", shape.numbers.get("start"))
        if at is not None and parse_number(sample[1].cells[at]) in range(at + 1):  # the times would not rise
            text = "may be pandas' header or a row. Say which: `header: true` or `header: false`."
            if "frame" in shape.numbers:
                return 1
            shape.reader.warn("header", text, sample[0].line)
    names = {shape.name(row) for row in sample[first:]}
    has_header = False
    for row in reversed(sample[:first]):
        is_wide = len(row.cells) >= shape.least_width
        if _is_header(row, shape):
            break
        if has_header and not (is_wide and any(row.cells[at][:1].isdigit() for at in shape.numbers.values())):
            continue  # a title
        if _may_be_a_row(row, names, shape):
            raise shape.misfit(row, may_be_header=True)
        if is_wide and _has_headings(row, shape):
            break
        if is_wide and _may_lack_a_row(sample[first:], shape):
            text = f"{quoted(shape.line(row))} was taken for a header or title. If it is one, set `header: true`."
            shape.reader.warn("header", text, row.line)
        has_header = has_header or is_wide
    return first


def _has_headings(row: Row, shape: Shape) -> bool:
    numbers = [row.cells[at] for at in shape.numbers.values()]
    return any(map(is_known_heading, numbers)) or folded(shape.name(row)) in LABEL_HEADINGS


def _may_lack_a_row(rows: list[Row], shape: Shape) -> bool:
    """Rows that begin at 0 leave no room for one above them."""
    firsts = [row.cells[at] for row in rows[:1] for role, at in shape.numbers.items() if role != "scores"]
    return bool(firsts) and 0 not in map(parse_number, firsts)


def _is_header(row: Row, shape: Shape) -> bool:
    return len(row.cells) >= shape.least_width and all(
        _TIME_HEADING.search(row.cells[at]) or names_role(row.cells[at], role) for role, at in shape.numbers.items()
    )


def _may_be_a_row(row: Row, names: set[str], shape: Shape) -> bool:
    def is_name(text: str) -> bool:
        return bool(text) and (text in names or shape.reader.knows(text))

    numbers = [row.cells[at] for at in shape.numbers.values() if at < len(row.cells)]
    if any(is_time(cell) or NO_NUMBER.fullmatch(cell) for cell in numbers):
        return True
    if len(row.cells) >= shape.least_width:
        if is_name(shape.name(row)):
            return True
        # A heading is a word. A number that was mistyped, or left out, is not.
        are_words = all(re.match(r"[^\W\d]", cell) for cell in numbers)
        return not are_words and not _has_headings(row, shape)
    # Too few cells: a title, unless it has a row's content between other separators.
    words = re.split(r"[\s,;|]+", shape.line(row).strip('"'))
    at = min(shape.numbers.values())
    return ((at == 0 or len(words) >= shape.least_width) and words[at][:1].isdigit()) or any(
        is_name(word) for word in words if not word.isdigit()
    )


def _above_named_rows(sample: list[Row], shape: Shape) -> int:
    """With no numbers to go by: down to the last row that is a heading, or has a word above a column of numbers."""
    reader, role = shape.reader, shape.name_role or ""
    named = [shape.name(row) for row in sample]
    numeric = [at for at, cell in enumerate(sample[-1].cells) if parse_number(cell) is not None]
    first = 0
    for index, row in enumerate(sample if "video" in shape.positions else sample[:-1]):
        name, padded = named[index], row.cells + [""] * len(sample[-1].cells)
        words = [at for at in numeric if parse_number(padded[at]) is None and not NO_NUMBER.fullmatch(padded[at])]
        is_known = bool(name) and (reader.knows(name) or named.count(name) > 1)
        is_heading = not is_known and (_is_heading(row, shape) or bool(words) or (not name and not first))
        is_pandas_header = index == 0 and not row.cells[0] and sample[-1] is not row and sample[1].cells[0] == "0"
        if is_heading or is_pandas_header:
            first = index + 1
        elif is_known or role != "label":
            break
    name, line = named[0], sample[0].line
    if role == "name" and first and len(sample[first - 1].cells) == 1 and shape.layout.header is None:
        text = f"{quoted(name)} may be a header or the class of id 0. Say which: `header: true` or `header: false`."
        raise BadFile("header", text, line)
    if role == "label" and not first and len(sample) > 1 and named.count(name) == 1 and not reader.knows(name):
        if not (reader.takes_any_name and reader.is_truth):
            if name != "0" or not reader.takes_any_name:
                text = f"{quoted(name)} is not a class, and was taken for a header. If it is one, set `header: true`."
                reader.warn("header", text, line)
                return 1
        elif parse_number(name) is None:
            text = f"{quoted(name)} was read as the first frame's label. If it is a header, set `header: true`."
            reader.warn("header", text, line)
    return first


def _is_heading(row: Row, shape: Shape) -> bool:
    if len(row.cells) < shape.least_width:
        return True
    cells = [folded(row.cells[at]) for each in shape.positions.values() for at in each if at < len(row.cells)]
    if "video" in shape.positions and any(map(is_video_heading, cells)):
        return True
    words = folded(shape.name(row)).split()
    return folded(row.cells[shape.positions[shape.name_role or ""][0]]) in LABEL_HEADINGS or words == ["verb", "noun"]
