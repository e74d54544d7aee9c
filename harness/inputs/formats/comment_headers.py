"""A header that was written as a comment, as numpy.savetxt does, told from an ordinary comment."""

import re
from itertools import takewhile

from harness.inputs.formats.rows import SAMPLE, SEPARATORS, Cutter, Row
from harness.inputs.formats.shape import Shape
from harness.inputs.headings import is_known_heading, names_role

_OPENING = re.compile(r"^#+\s*(?:\w+:\s+)?")  # also as in `# columns: start end label`


def comment_header(shape: Shape, cutter: Cutter, rows: list[Row]) -> Row | None:
    """The nearest comment above `rows` that has a heading for each of their cells."""
    if not rows or shape.layout.header is False:
        return None
    widths = {len(row.cells) for row in rows}
    above = takewhile(lambda row: int(row.line) < int(rows[0].line), cutter.rows(shape.text))
    comments = [row for row in above if shape.is_comment(row.cells)]
    for comment in reversed(comments[-SAMPLE:]):
        line = _OPENING.sub("", shape.line(comment))
        # savetxt leaves it to its caller to part the header as it parts the rows.
        for separator in dict.fromkeys(cutter.separator + SEPARATORS):
            row = Row(comment.line, Cutter(separator, shape.reader.phrases).cells(line))
            if len(row.cells) in widths and len(row.cells) >= shape.least_width and _names_columns(row, shape):
                return row
    return None


def _names_columns(row: Row, shape: Shape) -> bool:
    cells, knows = row.cells, shape.reader.knows
    if "scores" in shape.positions:
        classes = {cell for cell in cells if knows(cell) or knows(cell.partition("_")[2])}  # also as in p_take
        is_declared = bool(shape.layout.header) and not shape.fits(row)
        return is_declared or (len(set(cells)) == len(cells) and 2 * len(classes) > len(cells) - shape.least_width + 1)
    has_every_role = all(any(names_role(cell, role) for cell in cells) for role in shape.positions)
    return has_every_role or 2 * sum(map(is_known_heading, cells)) > len(cells)
