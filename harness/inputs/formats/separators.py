"""Finding a table's separator. Where two would each do, the user must say which."""

import re

from harness.inputs.cells import parse_number
from harness.inputs.formats.rows import SEPARATORS, Cutter, Row
from harness.inputs.formats.shape import Shape
from harness.problems import BadFile, quoted

_OTHER_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")  # one that cannot be a decimal comma


def find_separator(shape: Shape) -> str:
    """The one under which most rows fit the columns."""
    candidates = [each for each in SEPARATORS if each == " " or each in shape.text[:100_000]]
    samples = {each: shape.sample(Cutter(each, shape.reader.phrases)) for each in candidates}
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
        known = sum(shape.reader.knows(shape.name(row)) for row in whole)
        return len(fitting), known, sum(len(row.cells) >= shape.width for row in sample)
    parted = [row.cells for row in sample if len(row.cells) > 1]
    if "name" in shape.positions and len(shape.layout.columns) == 1:  # a name a line may hold any mark
        return (separator != " " and len(parted) == len(sample),)
    # A lone column: spaces part cells only where that leaves a number beside the name, or a known name.
    firsts = [row.cells[0] for row in sample]
    known = sum(shape.reader.knows(cell) for cell in firsts if "," not in cell or parse_number(cell) is None)
    return known, sum(separator != " " or parse_number(cells[-1]) is not None for cells in parted)
