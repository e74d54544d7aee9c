"""What a table's headings say of its columns. A table whose headings contradict its keys is refused."""

import re
from collections.abc import Sequence

from harness.errors import BadFile, PlaceInFile
from harness.inputs.cells import casefolded
from harness.wording import quoted

_TRUE_WORDS = {"gt", "truth", "true", "target"}
_PREDICTED_WORDS = {"pred", "prediction", "predictions", "predicted"}
LABEL_HEADINGS = {"label", "labels", "class", "classes", "action", "actions", "phase", "gesture", "name", "id"}
LABEL_HEADINGS |= {"class_id", "ground_truth", "verb noun", *_PREDICTED_WORDS, *_TRUE_WORDS - {"true"}}

_LABEL_WORDS = LABEL_HEADINGS - {"id", "name"} | {"verb", "noun", "step", "activity", "behavior", "behaviour", "cls"}
_ROLE_WORDS = {  # any of these in a heading names the role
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
_NOT_LABEL_WORDS = {"score", "conf", "confidence", "prob", "probability", "index", "unnamed"}
_UNIT_WORDS = {
    "milliseconds": {"ms", "msec", "millis", "milliseconds"},
    "seconds": {"s", "sec", "secs", "second", "seconds"},
    "frames": {"frame", "frames"},
}


def words_of(heading: str) -> set[str]:
    """Cut `startFrame` or `start_frame` into its words, in lower case."""
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", heading)}


def names_role(heading: str, role: str) -> bool:
    return bool(words_of(heading) & _ROLE_WORDS.get(role, set()))


def is_known_heading(heading: str) -> bool:
    return any(names_role(heading, role) for role in _ROLE_WORDS)


def is_video_heading(heading: str) -> bool:
    return re.fullmatch(r"(videos?|vid|clip|recording|file)([_ ]?(id|name))?", casefolded(heading)) is not None


def check_positions(headings: Sequence[str], roles: Sequence[str], line: PlaceInFile, *, is_truth: bool) -> None:
    """Refuse a header that has a role in another column than `columns` has."""
    unread = [heading for at, heading in enumerate(headings) if at >= len(roles)]
    for role, heading in zip(roles, headings, strict=False):
        if role not in _ROLE_WORDS:
            continue
        others = [other for at, other in enumerate(headings) if at >= len(roles) or roles[at] != role]
        better = [other for other in unread if casefolded(other) == role != casefolded(heading)]
        is_no_label = role == "label" and len(headings) > 1 and _is_no_label(heading)
        names_another_role = any(names_role(heading, other) for other in {*roles, "frame"})
        if not heading or is_no_label or (names_another_role and not names_role(heading, role)):
            better += [other for other in others if names_role(other, role)]
        if role == "label":
            own_side, other_side = (_TRUE_WORDS, _PREDICTED_WORDS) if is_truth else (_PREDICTED_WORDS, _TRUE_WORDS)
            if words_of(heading) & other_side:
                better = [other for other in others if words_of(other) & own_side]
        if better or is_no_label:
            also = f", but the header also has {quoted(better[0])}" if better else ""
            remedy = f"Give `columns` by name, as in {{{role}: {[*better, '...'][0]}, ...}}, or skip a column with `_`."
            raise BadFile("heading", f"the column {quoted(heading)} would be read as `{role}`{also}. {remedy}", line)


def _is_no_label(heading: str) -> bool:
    names_something_else = names_role(heading, "video") or names_role(heading, "frame")
    is_other = bool(words_of(heading) & _NOT_LABEL_WORDS) or (names_something_else and not names_role(heading, "label"))
    return is_other or not heading


def check_units(headings: dict[str, str], unit: str, line: PlaceInFile) -> None:
    """Refuse times whose headings, given by role, say that they are something else, or in another unit."""
    if words_of(headings.get("end", "")) & {"duration", "length"}:
        text = f"the column {quoted(headings['end'])} holds lengths, but `columns` reads it as `end`."
        raise BadFile("heading", f"{text} Write the end instead.", line)
    if words_of(headings.get("frame", "")) & {"end", "stop"}:
        text = f"the column {quoted(headings['frame'])} says where a label ends, but a `frame` is where it starts."
        raise BadFile("heading", f"{text} Add a column `start`; or if the heading is wrong, correct it.", line)
    words = [words_of(heading) for heading in headings.values()]
    fitting = [other for other, marks in _UNIT_WORDS.items() if words and all(each & marks for each in words)]
    is_a_frames_time = fitting == ["frames"] and words[0] & {"time", "timestamp"}
    if fitting and unit not in fitting and not is_a_frames_time:
        remedy = "Remove `unit`" if fitting[0] == "frames" else f"Set `unit: {fitting[0]}`"
        text = f"the column {quoted(next(iter(headings.values())))} would be read as {unit}."
        raise BadFile("heading", f"{text} {remedy}; or if the heading is wrong, correct it.", line)
