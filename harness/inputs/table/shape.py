"""What a row of one text file must look like, given the roles of its columns, and so what its separator is."""

import re
from collections.abc import Sequence
from itertools import islice

from harness.config.layout import Layout
from harness.errors import BadFile
from harness.inputs.cells import parse_number
from harness.inputs.table.rows import SAMPLE, SEPARATORS, Cutter, Row
from harness.inputs.table.sheet import Positions, SheetHints
from harness.inputs.table.times import FORMS, is_time, split_range
from harness.wording import quoted

SCORE_WORDS = {"true": 1.0, "false": 0.0, "inf": float("inf"), "-inf": float("-inf")}
_OTHER_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")  # one that cannot be a decimal comma
_NUMBER_ROLES = ("start", "end", "range", "frame", "id", "frames", "seconds", "fps", "confidence", "scores")
NO_NUMBER = re.compile(r"#[A-Z][A-Z/0]*[!?]|#N/?[AVD]|#{4,}|-?(?i:nan|inf|n/?a)")  # a failed formula, not a heading


class Shape:
    def __init__(self, text: str, layout: Layout, positions: Positions, hints: SheetHints) -> None:
        self.text, self.layout, self.positions, self.hints = text, layout, positions, hints
        self.numbers = {role: positions[role][0] for role in _NUMBER_ROLES if role in positions}
        self.name_role = next((role for role in ("label", "name", "video") if role in positions), None)
        self.width = max(at for each in positions.values() for at in each) + 1
        self.least_width = max(each[0] for each in positions.values()) + 1  # a joined label's later parts may be empty

    def sample(self, cutter: Cutter) -> list[Row]:
        return list(islice((row for row in cutter.rows(self.text) if not self.is_comment(row.cells)), SAMPLE))

    def is_wide(self, row: Row) -> bool:
        """Whether it has a cell for every role."""
        return len(row.cells) >= self.least_width

    def fits(self, row: Row) -> bool:
        return self.is_wide(row) and all(_is_number(row.cells[at], role) for role, at in self.numbers.items())

    def number_cells(self, row: Row) -> list[str]:
        return [row.cells[at] for at in self.numbers.values() if at < len(row.cells)]

    def read(self, row: Row) -> list[str]:
        return [row.cells[each[0]] for each in self.positions.values()]

    def name(self, row: Row) -> str:
        positions = self.positions[self.name_role] if self.name_role else []
        return " ".join(row.cells[at] for at in positions if at < len(row.cells))

    def line(self, row: Row) -> str:
        return self.text.split("\n", int(row.line))[int(row.line) - 1].strip()

    def is_comment(self, cells: Sequence[str]) -> bool:
        if NO_NUMBER.fullmatch(cells[0]) and len(cells) > 1 and not cells[-1].startswith("#"):
            return False
        starts_with_name = self.positions.get("label", self.positions.get("name", [1]))[0] == 0
        return cells[0] == "#" or cells[0].startswith(("# ", "##")) or (cells[0][:1] == "#" and not starts_with_name)

    def misfit(self, row: Row, *, may_be_header: bool = False) -> BadFile:
        columns, line = self.layout.columns, quoted(self.line(row))
        shown = f"[{', '.join(columns)}]"
        if isinstance(columns, dict):
            shown = "{" + ", ".join(f"{role}: {' '.join(names)}" for role, names in columns.items()) + "}"
        cells = {role: row.cells[each[0]] for role, each in self.positions.items() if each[0] < len(row.cells)}
        no_numbers = [cell for role, cell in cells.items() if role in self.numbers and not _is_number(cell, role)]
        remedy = "Correct the row, or `columns`."
        if self.is_wide(row) and (empty := [role for role, cell in cells.items() if not cell]):
            remedy = f"Its {empty[0]} is empty. Write one in every row, also where cells were merged."
        elif re.search(r"[0-9]:[0-9]|\.(?:jpe?g|png)", " ".join(no_numbers)):
            remedy = FORMS
        if may_be_header and self.layout.header is None:
            remedy += " If it is a header, set `header: true`; if a title, put # and a space in front."
        return BadFile("row", f"{line} does not fit `columns: {shown}`. {remedy}", row.line)


def _is_number(cell: str, role: str) -> bool:
    if role == "range":
        return split_range(cell) is not None
    return is_time(cell) or (role == "scores" and cell.lower() in SCORE_WORDS)


def find_separator(shape: Shape) -> str:
    """The one under which most rows fit the columns."""
    candidates = [each for each in SEPARATORS if each == " " or each in shape.text[:100_000]]
    samples = {each: shape.sample(Cutter(each, shape.hints.phrases)) for each in candidates}
    # A separator that the file lacks leaves each line whole.
    if shape.width == 1 and "scores" not in shape.positions:
        samples = {"\t": shape.sample(Cutter("\t"))} | samples
    fits = {each: _fit(shape, each, sample) for each, sample in samples.items()}
    best = max(fits, key=fits.__getitem__)
    rival = {";": ",", ",": " "}.get(best)
    if rival and shape.width > 1 and fits.get(rival) == fits[best] and fits[best][0]:
        ours, theirs = ([shape.read(row) for row in samples[each] if shape.fits(row)] for each in (best, rival))
        lines = [shape.line(row) for row in samples[best] if shape.fits(row)]
        commas_are_decimal = not any(map(_OTHER_COMMA.search, lines))
        if ours != theirs and commas_are_decimal == (rival == " "):
            choices = " or ".join(
                "`separator: space`" if each == " " else f"`separator: '{each}'`" for each in (best, rival)
            )
            text = f"{quoted(lines[0])} can be cut into columns in two ways. Say which: {choices}."
            raise BadFile("separator", text, next(row.line for row in samples[best] if shape.fits(row)))
    return best


def _fit(shape: Shape, separator: str, sample: list[Row]) -> tuple[int, ...]:
    if shape.width > 1 or "scores" in shape.positions:
        fitting = [row for row in sample if shape.fits(row)]
        # Between spaces, the first word of a longer name may be a class too.
        whole = [row for row in fitting if separator != " " or len(row.cells) == shape.width]
        known = sum(shape.hints.knows(shape.name(row)) for row in whole)
        return len(fitting), known, sum(len(row.cells) >= shape.width for row in sample)
    parted = [row.cells for row in sample if len(row.cells) > 1]
    if "name" in shape.positions and len(shape.layout.columns) == 1:  # a name a line may hold any mark
        return (separator != " " and len(parted) == len(sample),)
    # A lone column: spaces part cells only where that leaves a number beside the name, or a known name.
    firsts = [row.cells[0] for row in sample]
    known = sum(shape.hints.knows(cell) for cell in firsts if "," not in cell or parse_number(cell) is None)
    return known, sum(separator != " " or parse_number(cells[-1]) is not None for cells in parted)
