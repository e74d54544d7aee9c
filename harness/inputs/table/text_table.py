"""Text in columns, as a header and rows. One rule says which lines are no rows:

1. If `columns` or `where` name headings, the header is the first line that holds them all.
2. Otherwise the rows start at the first line that has a number wherever `columns` has one. The line above it is the
   header, and those above that are titles. Without such a column, a line of headings is the header.
3. A line that could be either a row or a header is refused, until `header` says which.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from statistics import mode

from harness.config.layout import Layout
from harness.config.source import Source
from harness.errors import BadFile
from harness.inputs.cells import FAILED_FORMULA, FORMULA_REMEDY, casefolded, parse_number, parse_whole_number
from harness.inputs.formats.content import TabbedText
from harness.inputs.headings import LABEL_HEADINGS, check_positions, is_known_heading, is_video_heading
from harness.inputs.labels import Labels
from harness.inputs.table.cutting import SEPARATORS, Repeats, check_table_text, counting_rows, cut_rows, equal_rows
from harness.inputs.table.rows import NO_ROW, SAMPLE, CellGetters, Positions, Row, RowFilter, Table
from harness.inputs.table.times import TIME_FORMS, is_time, split_range
from harness.wording import listed, nearest, quoted

NOT_JSON = "is not a JSON file, and only such a file has `rows`. Remove the key."
SAY_WHICH = "Say which: `header: true` or `header: false`."
SCORE_WORDS = {"true": 1.0, "false": 0.0, "inf": float("inf"), "-inf": float("-inf")}

_NAME_ROLES = ("label", "name", "video")
_WORD = re.compile(r"(?!(?:O|-?(?i:nan|inf|n/?a))$)[(\[]?[^\W\d]")  # starts with a letter, and is no mistyped number
_OTHER_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")  # one that cannot be a decimal comma
_COMMENT_MARK = re.compile(r"^#+\s*(?:\w+:\s+)?")  # also as in `# columns: start end label`


def read_text_table(text: str, layout: Layout, labels: Labels) -> Table:
    check_table_text(text)
    if layout.rows:
        raise BadFile("rows", NOT_JSON)
    separators = "\t" if isinstance(text, TabbedText) else layout.separator or SEPARATORS
    is_by_name = isinstance(layout.columns, dict)
    names = [name for each in layout.columns.values() for name in each] if isinstance(layout.columns, dict) else []
    names += [name for name in layout.where if is_by_name or not name.isdecimal()]
    if names:
        separator, header = _header_by_name(text, names, separators, layout, labels)
        columns, last_skipped = _Columns(text, layout, header, labels), int(header.line)
        for row in columns.sample(separator):
            if int(row.line) < last_skipped and columns.numbers and columns.fits(row):
                raise BadFile("row", "is a row, but stands above the header. Move the header to the top.", row.line)
    else:
        columns = _Columns(text, layout, NO_ROW, labels)
        separator = _find_separator(columns, separators)
        header, last_skipped = _header_by_position(columns, separator)
    if not is_by_name:
        columns.check_header(header)
    repeats, step = _repeats(columns, separator)
    tested = [_position(name, header) for name in layout.where]
    rows = _checked_rows(cut_rows(text, separator, labels.phrases, repeats, last_skipped), columns, header, tested)
    return Table(columns.positions, rows, partial(_unread_columns, columns, header, tested), header, separator, step)


class _Columns:
    """What a row of one file must look like, given the roles of its columns."""

    def __init__(self, text: str, layout: Layout, header: Row, labels: Labels) -> None:
        self.text, self.layout, self.labels = text, layout, labels
        self.positions = positions = _positions(layout, header)
        self.first_cells = {role: each[0] for role, each in positions.items()}
        self.numbers = {role: at for role, at in self.first_cells.items() if role not in _NAME_ROLES}
        self.times = [at for role, at in self.numbers.items() if role != "scores"]
        self.width = max(self.first_cells.values()) + 1  # a joined label's later parts may be empty
        self.starts_with_name = any(self.first_cells.get(role) == 0 for role in _NAME_ROLES)

    def sample(self, separator: str) -> list[Row]:
        return _sample(row for row in cut_rows(self.text, separator, self.labels.phrases) if not self.is_comment(row))

    def is_wide(self, row: Row) -> bool:
        return len(row.cells) >= self.width

    def fits(self, row: Row) -> bool:
        """Tell whether a line has a cell for every role, and a number wherever one belongs."""
        return self.is_wide(row) and all(_is_number(row.cells[at], role) for role, at in self.numbers.items())

    def name(self, row: Row) -> str:
        """Return a row's label, or in another kind of table its class or video."""
        role = next((role for role in _NAME_ROLES if role in self.positions), "")
        return " ".join(map(row.cell, self.positions.get(role, ()))).strip()

    def written(self, row: Row) -> str:
        return self.text.split("\n", int(row.line))[int(row.line) - 1].strip()

    def is_comment(self, row: Row) -> bool:
        """Tell whether a line is a comment. A name may start with # too, and so does a failed formula."""
        first = row.cells[0]
        if not first.startswith("#") or (FAILED_FORMULA.fullmatch(first) and first.strip("#")):
            return False
        return first == "#" or first.startswith(("# ", "##")) or not (self.starts_with_name and self.fits(row))

    def check_header(self, row: Row) -> None:
        check_positions(row.cells, list(self.layout.columns), row.line, is_truth=self.labels.is_truth)

    def misfit(self, row: Row, further_remedy: str = "") -> BadFile:
        cells = {role: row.cell(at) for role, at in self.first_cells.items()}
        if failed := [cell for cell in cells.values() if FAILED_FORMULA.fullmatch(cell)]:
            return BadFile("formula", f"{quoted(failed[0])} {FORMULA_REMEDY}", row.line)
        no_numbers = [cell for role, cell in cells.items() if role in self.numbers and not _is_number(cell, role)]
        remedy = "Correct the row, or `columns`."
        if len(row.cells) > 1 and (empty := [role for role, cell in cells.items() if not cell]):
            remedy = f"Its {empty[0]} is empty. Write one, also where cells were merged, or remove the row."
        elif re.search(r"[0-9]:[0-9]|\.(?:jpe?g|png)", " ".join(no_numbers)):
            remedy = TIME_FORMS
        text = f"{quoted(self.written(row))} does not fit `columns: [{', '.join(self.layout.columns)}]`."
        return BadFile("row", f"{text} {remedy}{further_remedy}", row.line)


