"""MATLAB's .mat files, up to version 7."""

import io
import struct
import zlib
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness import limits
from harness.config.layout import Layout
from harness.errors import BadFile
from harness.files import read_bytes
from harness.inputs.formats.content import (
    IN_PYTHON,
    NamedArrays,
    check_array_size,
    check_unpacked_size,
    damage_as_bad_file,
)

_REMEDY = "Write it again with save(..., '-v7')."
_ARRAY, _COMPRESSED, _PLAIN_TYPES = 14, 15, {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # types of elements
_CELL, _PLAIN_CLASSES = 1, {4, *range(6, 16)}  # classes of arrays


def read_matlab(path: str, layout: Layout) -> NamedArrays:
    from scipy.io import whosmat

    content = read_bytes(path)
    if content.startswith((b"MATLAB 7.3", b"\x89HDF")):
        raise BadFile(
            "format", f"is a MATLAB file of version 7.3, which is HDF5 and is not read. {_REMEDY} {IN_PYTHON}"
        )
    with damage_as_bad_file(".mat", _REMEDY):
        variables = whosmat(io.BytesIO(content))
    return {
        name: partial(_variable, content, at, name, shape, kind) for at, (name, shape, kind) in enumerate(variables)
    }


def _variable(content: bytes, at: int, name: str, shape: tuple[int, ...], kind: str) -> NDArray[Any]:
    from scipy.io import loadmat

    wrong_kind = BadFile(
        "array", f"`{name}` is of type {kind}. Save real ids or scores, or a cell with a name a frame."
    )
    if kind in ("struct", "object", "sparse", "function", "opaque"):
        raise wrong_kind
    check_array_size(shape, 1)
    with damage_as_bad_file(".mat", _REMEDY):
        if 0 not in content[:4]:  # version 4 has no elements
            order = "<" if content[126:128] == b"IM" else ">"
            _check_array(*_elements(memoryview(content)[128:], order)[at], order)
        array: NDArray[Any] = loadmat(io.BytesIO(content), variable_names=[name])[name]
        if kind == "cell" and all(cell.size == 1 for cell in array.flat):
            array = np.array([cell.item() for cell in array.flat]).reshape(array.shape)
    if array.dtype.kind not in "biufU":
        raise wrong_kind
    return array


def _elements(data: memoryview, order: str) -> list[tuple[int, memoryview]]:
    """The type and the bytes of each."""
    elements, at = [], 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        elements.append((kind & 0xFFFF, data[at + 4 : at + 8] if kind >> 16 else data[at + 8 : at + 8 + size]))
        at += 8 if kind >> 16 else 8 + size + (0 if kind == _COMPRESSED else -size % 8)
    return elements


def _check_array(kind: int, data: memoryview, order: str) -> None:
    """scipy unpacks without a limit, and an element of an unexpected type makes it crash the process."""
    if kind == _COMPRESSED:
        size = struct.unpack(f"{order}II", zlib.decompressobj().decompress(data, 8))[1]
        check_unpacked_size(size, limits.FILE_BYTES, "Save ids instead.")
        ((kind, data),) = _elements(memoryview(zlib.decompressobj().decompress(data, size + 8)), order)
    (_, flags), (_, shape), _, *parts = _elements(data, order)
    array_class = struct.unpack_from(f"{order}I", flags)[0] & 0x8FF  # with the bit for complex numbers
    is_plain = len(parts) == 1 and parts[0][0] in _PLAIN_TYPES
    if kind == _ARRAY and array_class == _CELL and all(kind == _ARRAY for kind, _ in parts):
        for part in parts:
            _check_array(*part, order)
    elif not (kind == _ARRAY and array_class in _PLAIN_CLASSES and len(shape) >= 8 and is_plain):
        raise ValueError("an array holds something else than real numbers or names")
