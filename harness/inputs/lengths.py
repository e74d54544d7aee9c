"""Predictions that are not as long as their truths: which to refuse, and what to advise.

A split's files are judged together. `align` and `gaps` may fit a length, but may not hide a cause that the files show,
and a remedy is offered only if every file fits it.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median_high, mode
from typing import NamedTuple

from harness.config.model import Model
from harness.config.source import Source
from harness.errors import SAID_ONCE, Log
from harness.inputs.decoders.decoded import Decoded
from harness.inputs.decoders.intervals import other_end
from harness.inputs.fit import tolerance_of
from harness.inputs.labels import FEW_FRAMES
from harness.inputs.table.times import Timing
from harness.wording import quoted

_CHECK_THE_FILE = "Check that it is this video's, and whole: the job that wrote it may have been cut short."
_IF_MEANT = "If that is meant, give a `tolerance` in frames."
_FEW_NEIGHBOURS = 3  # pairs of intervals; fewer may be one frame apart by chance
_FAR_OFF = 10  # times; hardly any model is this much coarser than intervals that count frames


class Length(NamedTuple):
    """One prediction before it was fitted, but after `stride`."""

    place: str
    decoded: Decoded
    true: int
    timing: Timing  # the truth's
    was_fitted: bool
    gap_class: int | None

    @property
    def predicted(self) -> int:
        return self.decoded.segments.frames

    @property
    def surplus(self) -> int:
        return self.predicted - self.true

    @property
    def has_rows_for_gaps(self) -> bool:
        return self.gap_class in self.decoded.segments.labels.tolist()


def check_lengths(
    lengths: Sequence[Length], model: Model, truth: Source, truth_may_have_header: bool, log: Log
) -> None:
    """Refuse the lengths that could not be fitted, or should not have been. `lengths` holds the right ones too."""
    with_rows = [each for each in lengths if each.predicted]
    differing = [each for each in lengths if not 0 <= each.surplus < model.stride]
    if not differing:
        return
    split = _Split(with_rows, [each for each in differing if each.predicted], model, truth, truth_may_have_header)
    misfits = [each for each in lengths if not each.was_fitted]
    if split.differing and (cause := split.misreading()):
        refused = split.differing
    elif misfits:
        refused, cause = misfits, split.remedy() if split.differing else "That is past the `tolerance`."
    else:
        refused, cause = split.hidden_fault(lengths)
    after = f" after `stride: {model.stride}`" if model.stride > 1 else ""
    for each in refused:
        log.error(each.place, f"{each.predicted:,} frames{after}, but the truth has {each.true:,}. {cause}", "length")


@dataclass(frozen=True)
class _Split:
    lengths: Sequence[Length]  # of the predictions that have rows
    differing: Sequence[Length]
    model: Model
    truth: Source
    truth_may_have_header: bool

    def misreading(self) -> str:
        """Name a cause that no way of fitting would mend, if the files show one."""
        return self._header() or self._first_frame() or self._other_extent() or self._unknown_end()

    def _header(self) -> str:
        stride, remedy = self.model.stride, "set `header: true`; if it is a frame, `header: false`."
        is_half_rate = stride == 1 and not any((each.decoded.segments.ends % 2).any() for each in self.differing)
        is_a_line_too_long = all(
            each.decoded.possible_header and 0 < each.surplus <= 2 * stride for each in self.differing
        )
        if is_a_line_too_long and not is_half_rate:
            return f"If its first line, {quoted(self.differing[0].decoded.possible_header)}, is a header, {remedy}"
        if self.truth_may_have_header and all(each.surplus == -self.truth.stride for each in self.lengths):
            return f"Every truth is a line longer. If its first line is a header, on `ground_truth` {remedy}"
        return ""

    def _first_frame(self) -> str:
        truths = [(each.timing.annotated, -each.surplus) for each in self.lengths]
        predictions = [(each.decoded.annotated, each.surplus) for each in self.lengths]
        for source, owner, files in ((self.truth, "`ground_truth`", truths), (self.model, "the model", predictions)):
            starts = [rows.start if rows and surplus == source.stride else 0 for rows, surplus in files]
            if min(starts) == source.stride and _may_count_from_one(source):
                return f"If the rows count frames from 1, set `first_frame: 1` on {owner}; if not, `first_frame: 0`."
        return ""

    def _other_extent(self) -> str:
        """Tell whether the predictions hold whole videos where a part is scored, or the other way round."""
        lengths, stride = self.lengths, self.model.stride
        spans = [(each, each.timing.annotated) for each in lengths if each.timing.annotated]
        if all(each.timing.region and each.predicted >= each.timing.region.stop - stride for each in lengths):
            has_late_start = any(each.timing.region and each.timing.region.start > stride for each in lengths)
            text = "The predictions must hold only the part between `start` and `end` in `video_info`. Cut them."
            return text if has_late_start else ""
        if len(spans) < len(lengths) or all(span.start <= 1 for _, span in spans) or lengths[0].timing.region:
            return ""
        if self.truth.extent and all(each.predicted >= span.stop - stride for each, span in spans):
            return "With `extent: annotated`, predictions must hold only the annotated span. Cut them, or remove it."
        has_own_times = self.model.has_times and self.model.gaps is not None
        are_spans = all(abs(each.predicted - len(span)) <= stride + len(span) // 100 for each, span in spans)
        if are_spans and not (self.truth.extent or has_own_times):
            return "Each is as long as its truth's annotated span: set `extent: annotated` on `ground_truth`."
        return ""

    def _unknown_end(self) -> str:
        """Tell whether it is the truth whose length is in doubt."""
        give_lengths = "give the videos' lengths in the dataset's `video_info`"
        if all(each.timing.is_end_guessed for each in self.differing):
            text = "The truth's rows say only where a label starts, so its last row's length is a guess."
            return f"{text} Check its `unit`, {give_lengths}, and set `lasts: next`."
        is_resampled = self.model.align == "resample"
        cut = [each for each in self.differing if each.surplus > self.model.stride or is_resampled]
        if any(each.timing.may_go_on for each in cut) and not self._other_unit():
            return f"The truth ends with its last interval, but its video may go on: {give_lengths}."
        return ""

    def hidden_fault(self, all_lengths: Sequence[Length]) -> tuple[Sequence[Length], str]:
        """Return the files whose fault `align`, `gaps` or `lasts` has covered up, and the message for them."""
        model, lengths = self.model, self.lengths
        if model.tolerance is not None or not lengths:
            return [], ""
        if model.gaps is None and model.lasts != "next":
            most_are_exact = 2 * len(self.differing) <= len(lengths)
            were_cut_to_one_length = len({each.predicted for each in self.differing}) == 1 < len(self.differing)
            is_judged = (model.align == "resample" and not were_cut_to_one_length) or (
                model.align == "fit" and most_are_exact
            )
            odd = [each for each in self._outliers() if model.align == "resample" or each.surplus < 0]
            return (
                odd if is_judged else [],
                f"The other files differ from their truths in another way. {_CHECK_THE_FILE} {_IF_MEANT}",
            )
        if sum(each.true for each in lengths) < FEW_FRAMES or 2 * len(lengths) < len(all_lengths):
            return [], ""
        share = 0.1 if model.lasts == "next" else 0.55
        with_changes = [each for each in lengths if len(each.decoded.segments.ends) > 1]
        if all(each.predicted <= share * each.true for each in lengths) and (with_changes or model.lasts != "next"):
            text = f"Every prediction's rows end in the first {share:.0%} of its video. Check its `unit` and `stride`."
            return lengths, f"{text} {_IF_MEANT}"
        # A detector may well end early. Files with no other gap cover their videos, if they show that they mean to.
        gapless = [each for each in with_changes if all(kind != "gaps" for kind, *_ in each.decoded.adjustments)]
        ratios = [each.predicted / each.true for each in lengths]
        end_alike = len(lengths) > 1 and max(ratios) - min(ratios) < 0.02
        mean_to = end_alike or 2 * len(self.differing) < len(lengths) or any(each.has_rows_for_gaps for each in gapless)
        if model.lasts == "next" or 2 * len(gapless) <= len(all_lengths) or not mean_to:
            return [], ""
        short = [each for each in all_lengths if -each.surplus > tolerance_of(model, each.true)]
        text = "The rows leave no other gap, so they should reach the video's end. Check `stride` and `unit`."
        return short, f"{text} {_CHECK_THE_FILE} {_IF_MEANT}"

    def remedy(self) -> str:
        """Advise on lengths that could not be fitted. The likelier causes come first."""
        lengths, model = self.lengths, self.model
        if all((each.decoded.last_change or each.true) < each.true for each in self.differing):
            return "Its rows say only where the label changes. Check its `unit`; if right, set `lasts: next`."
        if cause := self._other_unit() or self._other_rate():
            return cause
        truth_ends_with_a_row = self.truth.has_intervals and lengths[0].timing.frames is None and not self.truth.extent
        if truth_ends_with_a_row and all(each.surplus > model.stride for each in self.differing):
            text = "The truth ends with its last interval. If its video goes on, give the videos' lengths in the"
            return f"{text} dataset's `video_info`, and `gaps` a class."
        if all(each.timing.frames and each.predicted > 1.5 * each.true for each in lengths):
            return "The truth ends where the dataset's `video_info` says. Check that it counts frames, at this rate."
        is_within_tolerance = all(abs(each.surplus) <= tolerance_of(model, each.true) for each in lengths)
        is_slight = all(abs(each.surplus) <= max(1, each.true // 4) for each in lengths)
        most_differ = 2 * len(self.differing) > len(lengths)
        if is_within_tolerance and is_slight and (most_differ or not self._outliers()):
            if all(each.surplus >= 0 for each in lengths):
                return "Set `align: fit` to cut it, or `align: keep` to score it as the usual script does."
            return "Set `align: fit` to cut each prediction, or repeat its last label."
        if len(self.differing) == len(lengths) > 1 and not self._outliers() and model.align != "resample":
            return "All files differ alike, as at another frame rate. If that is so, set `align: resample`."
        if not is_within_tolerance and (model.align != "auto" or model.tolerance is not None):
            past = max(lengths, key=lambda each: abs(each.surplus))
            return f"That is past the `tolerance` of {tolerance_of(model, past.true):,}. {_CHECK_THE_FILE}"
        return _CHECK_THE_FILE

    def _other_unit(self) -> str:
        ratios = [each.predicted / each.true for each in self.lengths]
        sides = {"`ground_truth`": self.truth, "the model": self.model}
        owners = [owner for owner, source in sides.items() if source.has_intervals or source.unit != "frames"]
        if not owners or not (min(ratios) > _FAR_OFF or max(ratios) < 1 / _FAR_OFF):
            return ""
        text = f"Check the `unit` of {' and of '.join(owners)} (frames, seconds or milliseconds), and the `fps`."
        if any(source.unit != "frames" for source in sides.values()):
            text += " Write a minute and ten seconds as 1:10, since 1.10 is 1.1 s and 1:10:00 is over an hour."
        return text

    def _other_rate(self) -> str:
        """Advise a `stride`. One file alone must fit it exactly, and must not have rows that could just go on."""

        def all_fit(differences: list[int], step: int) -> bool:
            if len(lengths) == 1:
                return 0 <= differences[0] < step and not (self.truth.has_intervals or self.model.has_intervals)
            return all(abs(each) <= step + length.true // 50 for each, length in zip(differences, lengths, strict=True))

        lengths, stride = self.lengths, self.model.stride
        longest = max(lengths, key=lambda each: each.true)
        step = round(longest.true * stride / longest.predicted)
        differences = [each.predicted // stride * step - each.true for each in lengths]
        if (
            step not in (0, stride)
            and longest.predicted > stride
            and self.model.unit == "frames"
            and all_fit(differences, step)
        ):
            return f"If each label as written stands for {step} of the truth's frames, set `stride: {step}`."
        times = round(longest.predicted / longest.true)
        if (
            times < 2
            or longest.timing.frames
            or not all_fit([each.true * times - each.predicted for each in lengths], times)
        ):
            return ""
        if self.truth.unit != "frames":
            return f"That is {times} times as many. Check that the dataset's `fps` is the predictions' rate."
        return f"That is {times} times as many: set `stride: {times * self.truth.stride}` on the `ground_truth`."

    def _outliers(self) -> list[Length]:
        """Return the predictions that share neither the others' rate nor, as some models write, their one length."""
        ratio = median_high(each.predicted / each.true for each in self.lengths)  # damage shortens a file
        slack = 2 * max(self.model.stride, ratio)
        errors = [(each, abs(each.predicted - ratio * each.true)) for each in self.lengths]
        off_rate = [each for each, error in errors if error > max(slack, 0.04 * ratio * each.true)]
        usual = mode(each.predicted for each in self.lengths)
        return min(off_rate, [each for each in self.lengths if each.predicted != usual], key=len)


def check_frame_numbers(videos: Collection[Decoded], source: Source, place: str, log: Log) -> None:
    """Refuse rows that all miss by one frame, which `gaps` or `overlap` would cover up."""
    if end := other_end((spacing for video in videos for spacing in video.spacings), source, _FEW_NEIGHBOURS):
        text = f"no interval starts where another ends, but many would with `end: {end}`. Set that."
        log.error(place, text, f"{SAID_ONCE}: end")
    starts = [video.annotated.start // video.stride for video in videos if video.annotated]
    if len(starts) > 1 and set(starts) == {1} and _may_count_from_one(source):
        text = "every video's rows start at frame 1. Say from where they count: `first_frame: 1` or `first_frame: 0`."
        log.error(place, text, f"{SAID_ONCE}: first frame")


def _may_count_from_one(source: Source) -> bool:
    """Tell whether nothing says from where a table counts its frames, although that would move them."""
    return source.first_frame is None and source.unit == "frames" and not source.extent