def _sample(rows: Iterable[Row]) -> list[Row]:
    """Take the first rows, as far as they can be cut: their separator may be the wrong one."""
    sample: list[Row] = []
    with suppress(BadFile):
        sample.extend(islice(rows, SAMPLE))
    return sample


def _is_number(cell: str, role: str) -> bool:
    if role == "range":
        return split_range(cell) is not None
    return is_time(cell) or (role == "scores" and cell.lower() in SCORE_WORDS)


def _positions(layout: Layout, header: Row) -> Positions:
    columns = layout.columns
    if not isinstance(columns, dict):
        return {role: [at for at, each in enumerate(columns) if each == role] for role in columns if role != "_"}
    positions = {role: [_position(name, header) for name in names] for role, names in columns.items()}
    if len(scores := positions.get("scores", [])) == 1:  # the first stands for all that follow
        taken = {at for each in positions.values() for at in each} | {_position(name, header) for name in layout.where}
        scores += [at for at in range(scores[0], len(header.cells)) if at not in taken]
    return positions


def _position(name: str, header: Row) -> int:
    """Find a column by its heading, or else by its number from 1."""
    for headings, wanted in ((header.cells, name), (list(map(casefolded, header.cells)), casefolded(name))):
        if wanted in headings:
            return headings.index(wanted)
    if not 0 < int(name[:9]) < 10**6:
        raise BadFile("where", f"has no column {name}. Correct `where`, which counts columns from 1.")
    return int(name) - 1


