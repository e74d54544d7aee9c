"""Rows with times, laid on the frames of a video: gaps, overlaps and rows that cover nothing."""

import heapq
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from harness.errors import BadFile, PlaceInFile
from harness.inputs.decoded import Context, Decoded
from harness.scoring.segments import from_runs

NO_FRAME = "the row covers no frame, and was skipped."


class Span(NamedTuple):
    """An interval; or rows with one time and one label, evenly spaced from `start` to the frame before `end`."""

    start: int
    end: int  # exclusive
    label: int
    line: PlaceInFile
    confidence: float = 0
    rows: int = 1

    @property
    def last(self) -> int:
        return self.end - 1


def from_moments(moments: list[Span], context: Context) -> Decoded:
    """Without `lasts`, each row lasts until the next, and the last as long as the one before it."""
    source = context.source
    for moment, following in pairwise(moments):
        if following.start < moment.last or (following.start == moment.last and source.unit == "frames"):
            text = f"its time does not come after that of the row before it ({_named(moment.line)} or later)."
            raise BadFile("order", f"{text} Sort the rows by time.", following.line)
    if lasts := source.row_frames:
        return from_spans([moment._replace(end=moment.last + lasts) for moment in moments], context)
    spans = [moment._replace(end=following.start) for moment, following in pairwise(moments)]
    final, step = moments[-1], 1  # under `lasts: next`, fitting then takes it to the video's end
    if source.lasts is None:
        _warn_of_holes(moments, context)
        step = _step(final) if final.rows > 1 else final.start - moments[-2].last if spans else 1
    decoded = from_spans([*spans, final._replace(end=final.last + step)], context)
    frames, rows = decoded.segments.frames, sum(moment.rows for moment in moments)
    are_changes = source.lasts == "next" or (frames > rows and 2 * len(decoded.segments.ends) > rows)
    return decoded._replace(last_change=frames - step) if are_changes else decoded


def _step(moment: Span) -> int:
    return (moment.last - moment.start) // (moment.rows - 1)


def _warn_of_holes(moments: list[Span], context: Context) -> None:
    """Evenly spaced rows with some missing may be rows for labelled frames only."""
    steps = Counter(following.start - moment.last for moment, following in pairwise(moments))
    repeats = sum(moment.label == following.label for moment, following in pairwise(moments))
    for moment in moments:
        if moment.rows > 1:
            steps[_step(moment)] += moment.rows - 1
            repeats += moment.rows - 1
    if not steps:
        return
    usual, count = min(steps.items(), key=lambda item: (-item[1], item[0]))
    # A list of the frames at which the label changes has uneven steps, and does not repeat its label.
    if count < 2 or not (count > 0.9 * steps.total() or (2 * count >= steps.total() and 3 * repeats >= steps.total())):
        return
    usual = max(usual, 1)
    longest = 1.5 * usual if context.source.unit == "frames" else 1.5 * usual + 1  # times were rounded
    hole = next((moment for moment, following in pairwise(moments) if following.start - moment.last > longest), None)
    if hole:
        apart = "a frame" if usual == 1 else f"{usual} frames"
        text = f"most rows are {apart} apart, but frames are missing after this one, and took its label."
        line = hole.line + hole.rows - 1 if isinstance(hole.line, int) else hole.line
        context.warn("holes", f"{text} If they have none, set `lasts: {usual}` and `gaps`.", line)


def _named(line: PlaceInFile) -> str:
    return f"line {line}" if isinstance(line, int) else f"item {line}"


