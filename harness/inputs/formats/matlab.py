"""MATLAB's .mat files, up to version 7."""

import io
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.config.layout import Layout
from harness.files import read_bytes
from harness.inputs.formats.content import IN_PYTHON, NamedArrays, check_array_size, damage_as_bad_file
from harness.problems import BadFile

_REMEDY = "Write it again with save(..., '-v7')."


def read_matlab(path: str, layout: Layout) -> NamedArrays:
    from scipy.io import whosmat

    content = read_bytes(path)
    if content.startswith((b"MATLAB 7.3", b"\x89HDF")):
        raise BadFile(
            "format", f"is a MATLAB file of version 7.3, which is HDF5 and is not read. {_REMEDY} {IN_PYTHON}"
        )
    with damage_as_bad_file(".mat", _REMEDY):
        variables = whosmat(io.BytesIO(content))
    return {name: partial(_variable, content, name, shape, kind) for name, shape, kind in variables}


def _variable(content: bytes, name: str, shape: tuple[int, ...], kind: str) -> NDArray[Any]:
    from scipy.io import loadmat

    check_array_size(shape, 8)
    wrong_kind = BadFile("array", f"`{name}` is of type {kind}. Save an array of ids or scores, or a cell of names.")
    if kind in ("struct", "object", "sparse", "function", "opaque"):
        raise wrong_kind
    with damage_as_bad_file(".mat", _REMEDY):
        array: NDArray[Any] = loadmat(io.BytesIO(content), variable_names=[name])[name]
        if kind == "cell" and all(cell.shape == (1,) and cell.dtype.kind == "U" for cell in array.flat):
            return np.array([cell[0] for cell in array.flat]).reshape(array.shape)
    if not isinstance(array, np.ndarray) or array.dtype.kind not in "biufU":
        raise wrong_kind
    return array
