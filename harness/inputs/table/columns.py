"""What a row of one text file must look like, given the roles of its columns, and so what its separator is."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from harness.config.source import Layout
from harness.errors import BadFile
from harness.inputs.cells import FAILED_FORMULA, FORMULA_REMEDY, casefolded, parse_number
from harness.inputs.headings import check_positions
from harness.inputs.labels import Labels
from harness.inputs.table.rows import SAMPLE, Positions, Row, cut_rows
from harness.inputs.table.times import TIME_FORMS, is_time, split_range
from harness.wording import quoted

SCORE_WORDS = {"true": 1.0, "false": 0.0, "inf": float("inf"), "-inf": float("-inf")}
WORD = re.compile(r"(?!(?:O|-?(?i:nan|inf|n/?a))$)[(\[]?[^\W\d]")  # starts with a letter, and is no mistyped number
_NAME_ROLES = ("label", "name", "video")
_OTHER_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")  # one that cannot be a decimal comma


class Columns:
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
        return first_rows(
            row for row in cut_rows(self.text, separator, self.labels.phrases) if not self.is_comment(row)
        )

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


def first_rows(rows: Iterable[Row]) -> list[Row]:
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
    positions = {role: [position_of(name, header) for name in names] for role, names in columns.items()}
    if len(scores := positions.get("scores", [])) == 1:  # the first stands for all that follow
        taken = {at for each in positions.values() for at in each} | {
            position_of(name, header) for name in layout.where
        }
        scores += [at for at in range(scores[0], len(header.cells)) if at not in taken]
    return positions


def position_of(name: str, header: Row) -> int:
    """Find a column by its heading, or else by its number from 1."""
    for headings, wanted in ((header.cells, name), (list(map(casefolded, header.cells)), casefolded(name))):
        if wanted in headings:
            return headings.index(wanted)
    if not 0 < int(name[:9]) < 10**6:
        raise BadFile("where", f"has no column {name}. Correct `where`, which counts columns from 1.")
    return int(name) - 1


def find_separator(columns: Columns, separators: str) -> str:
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


def _fit(columns: Columns, separator: str, sample: list[Row]) -> tuple[int, ...]:
    fitting = [row for row in sample if columns.fits(row)]
    # Between spaces, the first word of a longer name may be a class too.
    whole = [row for row in fitting if separator != " " or len(row.cells) <= len(columns.layout.columns)]
    known = sum(columns.labels.is_known(columns.name(row)) for row in whole)
    return len(fitting), known, sum(len(row.cells) >= len(columns.layout.columns) for row in sample)


def _lone_fit(columns: Columns, separator: str, sample: list[Row]) -> tuple[int, ...]:
    """Judge a separator for one column of names, which may hold spaces and, in a mapping, any mark."""
    parted = [row.cells for row in sample if len(row.cells) > 1]
    if list(columns.layout.columns) == ["name"]:
        return (separator != " " and len(parted) == len(sample),)
    firsts = [row.cells[0] for row in sample]
    known = sum(columns.labels.is_known(cell) for cell in firsts if "," not in cell or parse_number(cell) is None)
    return known, sum(separator != " " or parse_number(cells[-1]) is not None for cells in parted)
