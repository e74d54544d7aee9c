"""Which lines of a text file are no rows. One rule says:

1. If `columns` or `where` name headings, the header is the first line that holds them all.
2. Otherwise the rows start at the first line that has a number wherever `columns` has one. The line above it is the
   header, and those above that are titles. Without such a column, a line of headings is the header.
3. A line that could be either a row or a header is refused, until `header` says which.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from harness.config.source import Layout, Source
from harness.errors import BadFile
from harness.inputs.cells import casefolded, parse_number, parse_whole_number
from harness.inputs.headings import LABEL_HEADINGS, is_known_heading, is_video_heading
from harness.inputs.labels import Labels
from harness.inputs.table.columns import WORD, Columns, first_rows
from harness.inputs.table.rows import NO_ROW, SAMPLE, SEPARATORS, Row, cut_rows
from harness.inputs.table.times import is_time
from harness.wording import listed, nearest, quoted

SAY_WHICH = "Say which: `header: true` or `header: false`."
_COMMENT_MARK = re.compile(r"^#+\s*(?:\w+:\s+)?")  # also as in `# columns: start end label`


def find_header(
    text: str,
    names: Collection[str],
    separators: str = SEPARATORS,
    spelling: Callable[[str], str] = casefolded,
    phrases: Iterable[str] = (),
) -> tuple[str, Row]:
    """Return the first line whose cells, in this `spelling`, hold all the names, or else the line that comes closest.

    With it comes the separator that cuts it so.
    """
    wanted, closest, best = set(names), (separators[0], Row(1, [])), (-1, False, 0)
    for separator in separators:
        for row in first_rows(cut_rows(text, separator, phrases)):
            if row.cells[0].startswith("#") and spelling(row.cells[0]) not in wanted:  # as numpy.savetxt writes it
                first = row.cells[0].lstrip("# ")
                row = Row(row.line, [first, *row.cells[1:]] if first or separator != " " else row.cells[1:])
            found = len(wanted & set(map(spelling, row.cells)))
            if found == len(wanted):
                return separator, row
            if (closeness := (found, separator != " " and len(row.cells) > 1, -int(row.line))) > best:
                closest, best = (separator, row), closeness
    return closest


def header_by_name(text: str, names: list[str], separators: str, layout: Layout, labels: Labels) -> tuple[str, Row]:
    if layout.header is False:
        raise BadFile("header", "`columns` or `where` name headings, which need a header. Remove `header: false`.")
    phrases = [*labels.phrases, *(name for name in names if " " in name)]
    separator, header = find_header(text, set(map(casefolded, names)), separators, phrases=phrases)
    headings = list(map(casefolded, header.cells))
    for name in names:
        if casefolded(name) not in headings:
            there = listed(map(quoted, header.cells), 20) or "nothing"
            text = f"has no column {quoted(name)}. Its header holds {there}. Correct `columns` or `where`."
            raise BadFile("header", text, header.line)
        if headings.count(casefolded(name)) > 1 and header.cells.count(name) != 1:
            text = f"has two columns {quoted(name)}. Rename one, or give `columns` by position."
            raise BadFile("header", text, header.line)
    return separator, header


def header_by_position(columns: Columns, separator: str) -> tuple[Row, int]:
    """Return the header, which has no cells if there is none, and the last line above the rows."""
    sample, is_declared = columns.sample(separator), columns.layout.header
    if not sample or is_declared is False:
        return NO_ROW, 0
    if is_declared and not columns.text.lstrip().startswith("#"):  # else the comment may be that header
        above = _lines_down_to_declared_header(sample, columns)
    elif _is_pandas_header(sample, columns):
        above = 1
    elif columns.numbers:
        above = _lines_above_numbers(sample, columns)
    else:
        above = _lines_above_names(sample, columns)
    last = sample[above - 1] if above else NO_ROW
    return last if columns.is_wide(last) else _header_in_a_comment(sample[above:], columns), int(last.line)


def _lines_down_to_declared_header(sample: Sequence[Row], columns: Columns) -> int:
    at = next((at for at, row in enumerate(sample) if columns.is_wide(row)), 0)
    header, below = sample[at], sample[at + 1 : at + 2]
    repeats_its_label = any(columns.name(row) == columns.name(header) != "" for row in below)
    if columns.fits(header) and not _counts_columns(header) and (columns.times or repeats_its_label):
        text = f"`header: true` would skip {quoted(columns.written(header))}, which is a row."
        raise BadFile("header", f"{text} Remove the key.", header.line)
    return at + 1


def _lines_above_numbers(sample: Sequence[Row], columns: Columns) -> int:
    first = next((at for at, row in enumerate(sample) if columns.fits(row)), len(sample))
    rows = sample[first:]
    if not rows and (first > 2 or not columns.is_wide(sample[-1])):
        columns.check_header(sample[0])
        raise columns.misfit(sample[min(1, first - 1)])
    for row in reversed(sample[:first]):
        if _may_be_a_damaged_row(row, {columns.name(each) for each in rows}, columns):
            columns.check_header(row)
            raise columns.misfit(row, " If it is a header, set `header: true`; if a title, put # and a space in front.")
        if columns.is_wide(row):
            break  # the header; only titles stand above it
    is_below_title = bool(first and rows) and not any(map(is_known_heading, sample[first - 1].cells[1:]))
    return first + 1 if is_below_title and _is_pandas_header(rows, columns) else first


def _may_be_a_damaged_row(row: Row, labels_below: Collection[str], columns: Columns) -> bool:
    """Tell whether a line above the rows has something else than a word in a time's place, or has a label."""
    times = [row.cell(at) for at in columns.times]
    name = columns.name(row)
    if not columns.is_wide(row):  # a title, or a row that has another separator or lacks a cell
        words = Row(row.line, re.split(r"[\s,;|]+", columns.written(row).strip('"')))
        has_time = bool(times) and (min(columns.times) == 0 or columns.is_wide(words))
        times = ["0"] if has_time and words.cell(min(columns.times))[:1].isdigit() else []
        name = columns.name(words) if columns.fits(words) else row.cells[0]
    elif times and (all(map(is_known_heading, times)) or (times == [""] and is_known_heading(name))):
        return False  # pandas leaves the heading of its index empty
    has_label = (
        name and casefolded(name) not in LABEL_HEADINGS and (name in labels_below or columns.labels.is_known(name))
    )
    return bool(has_label) or not all(WORD.match(cell) and not is_time(cell) for cell in times)


