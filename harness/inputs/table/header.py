"""Which lines of a text file are not rows. This is the only place that guesses so, by one rule:

1. Where `columns` or `where` name headings, the header is the first line that holds them all. Otherwise `header: true`
   makes it the first line with enough cells, and `header: false` says that there is none.
2. Without any of these, the rows start at the first line that looks like a row, and the header is the line above it.
3. Lines above the header are titles, but a line that could be a row is never passed over in silence.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice, takewhile

from harness.config.source import Source
from harness.errors import BadFile
from harness.inputs.cells import casefolded, parse_number, parse_whole_number, unquoted
from harness.inputs.decoded import Context
from harness.inputs.headings import LABEL_HEADINGS, is_known_heading, is_video_heading, names_role
from harness.inputs.table.rows import NO_ROW, SAMPLE, SEPARATORS, Cutter, Row
from harness.inputs.table.shape import NO_NUMBER, Shape
from harness.inputs.table.times import is_time
from harness.wording import quoted

_TIME_HEADING = re.compile("start|begin|end|stop|frame|time", re.IGNORECASE)
_COMMENT_MARK = re.compile(r"^#+\s*(?:\w+:\s+)?")  # also as in `# columns: start end label`
_SAY_WHICH = "Say which: `header: true` or `header: false`."


def header_by_name(
    text: str, names: Collection[str], separators: str, spelt: Callable[[str], str], phrases: Iterable[str] = ()
) -> tuple[Cutter, Row]:
    """The first row that holds all the names, as `spelt` gives its cells, or else the row that comes closest."""
    closest, best = (Cutter(separators[0]), Row(1, [])), (0, False, 0)
    for separator in separators:
        cutter = Cutter(separator, phrases)
        for row in islice(cutter.rows(text), SAMPLE):
            if row.cells[0].startswith("#") and spelt(row.cells[0]) not in names:  # as numpy.savetxt writes it
                first = row.cells[0].lstrip("# ")
                row = Row(row.line, [first, *row.cells[1:]] if first or separator != " " else row.cells[1:])
            found = len(set(names) & set(map(spelt, row.cells)))
            if found == len(set(names)):
                return cutter, row
            if (closeness := (found, separator != " " and len(row.cells) > 1, -int(row.line))) > best or not any(best):
                closest, best = (cutter, row), closeness
    return closest


def header_by_position(sample: Sequence[Row], shape: Shape, cutter: Cutter) -> tuple[Row, int]:
    """The header, which has no cells if there is none, and the line at which the rows start."""
    if not sample or shape.layout.header is False:
        return NO_ROW, 1
    if shape.layout.header and not shape.text.lstrip().startswith("#"):  # else the comment may be that header
        above = _declared(sample, shape)
    elif _is_pandas_header(sample, shape):
        above = 1
    else:
        above = _above_numbers(sample, shape) if shape.numbers else _above_names(sample, shape)
    last = sample[above - 1] if above else NO_ROW
    return last if shape.is_wide(last) else _in_a_comment(sample[above:], shape, cutter), int(last.line) + 1


def _declared(sample: Sequence[Row], shape: Shape) -> int:
    at = next((at for at, row in enumerate(sample) if shape.is_wide(row)), 0)
    header = sample[at]
    is_row = shape.fits(header) and (shape.numbers.keys() - {"scores"} or shape.hints.knows(shape.name(header)))
    if is_row and not _counts_columns(header):
        text = "`header: true` passed over this line, which looks like a row. If it is one, remove the key."
        shape.hints.warn("header", text, header.line)
    return at + 1


def _above_numbers(sample: Sequence[Row], shape: Shape) -> int:
    """How many lines stand above the first that has a number wherever one belongs."""
    first = next((at for at, row in enumerate(sample) if shape.fits(row)), len(sample))
    rows = sample[first:]
    if not rows and (first > 2 or not _has_headings(sample[-1], shape)):
        raise shape.misfit(sample[min(1, first - 1)])
    labels = {shape.name(row) for row in rows}
    times = [row.cells[at] for row in rows[:1] for role, at in shape.numbers.items() if role != "scores"]
    has_room_above = bool(times) and 0 not in map(parse_number, times)
    has_header = False
    for row in reversed(sample[:first]):
        if _has_headings(row, shape, labels):
            break
        if has_header and not (shape.is_wide(row) and any(cell[:1].isdigit() for cell in shape.number_cells(row))):
            continue  # a title
        if _may_be_a_row(row, labels, shape):
            raise shape.misfit(row, may_be_header=True)
        if shape.is_wide(row) and has_room_above:
            text = f"{quoted(shape.line(row))} was taken for a header or title. If it is one, set `header: true`."
            shape.hints.warn("header", text, row.line)
        has_header = has_header or shape.is_wide(row)
    is_below_title = bool(first and rows) and not _has_headings(sample[first - 1], shape, labels)
    return first + 1 if is_below_title and _is_pandas_header(rows, shape) else first


def _is_pandas_header(sample: Sequence[Row], shape: Shape) -> bool:
    """Whether the first line is 0, 1, 2, and cannot be a row. Where it could be either, it is a row, with a warning."""
    top, below, source = sample[0], sample[1:], shape.layout
    if len(top.cells) < 2 or not _counts_columns(top):
        return False
    if top.cells[0] == "":
        return bool(shape.numbers)
    if not shape.is_wide(top):
        return False
    columns = zip(*(row.cells[: len(top.cells)] for row in below), strict=False)
    is_above_words = any(all(cell and parse_number(cell) is None for cell in column) for column in columns)
    if is_above_words or ("scores" in shape.numbers and len(top.cells) > 2):
        return True
    if not isinstance(source, Source) or not all(map(shape.fits, sample[:2])):
        return False
    at = shape.numbers.get("frame", shape.numbers.get("start"))
    if at is None:  # an unread column may count the frames
        is_doubtful = next(iter(source.columns)) == "_" and [row.cells[0] for row in below[:2]] == ["0", "1"]
    else:
        is_out_of_order = bool(below) and parse_number(below[0].cells[at]) in range(at + 1)
        if at < source.first_frame or (is_out_of_order and "frame" in shape.numbers):  # intervals may be in any order
            return True
        # Without these keys the rows must cover every frame once, which shows whether this line is one of them.
        is_doubtful = is_out_of_order or any((source.gaps, source.overlap, source.extent))
    if is_doubtful and source.header is None:
        text = f"{quoted(shape.line(top))} was read as a row, but may be pandas' header. {_SAY_WHICH}"
        shape.hints.warn("header", text, top.line)
    return False


def _counts_columns(row: Row) -> bool:
    named = row.cells[1:] if row.cells[0] == "" else row.cells
    return named == [str(at) for at in range(len(named))]


def _has_headings(row: Row, shape: Shape, labels: Collection[str] = ()) -> bool:
    """Whether a line has words that we know as headings, and nothing that a row would have."""
    cells, name = shape.number_cells(row), shape.name(row)
    if not shape.is_wide(row) or any(is_time(cell) or NO_NUMBER.fullmatch(cell) for cell in cells):
        return False
    if all(
        _TIME_HEADING.search(cell) or names_role(cell, role) for role, cell in zip(shape.numbers, cells, strict=True)
    ):
        return True
    is_label = bool(name) and (name in labels or shape.hints.knows(name))
    return not is_label and (any(map(is_known_heading, cells)) or casefolded(name) in LABEL_HEADINGS)


def _may_be_a_row(row: Row, labels: Collection[str], shape: Shape) -> bool:
    """Whether a line that does not fit has a time or a label, or something mistyped in a number's place."""
    cells, words = shape.number_cells(row), [name for name in [shape.name(row)] if name not in LABEL_HEADINGS]
    if shape.is_wide(row):
        has_number = not all(re.match(r"[^\W\d]", cell) for cell in cells)
    else:  # it may be cut by another separator
        words, at = re.split(r"[\s,;|]+", shape.line(row).strip('"')), min(shape.numbers.values())
        has_number = (at == 0 or len(words) >= shape.least_width) and words[at][:1].isdigit()
        words = [word for word in words if not word.isdigit()]
    has_label = any(word in labels or shape.hints.knows(word) for word in words if word)
    return has_number or has_label or any(is_time(cell) or NO_NUMBER.fullmatch(cell) for cell in cells)


