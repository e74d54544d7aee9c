"""Datasets and predictions in the layout of MS-TCN's repository."""

import os
import re
from dataclasses import replace
from pathlib import Path

from harness.config import bundled
from harness.config.dataset import Dataset, Lists, bundled_dataset
from harness.inputs.dataset.mapping import read_mapping
from harness.problems import BadFile, Log, nearest, quoted

DATA, RESULTS, SPLIT_FOLDER = "data", "results", "{dataset}/split_{split}"
_MAPPINGS = ("mapping.txt", "mapping.csv")  # the second is C2F-TCN's


def holds_labels(folder: Path) -> bool:
    return os.path.isdir(folder / "groundTruth") and os.path.isdir(folder / "splits")


def usual_dataset(name: str, folder: Path, log: Log) -> Dataset:
    """A bundled dataset, or else what its folder holds, with `background` as its background if it has that class."""
    mapping = next((file for file in _MAPPINGS if os.path.exists(folder / file)), None)
    root = None if folder.name == name else folder.as_posix()
    if name in bundled.names("dataset"):
        return replace(bundled_dataset(name), root=root)
    lists = [re.fullmatch(r"test\.split(\w+)\.bundle", file.name) for file in folder.glob("splits/*")]
    splits = sorted((found[1] for found in lists if found), key=lambda split: split.zfill(9))
    if not splits:
        close = nearest(name, [*bundled.names("dataset"), *(other.name for other in folder.parent.glob("*"))])
        remedy = f"Did you mean `{close[0]}`?" if close and close[0] != name else "Name another folder with --data."
        log.error(str(folder), f"should hold groundTruth/, mapping.txt and splits/test.split1.bundle. {remedy}")
    files: Lists = {split: f"splits/test.split{split}.bundle" for split in splits}
    dataset = Dataset(name, title=name, root=root, splits=files)
    if not splits or mapping is None:
        return dataset
    classes: list[str] = []
    try:
        classes += read_mapping(folder / mapping, names_may_repeat=False).names.values()
    except BadFile as fault:
        log.bad_file(folder / mapping, fault)
    if "background" not in classes and (close := nearest("background", classes, cutoff=0.85)):
        log.warn(str(folder / mapping), f"{quoted(close[0])} is scored as an action: only `background` is not.")
    return replace(dataset, mapping=mapping, background=("background",) if "background" in classes else ())
