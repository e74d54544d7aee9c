"""Predictions whose length differs from the truth's."""

from harness import limits
from harness.config.model import Model
from harness.inputs.decoding import Decoding
from harness.inputs.model.lengths import tolerance_of
from harness.problems import BadFile
from harness.scoring.segments import Segments


def aligned(predicted: Segments, frames: int, model: Model, decoding: Decoding) -> Segments | None:
    """The prediction, at least as long as the truth's `frames`. None if the model's keys do not make it so."""
    surplus = predicted.frames - frames
    if surplus == 0:
        return predicted
    if surplus < 0 and model.gaps is not None:
        if abs(predicted.frames * 2 - frames) < 3:
            decoding.warn("half", "ends at half of the truth's length. If it is at half rate, set `stride: 2`.")
        return decoding.with_tail(predicted, frames, model.gaps)
    opening = decoding.openings.get(decoding.video)
    # Half-rate output is a frame too long as well, but all of its segments end at even frames.
    if surplus == 1 and opening and (opening.stands_alone or (opening.text == "0" and (predicted.ends % 2).any())):
        text = "it is one frame too long. If its first line is a header, such as pandas' 0, which shifts every frame,"
        decoding.warn("header", f"{text} set `header: true`; if not, `header: false`.")
    if 0 < surplus < model.stride:
        decoding.note("cut", surplus)
        return predicted.fitted(frames)
    if model.align == "resample":
        decoding.note("resampled", abs(surplus))
        return predicted.resampled(frames)
    if model.align == "auto" and is_half_rate_output(predicted, frames):
        decoding.note("half-rate", 1)
        return predicted
    tolerance = tolerance_of(model, frames)
    if model.align == "auto" or abs(surplus) > tolerance or (model.align == "keep" and surplus < 0):
        return None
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
