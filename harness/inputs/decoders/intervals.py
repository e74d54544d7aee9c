"""Rows with times, laid on the frames of a video: gaps, overlaps and rows that cover nothing."""

import heapq
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from harness.config.source import Source
from harness.errors import BadFile, PlaceInFile
from harness.inputs.decoders.decoded import Context, Decoded
from harness.inputs.labels import FEW_FRAMES
from harness.inputs.table.rows import NO_ROW, Row
from harness.scoring.segments import from_runs


class Span(NamedTuple):
    """An interval; or a row with one time and its repeats, evenly spaced from `start` to the frame before `end`."""

    start: int
    end: int  # exclusive
    label: int
    row: Row
    confidence: float = 0

    @property
    def last(self) -> int:
        return self.end - 1


class Overlapping(BadFile):
    """Two rows claim one frame. The caller, which knows the table's other columns, adds the remedy."""

    def __init__(self, text: str, first: Row, second: Row) -> None:
        super().__init__("overlap", text, second.line)
        self.rows = first, second


def from_moments(moments: list[Span], context: Context) -> Decoded:
    """Decode rows with one time. Without `lasts`, each lasts until the next, and the last as long as the one before."""
    source = context.source
    for moment, following in pairwise(moments):
        if following.start < moment.last or (following.start == moment.last and source.unit == "frames"):
            text = f"its time does not come after that of the row before it ({_named(moment.row.line)} or later)."
            remedy = "Sort the rows by time, or choose among them with `where`."
            raise BadFile("order", f"{text} {remedy}", following.row.line)
    if lasts := source.row_frames:
        _refuse_changes(moments, lasts, context)
        return from_spans([moment._replace(end=moment.last + lasts) for moment in moments], context)
    last_length = 1  # under `lasts: next`, fitting then takes it to the video's end
    if source.lasts is None:
        _refuse_holes(moments, context)
        last_length = _length_of_previous_row(moments)
    spans = [moment._replace(end=following.start) for moment, following in pairwise(moments)]
    decoded = from_spans([*spans, moments[-1]._replace(end=moments[-1].last + last_length)], context)
    frames, rows = decoded.segments.frames, sum(moment.row.repeats for moment in moments)
    are_changes = source.lasts == "next" or (frames > rows and 2 * len(decoded.segments.ends) > rows)
    return decoded._replace(last_change=frames - last_length) if are_changes else decoded


def _refuse_changes(moments: list[Span], lasts: int, context: Context) -> None:
    """Refuse rows that never repeat a label, and that name the class which would fill most of the video anyway."""
    are_far_apart = moments[-1].start - moments[0].start > max(FEW_FRAMES, 2 * lasts * len(moments))
    if context.source.gaps is None or not are_far_apart or any(moment.row.repeats > 1 for moment in moments):
        return
    labels = [moment.label for moment in moments]
    if len(labels) > 3 and context.gap_class() in labels and all(one != other for one, other in pairwise(labels)):
        text = f"its rows say where the label changes, but `lasts: {lasts}` would leave the frames between to `gaps`."
        raise BadFile("changes", f"{text} Set `lasts: next`.")


def _length_of_previous_row(moments: list[Span]) -> int:
    if moments[-1].row.repeats > 1:
        return _step(moments[-1])
    if len(moments) > 1:
        return moments[-1].start - moments[-2].last
    return 1


def _step(moment: Span) -> int:
    return (moment.last - moment.start) // (moment.row.repeats - 1)


def _refuse_holes(moments: list[Span], context: Context) -> None:
    """Refuse evenly spaced rows of which some are missing: there may be rows for labelled frames only."""
    steps = Counter(following.start - moment.last for moment, following in pairwise(moments))
    repeated_labels = sum(moment.label == following.label for moment, following in pairwise(moments))
    for moment in moments:
        if moment.row.repeats > 1:
            steps[_step(moment)] += moment.row.repeats - 1
            repeated_labels += moment.row.repeats - 1
    usual, count = min(steps.items(), key=lambda item: (-item[1], item[0]), default=(1, 0))
    # A list of the frames at which the label changes has uneven steps, and does not repeat its label.
    if count < 2 or 2 * count < steps.total() or 3 * repeated_labels < steps.total():
        return
    usual = max(usual, 1)
    longest = 1.5 * usual if context.source.unit == "frames" else 1.5 * usual + 1  # times were rounded
    for moment, following in pairwise(moments):
        if following.start - moment.last > longest:
            apart = "a frame" if usual == 1 else f"{usual} frames"
            text = f"most rows are {apart} apart, but some are missing above this one."
            remedy = f"If those frames have no label, set `lasts: {usual}` and `gaps`;"
            remedy += " if they have the one before, `lasts: next`."
            raise BadFile("holes", f"{text} {remedy}", following.row.line)


def _named(line: PlaceInFile) -> str:
    return f"line {line}" if isinstance(line, int) else f"item {line}"


