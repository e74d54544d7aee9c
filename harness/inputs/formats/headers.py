"""A table's header, held against `columns`. Columns go by position, so a header that says otherwise is a warning."""

import re
from collections.abc import Sequence

from harness.inputs.decoding import Decoding
from harness.problems import BadFile, quoted

_TRUE = {"gt", "truth", "true", "target"}
_PREDICTED = {"pred", "prediction", "predictions", "predicted"}
_NOT_LABELS = {"score", "conf", "confidence", "prob", "probability", "index", "video"}
_SECONDS = {"s", "sec", "secs", "second", "seconds"}
_MILLISECONDS = {"ms", "msec", "millis", "milliseconds"}


def check_header(header: Sequence[str], line: int, decoding: Decoding) -> None:
    source = decoding.source
    for role, heading in zip(source.columns, header, strict=False):
        words, doubt = _words(heading), ""
        if role == "end" and words & {"duration", "length"}:
            text = (
                f"the column {quoted(heading)} holds lengths, but `columns` reads it as `end`. Write the end instead."
            )
            raise BadFile("heading", text, line)
        if role == "label":
            own, other = (_TRUE, _PREDICTED) if decoding.labels.is_truth else (_PREDICTED, _TRUE)
            if words & _NOT_LABELS or (words & other and any(_words(cell) & own for cell in header)):
                doubt = "the label. If that is wrong, skip it with `_` in `columns`."
        elif role != "_" and words & _MILLISECONDS:
            doubt = f"{source.unit}. Milliseconds must be saved as seconds."
        elif role != "_" and source.unit == "frames" and words & _SECONDS:
            doubt = "frames. If it holds seconds, set `unit: seconds`."
        elif role != "_" and source.unit == "seconds" and words & {"frame", "frames"}:
            doubt = "seconds. If it holds frames, remove `unit`."
        if doubt:
            decoding.warn("heading", f"the column {quoted(heading)} was read as {doubt}", line)


def _words(heading: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", heading)}
