"""File formats. Each is a function from a path to `Content`, and knows nothing of labels or of whose they are."""

import os
import re
from collections.abc import Callable
from contextlib import suppress

from harness.config.source import Layout
from harness.errors import BadFile
from harness.files import read_text
from harness.inputs.formats.array_files import read_matlab, read_npy, read_npz
from harness.inputs.formats.content import IN_PYTHON, Content
from harness.inputs.formats.json_file import read_json, read_json_lines
from harness.inputs.formats.workbook import read_workbook

# A file with any other ending is text, unless it is refused below.
FORMATS: dict[str, Callable[[str, Layout], Content]] = {
    ".npy": read_npy,
    ".npz": read_npz,
    ".mat": read_matlab,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".xlsx": read_workbook,
}
# A folder is searched for these alone. Other files often lie beside a prediction, and hold something else.
FOLDER_ENDINGS = ("", ".txt", ".csv", ".npy", ".npz")

_NOT_READ = {
    ending: name
    for name, endings in {
        "a pickle, which can run code": ".pkl .pickle .p .pt .pth .joblib",
        "HDF5": ".h5 .hdf5 .hdf",
        "Parquet": ".parquet",
        "Arrow": ".feather",
        "a file of tensors": ".safetensors",
        "R's data": ".rds .rdata",
        "a spreadsheet, but no .xlsx": ".xls .xlsb .xlsm .ods",
        "XML": ".xml .eaf .anvil",
        "YAML": ".yaml .yml",
        "a labelling tool's own file": ".boris .textgrid .srt .vtt",
        "an archive": ".gz .zip .bz2 .xz .tar .tgz .7z",
    }.items()
    for ending in endings.split()
}
LABEL_ENDINGS = {*FORMATS, *FOLDER_ENDINGS, *_NOT_READ, ".tsv", ".labels", ".label", ".anno", ".ann", ".gt"}
_VIDEO_ENDINGS = {".mp4", ".avi", ".mov", ".mkv", ".webm", ".mpg", ".mpeg", ".m4v", ".wmv"}


def load(path: str, layout: Layout) -> Content:
    """Return what a file holds. Raises BadFile."""
    ending = path[path.rfind(".") :].lower()
    if layout.sheet is not None and ending != ".xlsx":
        raise BadFile("sheet", "is not an .xlsx file, and only such a file has sheets. Remove `sheet`.")
    if ending in FORMATS:
        return FORMATS[ending](path, layout)
    if ending in _NOT_READ and (fault := refusal(path)):
        raise fault
    return read_text(path)


def load_list(path: str, layout: Layout) -> Content:
    """Load a split list or a mapping. Without keys, one of plain lines is text whatever its ending."""
    if layout == Layout(layout.path):
        with suppress(BadFile):
            if not (text := read_text(path)).lstrip().startswith(("[", "{", "<", "- ")):
                return text
    return load(path, layout)


def refusal(path: str) -> BadFile | None:
    """Say why a file with this ending is not read, if it is not."""
    ending = os.path.splitext(path)[1].lower()
    if ending not in _NOT_READ:
        return None
    return BadFile(
        "format", f"{ending} is {_NOT_READ[ending]}, and is not read. Save the labels as CSV or .npy. {IN_PYTHON}"
    )


def video_name(written: str) -> str:
    """Leave off folders and a file extension. In `take.2` or `P01.left` the dot belongs to the name."""
    name = re.split(r"[/\\]", written.rstrip("/\\"))[-1]
    stem, ending = os.path.splitext(name)
    return stem if ending.lower() in LABEL_ENDINGS or ending.lower() in _VIDEO_ENDINGS else name
