"""Bringing decoded labels to their length: a truth to its video's, and a prediction to its truth's."""

import numpy as np

from harness import limits
from harness.config.model import Model
from harness.errors import BadFile
from harness.inputs.decoders.decoded import Context, Decoded
from harness.inputs.formats.content import check_frames, empty_file
from harness.scoring.segments import Segments, from_runs


def with_stride(decoded: Decoded, stride: int) -> Decoded:
    if stride == 1:
        return decoded
    segments, rows, change = decoded.segments, decoded.annotated, decoded.last_change
    check_frames(segments.frames * stride)
    stretched = Segments(segments.labels, segments.ends * stride)
    return decoded.adjusted(stretched, "stride", segments.frames * (stride - 1), stride)._replace(
        annotated=rows and range(rows.start * stride, rows.stop * stride), last_change=change and change * stride
    )


def fit_prediction(predicted: Decoded, frames: int, model: Model, context: Context) -> Decoded | None:
    """Make a prediction at least as long as its truth's `frames`. Return None if the model's keys do not allow it."""
    segments = predicted.segments
    surplus = segments.frames - frames
    if surplus == 0:
        return predicted
    if 0 < surplus < model.stride:
        return predicted.adjusted(segments.fitted(frames), "cut", surplus)
    if model.tolerance is not None and abs(surplus) > model.tolerance and model.lasts != "next":
        return None
    if surplus < 0 and model.lasts == "next" and segments.frames:
        return predicted._replace(segments=segments.fitted(frames))
    if surplus < 0 and model.gaps is not None:
        is_last_row_guessed = predicted.last_change is not None
        return None if is_last_row_guessed else _with_tail(predicted, frames, context)
    if not segments.frames:
        raise empty_file()
    if model.align == "resample":
        return predicted.adjusted(segments.resampled(frames), "resampled", abs(surplus))
    if model.align == "auto":
        return predicted.adjusted(segments, "half-rate", 1) if is_half_rate_output(segments, frames) else None
    if abs(surplus) > tolerance_of(model, frames):
        return None
    if model.align == "keep":
        return predicted.adjusted(segments, "kept", surplus) if surplus > 0 else None
    return predicted.adjusted(segments.fitted(frames), "cut" if surplus > 0 else "padded", abs(surplus))


def fit_truth(truth: Decoded, context: Context) -> Decoded:
    """Fill a truth up to the length that `video_info` gives, or cut it there. An annotated span is only cut."""
    source, frames, region = context.source, context.timing.frames, context.timing.region
    if frames is None:
        if not truth.segments.frames or source.lasts == "next":
            cause = "its last row lasts to the video's end" if truth.segments.frames else "has no interval"
            raise BadFile("length", f"{cause}, so its length is not known. Give it in the dataset's `video_info`.")
        return truth
    if source.extent and truth.annotated:
        frames -= truth.annotated.start
    truth = _at_length(truth, frames, context)
    if region is None:
        return truth
    return truth._replace(segments=from_runs(truth.segments.labels, (truth.segments.ends - region.start).clip(0)))


def _at_length(truth: Decoded, frames: int, context: Context) -> Decoded:
    source, segments, last_change = context.source, truth.segments, truth.last_change
    if last_change is not None and last_change < frames:
        may_stop_early = source.gaps is not None or 0 < 2 * last_change < frames
        if source.lasts is None and frames > segments.frames and may_stop_early:
            text = f"its last row starts at frame {last_change:,} of {frames:,}, and nothing says how long it lasts."
            remedy = "Check that the file is whole, and its `unit`. If it lasts to the video's end, set `lasts: next`."
            raise BadFile("last row", f"{text} {remedy}")
        return truth._replace(segments=segments.fitted(frames))
    if source.extent and segments.frames:
        frames = min(frames, segments.frames)
    surplus = segments.frames - frames
    sizes = f"has {segments.frames:,} frames, but `video_info` says {frames:,}."
    if surplus < 0 and source.gaps is None:
        raise BadFile("gap", f"{sizes} Name the class that fills the rest with `gaps`.")
    if surplus < 0:
        return _with_tail(truth, frames, context)
    if frames < 1 or (surplus > max(16, frames // 10) and context.timing.region is None):
        remedy = "Check that both are in the right unit, and at one `fps`. To cut it there, call that column `end`."
        raise BadFile("length", f"{sizes} {remedy}")
    return truth.adjusted(segments.fitted(frames), "beyond", surplus)


def _with_tail(decoded: Decoded, frames: int, context: Context) -> Decoded:
    segments = decoded.segments
    filled = from_runs(np.append(segments.labels, context.gap_class()), np.append(segments.ends, frames))
    return decoded.adjusted(filled, "tail", frames - segments.frames, context.source.gaps)


def tolerance_of(model: Model, frames: int) -> int:
    return max(16, frames // 50) if model.tolerance is None else model.tolerance


def is_half_rate_output(predicted: Segments, frames: int) -> bool:
    """Tell MS-TCN's output: it predicts every second frame and writes each label twice, which overshoots by one."""
    return frames % 2 == 1 and predicted.frames == frames + 1 and frames not in predicted.ends[-2:]


def check_work(true_segments: int, predicted_segments: int) -> None:
    if true_segments * predicted_segments > limits.SEGMENT_PAIRS:
        raise BadFile(
            "size",
            f"{predicted_segments:,} segments against the truth's {true_segments:,} pass the limit of "
            f"{limits.SEGMENT_PAIRS:,} pairs for an edit distance. Cut the video into shorter ones.",
        )
