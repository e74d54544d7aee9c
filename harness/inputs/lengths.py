"""Predictions that are not as long as their truths: which to refuse, and what to advise.

A split's files are judged together. `align` and `gaps` may fit a length, but may not hide a fault that the files show,
and a remedy is offered only if every file fits it.
"""

from collections.abc import Collection, Sequence
from statistics import median_high, mode
from typing import NamedTuple

import numpy as np

from harness.config.model import Model
from harness.config.source import Source
from harness.errors import SAID_ONCE, Log
from harness.inputs.checks import GAIN, PLAUSIBLE
from harness.inputs.decoders.decoded import Decoded
from harness.inputs.decoders.intervals import doubt_of_end
from harness.inputs.fit import tolerance_of
from harness.inputs.labels import FEW_FRAMES
from harness.inputs.table.times import Timing
from harness.scoring.segments import Segments
from harness.wording import quoted

_IS_IT_WHOLE = "Check that it is this video's, and that the job that wrote it came to its end."
_FEW_NEIGHBOURS = 3  # pairs of intervals; fewer may be one frame apart by chance
_SAMPLE = 200  # frames of a video, at which two readings are compared
_FAR_OFF = 10  # times; hardly any model is this much coarser than intervals that count frames


class Length(NamedTuple):
    """One prediction before it was fitted, but after `stride`."""

    place: str
    decoded: Decoded
    truth: Segments
    timing: Timing  # the truth's
    was_fitted: bool

    @property
    def true(self) -> int:
        return self.truth.frames

    @property
    def predicted(self) -> int:
        return self.decoded.segments.frames

    @property
    def surplus(self) -> int:
        return self.predicted - self.true


def check_lengths(
    files: Sequence[Length], model: Model, truth: Source, gap_class: int | None, truth_may_have_header: bool, log: Log
) -> None:
    """Refuse the lengths that could not be fitted, or should not have been. `files` holds the right ones too."""
    differing = [each for each in files if not 0 <= each.surplus < model.stride]
    if not differing:
        return
    refused = [each for each in files if not each.was_fitted]
    all_differ = len(differing) == len(files)
    if cause := _misreading(differing, model, truth, truth_may_have_header and all_differ) or _offset(
        files, model, truth
    ):
        refused = differing
    elif (refused or (model.align == "resample" and model.tolerance is None)) and _have_the_truths_rate(differing):
        refused, cause = refused or differing, _remedy_at_the_truths_rate(differing)
    elif refused:
        cause = _remedy([each for each in files if each.predicted] or files, model, truth)
    elif model.tolerance is None:
        is_filled = model.gaps is not None or model.lasts == "next"
        refused = _ending_too_soon(files, model, gap_class) if is_filled else _unlike_the_others(files, model)
        cause = "It ends far too soon. Check `unit` and `stride`." if is_filled else "The other files are unlike it."
        cause += f" {_IS_IT_WHOLE} If it is right, give a `tolerance` in frames."
    after = f" after `stride: {model.stride}`" if model.stride > 1 else ""
    for each in refused:
        log.error(each.place, f"{each.predicted:,} frames{after}, but the truth has {each.true:,}. {cause}", "length")


def _misreading(differing: Sequence[Length], model: Model, truth: Source, truth_may_have_header: bool) -> str:
    """Name a cause that no way of fitting would mend, if the files show one."""
    stride = model.stride
    is_half_rate = stride == 1 and not any((each.decoded.segments.ends % 2).any() for each in differing)
    if not is_half_rate and all(each.decoded.possible_header and 0 < each.surplus <= 2 * stride for each in differing):
        line = quoted(differing[0].decoded.possible_header)
        return f"If its first line, {line}, is a header, set `header: true`; if it is a frame, `header: false`."
    if truth_may_have_header and all(each.surplus == -truth.stride for each in differing):
        return "If the truth's first line is a header, set `header: true` on it; if it is a frame, `header: false`."
    if all(each.timing.is_end_guessed for each in differing):
        text = "The truth's rows say only where a label starts, so its last row's length is a guess."
        return f"{text} Check its `unit`, give the videos' lengths in `video_info`, and set `lasts: next`."
    is_cut = [each.surplus > stride or model.align == "resample" for each in differing if each.timing.may_go_on]
    if any(is_cut) and model.align != "auto":
        return "The truth ends with its last interval, but its video may go on. Give its length in `video_info`."
    return ""


