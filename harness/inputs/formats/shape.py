"""What a row of one text file must look like, given the roles of its columns."""

import re
from collections.abc import Sequence
from itertools import islice

from harness.config.layout import Layout
from harness.inputs.formats.rows import SAMPLE, Cutter, Row
from harness.inputs.formats.sheets import Positions, Reader
from harness.inputs.formats.times import is_time, split_range
from harness.problems import BadFile, quoted

_NUMBER_ROLES = ("start", "end", "range", "frame", "id", "frames", "seconds", "fps", "scores")
NO_NUMBER = re.compile(r"#[A-Z][A-Z/0]*[!?]|#N/?[AVD]|#{4,}|-?(?i:nan|inf|n/?a)")  # a failed formula, not a heading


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
        if NO_NUMBER.fullmatch(cells[0]) and len(cells) > 1 and not cells[-1].startswith("#"):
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