def _find_separator(columns: _Columns, separators: str) -> str:
    """Return the separator under which most rows fit the columns."""
    candidates = [each for each in separators if each in columns.text or each == separators[-1]]
    is_lone_column = columns.width == 1 and not columns.numbers
    if is_lone_column and len(separators) > 1:  # a tab then leaves each line whole
        candidates = list(dict.fromkeys(["\t", *candidates]))
    if len(candidates) == 1:
        return candidates[0]
    samples = {each: columns.sample(each) for each in candidates}
    fits = {each: (_lone_fit if is_lone_column else _fit)(columns, each, samples[each]) for each in candidates}
    best = max(fits, key=fits.__getitem__)
    if best == "," and not is_lone_column and fits[","] == fits[" "] and fits[","][0]:
        rows = [row for row in samples[","] if columns.fits(row)]
        if not any(_OTHER_COMMA.search(columns.written(row)) for row in rows):
            text = f"{quoted(columns.written(rows[0]))} can be cut into columns in two ways."
            raise BadFile("separator", f"{text} Say which: `separator: ','` or `separator: space`.", rows[0].line)
    return best


def _fit(columns: _Columns, separator: str, sample: list[Row]) -> tuple[int, ...]:
    fitting = [row for row in sample if columns.fits(row)]
    # Between spaces, the first word of a longer name may be a class too.
    whole = [row for row in fitting if separator != " " or len(row.cells) <= len(columns.layout.columns)]
    known = sum(columns.labels.is_known(columns.name(row)) for row in whole)
    return len(fitting), known, sum(len(row.cells) >= len(columns.layout.columns) for row in sample)


def _lone_fit(columns: _Columns, separator: str, sample: list[Row]) -> tuple[int, ...]:
    """Judge a separator for one column of names, which may hold spaces and, in a mapping, any mark."""
    parted = [row.cells for row in sample if len(row.cells) > 1]
    if list(columns.layout.columns) == ["name"]:
        return (separator != " " and len(parted) == len(sample),)
    firsts = [row.cells[0] for row in sample]
    known = sum(columns.labels.is_known(cell) for cell in firsts if "," not in cell or parse_number(cell) is None)
    return known, sum(separator != " " or parse_number(cells[-1]) is not None for cells in parted)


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
        for row in _sample(cut_rows(text, separator, phrases)):
            if row.cells[0].startswith("#") and spelling(row.cells[0]) not in wanted:  # as numpy.savetxt writes it
                first = row.cells[0].lstrip("# ")
                row = Row(row.line, [first, *row.cells[1:]] if first or separator != " " else row.cells[1:])
            found = len(wanted & set(map(spelling, row.cells)))
            if found == len(wanted):
                return separator, row
            if (closeness := (found, separator != " " and len(row.cells) > 1, -int(row.line))) > best:
                closest, best = (separator, row), closeness
    return closest


def _header_by_name(text: str, names: list[str], separators: str, layout: Layout, labels: Labels) -> tuple[str, Row]:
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


def _header_by_position(columns: _Columns, separator: str) -> tuple[Row, int]:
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


def _lines_down_to_declared_header(sample: Sequence[Row], columns: _Columns) -> int:
    at = next((at for at, row in enumerate(sample) if columns.is_wide(row)), 0)
    header, below = sample[at], sample[at + 1 : at + 2]
    repeats_its_label = any(columns.name(row) == columns.name(header) != "" for row in below)
    if columns.fits(header) and not _counts_columns(header) and (columns.times or repeats_its_label):
        text = f"`header: true` would skip {quoted(columns.written(header))}, which is a row."
        raise BadFile("header", f"{text} Remove the key.", header.line)
    return at + 1


def _lines_above_numbers(sample: Sequence[Row], columns: _Columns) -> int:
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


def _may_be_a_damaged_row(row: Row, labels_below: Collection[str], columns: _Columns) -> bool:
    """Tell whether a line above the rows has something else than a word in a time's place, or has a label."""
    times = [row.cell(at) for at in columns.times]
    name = columns.name(row)
    if not columns.is_wide(row):  # a title, or a row that has another separator or lacks a cell
        words = Row(row.line, re.split(r"[\s,;|]+", columns.written(row).strip('"')))
        has_time = bool(times) and (min(columns.times) == 0 or columns.is_wide(words))
        times = ["0"] if has_time and words.cell(min(columns.times))[:1].isdigit() else []
        name = columns.name(words) if columns.fits(words) else row.cells[0]
    elif times and all(map(is_known_heading, times)):
        return False
    has_label = (
        name and casefolded(name) not in LABEL_HEADINGS and (name in labels_below or columns.labels.is_known(name))
    )
    return bool(has_label) or not all(_WORD.match(cell) and not is_time(cell) for cell in times)