def _offset(files: Sequence[Length], model: Model, truth: Source) -> str:
    """Name the cause if the lengths differ by what lies before the truth's first row, or its scored part."""
    parts = [part for each in files if (part := each.timing.region or each.timing.annotated)]
    if len(parts) < len(files) or not any(part.start for part in parts):
        return ""
    pairs, stride = list(zip(files, parts, strict=True)), model.stride
    if truth.extent or files[0].timing.region:
        are_whole = (
            all(each.surplus >= part.start for each, part in pairs) and max(each.surplus for each in files) > stride
        )
        scored = (
            "the span that `extent` gives" if truth.extent else "the part between `start` and `end` in `video_info`"
        )
        return f"Predictions must hold only {scored}. Cut them." if are_whole else ""
    if min(part.start for part in parts) == truth.stride and all(each.surplus == -truth.stride for each in files):
        text = "If the truth counts frames from 1, set `first_frame: 1` on `ground_truth`; if not, `first_frame: 0`."
        return text if truth.first_frame is None and truth.unit == "frames" else ""
    are_spans = all(abs(each.predicted - len(part)) <= stride + len(part) // 100 for each, part in pairs)
    start_late = any(part.start > stride + len(part) // 100 for part in parts)
    text = "Each is as long as its truth's annotated span: set `extent: annotated` on `ground_truth`."
    return text if are_spans and start_late and model.gaps is None else ""


def _have_the_truths_rate(files: Sequence[Length]) -> bool:
    """Tell whether predictions agree with their truths far better as they are than stretched to the same length."""
    as_they_are = stretched = 0.0
    for each in files:
        if each.predicted:
            frames, predicted = np.arange(_SAMPLE) * each.true // _SAMPLE, each.decoded.segments
            true = each.truth.labels_at(frames)
            as_they_are += np.mean(predicted.labels_at(frames) == true) / len(files)
            stretched += np.mean(predicted.labels_at(frames * each.predicted // each.true) == true) / len(files)
    return sum(each.true for each in files) >= FEW_FRAMES and as_they_are >= max(PLAUSIBLE, stretched + GAIN)


def _remedy_at_the_truths_rate(files: Sequence[Length]) -> str:
    cause = "It matches the truth frame for frame, so it has the same rate."
    if not all(each.surplus > 0 for each in files):
        return f"{cause} {_IS_IT_WHOLE}"
    longest = max(each.predicted for each in files)  # enough for the other splits too
    if_padded = f"If the rest is padding, cut it with `align: fit` and `tolerance: {longest}`."
    return f"{cause} {if_padded} If it is a second run, remove one of them."


def _unlike_the_others(files: Sequence[Length], model: Model) -> list[Length]:
    """Return the files that `resample` stretched unlike the others, or that `fit` filled up among whole ones."""
    differing = [each for each in files if each.surplus]
    if model.align == "resample":
        were_cut_to_one_length = len({each.predicted for each in differing}) == 1 < len(differing)
        return [] if were_cut_to_one_length else _outliers(files, model)
    return [each for each in _outliers(files, model) if each.surplus < 0] if 2 * len(differing) <= len(files) else []


def _outliers(files: Sequence[Length], model: Model) -> list[Length]:
    """Return the predictions that share neither the others' rate nor, as some models write, their one length."""
    ratio = median_high(each.predicted / each.true for each in files)  # damage shortens a file
    slack = 2 * max(model.stride, ratio)
    off_rate = [each for each in files if abs(each.predicted - ratio * each.true) > max(slack, ratio * each.true / 25)]
    usual = mode(each.predicted for each in files)
    return min(off_rate, [each for each in files if each.predicted != usual], key=len)


def _ending_too_soon(files: Sequence[Length], model: Model, gap_class: int | None) -> list[Length]:
    """Return the files whose rest `gaps` or `lasts` must not fill. A detector may end early, or find nothing."""
    with_rows = [each for each in files if len(each.decoded.segments.ends) > (model.lasts == "next")]
    if sum(each.true for each in with_rows) < FEW_FRAMES or 2 * len(with_rows) < len(files):
        return []
    shares = [each.predicted / each.true for each in with_rows]
    if max(shares) <= (0.1 if model.lasts == "next" else 0.55):
        return with_rows
    # Rows that leave no other gap are meant to cover the video, if they name the gaps' class or mostly do cover it.
    gapless = [each for each in with_rows if all(kind != "gaps" for kind, *_ in each.decoded.adjustments)]
    name_the_gaps = any(gap_class in each.decoded.segments.labels.tolist() for each in gapless)
    mostly_end_alike = len(files) > 1 and 2 * sum(max(shares) - share < 0.02 for share in shares) > len(files)
    if model.lasts != "next" and 2 * len(gapless) > len(files) and (name_the_gaps or mostly_end_alike):
        return [each for each in files if -each.surplus > tolerance_of(model, each.true)]
    return []


def _remedy(files: Sequence[Length], model: Model, truth: Source) -> str:
    """Advise on lengths that could not be fitted."""
    differing = [each for each in files if each.surplus]
    if all((each.decoded.last_change or each.true) < each.true for each in differing):
        return "Its rows say only where the label changes. Check its `unit`; if that is right, set `lasts: next`."
    if stride := _stride_remedy(files, model, truth):
        return stride
    past = [each for each in differing if abs(each.surplus) > tolerance_of(model, each.true)]
    is_slight = not past and all(abs(each.surplus) <= max(1, each.true // 4) for each in differing)
    outliers = _outliers(files, model)
    is_far_off = all(not 1 / _FAR_OFF < each.predicted / each.true < _FAR_OFF for each in files)
    if is_far_off and (truth.has_times or model.has_times):
        return "Check `unit` and `fps`. Write a minute and ten seconds as 1:10, since 1:10:00 is over an hour."
    if truth.has_intervals and all(each.surplus > model.stride for each in differing):
        return "The truth ends with its last interval, or where the dataset's `video_info` says. Give its length there."
    if is_slight and (2 * len(differing) > len(files) or not outliers):
        if all(each.surplus > 0 for each in differing):
            return "Set `align: fit` to cut it, or `align: keep` to score it as the usual script does."
        return "Set `align: fit` to cut each prediction, or repeat its last label."
    if len(differing) == len(files) > 1 and not outliers and model.align != "resample":
        return "All files differ alike, as at another frame rate. If that is so, set `align: resample`."
    if past and (model.align != "auto" or model.tolerance is not None):
        return f"That is past the `tolerance` of {tolerance_of(model, past[0].true):,}. {_IS_IT_WHOLE}"
    return _IS_IT_WHOLE


def _stride_remedy(files: Sequence[Length], model: Model, truth: Source) -> str:
    """Advise a `stride`, for the side whose every file is the same whole number of times shorter."""
    longest = max(files, key=lambda each: each.true)
    written = [each.predicted // model.stride for each in files]
    true = [each.true for each in files]
    is_model_shorter = longest.predicted // model.stride <= longest.true
    short, long, source = (written, true, model) if is_model_shorter else (true, written, truth)
    step = round(max(long) / max(*short, 1))
    has_intervals = truth.has_intervals or model.has_intervals
    if source.unit != "frames" or max(short) < 2 or (has_intervals and (len(files) == 1 or step > _FAR_OFF)):
        return ""
    misses = [(length * step - other, other) for length, other in zip(short, long, strict=True)]
    all_fit = all(abs(miss) <= step + frames // 50 if len(files) > 1 else 0 <= miss < step for miss, frames in misses)
    if all_fit and is_model_shorter and step != model.stride:
        return f"If each label as written stands for {step} of the truth's frames, set `stride: {step}`."
    if all_fit and step > 1 and not is_model_shorter and longest.timing.frames is None:
        text = f"That is {step} times as many. If it holds {step} runs, keep one. If the truth has a lower rate,"
        return f"{text} set `stride: {step * truth.stride}` on the `ground_truth`."
    return ""


def check_frame_numbers(videos: Collection[Decoded], source: Source, place: str, log: Log) -> None:
    """Refuse rows that all miss by one frame, which `gaps` or `overlap` would cover up."""
    if doubt := doubt_of_end((spacing for video in videos for spacing in video.spacings), source, _FEW_NEIGHBOURS):
        log.error(place, f"the intervals do not meet. {doubt}", f"{SAID_ONCE}: end")
    starts = [video.annotated.start // video.stride for video in videos if video.annotated]
    may_count_from_one = source.first_frame is None and source.unit == "frames" and not source.extent
    if may_count_from_one and len(starts) > 1 and set(starts) == {1}:
        text = "every video's rows start at frame 1. Say from where they count: `first_frame: 1` or `first_frame: 0`."
        log.error(place, text, f"{SAID_ONCE}: first frame")
