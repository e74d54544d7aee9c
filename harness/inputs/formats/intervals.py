"""Rows with times, laid on the frames of a video: gaps, overlaps and rows that cover nothing."""

import heapq
from itertools import pairwise
from typing import NamedTuple

from harness.inputs.decoding import Decoding, empty_file
from harness.problems import BadFile
from harness.scoring.segments import Segments, from_runs


class Span(NamedTuple):
    start: int
    end: int  # exclusive
    label: int
    line: int


def from_first_frames(rows: list[tuple[int, int, int]], decoding: Decoding) -> Segments:
    """Rows of (line, frame, label): each lasts until the next, and the last as long as the one before it."""
    spans = []
    for (line, frame, label), (next_line, next_frame, _) in pairwise(rows):
        if next_frame < frame or (next_frame == frame and decoding.source.unit == "frames"):
            raise BadFile(
                "order", f"its time does not come after that of line {line}. Sort the rows by time.", next_line
            )
        spans.append(Span(frame, next_frame, label, line))
    holes = [span for span in spans if span.end - span.start > 1]
    if 0 < len(holes) < len(spans) / 10 and decoding.source.unit == "frames":
        text = "most rows are a frame apart, but frames are missing after this one, and took its label."
        decoding.warn("holes", f"{text} If they have another, give them rows.", holes[0].line)
    if rows:
        line, frame, label = rows[-1]
        spans.append(Span(frame, frame + (frame - spans[-1].start if spans else 1), label, line))
    return from_spans(spans, decoding)


def from_spans(spans: list[Span], decoding: Decoding) -> Segments:
    source = decoding.source
    spans = sorted(_covering(spans, decoding), key=lambda span: (span.start, span.line))
    if not spans:
        if source.gaps is None or decoding.labels.is_truth:
            raise empty_file()
        decoding.warn("empty", f"has no interval, so all of the video was taken as {source.gaps}.")
        return from_runs([decoding.labels.named(source.gaps)], [1])
    _check_seams(spans, decoding)

    # A sweep over the boundaries, with the intervals that have begun in a heap, the winner on top.
    direction = -1 if source.overlap == "later" else 1
    begun: list[tuple[int, Span]] = []
    labels, ends = [], []
    upcoming = filled = 0
    for start, end in pairwise(sorted({0, *(span.start for span in spans), *(span.end for span in spans)})):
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
        ends.append(end)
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


def _check_seams(spans: list[Span], decoding: Decoding) -> None:
    source = decoding.source
    # One frame missing, or shared, at every seam is the mark of the wrong `end`.
    seams = {following.start - span.end for span, following in pairwise(spans)}
    other_end = {("exclusive", 1): "inclusive", ("inclusive", -1): "exclusive"}.get(
        (source.end or "", min(seams or [0]))
    )
    hint = f" Every seam is one frame off: is it `end: {other_end}`?" if other_end and len(seams) == 1 else ""

    reached = Span(0, 0, 0, 0)
    for span in spans:
        first, last = (frame + source.first_frame for frame in sorted((reached.end, span.start)))
        if span.start > reached.end and source.gaps is None:
            if span.start == 1 and not reached.line and source.unit == "frames" and not source.first_frame:
                hint = " If frames count from 1, set `first_frame: 1`."
            text = f"no row covers frames {first:,} to {last - 1:,}. Name the class that fills them with `gaps`."
            raise BadFile("gap", text + hint, span.line)
        if span.start < reached.end and source.overlap is None:
            text = f"overlaps line {reached.line} from frame {first:,}. Say which wins: `overlap: earlier` or `later`."
            raise BadFile("overlap", text + hint, span.line)
        reached = max(reached, span, key=lambda either: either.end)
    if hint and len(spans) > 2:
        decoding.warn("seams", hint.strip())