def _above_names(sample: Sequence[Row], shape: Shape) -> int:
    """The same where no column holds times: down to the last line with a heading, or a word above numbers."""
    hints, role, names = shape.hints, shape.name_role, [shape.name(row) for row in sample]
    numeric = [at for at, cell in enumerate(sample[-1].cells) if parse_number(cell) is not None]
    first = 0
    for index, row in enumerate(sample if "video" in shape.positions else sample[:-1]):
        name, above_numbers = names[index], [row.cells[at] if at < len(row.cells) else "" for at in numeric]
        has_word = any(parse_number(cell) is None and not NO_NUMBER.fullmatch(cell) for cell in above_numbers)
        is_known = bool(name) and (hints.knows(name) or names.count(name) > 1)
        is_heading = not is_known and (_names_a_column(row, shape) or has_word or not (name or first))
        if is_heading or (index == 0 and not row.cells[0] and len(sample) > 1 and sample[1].cells[0] == "0"):
            first = index + 1
        elif is_known or role != "label":
            break
    name, line = quoted(names[0]), sample[0].line
    if role == "name" and first and len(sample[first - 1].cells) == 1 and shape.layout.header is None:
        raise BadFile("header", f"{name} may be a header or the class of id 0. {_SAY_WHICH}", line)
    if role != "label" or first or len(sample) == 1 or names.count(names[0]) > 1 or hints.knows(names[0]):
        return first
    is_id = names[0] == "0" and parse_number(names[1]) is not None
    if not hints.takes_any_name or not (hints.is_truth or is_id):
        hints.warn("header", f"{name} is not a class, and was taken for a header. {_SAY_WHICH}", line)
        return 1
    if parse_number(names[0]) is None:
        hints.warn("header", f"{name} was read as the first frame's label, but may be a header. {_SAY_WHICH}", line)
    return 0


