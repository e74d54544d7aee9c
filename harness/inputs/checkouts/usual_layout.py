"""Datasets in the two usual layouts: MS-TCN's, and DeST's for skeleton data."""

import os
import re
from dataclasses import replace
from pathlib import Path

from harness.config import bundled
from harness.config.checkout_lists import LISTS, in_checkout, with_lists_found
from harness.config.dataset import Dataset, ListFiles, bundled_dataset
from harness.config.fetchable import FETCHABLE
from harness.config.layout import Layout
from harness.config.source import Source
from harness.errors import BadFile, Log
from harness.inputs.dataset.mapping import mapping_file, read_mapping
from harness.wording import nearest, quoted

DATA, RESULTS, SPLIT_FOLDER = "data", "results", "{dataset}/split_{split}"
_SKELETON_TRUTH = Source("gt_arr/{video}.npy", labels="ids")


def holds_labels(folder: Path) -> bool:
    """ASRF makes a gt_arr/ for its datasets too, but theirs is only a copy of groundTruth/."""
    return _has_text_labels(folder) or (os.path.isdir(folder / "gt_arr") and folder.name not in FETCHABLE)


def _has_text_labels(folder: Path) -> bool:
    return os.path.isdir(folder / "groundTruth") and os.path.isdir(folder / "splits")


def dataset_name(folder_name: str) -> str:
    """The bundled skeleton datasets' folders have capitals that their names lack, as MCFS-22 has."""
    name = folder_name.lower()
    return name if name in bundled.names("dataset") and is_skeleton(bundled_dataset(name)) else folder_name


def is_skeleton(dataset: Dataset) -> bool:
    return dataset.ground_truth == _SKELETON_TRUTH


def bundled_original(dataset: Dataset) -> Dataset | None:
    """The bundled dataset of which this is a copy, perhaps in another place."""
    original = bundled_dataset(dataset.name) if dataset.name in bundled.names("dataset") else None
    return original if original and original.ground_truth == dataset.ground_truth else None


def usual_dataset(name: str, folder: Path, checkout_folder: Path, log: Log) -> Dataset:
    """A bundled dataset, or else what its folder holds, with `background` as its background if it has that class."""
    known = dataset_name(name)
    dataset = bundled_dataset(known) if known in bundled.names("dataset") else None
    if dataset is None or (is_skeleton(dataset) and _has_text_labels(folder) and not os.path.isdir(folder / "gt_arr")):
        dataset = _own_dataset(name, folder, checkout_folder, log)
    root = None if folder.name == (dataset.folder or dataset.name) else folder.as_posix()
    return with_lists_found(replace(dataset, root=root), folder, checkout_folder, log)


def _own_dataset(name: str, folder: Path, checkout_folder: Path, log: Log) -> Dataset:
    lists = in_checkout(LISTS + folder.name, folder, checkout_folder) or LISTS + folder.name
    dataset = Dataset(name, title=name)
    if splits := _splits_in(folder / "splits", r"test\.split(\w+)\.bundle"):
        dataset = replace(dataset, splits={split: f"splits/test.split{split}.bundle" for split in splits})
    elif splits := _splits_in(folder / lists, r"test(\w+)\.csv"):
        files = {split: Layout(f"{lists}/test{split}.csv", columns={"video": ("label",)}) for split in splits}
        dataset = replace(
            dataset, ground_truth=_SKELETON_TRUTH, splits={split: ListFiles((file,)) for split, file in files.items()}
        )
    elif os.path.isdir(folder / "gt_arr") and not _has_text_labels(folder):
        log.error(str(folder), f"has no test lists. Put them in the checkout, as csv/{folder.name}/test1.csv.")
    else:
        close = nearest(name, [*bundled.names("dataset"), *(other.name for other in folder.parent.glob("*"))])
        remedy = f"Did you mean `{close[0]}`?" if close and close[0] != name else "Name another folder with --data."
        log.error(str(folder), f"should hold groundTruth/, mapping.txt and splits/test.split1.bundle. {remedy}")
    if not splits or (mapping := mapping_in(folder)) is None:
        return dataset
    classes = classes_in(mapping, log)
    if "background" not in classes and (close := nearest("background", classes, cutoff=0.85)):
        log.warn(str(mapping), f"{quoted(close[0])} is scored as an action: only `background` is not.")
    return replace(dataset, mapping=mapping.name, background=("background",) if "background" in classes else ())


def _splits_in(folder: Path, file_name: str) -> list[str]:
    matches = (re.fullmatch(file_name, file.name) for file in folder.glob("*"))
    return sorted((match[1] for match in matches if match), key=lambda split: split.zfill(9))


def mapping_in(folder: Path) -> Path | None:
    return file if os.path.exists(file := mapping_file(folder, "mapping.txt")) else None


def classes_in(mapping: Path, log: Log) -> list[str]:
    try:
        return list(read_mapping(mapping, names_may_repeat=False).names.values())
    except BadFile as fault:
        log.bad_file(mapping, fault)
        return []
