"""numpy's files: ids, names, or a score for each class and frame. The header is checked before any data is read."""

import io
import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from harness import limits
from harness.files import unreadable
from harness.inputs.decoding import Decoding, check_frames, empty_file
from harness.inputs.labels import Labels
from harness.problems import BadFile, listed, suggestion
from harness.scoring.segments import Ints, Segments, from_runs, runs_of

# What numpy and zipfile raise on damaged files.
_DAMAGE = (ValueError, TypeError, EOFError, RuntimeError, SyntaxError, tokenize.TokenError)
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error)


def read_npy(path: str, decoding: Decoding) -> Segments:
    with _as_bad_file(".npy"), open(path, "rb") as file:
        if not file.peek(1):
            raise empty_file()
        array = _load(file)
    return segments_of_array(array, decoding)


def read_npz(path: str, decoding: Decoding) -> Segments:
    with open_npz(path) as archive:
        members = members_of(archive)
        return read_member(archive, members[_key(list(members), decoding)], decoding)


def open_npz(path: str) -> zipfile.ZipFile:
    with _as_bad_file(".npz"):
        return zipfile.ZipFile(path)


def members_of(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}
    if len(members) < len(archive.infolist()):
        raise BadFile("twice", "holds two arrays of one name. Write it again with numpy.savez.")
    return members


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, decoding: Decoding) -> Segments:
    with _as_bad_file(".npz"):
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("numpy does not write this compression")
        _check_size(member.file_size)
        with archive.open(member) as file:
            array = _load(file)
    return segments_of_array(array, decoding)


