"""One video labelled several times in one table, as by two raters or in two epochs."""

from collections.abc import Sequence
from itertools import pairwise

from harness.inputs.headings import words_of
from harness.inputs.table.intervals import Span
from harness.inputs.table.rows import Row
from harness.inputs.table.sheet import Sheet
from harness.wording import listed, quoted

_VERSIONS = {"epoch", "rater", "annotator", "labeler", "labeller", "coder", "observer", "seed", "checkpoint", "model"}
_BLENDED = "Read together, they would be blended."


def doubt_of_versions(rows: Sequence[Row], sheet: Sheet, spans: Sequence[Span] | None) -> str:
    """What shows that a video's rows are several versions, with the remedy; or nothing. `spans` are the rows'."""
    if len(rows) < 2:
        return ""
    objects = [row.node.group for row in rows] if rows[0].node else []
    unread, is_in_two_objects = sheet.unread(rows[0]), len(set(objects)) > 1
    overlaps = bool(unread and spans and _overlap(spans))
    for heading in sorted(unread, key=lambda heading: (not _names_a_version(heading), "id" in words_of(heading))):
        if not (_names_a_version(heading) or is_in_two_objects or overlaps):
            break
        values = list(map(unread[heading], rows))
        if len(distinct := dict.fromkeys(filter(None, values))) < 2:
            continue
        parts_the_objects = is_in_two_objects and len(set(zip(objects, values, strict=True))) == len(set(objects))
        if _names_a_version(heading) or parts_the_objects or (spans and overlaps and _each_is_whole(values, spans)):
            text = f"one video has rows with {listed(map(quoted, distinct), 3)} under {quoted(heading)}. {_BLENDED}"
            return f"{text} Choose one, as in `where: {{{heading}: {next(iter(distinct))}}}`."
    if is_in_two_objects:
        text = f"one video has rows in {listed(dict.fromkeys(objects), 3)}, as from several raters. {_BLENDED}"
        return f"{text} Choose one with `where`, or with a number in place of `*` in `rows`."
    return ""


def _names_a_version(heading: str) -> bool:
    words = words_of(heading) - {"id", "name"}
    return bool(words) and words <= _VERSIONS


def _overlap(spans: Sequence[Span]) -> bool:
    in_order = sorted((span.start, span.end) for span in spans if span.end > span.start)
    return any(start < end for (_, end), (start, _) in pairwise(in_order))


def _each_is_whole(values: Sequence[str], spans: Sequence[Span]) -> bool:
    """Whether the rows of each value cover most of the labelled time, without overlaps of their own."""

    def extent(spans: Sequence[Span]) -> int:
        return max(span.end for span in spans) - min(span.start for span in spans)

    groups: dict[str, list[Span]] = {}
    for value, span in zip(values, spans, strict=True):
        groups.setdefault(value, []).append(span)
    least = 2 / 3 * extent(spans)
    return all(extent(group) >= least and not _overlap(group) for group in groups.values())
