"""The last of rows of [frame, label], which has no row below it to say where it ends."""

from harness.inputs.decoding import Decoding, LastRow
from harness.scoring.segments import Segments


def lasting_until(frames: int, segments: Segments, last: LastRow, decoding: Decoding) -> Segments:
    """The labels, with the last row lasting to the video's end. That must not hide a file that stops early."""
    covered = frames - last.start
    text = f"its last row was taken to last for {covered:,} of the video's {frames:,} frames."
    if not last.is_change and covered > 2 * (segments.frames - last.start):
        remedy = "Check that it is whole. If frames without a row have no label, set `lasts` and `gaps`."
        decoding.warn("last row", f"{text} {remedy}")
    elif 2 * covered > frames and (last.start or not decoding.labels.is_truth):
        decoding.warn("last row", f"{text} Check that it is whole, and its `unit` and `stride`.")
    return segments.fitted(frames)