def _lines_above_names(sample: Sequence[Row], columns: Columns) -> int:
    """Count the lines above the rows where no column holds times: down to the last one that reads as headings."""
    labels, names = columns.labels, [columns.name(row) for row in sample]
    numeric = [at for at, cell in enumerate(sample[-1].cells) if parse_number(cell) is not None]
    above = 0
    for at, (row, name) in enumerate(zip(sample, names, strict=True)):
        if name and (labels.is_known(name) or names.count(name) > 1):
            break
        has_heading = casefolded(name) in LABEL_HEADINGS or any(map(is_video_heading, row.cells))
        has_word_above_numbers = any(WORD.match(row.cell(place)) for place in numeric)
        is_no_class = "label" in columns.positions and not labels.accepts_any_label and bool(WORD.match(name))
        is_no_class = is_no_class and not above and not nearest(name, labels.names, cutoff=0.8)
        if row is not sample[-1] and (has_heading or has_word_above_numbers or is_no_class or not columns.is_wide(row)):
            above = at + 1
        elif "label" not in columns.positions:
            break
    if above and "name" in columns.positions and len(sample[above - 1].cells) == 1 and columns.layout.header is None:
        raise BadFile("header", f"{quoted(names[0])} may be a header or the class of id 0. {SAY_WHICH}", sample[0].line)
    return above


def _counts_columns(row: Row) -> bool:
    """Tell whether a line is 0, 1, 2, as pandas heads columns that have no names."""
    named = row.cells[1:] if row.cells[0] == "" else row.cells
    return list(map(parse_whole_number, named)) == list(range(len(named)))


def _is_pandas_header(sample: Sequence[Row], columns: Columns) -> bool:
    """Tell whether the first line is pandas' header. Refuse it where it may as well be a row."""
    top, below, source = sample[0], sample[1:], columns.layout
    if not below or not _counts_columns(top) or not columns.is_wide(top):
        return False
    is_above_words = any(all(WORD.match(row.cell(at)) for row in below) for at in range(len(top.cells)))
    if top.cells[0] == "" or is_above_words or ("scores" in columns.numbers and len(top.cells) > 2):
        return True
    if not isinstance(source, Source) or not all(map(columns.fits, sample[:2])):
        return False
    at = columns.numbers.get("frame", columns.numbers.get("start"))
    if at is None:  # an unread column may count the frames
        is_doubtful = next(iter(source.columns)) == "_" and [row.cells[0] for row in below[:2]] == ["0", "1"]
    else:
        is_out_of_order = parse_number(below[0].cells[at]) in range(at + 1)
        if at < (source.first_frame or 0) or (is_out_of_order and "frame" in columns.numbers):
            return True
        # Without these keys the rows must cover every frame once, which shows whether this line is one of them.
        is_doubtful = is_out_of_order or any((source.gaps, source.overlap, source.extent))
    if is_doubtful:
        text = f"{quoted(columns.written(top))} may be a row, or pandas' header."
        raise BadFile("header", f"{text} {SAY_WHICH}", top.line)
    return False


def _header_in_a_comment(rows: Sequence[Row], columns: Columns) -> Row:
    """Find the nearest comment above the rows that has a heading for each cell, as numpy.savetxt writes it."""
    if not rows or "#" not in columns.text:
        return NO_ROW
    is_known = columns.labels.is_known
    lines = columns.text.split("\n", int(rows[0].line))[: int(rows[0].line) - 1]
    comments = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.lstrip().startswith("#")]
    for number, comment in reversed(comments[-SAMPLE:]):
        for separator in SEPARATORS:  # savetxt lets it differ from the rows'
            for row in first_rows(cut_rows(_COMMENT_MARK.sub("", comment), separator, columns.labels.phrases)):
                if "scores" in columns.positions:
                    headings = {cell for cell in row.cells if is_known(cell) or is_known(cell.partition("_")[2])}
                else:
                    headings = set(filter(is_known_heading, row.cells))
                is_declared = bool(columns.layout.header) and not columns.fits(row)
                if len(row.cells) == len(rows[0].cells) and (2 * len(headings) > len(row.cells) or is_declared):
                    return Row(number, row.cells)
    return NO_ROW
