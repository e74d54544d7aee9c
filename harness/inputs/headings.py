"""What a header's words say about its columns, held against the roles that `columns` gives them by position."""

import re
from collections.abc import Callable, Sequence

from harness.inputs.cells import composed
from harness.problems import BadFile, quoted

_TRUE = {"gt", "truth", "true", "target"}
_PREDICTED = {"pred", "prediction", "predictions", "predicted"}
LABEL_HEADINGS = {"label", "labels", "class", "classes", "action", "actions", "phase", "gesture", "name", "id"}
LABEL_HEADINGS |= {"class_id", "ground_truth", *_PREDICTED, *_TRUE - {"true"}}

_LABEL_WORDS = LABEL_HEADINGS - {"id", "name"} | {"verb", "noun", "step", "activity", "behavior", "behaviour", "cls"}
_WORDS = {  # any of which in a heading names the role
    "start": {"start", "starts", "begin", "from", "onset", "first"},
    "end": {"end", "ends", "stop", "to", "offset", "last", "finish"},
    "range": {"range", "frames", "interval", "span"},
    "frame": {"frame", "frames", "time", "timestamp"},
    "label": _LABEL_WORDS,
    "video": {"video", "videos", "vid", "clip", "recording", "file", "filename", "sequence"},
    "id": {"id", "idx", "index"},
    "name": _LABEL_WORDS | {"name", "names", "description"},
    "frames": {"frames"},
    "seconds": {"seconds", "sec", "secs"},
    "fps": {"fps"},
}
_NOT_LABELS = {"score", "conf", "confidence", "prob", "probability", "index", "unnamed"}
_SECONDS = {"s", "sec", "secs", "second", "seconds"}
_MILLISECONDS = {"ms", "msec", "millis", "milliseconds"}
_TIMES = ("start", "end", "range", "frame")

Warn = Callable[[str], None]


def folded(heading: str) -> str:
    """One spelling of a heading, in any letter case."""
    return composed(heading).casefold().strip()


def words_of(heading: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", heading)}


def names_role(heading: str, role: str) -> bool:
    return bool(words_of(heading) & _WORDS.get(role, set()))


def is_video_heading(heading: str) -> bool:
    return re.fullmatch(r"(videos?|vid|clip|recording|file)([_ ]?(id|name))?", folded(heading)) is not None


def is_known_heading(heading: str) -> bool:
    return any(names_role(heading, role) for role in _WORDS)


def check_positions(header: Sequence[str], columns: Sequence[str], warn: Warn, *, is_truth: bool) -> None:
    """Refuse a header that has a role in another column than `columns` has. The caller adds the line."""
    own_side, other_side = (_TRUE, _PREDICTED) if is_truth else (_PREDICTED, _TRUE)
    for role, heading in zip(columns, header, strict=False):
        if role not in _WORDS:
            continue
        others = {at: cell for at, cell in enumerate(header) if at >= len(columns) or columns[at] != role}
        words, fits = words_of(heading), names_role(heading, role)
        is_no_label = role == "label" and bool(words & _NOT_LABELS or (not fits and names_role(heading, "video")))
        if role == "label" and words & other_side:
            better = [at for at, cell in others.items() if words_of(cell) & own_side and not words_of(cell) & words]
            is_wrong = True
        else:
            is_other_role = not fits and any(names_role(heading, other) for other in {*columns, "frame"} - {role})
            is_wrong = not heading or is_no_label or is_other_role
            better = [at for at, cell in others.items() if folded(cell) == role != folded(heading)]
            if is_wrong:
                better += [at for at, cell in others.items() if names_role(cell, role)]
        if better:
            text = f"the column {quoted(heading)} {{}} `{role}`, but the header also has {quoted(header[better[0]])}."
            remedy = f"Give `columns` by name, as in {{{role}: {header[better[0]]}, ...}}, or skip a column with `_`."
            is_skipped = better[0] < len(columns) and columns[better[0]] == "_"
            if is_wrong or not (fits or is_skipped):
                raise BadFile("heading", f"{text.replace('{}', 'would be read as')} {remedy}")
            warn(f"{text.replace('{}', 'was read as')} {remedy}")
        elif is_no_label or (role == "label" and not heading):
            warn(
                f"the column {quoted(heading)} was read as the label. If that is wrong, skip it with `_` in `columns`."
            )


def check_units(headings: Sequence[tuple[str, str]], unit: str, warn: Warn) -> None:
    """`headings` pairs each role with the heading of its column."""
    for role, heading in headings:
        words, doubt = words_of(heading), ""
        if role not in _TIMES:
            continue
        if role == "end" and words & {"duration", "length"}:
            text = f"the column {quoted(heading)} holds lengths, but `columns` reads it as `end`."
            raise BadFile("heading", f"{text} Write the end instead.")
        if unit != "milliseconds" and words & _MILLISECONDS:
            doubt = "Milliseconds need `unit: milliseconds`."
        elif unit != "seconds" and words & _SECONDS and words != {"s"}:  # alone, that is the start
            doubt = "If it holds seconds, set `unit: seconds`."
        elif unit != "frames" and words & {"frame", "frames"}:
            doubt = "If it holds frames, remove `unit`."
        if doubt:
            warn(f"the column {quoted(heading)} was read as {unit}. {doubt}")