@contextmanager
def _as_bad_file(ending: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unreadable(error) from None
    except _DAMAGE + _ZIP_DAMAGE as error:
        cause = f"is not a whole {ending} file ({str(error).partition(chr(10))[0][:80]}), and a pickle is never opened"
        raise BadFile("damaged", f"{cause}. Write it again with numpy.save or numpy.savez.") from None


def _key(keys: list[str], decoding: Decoding) -> str:
    key = decoding.source.key
    if key is not None and key not in keys:
        raise BadFile("key", f"has no array `{key}`. {suggestion(key, keys)}")
    if key is not None or len(keys) == 1:
        return key or keys[0]
    if "pred" in keys and not decoding.labels.is_truth:
        return "pred"
    raise BadFile("key", f"holds the arrays {listed(keys) or '(none)'}. Name the one to read with `key`.")


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise BadFile("size", f"unpacks to {size:,} bytes, over the limit of {limits.FILE_BYTES:,}. Save ids instead.")


@lru_cache(maxsize=8192)
def _parse_header(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Parsing takes longer than reading a video's ids, and each video has the same header in every epoch."""
    return npy.read_array_header_1_0(io.BytesIO(header))


def _load(file: IO[bytes]) -> NDArray[Any]:
    if npy.read_magic(file) == (1, 0):
        length = file.read(2)
        shape, fortran_order, dtype = _parse_header(length + file.read(int.from_bytes(length, "little")))
    else:
        shape, fortran_order, dtype = npy.read_array_header_2_0(file)
    if dtype.hasobject:
        raise BadFile("pickle", "holds Python objects, as a pickle, which is never opened. Save an array of numbers.")
    if dtype.kind not in "biufUS":
        raise BadFile("array", f"holds values of type {dtype}. Save integer ids or floating-point scores.")
    if min(shape, default=1) < 1:
        raise empty_file()
    check_frames(max(shape, default=1))
    _check_size(size := math.prod(shape) * dtype.itemsize)
    array = np.frombuffer(file.read(size), dtype).reshape(shape, order="F" if fortran_order else "C")
    if file.read(1):  # reading to its end also makes zipfile test a member's checksum
        raise BadFile("array", "has more data after its array. Save one array in a file.")
    return array


def segments_of_array(array: NDArray[Any], decoding: Decoding) -> Segments:
    if decoding.source.columns:
        raise BadFile("array", "is an array, but `columns` is for text. Remove it, or save the table as CSV.")
    axes = sum(size > 1 for size in array.shape)
    if axes > 2:
        raise BadFile("shape", f"has the shape {array.shape}. Save ids (T,), or one stage's scores (C, T).")
    if axes == 2 or (decoding.source.class_axis is not None and array.ndim > 1):
        return _from_scores(array, decoding)
    return segments_of_runs(*runs_of(array.reshape(-1)), decoding.labels)


def segments_of_runs(run_values: NDArray[Any], ends: Ints, resolver: Labels) -> Segments:
    """From the name or id of each run."""
    values = run_values.tolist()
    numbers = {value: resolver.index(_label(value)) for value in dict.fromkeys(values)}
    labels = np.array([numbers[value] for value in values], np.int64)
    return Segments(labels, ends) if len(set(numbers.values())) == len(numbers) else from_runs(labels, ends)


def _label(value: float | str | bytes) -> str:
    if isinstance(value, str | bytes):
        try:
            name = (value if isinstance(value, str) else value.decode("utf-8-sig")).strip()
        except UnicodeDecodeError:
            raise BadFile("encoding", "holds names that are not UTF-8. Save them as text, or save ids.") from None
        if not name:
            raise BadFile("array", "holds an empty name. Give every frame a label.")
        return name
    if not float(value).is_integer():
        shown = "NaN" if math.isnan(value) else value
        raise BadFile("array", f"holds {shown}, which is not an id. Save whole ids (T,), or scores (C, T).")
    return str(int(value))


def _from_scores(array: NDArray[Any], decoding: Decoding) -> Segments:
    ids = decoding.labels.ids
    if array.dtype.kind in "US":
        raise BadFile("shape", f"holds text of shape {array.shape}. Save one name a frame.")
    if decoding.source.class_axis is None and _holds_intervals(array):
        remedy = "Save them as CSV, with `columns: [start, end, label]`. If they are scores, give `class_axis`."
        raise BadFile("shape", f"its rows {array.shape} look like intervals, which are not read from arrays. {remedy}")
    if ids is None:
        raise BadFile("shape", f"holds scores {array.shape}, but nothing says which class is which. Give a `mapping`.")
    classes = len(ids.names)
    axis = _class_axis(array.shape, classes, decoding.source.class_axis, ids.file)
    scores = np.moveaxis(array, axis, 0).reshape(classes, -1)
    highest = scores.max(axis=0)
    if array.dtype.kind == "f" and (broken := np.isnan(highest)).any():
        where = f"in {broken.sum():,} frames, from frame {broken.argmax():,}"
        raise BadFile("nan", f"its scores are NaN {where}. The model may have diverged: predict again.")
    warn_of_rankings(scores, decoding)
    best = scores.argmax(axis=0)
    first = best == 0
    if classes > 1 and (flat := (scores[:, first].min(axis=0) == highest[first]).sum()):
        decoding.warn("flat", f"in {flat:,} frames all classes score the same, and the first was taken. Is it padding?")
    columns, ends = runs_of(best)
    names = list(ids.names.values())
    return from_runs([decoding.labels.of_name(names[column]) for column in columns.tolist()], ends)


def _holds_intervals(array: NDArray[Any]) -> bool:
    """Rows of start, end and a whole id, in order of time."""
    if array.shape[1:] != (3,):
        return False
    starts, ends, ids = array.T
    is_in_order = starts[0] >= 0 and (starts[1:] > starts[:-1]).all() and (starts <= ends).all()
    return bool(is_in_order and ends[-1] > 1 and (ids == ids.round()).all())


def warn_of_rankings(scores: NDArray[Any], decoding: Decoding) -> None:
    """`scores` is (C, T). With two classes, an argsort cannot be told from one-hot rows."""
    ids = np.arange(len(scores))
    if len(ids) > 2 and (np.sort(scores[:, 0]) == ids).all() and (np.sort(scores, axis=0) == ids[:, None]).all():
        text = f"every frame holds each of 0 to {ids[-1]} once, as argsort or topk gives them, but was read as scores."
        decoding.warn("ranking", f"{text} If these are class ids in order, save only the best one of each frame.")


def _class_axis(shape: tuple[int, ...], classes: int, given: int | None, mapping: str) -> int:
    fitting = [axis for axis, size in enumerate(shape) if size == classes]
    if given is not None:
        fitting = [axis for axis in fitting if given in (axis, axis - len(shape))]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        axes = " or ".join(f"`class_axis: {axis}`" for axis in fitting)
        raise BadFile("shape", f"its scores {shape} have as many frames as classes. Say which is which: {axes}.")
    where = "no axis has" if given is None else f"`class_axis: {given}` does not have"
    remedy = "Give a model with other classes its own `mapping`."
    raise BadFile(
        "shape", f"its scores have the shape {shape}, and {where} the {classes} classes of {mapping}. {remedy}"
    )