def from_spans(spans: list[Span], context: Context) -> Decoded:
    """Decode intervals. Of those with the same start, the first in the list is the earlier."""
    source, is_truth = context.source, context.labels.is_truth
    covering = sorted(_covering(spans, context), key=attrgetter("start"))
    if not covering and (source.gaps is None or (spans and is_truth)):
        raise BadFile("empty", "none of its rows covers a frame. Check its times, their `unit`, and `fps`.")
    if not covering:
        return Decoded(from_runs([], [])).adjusted(from_runs([], []), "skipped", len(spans))
    first, region = covering[0].start, context.timing.region if is_truth else None
    origin = first if source.extent else 0
    scored_from = region.start // source.stride if region else origin
    if source.gaps is None and first <= scored_from:  # what lies before a region needs no label
        covering[0] = covering[0]._replace(start=origin)
    spacings = [following.start - span.end for span, following in pairwise(covering)]
    if source.gaps is None or source.overlap is None:
        _check_neighbours(covering, origin, doubt_of_end(spacings, source, 1), context)

    labels, ends, covered, filled = [], [], 0, 0
    for start, end, winner in _winners(covering, origin, later_wins=source.overlap == "later"):
        if winner:
            covered += end - start
        else:
            filled += max(end - max(start, scored_from), 0)
        labels.append(winner.label if winner else context.gap_class())
        ends.append(end - origin)
    segments = from_runs(labels, ends)
    decoded = Decoded(segments, annotated=range(first, origin + ends[-1]), spacings=spacings)
    decoded = decoded.adjusted(segments, "skipped", len(spans) - len(covering))
    decoded = decoded.adjusted(segments, "gaps", filled, source.gaps)
    overlap = sum(span.end - span.start for span in covering) - covered
    rule = "most confident" if source.overlap == "confident" else source.overlap
    return decoded.adjusted(segments, "overlap", overlap, rule)


def _winners(spans: list[Span], origin: int, *, later_wins: bool) -> list[tuple[int, int, Span | None]]:
    """Return each stretch between two boundaries, with the span that wins it."""
    direction = -1 if later_wins else 1
    begun: list[tuple[float, int, Span]] = []  # a heap, with the winner on top
    stretches, upcoming = [], 0
    for start, end in pairwise(sorted({origin, *(span.start for span in spans), *(span.end for span in spans)})):
        while upcoming < len(spans) and spans[upcoming].start <= start:
            heapq.heappush(begun, (-spans[upcoming].confidence, direction * upcoming, spans[upcoming]))
            upcoming += 1
        while begun and begun[0][2].end <= start:
            heapq.heappop(begun)
        stretches.append((start, end, begun[0][2] if begun else None))
    return stretches


def _covering(spans: list[Span], context: Context) -> list[Span]:
    """Return the spans that cover a frame."""
    covering = [span for span in spans if span.end > span.start]
    starts, ends = {span.start for span in covering}, {span.end for span in covering}
    for span in spans:
        if span.start < 0:
            remedy = "Remove `first_frame: 1`." if context.source.first_frame else "Frames count from 0."
            raise BadFile("time", f"starts before the first frame. {remedy}", span.row.line)
        # Tools that write a row for each gap write a backward one where two intervals overlap instead.
        if span.end < span.start and not (span.start in ends and span.end in starts):
            text = "the interval runs backwards. Correct it, or the order of `columns`."
            raise BadFile("backwards", text, span.row.line)
    return covering


def doubt_of_end(spacings: Iterable[int], source: Source, least_evidence: int) -> str:
    """Say so if intervals hardly ever meet under this `end`, but often would under the other."""
    if not source.has_intervals or (source.unit != "frames" and source.end == "exclusive"):
        return ""
    counts, off_by_one = Counter(spacings), -1 if source.end == "inclusive" else 1
    if source.unit != "frames":  # a few rounded times may be one frame apart by chance
        least_evidence = max(10, counts.total() // 5)
    if counts[off_by_one] < max(least_evidence, 10 * counts[0] + 1, 2 * counts[2 * off_by_one] + 1):
        return ""
    if source.end == "inclusive":
        return "Under `end: inclusive`, many overlap the next by one frame. Set `end: exclusive`."
    if source.end == "exclusive":
        return "Under `end: exclusive`, many stop one frame before the next. Set `end: inclusive`."
    text = "Many stop one frame before the next. If an end is the time of its last frame, set `end: inclusive`;"
    return f"{text} if not, `end: exclusive`."


def _check_neighbours(spans: list[Span], origin: int, doubt: str, context: Context) -> None:
    """Refuse a gap without `gaps`, and an overlap without `overlap`."""
    source, reached = context.source, Span(origin, origin, 0, NO_ROW)
    shift = source.first_frame or 0
    hint = f" Is `end` wrong? {doubt}" if doubt else ""
    for span in spans:
        if span.start > reached.end and source.gaps is None:
            frames = f"{reached.end + shift:,} to {span.start + shift - 1:,}"
            text = f"no row covers frames {frames}. Name the class that fills them with `gaps`."
            if reached.row is NO_ROW and span.start == 1 and source.first_frame is None and source.unit == "frames":
                text = "no row covers frame 0. If frames count from 1, set `first_frame: 1`; if not, `gaps`."
            elif reached.row is NO_ROW and context.labels.is_truth:
                text += " If predictions hold only the annotated span, set `extent: annotated` instead."
            raise BadFile("gap", text + hint, span.row.line)
        if span.start < reached.end and source.overlap is None:
            text = f"overlaps {_named(reached.row.line)}: {reached.row.shown()} and {span.row.shown()}"
            raise Overlapping(f"{text} both cover frame {span.start + shift:,}.{hint}", reached.row, span.row)
        if span.end > reached.end:
            reached = span