def _names_a_column(row: Row, shape: Shape) -> bool:
    if not shape.is_wide(row) or casefolded(shape.name(row)) == "verb noun":
        return True
    cells = [row.cells[at] for each in shape.positions.values() for at in each if at < len(row.cells)]
    has_video_heading = "video" in shape.positions and any(map(is_video_heading, cells))
    return has_video_heading or casefolded(row.cells[shape.positions[shape.name_role or ""][0]]) in LABEL_HEADINGS


def _in_a_comment(rows: Sequence[Row], shape: Shape, cutter: Cutter) -> Row:
    """The nearest comment above the rows that has a heading for each of their cells, as numpy.savetxt writes it."""
    widths, knows = {len(row.cells) for row in rows}, shape.hints.knows
    above = takewhile(lambda row: rows and int(row.line) < int(rows[0].line), cutter.rows(shape.text))
    for comment in [row for row in above if shape.is_comment(row.cells)][: -SAMPLE - 1 : -1]:
        for separator in dict.fromkeys(cutter.separator + SEPARATORS):  # savetxt lets it differ from the rows'
            cells = Cutter(separator, shape.hints.phrases).cells(_COMMENT_MARK.sub("", shape.line(comment)))
            row = Row(comment.line, cells)
            if "scores" in shape.positions:
                classes = sum(knows(cell) or knows(cell.partition("_")[2]) for cell in cells)  # also as in p_take
                is_header = len(set(cells)) == len(cells) and 2 * classes > len(cells) - shape.least_width + 1
                is_header = is_header or (bool(shape.layout.header) and not shape.fits(row))
            else:
                is_header = all(any(names_role(cell, role) for cell in cells) for role in shape.positions)
                is_header = is_header or 2 * sum(map(is_known_heading, cells)) > len(cells)
            if is_header and len(cells) in widths and shape.is_wide(row):
                return row
    return NO_ROW


def below_declared_header(text: str, start: int, context: Context) -> int:
    """Where the labels start under `header: true`, in a file without columns. `start` is below any comments."""
    line = text[start:].partition("\n")[0]
    heading = unquoted(line)
    if "#" in text[:start] and heading.casefold() not in LABEL_HEADINGS:
        return start  # the header was written as a comment
    if heading != "0" and context.labels.knows(heading):
        context.warn("header", f"`header: true` passed over {quoted(heading)}, a class. If it is a frame, remove it.")
    return len(text) - len(text[start + len(line) :].lstrip())


def refuse_undeclared_header(first_label: str) -> None:
    """For a file without columns, where no mapping would refuse the heading as a label."""
    if first_label.casefold() in LABEL_HEADINGS:
        raise BadFile("header", f"its first line, {quoted(first_label)}, may be a header or a class. {_SAY_WHICH}")


def mapping_columns(text: str) -> dict[str, tuple[str, ...]]:
    """The columns of a mapping without `columns`, if it has a header that names one for the id and one for the name."""
    for separator in SEPARATORS:
        rows = [row.cells for row in islice(Cutter(separator).rows(text), SAMPLE)]
        for below, cells in enumerate(rows[:-1], 1):
            ids = [cell for cell in cells if names_role(cell, "id")]
            names = [cell for cell in cells if names_role(cell, "name") and cell not in ids]
            ids = [cell for cell in ids if casefolded(cell) == "id"] or ids
            names = [cell for cell in names if casefolded(cell) == "name"] or names
            if (
                len(ids) == len(names) == 1
                and "#" not in cells[0]
                and all(parse_number(cell) is None for cell in cells)
            ):
                at = cells.index(ids[0])
                if all(len(row) == len(cells) and parse_whole_number(row[at]) is not None for row in rows[below:]):
                    return {"id": (ids[0],), "name": (names[0],)}
    return {}
