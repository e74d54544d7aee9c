"""A header, held against the roles that `columns` gives by position."""

from collections.abc import Sequence

from harness.errors import BadFile
from harness.inputs.cells import casefolded
from harness.inputs.headings import PREDICTED_WORDS, ROLE_WORDS, TRUE_WORDS, names_role, words_of
from harness.inputs.table.rows import Row
from harness.inputs.table.sheet import SheetHints
from harness.wording import quoted

_NOT_LABELS = {"score", "conf", "confidence", "prob", "probability", "index", "unnamed"}


def check_positions(header: Row, columns: Sequence[str], hints: SheetHints) -> None:
    """Refuse a header that has a role in another column than `columns` has."""
    own_side, other_side = (TRUE_WORDS, PREDICTED_WORDS) if hints.is_truth else (PREDICTED_WORDS, TRUE_WORDS)
    for role, heading in zip(columns, header.cells, strict=False):
        if role not in ROLE_WORDS:
            continue
        others = {at: cell for at, cell in enumerate(header.cells) if at >= len(columns) or columns[at] != role}
        words, fits = words_of(heading), names_role(heading, role)
        is_no_label = role == "label" and bool(words & _NOT_LABELS or (not fits and names_role(heading, "video")))
        if is_wrong := role == "label" and bool(words & other_side):
            better = [at for at, cell in others.items() if words_of(cell) & own_side and not words_of(cell) & words]
        else:
            is_other_role = not fits and any(names_role(heading, other) for other in {*columns, "frame"} - {role})
            is_wrong = not heading or is_no_label or is_other_role
            better = [at for at, cell in others.items() if casefolded(cell) == role != casefolded(heading)]
            better += [at for at, cell in others.items() if is_wrong and names_role(cell, role)]
        column = f"the column {quoted(heading)}"
        if better:
            other, is_skipped = others[better[0]], list(columns[better[0] :][:1]) == ["_"]
            text = f"read as `{role}`, but the header also has {quoted(other)}. Give `columns` by name,"
            text += f" as in {{{role}: {other}, ...}}, or skip a column with `_`."
            if is_wrong or not (fits or is_skipped):
                raise BadFile("heading", f"{column} would be {text}", header.line)
            hints.warn("heading", f"{column} was {text}", header.line)
        elif is_no_label or (role == "label" and not heading):
            text = f"{column} was read as the label. If that is wrong, skip it with `_` in `columns`."
            hints.warn("heading", text, header.line)