def _lines_above_names(sample: Sequence[Row], columns: _Columns) -> int:
    """Count the lines above the rows where no column holds times: down to the last one that reads as headings."""
    labels, names = columns.labels, [columns.name(row) for row in sample]
    numeric = [at for at, cell in enumerate(sample[-1].cells) if parse_number(cell) is not None]
    above = 0
    for at, (row, name) in enumerate(zip(sample, names, strict=True)):
        if name and (labels.is_known(name) or names.count(name) > 1):
            break
        has_heading = casefolded(name) in LABEL_HEADINGS or any(map(is_video_heading, row.cells))
        has_word_above_numbers = any(_WORD.match(row.cell(place)) for place in numeric)
        is_no_class = "label" in columns.positions and not labels.accepts_any_label and bool(_WORD.match(name))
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


def _is_pandas_header(sample: Sequence[Row], columns: _Columns) -> bool:
    """Tell whether the first line is pandas' header. Refuse it where it may as well be a row."""
    top, below, source = sample[0], sample[1:], columns.layout
    if not below or not _counts_columns(top) or not columns.is_wide(top):
        return False
    is_above_words = any(all(_WORD.match(row.cell(at)) for row in below) for at in range(len(top.cells)))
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


def _header_in_a_comment(rows: Sequence[Row], columns: _Columns) -> Row:
    """Find the nearest comment above the rows that has a heading for each cell, as numpy.savetxt writes it."""
    if not rows or "#" not in columns.text:
        return NO_ROW
    is_known = columns.labels.is_known
    lines = columns.text.split("\n", int(rows[0].line))[: int(rows[0].line) - 1]
    comments = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.lstrip().startswith("#")]
    for number, comment in reversed(comments[-SAMPLE:]):
        for separator in SEPARATORS:  # savetxt lets it differ from the rows'
            for row in _sample(cut_rows(_COMMENT_MARK.sub("", comment), separator, columns.labels.phrases)):
                if "scores" in columns.positions:
                    headings = {cell for cell in row.cells if is_known(cell) or is_known(cell.partition("_")[2])}
                else:
                    headings = set(filter(is_known_heading, row.cells))
                is_declared = bool(columns.layout.header) and not columns.fits(row)
                if len(row.cells) == len(rows[0].cells) and (2 * len(headings) > len(row.cells) or is_declared):
                    return Row(number, row.cells)
    return NO_ROW


def _repeats(columns: _Columns, separator: str) -> tuple[Repeats | None, int]:
    """Return the way to pass over rows that repeat a label, and the frames from one of them to the next."""
    source = columns.layout
    if not isinstance(source, Source) or "label" not in columns.positions or columns.numbers.keys() - {"frame"}:
        return None, 1
    if "frame" not in columns.positions:
        return equal_rows, 1
    at = columns.numbers["frame"]
    frames = [int(row.cells[at][:12]) for row in columns.sample(separator) if row.cell(at).isdecimal()]
    step = source.row_frames or mode([after - before for before, after in pairwise(frames) if after > before] or [0])
    is_tested = any(name == str(at + 1) or "frame" in casefolded(name) for name in source.where)
    if source.unit != "frames" or not step or is_tested:  # times are rounded one by one
        return None, 1
    return counting_rows(separator, at, step), step


def _checked_rows(lines: Iterable[Row], columns: _Columns, header: Row, tested: list[int]) -> list[Row]:
    """Return the rows that `where` keeps. `tested` holds the columns that it names."""
    layout, rows, row_filter = columns.layout, [], RowFilter(columns.layout)
    needed, width = list(columns.first_cells.values()), columns.width
    may_run_on = not header.cells or (not isinstance(layout.columns, dict) and layout.columns[-1] in ("_", "name"))
    is_worded = any(_WORD.match(cell) for cell in header.cells)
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


def _unread_columns(columns: _Columns, header: Row, tested: list[int], first: Row) -> CellGetters:
    read = {*tested, *(at for each in columns.positions.values() for at in each)}
    takes_the_rest = "scores" in columns.positions and not isinstance(columns.layout.columns, dict)
    width = columns.width if takes_the_rest else len(header.cells or first.cells)
    return {header.cell(at) or str(at + 1): partial(Row.cell, at=at) for at in range(width) if at not in read}
