"""Rows with times, laid on the frames of a video: gaps, overlaps and rows that cover nothing."""

import heapq
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from harness.inputs.decoding import Decoding, empty_file
from harness.problems import BadFile, Line
from harness.scoring.segments import Segments, from_runs


class Span(NamedTuple):
    start: int
    end: int  # exclusive
    label: int
    line: Line


class Mark(NamedTuple):
    """Rows of [frame, label] with one label, evenly spaced from the first frame to the last."""

    first: int
    last: int
    rows: int
    label: int
    line: Line


def from_marks(marks: list[Mark], decoding: Decoding) -> Segments:
    """Without `lasts`, each row lasts until the next, and the last as long as the one before it."""
    source = decoding.source
    for mark, following in pairwise(marks):
        if following.first < mark.last or (following.first == mark.last and source.unit == "frames"):
            text = f"its time does not come after that of the row before it ({_named(mark.line)} or later)."
            raise BadFile("order", f"{text} Sort the rows by time.", following.line)
    if source.lasts or not marks:
        spans = [Span(mark.first, mark.last + (source.lasts or 0), mark.label, mark.line) for mark in marks]
        return from_spans(spans, decoding)
    _warn_of_holes(marks, decoding)
    spans = [Span(mark.first, following.first, mark.label, mark.line) for mark, following in pairwise(marks)]
    final = marks[-1]
    step = _step(final) if final.rows > 1 else final.first - marks[-2].last if spans else 1
    segments = from_spans([*spans, Span(final.first, final.last + step, final.label, final.line)], decoding)
    rows = sum(mark.rows for mark in marks)
    if segments.frames > rows and 2 * len(segments.ends) > rows:
        decoding.last_changes[decoding.video] = (segments.frames - step) * source.stride
    return segments


def _step(mark: Mark) -> int:
    return (mark.last - mark.first) // (mark.rows - 1)


def _warn_of_holes(marks: list[Mark], decoding: Decoding) -> None:
    """Evenly spaced rows with some missing may be rows for labelled frames only."""
    steps = Counter(following.first - mark.last for mark, following in pairwise(marks))
    repeats = sum(mark.label == following.label for mark, following in pairwise(marks))
    for mark in marks:
        if mark.rows > 1:
            steps[_step(mark)] += mark.rows - 1
            repeats += mark.rows - 1
    if not steps:
        return
    usual, count = min(steps.items(), key=lambda item: (-item[1], item[0]))
    # A list of the frames at which the label changes has uneven steps, and does not repeat its label.
    if count < 2 or not (count > 0.9 * steps.total() or (2 * count >= steps.total() and 3 * repeats >= steps.total())):
        return
    usual = max(usual, 1)
    longest = 1.5 * usual if decoding.source.unit == "frames" else 1.5 * usual + 1  # times were rounded
    hole = next((mark for mark, following in pairwise(marks) if following.first - mark.last > longest), None)
    if hole:
        apart = "a frame" if usual == 1 else f"{usual} frames"
        text = f"most rows are {apart} apart, but frames are missing after this one, and took its label."
        line = hole.line + hole.rows - 1 if isinstance(hole.line, int) else hole.line
        decoding.warn("holes", f"{text} If they have none, set `lasts: {usual}` and `gaps`.", line)


def _named(line: Line) -> str:
    return f"line {line}" if isinstance(line, int) else line


def from_spans(spans: list[Span], decoding: Decoding) -> Segments:
    """Of spans with the same start, the first in the list is the earlier."""
    source = decoding.source
    spans = sorted(_covering(spans, decoding), key=lambda span: span.start)
    if not spans:
        if source.gaps is None or decoding.labels.is_truth:
            raise empty_file()
        decoding.warn("empty", f"has no interval, so all of the video was taken as {source.gaps}.")
        return from_runs([decoding.labels.named(source.gaps)], [1])
    origin = spans[0].start if source.extent else 0
    _check_seams(spans, origin, decoding)
    last = max(span.end for span in spans)
    decoding.annotated[decoding.video] = range(spans[0].start * source.stride, last * source.stride)

    # A sweep over the boundaries, with the intervals that have begun in a heap, the winner on top.
    direction = -1 if source.overlap == "later" else 1
    begun: list[tuple[int, Span]] = []
    labels, ends = [], []
    upcoming = filled = 0
    for start, end in pairwise(sorted({origin, *(span.start for span in spans), *(span.end for span in spans)})):
        while upcoming < len(spans) and spans[upcoming].start <= start:
            heapq.heappush(begun, (direction * upcoming, spans[upcoming]))
            upcoming += 1
        while begun and begun[0][1].end <= start:
            heapq.heappop(begun)
        if begun:
            labels.append(begun[0][1].label)
        else:
            labels.append(decoding.labels.named(source.gaps or ""))
            filled += end - start
        ends.append(end - origin)
    decoding.note("gaps", filled, source.gaps)
    decoding.note("overlap", sum(span.end - span.start for span in spans) + filled - ends[-1], source.overlap)
    return from_runs(labels, ends)


def _covering(spans: list[Span], decoding: Decoding) -> list[Span]:
    covering = [span for span in spans if span.end > span.start]
    starts, ends = {span.start for span in covering}, {span.end for span in covering}
    for span in spans:
        if span.start < 0:
            remedy = "Remove `first_frame: 1`." if decoding.source.first_frame else "Frames count from 0."
            raise BadFile("time", f"starts before the first frame. {remedy}", span.line)
        # Tools that write a row for each gap write a backward one where two intervals overlap instead.
        if span.end < span.start and not (span.start in ends and span.end in starts):
            raise BadFile("backwards", "the interval runs backwards. Correct it, or the order of `columns`.", span.line)
        if span.end <= span.start:
            decoding.warn("no frame", "the row covers no frame, and was skipped.", span.line)
    return covering


def _check_seams(spans: list[Span], origin: int, decoding: Decoding) -> None:
    source = decoding.source
    # One frame missing, or shared, at every seam is the mark of the wrong `end`.
    seams = {following.start - span.end for span, following in pairwise(spans)}
    other_end = {("exclusive", 1): "inclusive", ("inclusive", -1): "exclusive"}.get(
        (source.end or "", min(seams or [0]))
    )
    hint = f" Every seam is one frame off: is it `end: {other_end}`?" if other_end and len(seams) == 1 else ""

    reached = Span(origin, origin, 0, 0)
    for span in spans:
        first, last = (frame + source.first_frame for frame in sorted((reached.end, span.start)))
        if span.start > reached.end and source.gaps is None:
            if span.start == 1 and not reached.line and source.unit == "frames" and not source.first_frame:
                hint = " If frames count from 1, set `first_frame: 1`."
            elif not reached.line and decoding.labels.is_truth:
                hint = " If predictions hold only the annotated span, set `extent: annotated` instead."
            text = f"no row covers frames {first:,} to {last - 1:,}. Name the class that fills them with `gaps`."
            raise BadFile("gap", text + hint, span.line)
        if span.start < reached.end and source.overlap is None:
            remedy = "Lower `lasts`." if source.lasts else "Say which wins: `overlap: earlier` or `later`."
            raise BadFile("overlap", f"overlaps {_named(reached.line)} from frame {first:,}. {remedy}{hint}", span.line)
        reached = max(reached, span, key=lambda either: either.end)
    if hint and len(spans) > 2:
        decoding.warn("seams", hint.strip())
