"""Bringing decoded labels to their length: a truth to its video's, and a prediction to its truth's."""

from collections.abc import Callable

import numpy as np

from harness import limits
from harness.config.model import Model
from harness.config.source import Source
from harness.errors import BadFile
from harness.inputs.decoded import Decoded, Timing, check_frames, empty_file
from harness.inputs.labels import Labels
from harness.scoring.segments import Segments, from_runs

Warn = Callable[[str, str], None]  # is given a kind and a text


def with_stride(decoded: Decoded, stride: int) -> Decoded:
    if stride == 1:
        return decoded
    segments, rows, change = decoded.segments, decoded.annotated, decoded.last_change
    check_frames(segments.frames * stride)
    stretched = Segments(segments.labels, segments.ends * stride)
    return decoded.adjusted(stretched, "stride", segments.frames * (stride - 1), stride)._replace(
        annotated=rows and range(rows.start * stride, rows.stop * stride), last_change=change and change * stride
    )


def fit_prediction(predicted: Decoded, frames: int, model: Model, labels: Labels) -> Decoded | None:
    """At least as long as the truth's `frames`. None if the model's keys do not make it so."""
    segments = predicted.segments
    surplus = segments.frames - frames
    if surplus == 0:
        return predicted
    if surplus < 0 and model.lasts == "next" and segments.frames:
        return predicted._replace(segments=segments.fitted(frames))
    if surplus < 0 and model.gaps is not None:
        return _with_tail(predicted, frames, model.gaps, labels)
    if not segments.frames:
        raise empty_file()
    if 0 < surplus < model.stride:
        return predicted.adjusted(segments.fitted(frames), "cut", surplus)
    if model.align == "resample":
        return predicted.adjusted(segments.resampled(frames), "resampled", abs(surplus))
    if model.align == "auto":
        return predicted.adjusted(segments, "half-rate", 1) if is_half_rate_output(segments, frames) else None
    if abs(surplus) > tolerance_of(model, frames):
        return None
    if model.align == "keep":
        return predicted.adjusted(segments, "kept", surplus) if surplus > 0 else None
    return predicted.adjusted(segments.fitted(frames), "cut" if surplus > 0 else "padded", abs(surplus))


def fit_truth(truth: Decoded, timing: Timing, source: Source, labels: Labels, warn: Warn) -> Decoded:
    """Filled up to the length that `video_info` gives, or cut there. An annotated span is only cut."""
    frames, region, segments = timing.frames, timing.region, truth.segments
    if frames is None:
        if not segments.frames or source.lasts == "next":
            cause = "its last row lasts to the video's end" if segments.frames else "has no interval"
            raise BadFile("length", f"{cause}, so its length is not known. Give it in the dataset's `video_info`.")
        return truth
    if source.extent and truth.annotated:
        frames -= truth.annotated.start
    rows = truth.annotated if truth.last_change is None else None
    if region and rows and not max(region.start, rows.start) < min(region.stop, rows.stop):
        warn("region", "none of its rows lies between its `start` and `end` in `video_info`. Are they in one unit?")
    truth = _at_length(truth, frames, source, labels, warn, is_region=region is not None)
    if region is None:
        return truth
    return truth._replace(segments=from_runs(truth.segments.labels, (truth.segments.ends - region.start).clip(0)))


def _at_length(truth: Decoded, frames: int, source: Source, labels: Labels, warn: Warn, *, is_region: bool) -> Decoded:
    segments, change = truth.segments, truth.last_change
    if change is not None and change < frames:
        if source.lasts == "next" or source.gaps is None or frames <= segments.frames:
            if doubt := doubt_of_last_row(truth, frames, source):
                warn("last row", doubt)
            return truth._replace(segments=segments.fitted(frames))
        text = "its last row was taken to last as long as the one before it, and `gaps` filled the rest."
        warn("last row", f"{text} If it lasts to the video's end, set `lasts: next`.")
    if source.extent and segments.frames:
        frames = min(frames, segments.frames)
    surplus = segments.frames - frames
    if surplus < 0 and source.gaps is None:
        text = f"has {segments.frames:,} frames, but `video_info` says {frames:,}."
        raise BadFile("gap", f"{text} Name the class that fills the rest with `gaps`.")
    if surplus < 0:
        return _with_tail(truth, frames, source.gaps or "", labels)
    if frames < 1:
        raise BadFile("length", "none of its labels lies within the length in `video_info`. Correct one of them.")
    if surplus > max(16, frames // 10) and not is_region:
        text = f"its labels run {surplus:,} frames past the length in `video_info`, and were cut."
        warn("beyond", f"{text} Are both in the right unit, and at the same `fps`?")
    return truth.adjusted(segments.fitted(frames), "beyond", surplus)


def doubt_of_last_row(decoded: Decoded, frames: int, source: Source) -> str:
    """A last row that lasts to the video's end could hide a file that was cut short, or times in another unit."""
    change = decoded.last_change or 0
    is_long = 10 * change < frames and len(decoded.segments.ends) > 2 if source.lasts else 2 * change < frames
    text = f"its last row was taken to last for {frames - change:,} of the video's {frames:,} frames."
    return f"{text} Check that the file is whole, and its `unit` and `stride`." if change and is_long else ""


def _with_tail(decoded: Decoded, frames: int, gaps: str, labels: Labels) -> Decoded:
    segments = decoded.segments
    filled = from_runs(np.append(segments.labels, labels.named(gaps)), np.append(segments.ends, frames))
    return decoded.adjusted(filled, "tail", frames - segments.frames, gaps)


def tolerance_of(model: Model, frames: int) -> int:
    return max(16, frames // 50) if model.tolerance is None else model.tolerance


def is_half_rate_output(predicted: Segments, frames: int) -> bool:
    """MS-TCN predicts every second frame and writes each label twice, which overshoots an odd length by one."""
    return frames % 2 == 1 and predicted.frames == frames + 1 and frames not in predicted.ends[-2:]


def check_work(true_segments: int, predicted_segments: int) -> None:
    if true_segments * predicted_segments > limits.SEGMENT_PAIRS:
        raise BadFile(
            "size",
            f"{predicted_segments:,} segments against the truth's {true_segments:,} pass the limit of "
            f"{limits.SEGMENT_PAIRS:,} pairs for an edit distance. Cut the video into shorter ones.",
        )
