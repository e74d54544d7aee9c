"""numpy's .npy and .npz files. An array's header is checked before its data is touched, and nothing is unpickled."""

import io
import weakref
import zipfile
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from harness import limits
from harness.config.layout import Layout
from harness.errors import BadFile
from harness.files import open_binary, read_bytes
from harness.inputs.decoded import empty_file
from harness.inputs.formats.content import (
    IN_PYTHON,
    NamedArrays,
    check_array_size,
    check_unpacked_size,
    damage_as_bad_file,
)

_REMEDY = "Write it again with numpy.save or numpy.savez; a pickle is never opened."


def read_npy(path: str, layout: Layout) -> NDArray[Any]:
    return _array(read_bytes(path))


def read_npz(path: str, layout: Layout) -> NamedArrays:
    with damage_as_bad_file(".npz", _REMEDY):
        file = open_binary(path)
        archive = zipfile.ZipFile(file)
    weakref.finalize(archive, file.close)
    members = archive.infolist()
    arrays: NamedArrays = {each.filename.removesuffix(".npy"): partial(_member, archive, each) for each in members}
    if len(arrays) < len(members):
        raise BadFile("twice", "holds two arrays of one name. Write it again with numpy.savez.")
    return arrays


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> NDArray[Any]:
    check_unpacked_size(member.file_size, limits.FILE_BYTES, "Save ids instead.")
    with damage_as_bad_file(".npz", _REMEDY):
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("numpy does not write this compression")
        with archive.open(member) as file:
            return _array(file.read(member.file_size))


def _array(content: bytes) -> NDArray[Any]:
    if not content:
        raise empty_file()
    length_end = 10 if content[6:7] == b"\1" else 12
    start = length_end + min(int.from_bytes(content[8:length_end], "little"), 2**16)
    shape, order, dtype, size = _header(content[:start])
    if len(content) - start > size:
        raise BadFile("array", "has more data after its array. Save one array in a file.")
    if len(content) - start < size:
        raise BadFile("damaged", f"is not a whole .npy file (its data ends early). {_REMEDY}")
    return np.ndarray(shape, dtype, content, start, None, order)


@lru_cache(maxsize=8192)
def _header(header: bytes) -> tuple[tuple[int, ...], Any, np.dtype[Any], int]:
    """Parsing takes longer than reading a video's ids, and each video has the same header in every epoch."""
    with damage_as_bad_file(".npy", _REMEDY):
        file = io.BytesIO(header)
        read = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, is_fortran, dtype = read(file)
    if dtype.hasobject:
        remedy = "Save an array of numbers, or for many videos `numpy.savez(path, **videos)`."
        raise BadFile("pickle", f"holds Python objects, as a pickle, which is never opened. {remedy} {IN_PYTHON}")
    if dtype.kind not in "biufUS" or not dtype.itemsize:
        raise BadFile("array", f"holds values of type {dtype}. Save integer ids or floating-point scores.")
    check_array_size(shape, dtype.itemsize)
    return shape, "F" if is_fortran else "C", dtype, int(np.prod(shape)) * dtype.itemsize
