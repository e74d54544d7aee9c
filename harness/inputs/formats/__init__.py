"""A decoder for each format. To add one, write `read(path, decoding) -> Segments` and enter it in DECODERS."""

import os
import re
from collections.abc import Callable

from harness.inputs.decoding import Decoding, check_frames, empty_file
from harness.inputs.formats import arrays, frames, json_labels, tables
from harness.problems import BadFile
from harness.scoring.segments import Segments


def _read_text(path: str, decoding: Decoding) -> Segments:
    if decoding.source.rows and not decoding.source.columns:
        raise BadFile("rows", "is not a .json file, and only such a file has `rows`. Remove the key.")
    return (tables.read if decoding.source.columns else frames.read)(path, decoding)


# In a folder, a video's file is its name with one of these endings.
DECODERS: dict[str, Callable[[str, Decoding], Segments]] = {
    "": _read_text,
    ".txt": _read_text,
    ".csv": _read_text,
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
}

PICKLES = {".pkl", ".pickle", ".p", ".pt", ".pth", ".joblib"}
OTHER_FORMATS = {".jsonl", ".xml", ".eaf", ".yaml", ".yml", ".mat", ".h5", ".hdf5", ".parquet", ".xlsx", ".xls", ".gz"}
OTHER_FORMATS |= {".anvil", ".boris", ".textgrid", ".srt", ".vtt", ".ods", ".zip"}
LABEL_ENDINGS = {*DECODERS, *PICKLES, *OTHER_FORMATS, ".json", ".tsv", ".labels", ".label", ".anno", ".ann", ".gt"}
_VIDEO_ENDINGS = {".mp4", ".avi", ".mov", ".mkv", ".webm", ".mpg", ".mpeg", ".m4v", ".wmv"}


def video_name(written: str) -> str:
    """Without folders or a file extension. In `take.2` or `P01.left` the dot belongs to the name."""
    name = re.split(r"[/\\]", written.rstrip("/\\"))[-1]
    stem, ending = os.path.splitext(name)
    return stem if ending.lower() in LABEL_ENDINGS or ending.lower() in _VIDEO_ENDINGS else name


def _ending(path: str) -> str:
    return path[path.rfind(".") :].lower()


def refusal(path: str) -> BadFile | None:
    """Why a file with this ending is not read, if it is not."""
    ending = _ending(path)
    if ending in DECODERS or not (ending in PICKLES or ending in OTHER_FORMATS):
        return None
    cause = (
        "is a pickle, which can run code and is never opened" if ending in PICKLES else "is a format that is not read"
    )
    return BadFile("format", f"{ending} {cause}. Save the labels as text, as CSV, or with numpy.save.")


def read_segments(path: str, decoding: Decoding) -> Segments:
    # A folder is not searched for .json, which often lies beside a prediction and holds something else.
    ending = _ending(path)
    decoder = json_labels.read if ending == ".json" else DECODERS.get(ending)
    if decoder is None and (fault := refusal(path)):
        raise fault
    return finished((decoder or _read_text)(path, decoding), decoding)


def finished(segments: Segments, decoding: Decoding) -> Segments:
    """What a decoder gave, checked, and with `stride` applied."""
    frames, stride = segments.frames, decoding.source.stride
    if not frames:
        raise empty_file()
    check_frames(frames * stride)
    if stride == 1:
        return segments
    decoding.note("stride", frames * (stride - 1), stride)
    return Segments(segments.labels, segments.ends * stride)
