"""Predictions whose length differs from the truth's."""

import numpy as np

from harness import limits
from harness.config.model import Model
from harness.inputs.decoding import Decoding
from harness.problems import BadFile
from harness.scoring.segments import Segments, from_runs


def aligned(predicted: Segments, frames: int, model: Model, decoding: Decoding) -> Segments:
    """The prediction, at least as long as the truth's `frames`."""
    surplus = predicted.frames - frames
    if surplus == 0:
        return predicted
    if surplus < 0 and model.gaps is not None:
        decoding.note("tail", -surplus, model.gaps)
        if is_near(predicted.frames * 2, frames, 3):
            decoding.warn("half", "ends at half of the truth's length. If it is at half rate, set `stride: 2`.")
        return from_runs(
            np.append(predicted.labels, decoding.labels.named(model.gaps)), np.append(predicted.ends, frames)
        )
    if surplus == 1 and predicted.ends[0] == 1 and model.align != "resample" and not model.columns:
        text = "it is one frame too long, and its first label stands alone. If that is a header, such as pandas' 0,"
        decoding.warn("header", f"{text} remove it: it shifts every frame.")
    if 0 < surplus < model.stride:
        decoding.note("cut", surplus)
        return predicted.fitted(frames)
    if model.align == "resample":
        decoding.note("resampled", abs(surplus))
        return predicted.resampled(frames)
    if model.align == "auto" and is_half_rate_output(predicted, frames):
        decoding.note("half-rate", 1)
        return predicted
    tolerance = max(16, frames // 50) if model.tolerance is None else model.tolerance
    if model.align == "auto" or abs(surplus) > tolerance or (model.align == "keep" and surplus < 0):
        raise _wrong_length(predicted.frames, frames, tolerance, model)
    if model.align == "keep":
        decoding.note("kept", surplus)
        return predicted
    decoding.note("cut" if surplus > 0 else "padded", abs(surplus))
    return predicted.fitted(frames)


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


def is_near(first: int, second: int, slack: int) -> bool:
    return abs(first - second) < slack


def _wrong_length(length: int, frames: int, tolerance: int, model: Model) -> BadFile:
    written = length // model.stride
    stride, times = round(frames / written), round(length / frames)
    slack = max(stride, times) + 1 + frames // 50
    if stride not in (0, model.stride) and is_near(written * stride, frames, slack):
        share = {1: "as long", 2: "half"}.get(stride, f"one label for every {stride} frames")
        remedy = f"As written, that is {share}: set `stride: {stride}`."
    elif times > 1 and is_near(frames * times, length, slack * times):
        remedy = f"That is {times} times as many: set `stride: {times}` on the dataset's `ground_truth`, "
        remedy += "or `align: resample`."
    elif abs(length - frames) > tolerance:
        remedy = f"That is past the `tolerance` of {tolerance:,}. Check that it is this video's, whole; "
        remedy += "for another frame rate, set `align: resample`."
    elif length < frames:
        remedy = "Set `align: fit` to repeat its last label."
    else:
        remedy = "Set `align: fit` to cut it, or `align: keep` to score it as the usual script does."
    after = f" after `stride: {model.stride}`" if model.stride > 1 else ""
    return BadFile("length", f"{length:,} frames{after}, but the truth has {frames:,}. {remedy}")
