"""A decoder for each format. To add one, write `read(path, decoding) -> Segments` and enter it in DECODERS."""

from collections.abc import Callable

from harness.inputs.decoding import Decoding, check_frames, empty_file
from harness.inputs.formats import arrays, frames, tables
from harness.problems import BadFile
from harness.scoring.segments import Segments


def _read_text(path: str, decoding: Decoding) -> Segments:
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
OTHER_FORMATS = {".json", ".jsonl", ".xml", ".yaml", ".yml", ".mat", ".h5", ".hdf5", ".parquet", ".xlsx", ".xls", ".gz"}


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
    decoder = DECODERS.get(_ending(path))
    if decoder is None and (fault := refusal(path)):
        raise fault
    segments = (decoder or _read_text)(path, decoding)
    frames, stride = segments.frames, decoding.source.stride
    if not frames:
        raise empty_file()
    check_frames(frames * stride)
    if stride == 1:
        return segments
    decoding.note("stride", frames * (stride - 1), stride)
    return Segments(segments.labels, segments.ends * stride)
