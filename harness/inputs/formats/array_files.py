"""numpy's and MATLAB's files. An array's size is checked before its data is touched, and nothing is unpickled."""

import io
import struct
import weakref
import zipfile
import zlib
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from harness import limits
from harness.config.source import Layout
from harness.errors import BadFile
from harness.files import open_binary, read_bytes
from harness.inputs.formats.content import (
    IN_PYTHON,
    NamedArrays,
    check_array_size,
    check_unpacked_size,
    damage_as_bad_file,
    empty_file,
)

_NUMPY_REMEDY = "Write it again with numpy.save or numpy.savez; a pickle is never opened."
_MATLAB_REMEDY = "Write it again with save(..., '-v7')."
_ARRAY, _COMPRESSED, _PLAIN_TYPES = 14, 15, {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # types of elements
_CELL, _PLAIN_CLASSES = 1, {4, *range(6, 16)}  # classes of arrays


def read_npy(path: str, layout: Layout) -> NDArray[Any]:
    return _array(read_bytes(path))


def read_npz(path: str, layout: Layout) -> NamedArrays:
    with damage_as_bad_file(".npz", _NUMPY_REMEDY):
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
    with damage_as_bad_file(".npz", _NUMPY_REMEDY):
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
        raise BadFile("damaged", f"is not a whole .npy file (its data ends early). {_NUMPY_REMEDY}")
    return np.ndarray(shape, dtype, content, start, None, order)


@lru_cache(maxsize=8192)
def _header(header: bytes) -> tuple[tuple[int, ...], Any, np.dtype[Any], int]:
    """Parse a header once: that takes longer than reading a video's ids, and is the same in every epoch."""
    with damage_as_bad_file(".npy", _NUMPY_REMEDY):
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


def read_matlab(path: str, layout: Layout) -> NamedArrays:
    from scipy.io import whosmat

    content = read_bytes(path)
    if content.startswith((b"MATLAB 7.3", b"\x89HDF")):
        raise BadFile(
            "format", f"is a MATLAB file of version 7.3, which is HDF5 and is not read. {_MATLAB_REMEDY} {IN_PYTHON}"
        )
    with damage_as_bad_file(".mat", _MATLAB_REMEDY):
        variables = whosmat(io.BytesIO(content))
    return {
        name: partial(_variable, content, at, name, shape, kind) for at, (name, shape, kind) in enumerate(variables)
    }


def _variable(
    content: bytes, at: int, name: str, shape: tuple[int, ...], kind: str
) -> NDArray[Any] | list[NDArray[Any]]:
    from scipy.io import loadmat

    wrong_kind = BadFile("array", f"`{name}` is of type {kind}. Save real ids or scores, or a cell array of names.")
    if kind in ("struct", "object", "sparse", "function", "opaque"):
        raise wrong_kind
    check_array_size(shape, 1)
    with damage_as_bad_file(".mat", _MATLAB_REMEDY):
        if 0 not in content[:4]:  # version 4 has no elements
            order = "<" if content[126:128] == b"IM" else ">"
            _check_element(*_elements(memoryview(content)[128:], order)[at], order)
        array: NDArray[Any] = loadmat(io.BytesIO(content), variable_names=[name])[name]
        holds_videos = kind == "cell" and array.size == max(shape) and any(cell.size > 1 for cell in array.flat)
        arrays = [_without_cells(cell) for cell in array.flat] if holds_videos else [_without_cells(array)]
    if any(each.dtype.kind not in "biufU" or not each.size for each in arrays):
        raise wrong_kind
    return arrays if holds_videos else arrays[0]


def _without_cells(array: NDArray[Any]) -> NDArray[Any]:
    """Turn a cell array with a label in each cell into a plain array."""
    if array.dtype.kind == "O" and all(cell.size == 1 for cell in array.flat):
        return np.array([cell.item() for cell in array.flat]).reshape(array.shape)
    return array


def _elements(data: memoryview, order: str) -> list[tuple[int, memoryview]]:
    """Return the type and the bytes of each element."""
    elements, at = [], 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        elements.append((kind & 0xFFFF, data[at + 4 : at + 8] if kind >> 16 else data[at + 8 : at + 8 + size]))
        at += 8 if kind >> 16 else 8 + size + (0 if kind == _COMPRESSED else -size % 8)
    return elements


def _check_element(kind: int, data: memoryview, order: str) -> None:
    """Guard scipy, which unpacks without a limit, and crashes the process on an element of an unexpected type."""
    if kind == _COMPRESSED:
        size = struct.unpack(f"{order}II", zlib.decompressobj().decompress(data, 8))[1]
        check_unpacked_size(size, limits.FILE_BYTES, "Save ids instead.")
        ((kind, data),) = _elements(memoryview(zlib.decompressobj().decompress(data, size + 8)), order)
    (_, flags), (_, shape), _, *parts = _elements(data, order)
    array_class = struct.unpack_from(f"{order}I", flags)[0] & 0x8FF  # with the bit for complex numbers
    is_plain = len(parts) == 1 and parts[0][0] in _PLAIN_TYPES
    if kind == _ARRAY and array_class == _CELL and all(kind == _ARRAY for kind, _ in parts):
        for part in parts:
            _check_element(*part, order)
    elif not (kind == _ARRAY and array_class in _PLAIN_CLASSES and len(shape) >= 8 and is_plain):
        raise ValueError("an array holds something else than real numbers or names")
