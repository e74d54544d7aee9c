"""Why a split's predictions are not as long as their truths. A remedy is named only if it explains every file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_high, mode
from typing import NamedTuple

from harness.config.model import Model
from harness.config.source import Source
from harness.errors import Log
from harness.inputs.decoded import Decoded, Timing
from harness.inputs.fit import doubt_of_last_row, tolerance_of
from harness.wording import listed, quoted

_USUAL_RATES = (1, 10, 12, 15, 20, 24, 25, 30, 50, 60)
_NO_ONE_CAUSE = "Check that it is this video's, and whole: the job that wrote it may have been cut short."


class Length(NamedTuple):
    place: str
    predicted: int  # after `stride`
    true: int
    was_fitted: bool
    decoded: Decoded
    timing: Timing  # the truth's

    @property
    def surplus(self) -> int:
        return self.predicted - self.true


@dataclass(frozen=True)
class LengthCheck:
    lengths: Sequence[Length]  # of every file that could be read, also the right ones
    model: Model
    truth: Source
    fps: float | None
    truth_may_have_header: bool
    truth_has_lengths: bool  # from `video_info`

    def tell(self, place: str, log: Log) -> None:
        """Refuse the lengths that could not be fitted, and warn where fitting may have hidden a fault."""
        model, truth = self.model, self.truth
        for each in self.lengths:
            self._warn_of_one(each, log)
        filled = replace(self, lengths=[each for each in self.lengths if each.predicted])
        if not any(each.surplus for each in filled.lengths):
            return
        if misfits := [each for each in self.lengths if not each.was_fitted]:
            after, remedy = f" after `stride: {model.stride}`" if model.stride > 1 else "", filled._remedy()
            if log.warnings.counts[log.scope, "versions"]:
                remedy = "It seems to hold several versions of the video: choose one with `where`."
            for each in misfits:
                text = f"{each.predicted:,} frames{after}, but the truth has {each.true:,}. {remedy}"
                log.error(each.place, text, "length")
        elif (model.align != "auto" or model.gaps is not None) and model.lasts != "next":
            filled._warn_of_hidden_faults(place, log)
        is_cut = any(each.was_fitted and (each.surplus > 0 or model.align == "resample") for each in self.lengths)
        if is_cut and model.align != "auto" and truth.gaps is not None and not (self.truth_has_lengths or truth.extent):
            text = "the truth and its `gaps` end with its last interval, and predictions were made to end there too."
            log.warn(place, f"{text} If the videos go on, give their lengths in the dataset's `video_info`.", "tail")

    def _warn_of_one(self, each: Length, log: Log) -> None:
        gaps, first, is_open = self.model.gaps, each.decoded.first_line, self.model.lasts == "next"
        ends = each.decoded.segments.ends
        if not each.predicted:
            log.warn(each.place, f"has no interval, so all of the video was taken as {gaps}.", "empty")
        elif is_open and (doubt := doubt_of_last_row(each.decoded, each.true, self.model)):
            log.warn(each.place, doubt, "last row")
        elif each.surplus < 0 and gaps is not None and not is_open and abs(2 * each.predicted - each.true) < 3:
            log.warn(each.place, "ends at half of the truth's length. If it is at half rate, set `stride: 2`.", "half")
        # Half-rate output is a frame too long as well, but all of its segments end at even frames.
        elif each.surplus == 1 and first and (first.stands_alone or (first.text == "0" and (ends % 2).any())):
            text = "it is one frame too long. If its first line is a header, such as pandas' 0,"
            log.warn(each.place, f"{text} set `header: true`; if not, `header: false`.", "header")

    def _remedy(self) -> str:
        """The likelier causes come first."""
        causes = self._misreading, self._other_unit, self._open_end, self._other_rate, self._early_end, self._adjustment
        return next((remedy for cause in causes if (remedy := cause())), _NO_ONE_CAUSE)

    def _warn_of_hidden_faults(self, place: str, log: Log) -> None:
        model = self.model
        if cause := self._misreading():
            key = "gaps" if model.align == "auto" else f"align: {model.align}"
            log.warn(place, f"`{key}` may hide another cause. {cause}", "hidden")
        elif model.gaps is not None and all(5 * each.predicted < each.true for each in self.lengths) and self._ratio():
            log.warn(place, "every prediction ends in its video's first fifth. Check its `unit` and `stride`.", "tail")
        elif model.align == "resample" and model.gaps is None:
            for each in self._outliers():
                text = f"{each.predicted:,} frames were stretched to {each.true:,}, at another rate than other files."
                text = text if each.surplus else "has its truth's length, while other files had to be resampled."
                log.warn(each.place, f"{text} {_NO_ONE_CAUSE}", "hidden")
        else:
            for each in self._cut_short():
                text = f"is {-each.surplus:,} frames short, and was filled up, while most files are whole."
                log.warn(each.place, f"{text} {_NO_ONE_CAUSE}", "hidden")

    def _misreading(self) -> str:
        return self._header() or self._first_frame() or self._other_extent() or self._guessed_end()

    def _header(self) -> str:
        lengths, stride = self.lengths, self.model.stride
        firsts = [line for each in lengths if (line := each.decoded.first_line) and stride <= each.surplus < 2 * stride]
        if len(firsts) == len(lengths) and len({first.text for first in firsts}) == 1:
            text = firsts[0].text
            if text == "0" or all(first.stands_alone for first in firsts):
                return (
                    f"Every file is a line too long, and starts with {quoted(text)}, as a header: set `header: true`."
                )
        if self.truth_may_have_header and all(-self.truth.stride == each.surplus for each in lengths):
            return "Every truth is a line longer, and may start with a header: set `header: true` on `ground_truth`."
        return ""

    def _first_frame(self) -> str:
        truths = [(each.timing.annotated, -each.surplus) for each in self.lengths]
        predictions = [(each.decoded.annotated, each.surplus) for each in self.lengths]
        for source, owner, files in ((self.truth, "`ground_truth`", truths), (self.model, "the model", predictions)):
            starts = [rows.start if rows and surplus == source.stride else 0 for rows, surplus in files]
            if source.may_count_from_one(min(starts)):
                return f"The rows seem to count frames from 1: set `first_frame: 1` on {owner}."
        return ""

    def _other_extent(self) -> str:
        stride = self.model.stride
        spans = [(each, each.timing.annotated) for each in self.lengths if each.timing.annotated]
        if len(spans) < len(self.lengths):
            return ""
        if any(each.timing.region for each in self.lengths):
            if all(each.predicted >= (each.timing.frames or 0) - stride for each in self.lengths):
                return "The predictions must hold only the part between `start` and `end` in `video_info`. Cut them."
            return ""
        if self.truth.extent:
            reach_the_end = all(each.predicted >= span.stop - stride for each, span in spans)
            if reach_the_end and any(span.start > 1 for _, span in spans):
                text = "The predictions seem to hold whole videos, but with `extent: annotated` they must hold only"
                return f"{text} the annotated span. Cut them to it, or remove `extent`."
            return ""

        def is_near(length: int, span: range, step: int) -> bool:
            return abs(length - len(span)) <= max(step, stride) + len(span) // 100

        if all(is_near(each.true, span, 1) for each, span in spans):
            return ""
        remedy = "Each is as long as its truth's annotated span: set `extent: annotated` on `ground_truth`."
        if all(is_near(each.predicted, span, 1) for each, span in spans):
            return remedy
        longest, widest = max(spans, key=lambda pair: len(pair[1]))
        step = round(len(widest) / longest.predicted)
        may_skip_frames = step > 1 and stride == 1 and len(spans) > 1 and not self._ratio()
        if may_skip_frames and all(is_near(each.predicted * step, span, step) for each, span in spans):
            return f"{remedy} They have a label for every {step} frames, so also set `stride: {step}` on the model."
        return ""

    def _guessed_end(self) -> str:
        for each in self.lengths:
            start = each.timing.guessed_from
            if each.surplus and (start is None or each.predicted <= start or each.predicted > 100 * each.true):
                return ""
        text = "The truth's rows say only where a label starts, so its last row's length is a guess."
        return (
            f"{text} Check its `unit`, give the videos' lengths in the dataset's `video_info`, and set `lasts: next`."
        )

    def _early_end(self) -> str:
        truth, lengths = self.truth, self.lengths
        if not (truth.has_intervals or truth.lasts) or self.truth_has_lengths or truth.extent:
            return ""
        if len(lengths) > 2 and (self._ratio() or 0) > 1.1:  # tails would not be in proportion to their videos
            return ""
        if all(each.surplus >= 0 for each in lengths) and any(each.surplus > self.model.stride for each in lengths):
            remedy = "If the videos go on, give their lengths in the dataset's `video_info`, and `gaps` a class."
            return f"The truth ends with its last interval. {remedy}"
        return ""

    def _other_unit(self) -> str:
        rates = [self.fps] if self.fps else _USUAL_RATES
        sides: list[tuple[Source, str, int]] = [(self.model, "the model", 1)]
        if not self.truth_has_lengths or self.truth.extent:  # else no key of the truth changes its length
            sides.insert(0, (self.truth, "`ground_truth`", -1))
        for source, owner, power in sides:
            in_milliseconds = [1000] if source.unit == "seconds" else [1000 / rate for rate in rates]
            in_seconds = [1 / rate for rate in rates if rate > 10 and source.has_intervals and source.unit == "frames"]
            for unit, ratios in (("milliseconds", in_milliseconds), ("seconds", in_seconds)):
                if source.has_times and source.unit != unit and any(self._all_near(each**power) for each in ratios):
                    return f"Times seem to be in {unit}: set `unit: {unit}` on {owner}, with the dataset's `fps`."
        # Rows that end before their video does give no exact ratio, but hardly any model is this coarse.
        for source, owner, power in sides:
            ratios = [(each.predicted / each.true) ** power for each in self.lengths]  # of this side to the other
            steps = (*rates, 16, 32, 64) if source is self.truth else ()
            if any(all(abs(each - step) < 0.03 * step for each in ratios) for step in steps if step != 60):
                continue
            if source.unit != "frames" and max(ratios) < 1 / 11:
                text = f"The times of {owner} end far too soon. Check `fps`, and that they are in {source.unit}:"
                return f"{text} 1.10 is read as 1.1, so write a minute and ten seconds as 1:10."
            if source.unit != "frames" and min(ratios) > 11 and 30 < max(ratios) < 62:
                text = f"The times of {owner} may hold hours for minutes: a spreadsheet turns 1:10 into 1:10:00."
                text += " If so, give those cells the format [h]:mm."
                return f"{text} If not, check the rate. {rate}" if (rate := self._other_rate()) else text
            is_far_off = min(ratios) > (11 if source.unit == "frames" else 62) and not self._all_near(1 / 60)
            if source is self.truth and source.has_intervals and source.unit != "milliseconds" and is_far_off:
                return "If the truth's times are in milliseconds, set `unit: milliseconds` on `ground_truth`."
        return ""

    def _all_near(self, ratio: float) -> bool:
        """Whether every prediction is about so many times as long as its truth."""
        slack = min(0.02 + 1 / min(min(each.predicted, each.true) for each in self.lengths), 0.1)
        return all(abs(each.predicted / each.true / ratio - 1) <= slack for each in self.lengths)

    def _other_rate(self) -> str:
        def fits(written: int, step: int, frames: int) -> bool:
            return abs(written * step - frames) <= min(step, max(16, frames // 10)) + frames // 50

        stride, longest = self.model.stride, max(self.lengths, key=lambda each: each.true)
        step = round(longest.true * stride / longest.predicted)
        is_step = all(fits(each.predicted // stride, step, each.true) for each in self.lengths)
        if is_step and step not in (0, stride) and (self.model.unit == "frames" or step == 1):  # times need no stride
            share = {1: "as long", 2: "half"}.get(step, f"one label for every {step} frames")
            return f"As written, that is {share}: set `stride: {step}`."
        if self.truth_has_lengths and all(each.predicted > 1.5 * each.true for each in self.lengths):
            text = "The truth ends where the dataset's `video_info` says. If that holds seconds, name its column"
            return f"{text} `seconds`; if frames, check that they are counted at the predictions' rate."
        times = round(longest.predicted / longest.true)
        if times < 2 or not all(fits(each.true, times, each.predicted) for each in self.lengths):
            return ""
        if self.truth.gaps is not None and (early_end := self._early_end()):
            return f"{early_end} If they do not, its frames may be counted at a lower rate."
        if self.truth.unit != "frames":
            return f"That is {times} times as many. Check that the dataset's `fps` is the predictions' rate."
        step = times * self.truth.stride
        remedy = f"That is {times} times as many: set `stride: {step}` on the dataset's `ground_truth`."
        if self.truth.gaps is not None and not self.truth.extent:
            remedy += " But if the videos go on after its last row, give their lengths in `video_info` instead."
        return remedy

    def _open_end(self) -> str:
        misfits = [each for each in self.lengths if each.surplus]
        shares = [change / each.true for each in misfits if (change := each.decoded.last_change) is not None]
        if len(shares) < len(misfits) or not 0.5 < max(shares) < 1:  # else they may be counted at another rate
            return ""
        return "Its rows say only where the label changes. If the last one lasts to the truth's end, set `lasts: next`."

    def _adjustment(self) -> str:
        lengths = self.lengths
        past = [each for each in lengths if abs(each.surplus) > tolerance_of(self.model, each.true)]
        is_slight = all(abs(each.surplus) <= max(1, each.true // 4) for each in lengths)
        if not past and is_slight and not self._cut_short():
            if all(each.surplus >= 0 for each in lengths):
                return "Set `align: fit` to cut it, or `align: keep` to score it as the usual script does."
            return "Set `align: fit` to cut each prediction, or repeat its last label."
        odd = self._outliers()
        if len(lengths) > 1 and not odd and all(each.surplus for each in lengths):
            return "All files differ alike, as at another frame rate. If that is so, set `align: resample`."
        if 0 < 2 * len(odd) < len(lengths) and all(each.surplus for each in lengths):
            places = listed((each.place for each in odd), 3)
            return f"Most files differ alike, but not {places}. Check first that each is its video's, and whole."
        if past and self.model.align != "auto":
            return f"That is past the `tolerance` of {tolerance_of(self.model, past[0].true):,}. {_NO_ONE_CAUSE}"
        return ""

    def _cut_short(self) -> list[Length]:
        whole = sum(each.surplus >= -1 for each in self.lengths)
        short = [each for each in self.lengths if -each.surplus > max(1, each.true // 50)]
        return short if 2 * whole >= len(self.lengths) else []

    def _ratio(self) -> float | None:
        """Of predicted to true frames, where several files share one."""
        if len(self.lengths) > 1 and not self._off_rate():
            return median_high(each.predicted / each.true for each in self.lengths)
        return None

    def _off_rate(self) -> list[Length]:
        ratio = median_high(each.predicted / each.true for each in self.lengths)  # damage shortens a file
        slack = 2 * max(self.model.stride, ratio)
        errors = [(each, abs(each.predicted - ratio * each.true)) for each in self.lengths]
        return [each for each, error in errors if error > max(slack, 0.04 * ratio * each.true)]

    def _outliers(self) -> list[Length]:
        """Predictions that share neither the others' rate nor, as some models write them, their one length."""
        usual = mode(each.predicted for each in self.lengths)
        return min(self._off_rate(), [each for each in self.lengths if each.predicted != usual], key=len)