def from_spans(spans: list[Span], context: Context) -> Decoded:
    """Of spans with the same start, the first in the list is the earlier."""
    source, region = context.source, context.timing.region if context.labels.is_truth else None
    covering = sorted(_covering(spans, context), key=lambda span: span.start)
    if not covering and (source.gaps is None or (spans and context.labels.is_truth)):
        raise BadFile("empty", "none of its rows covers a frame. Check its times, their `unit`, and `fps`.")
    if not covering:
        return Decoded(from_runs([], []))
    spans, first = covering, covering[0].start
    origin = first if source.extent else 0
    scored_from = region.start // source.stride if region else origin
    if source.gaps is None and first <= scored_from:  # what lies before a region needs no label
        spans[0] = spans[0]._replace(start=origin)
    _check_neighbours(spans, origin, context)

    # A sweep over the boundaries, with the intervals that have begun in a heap, the winner on top.
    direction = -1 if source.overlap == "later" else 1
    begun: list[tuple[tuple[float, int], Span]] = []
    labels, ends = [], []
    upcoming = covered = filled = 0
    for start, end in pairwise(sorted({origin, *(span.start for span in spans), *(span.end for span in spans)})):
        while upcoming < len(spans) and spans[upcoming].start <= start:
            heapq.heappush(begun, ((-spans[upcoming].confidence, direction * upcoming), spans[upcoming]))
            upcoming += 1
        while begun and begun[0][1].end <= start:
            heapq.heappop(begun)
        if begun:
            labels.append(begun[0][1].label)
            covered += end - start
        else:
            labels.append(context.labels.named(source.gaps or ""))
            filled += max(end - max(start, scored_from), 0)
        ends.append(end - origin)
    segments = from_runs(labels, ends)
    decoded = Decoded(segments, annotated=range(first, origin + ends[-1]))
    decoded = decoded.adjusted(segments, "gaps", filled, source.gaps)
    winner = "most confident" if source.overlap == "confident" else source.overlap
    return decoded.adjusted(segments, "overlap", sum(span.end - span.start for span in spans) - covered, winner)


def _covering(spans: list[Span], context: Context) -> list[Span]:
    covering = [span for span in spans if span.end > span.start]
    starts, ends = {span.start for span in covering}, {span.end for span in covering}
    for span in spans:
        if span.start < 0:
            remedy = "Remove `first_frame: 1`." if context.source.first_frame else "Frames count from 0."
            raise BadFile("time", f"starts before the first frame. {remedy}", span.line)
        # Tools that write a row for each gap write a backward one where two intervals overlap instead.
        if span.end < span.start and not (span.start in ends and span.end in starts):
            raise BadFile("backwards", "the interval runs backwards. Correct it, or the order of `columns`.", span.line)
        if span.end <= span.start:
            context.warn("no frame", NO_FRAME, span.line)
    return covering


def _check_neighbours(spans: list[Span], origin: int, context: Context) -> None:
    source = context.source
    distances, hint = {following.start - span.end for span, following in pairwise(spans)}, ""
    if (source.end, distances) in (("exclusive", {1}), ("inclusive", {-1})):
        other_end = "inclusive" if source.end == "exclusive" else "exclusive"
        hint = f" Consecutive intervals are all one frame apart: is it `end: {other_end}`?"
    reached = Span(origin, origin, 0, 0)
    for span in spans:
        first, last = (frame + source.first_frame for frame in sorted((reached.end, span.start)))
        if span.start > reached.end and source.gaps is None:
            text = f"no row covers frames {first:,} to {last - 1:,}. Name the class that fills them with `gaps`."
            if not reached.line and source.may_count_from_one(span.start * source.stride):
                text = "no row covers frame 0. If frames count from 1, set `first_frame: 1`."
                hint = " Only if other videos have a row at frame 0, name the class that fills it with `gaps`."
            elif not reached.line and context.labels.is_truth:
                hint = " If predictions hold only the annotated span, set `extent: annotated` instead."
            raise BadFile("gap", text + hint, span.line)
        if span.start < reached.end and source.overlap is None:
            remedy = "Say which wins: `overlap: earlier`, `later`, or with a column of `confidence`, `confident`."
            remedy = "Lower `lasts`." if source.lasts else remedy
            raise BadFile("overlap", f"overlaps {_named(reached.line)} from frame {first:,}. {remedy}{hint}", span.line)
        reached = max(reached, span, key=lambda either: either.end)
    if hint and len(spans) > 2:
        context.warn("end", hint.strip())
