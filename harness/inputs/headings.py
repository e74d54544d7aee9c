"""The words by which a heading says what its column holds."""

import re

from harness.inputs.cells import casefolded

TRUE_WORDS = {"gt", "truth", "true", "target"}
PREDICTED_WORDS = {"pred", "prediction", "predictions", "predicted"}
LABEL_HEADINGS = {"label", "labels", "class", "classes", "action", "actions", "phase", "gesture", "name", "id"}
LABEL_HEADINGS |= {"class_id", "ground_truth", *PREDICTED_WORDS, *TRUE_WORDS - {"true"}}

_LABEL_WORDS = LABEL_HEADINGS - {"id", "name"} | {"verb", "noun", "step", "activity", "behavior", "behaviour", "cls"}
ROLE_WORDS = {  # any of which in a heading names the role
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


def words_of(heading: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", heading)}


def names_role(heading: str, role: str) -> bool:
    return bool(words_of(heading) & ROLE_WORDS.get(role, set()))


def is_video_heading(heading: str) -> bool:
    return re.fullmatch(r"(videos?|vid|clip|recording|file)([_ ]?(id|name))?", casefolded(heading)) is not None


def is_known_heading(heading: str) -> bool:
    return any(names_role(heading, role) for role in ROLE_WORDS)
