"""A pack: one model's predicted segments, as they are stored. docs/packs.md describes the format."""

import os
import re
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from harness import limits
from harness.config.model import RULES
from harness.errors import BadFile
from harness.files import open_binary, read_text
from harness.results.adjustments import Kind
from harness.scoring.selection import BEST_RULES
from harness.version import __version__

FORMAT = 1
ENDING = ".pack.json"
_PACK_START = re.compile(rb'"clusters"\s*:\s*(?:true|false)\s*,\s*"datasets"\s*:\s*\{')

Name = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f]+\Z", max_length=1000)]
Whole = Annotated[int, Meta(ge=0, le=2**53)]
Positive = Annotated[int, Meta(ge=1, le=2**31)]


class PackedAdjustment(Struct):
    kind: Kind
    frames: Whole
    setting: Annotated[str, Meta(max_length=1000)]
    videos: Whole


class PackedSplit(Struct):
    truth: Name  # the digest of this split's true labels and videos
    epoch: Whole | None
    views: list[Name] | None  # each <video>/<view>; otherwise the videos are the truth's, in the order of their names
    adjustments: list[PackedAdjustment]
    sizes: list[Positive]  # each video's number of segments
    labels: list[Whole]  # indices in `classes`
    ends: list[Positive]  # exclusive, from the start of each video


class PackedSeed(Struct):
    seed: Name | None
    gain: dict[Name, Annotated[float, Meta(ge=-1000, le=1000)] | None] | None
    splits: Annotated[dict[Name, PackedSplit], Meta(min_length=1)]


class PackedDataset(Struct):
    select: Name
    selected_under: Name  # a protocol
    validated_on_test: bool
    classes: list[Name]
    seeds: Annotated[list[PackedSeed], Meta(min_length=1)]


class Pack(Struct):
    format: int
    version: Name
    model: Name
    clusters: bool  # whether `classes` are clusters' ids
    datasets: Annotated[dict[Name, PackedDataset], Meta(min_length=1)]


class _Header(msgspec.Struct):
    format: int


def is_pack_file(path: str | os.PathLike[str]) -> bool:
    """Recognise a pack by its name, or else by its first bytes: a browser may save one as `x.pack (1).json`."""
    if os.fspath(path).lower().endswith(ENDING):
        return True
    if not os.path.isfile(path):
        return False
    try:
        with open_binary(path) as file:
            return _PACK_START.search(file.read(8192)) is not None
    except OSError:  # whatever reads it next says why
        return False


def read_pack(path: str | os.PathLike[str]) -> Pack:
    text = read_text(path, limits.PACK_BYTES)
    try:
        if (found := msgspec.json.decode(text, type=_Header).format) > FORMAT:
            remedy = f"tas-harness {__version__} reads format {FORMAT}: upgrade it."
            raise BadFile("pack", f"is a pack of format {found}, from a later release. {remedy}")
        if found != FORMAT:
            raise damaged(f"there is no format {found}")
        return msgspec.json.decode(text, type=Pack)
    except (msgspec.DecodeError, RecursionError) as error:
        raise damaged(str(error)[:200]) from None


def damaged(cause: str) -> BadFile:
    return BadFile("pack", f"is not a whole pack ({cause}). Get it again, or make it anew with `tas-harness pack`.")


def check_seeds(packed: PackedDataset) -> None:
    """Refuse a dataset whose seeds, epochs and gains contradict each other."""
    seeds, select = packed.seeds, packed.select
    names = [seed.seed for seed in seeds]
    if len(set(names)) < len(names) or (None in names and len(names) > 1):
        raise damaged("its seeds lack names of their own")
    if any(seed.splits.keys() != seeds[0].splits.keys() for seed in seeds):
        raise damaged("its seeds have different splits")
    has_epochs = {split.epoch is not None for seed in seeds for split in seed.splits.values()}
    gains = {tuple(seed.gain or ()) for seed in seeds}
    is_rule = select in RULES or select.isdecimal()
    if not is_rule or len(has_epochs) > 1 or len(gains) > 1 or (select != "last" and has_epochs != {True}):
        raise damaged("its `select`, epochs and gains do not fit each other")
    if gains != {()} and select not in BEST_RULES:
        raise damaged("it has a gain, but chose no epoch")
