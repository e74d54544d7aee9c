"""What stands above a table's rows: titles and a header. No line passes for one if it could be a damaged row."""

import re
from collections.abc import Sequence
from itertools import islice

from harness.config.layout import Layout
from harness.inputs.cells import parse_number
from harness.inputs.formats.rows import SAMPLE, Cutter, Row
from harness.inputs.formats.sheets import Positions, Reader
from harness.inputs.formats.times import is_time, split_range
from harness.inputs.headings import LABEL_HEADINGS, folded, is_known_heading, is_video_heading, names_role
from harness.problems import BadFile, quoted

_NUMBER_ROLES = ("start", "end", "range", "frame", "id", "frames", "seconds", "fps", "scores")
_TIME_HEADING = re.compile("start|begin|end|stop|frame|time", re.IGNORECASE)
_NO_NUMBER = re.compile(r"#[A-Z][A-Z/0]*[!?]|#N/?[AVD]|#{4,}|-?(?i:nan|inf|n/?a)")  # a failed formula, not a heading
_NO_HEADER = Row(0, [])


class Shape:
    """What a row of one file must look like."""

    def __init__(self, text: str, layout: Layout, positions: Positions, reader: Reader) -> None:
        self.text, self.layout, self.positions, self.reader = text, layout, positions, reader
        self.numbers = {role: positions[role][0] for role in _NUMBER_ROLES if role in positions}
        self.name_role = next((role for role in ("label", "name", "video") if role in positions), None)
        self.width = max(at for each in positions.values() for at in each) + 1
        self.least_width = max(each[0] for each in positions.values()) + 1  # a joined label's later parts may be empty

    def sample(self, cutter: Cutter) -> list[Row]:
        return list(islice((row for row in cutter.rows(self.text) if not self.is_comment(row.cells)), SAMPLE))

    def fits(self, row: Row) -> bool:
        if len(row.cells) < self.least_width:
            return False
        return all(_is_number(row.cells[at], role) for role, at in self.numbers.items())

    def read(self, row: Row) -> list[str]:
        return [row.cells[each[0]] for each in self.positions.values()]

    def name(self, row: Row) -> str:
        positions = self.positions[self.name_role] if self.name_role else []
        return " ".join(row.cells[at] for at in positions if at < len(row.cells))

    def line(self, row: Row) -> str:
        return self.text.split("\n", int(row.line))[int(row.line) - 1].strip()

    def is_comment(self, cells: Sequence[str]) -> bool:
        if _NO_NUMBER.fullmatch(cells[0]) and len(cells) > 1 and not cells[-1].startswith("#"):
            return False
        starts_with_name = self.positions.get("label", self.positions.get("name", [1]))[0] == 0
        return cells[0] == "#" or cells[0].startswith(("# ", "##")) or (cells[0][:1] == "#" and not starts_with_name)

    def misfit(self, row: Row, *, may_be_header: bool = False) -> BadFile:
        columns, line = self.layout.columns, quoted(self.line(row))
        shown = f"[{', '.join(columns)}]"
        if isinstance(columns, dict):
            shown = "{" + ", ".join(f"{role}: {' '.join(names)}" for role, names in columns.items()) + "}"
        has_clock = self.numbers and re.search("[0-9]:[0-9]", line)
        remedy = "Write times as numbers or as hh:mm:ss.sss." if has_clock else "Correct the row, or `columns`."
        if may_be_header and self.layout.header is None:
            remedy += " If it is a header, set `header: true`; if a title, put # and a space in front."
        return BadFile("row", f"{line} does not fit `columns: {shown}`. {remedy}", row.line)


def _is_number(cell: str, role: str) -> bool:
    if role == "range":
        return split_range(cell) is not None
    return is_time(cell) or (role == "scores" and cell.lower() in ("true", "false", "inf", "-inf"))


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
    if first == 0 and _counts_columns(top) and len(top) > 2:
        text = "was read as a row. If it is pandas' header, set `header: true`; if not, `header: false`."
        if len(sample) > 1 and parse_number(sample[1].cells[min(shape.numbers.values())]) == 0:
            shape.reader.warn("header", text, sample[0].line)
    names = {shape.name(row) for row in sample[first:]}
    for row in reversed(sample[:first]):
        if _is_header(row, shape):
            break
        if _may_be_a_row(row, names, shape):
            raise shape.misfit(row, may_be_header=True)
        if len(row.cells) >= shape.least_width:
            if "scores" not in shape.numbers and not any(map(is_known_heading, row.cells)):
                text = f"{quoted(shape.line(row))} was taken for a header or title. If it is one, set `header: true`."
                shape.reader.warn("header", text, row.line)
            break
    return first


def _is_header(row: Row, shape: Shape) -> bool:
    return len(row.cells) >= shape.least_width and all(
        _TIME_HEADING.search(row.cells[at]) or names_role(row.cells[at], role) for role, at in shape.numbers.items()
    )


def _may_be_a_row(row: Row, names: set[str], shape: Shape) -> bool:
    def is_name(text: str) -> bool:
        return bool(text) and (text in names or shape.reader.knows(text))

    numbers = [row.cells[at] for at in shape.numbers.values() if at < len(row.cells)]
    if any(is_time(cell) or _NO_NUMBER.fullmatch(cell) for cell in numbers):
        return True
    if len(row.cells) >= shape.least_width:
        if is_name(shape.name(row)):
            return True
        # A heading is a word. A number that was mistyped, or left out, is not.
        are_words = all(re.match(r"[^\W\d]", cell) and (len(cell) > 1 or "scores" in shape.numbers) for cell in numbers)
        return not are_words and not any(map(is_known_heading, row.cells))
    # Too few cells: a title, unless it has a row's content between other separators.
    words = re.split(r"[\s,;|]+", shape.line(row).strip('"'))
    at = min(shape.numbers.values())
    return (at < len(words) and words[at][:1].isdigit()) or any(is_name(word) for word in words if not word.isdigit())


def _above_named_rows(sample: list[Row], shape: Shape) -> int:
    """With no numbers to go by: down to the last row that is a heading, or has a word above a column of numbers."""
    reader, role = shape.reader, shape.name_role or ""
    named = [shape.name(row) for row in sample]
    numeric = [at for at, cell in enumerate(sample[-1].cells) if parse_number(cell) is not None]
    first = 0
    for index, row in enumerate(sample[:-1]):
        name, padded = named[index], row.cells + [""] * len(sample[-1].cells)
        words = [at for at in numeric if parse_number(padded[at]) is None and not _NO_NUMBER.fullmatch(padded[at])]
        is_known = bool(name) and (reader.knows(name) or named.count(name) > 1)
        is_heading = not is_known and (_is_heading(row, shape) or bool(words) or (not name and not first))
        is_pandas_header = index == 0 and not row.cells[0] and sample[1].cells[0] == "0"  # its index has no name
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
    if "video" in shape.positions and is_video_heading(row.cells[shape.positions["video"][0]]):
        return True
    parts = [folded(row.cells[at]) for at in shape.positions[shape.name_role or ""] if at < len(row.cells)]
    return parts[0] in LABEL_HEADINGS or parts == ["verb", "noun"]
