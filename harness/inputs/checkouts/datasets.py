"""A dataset's folder that comes without a dataset file: the keys that such a file would have, and its truth."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, Expected, ListFiles, bundled_dataset, dataset_from
from harness.config.python_values import section_of
from harness.config.source import fill
from harness.errors import BadFile, Log
from harness.files import read_text
from harness.inputs.checkouts import Checkout, Keys, LabelLayout, catalogue
from harness.inputs.dataset.mapping import mapping_file
from harness.inputs.dataset.truth import Truth
from harness.inputs.dataset.truth_files import read_truth
from harness.inputs.locate.patterns import Scan, natural_order, parts_of
from harness.inputs.roles import bare_spelling
from harness.wording import command_line, nearest, quoted, suggestion

BACKGROUND = "background"  # the one class that MS-TCN's evaluator drops
NO_BACKGROUND = "none"
_TO_CHECKOUT = "../../"  # from <checkout>/dataset/<the dataset's folder>


@dataclass(frozen=True)
class FoundDataset:
    folder: Path
    keys: Keys
    truth: Truth

    @property
    def name(self) -> str:
        return self.truth.dataset.name

    def has_class(self, name: str) -> bool:
        """Tell whether the mapping or a video has it. `Truth.classes` also has those that only a key names."""
        return name in self.truth.classes[: self.truth.size.classes]

    def mapping_holds(self, mark: str) -> bool:
        try:
            return mark in read_text(mapping_file(self.folder, "mapping.txt"))
        except BadFile:
            return False


def holds_labels(folder: Path, checkout: Checkout) -> bool:
    return _layout_of(folder, checkout) is not None


def usual_contents(checkout: Checkout) -> str:
    """Say what a dataset's folder should hold in this checkout."""
    truth = bundled_dataset(checkout.benchmark["datasets"][0]).ground_truth.path
    layout = next(layout for layout in catalogue().labels if layout.ground_truth["path"] == truth)
    return f"{truth}, mapping.txt and {layout.split['path']}"


def labels_folder(name: str, data: str | None, checkout: Checkout) -> Path:
    """Find the folder of the dataset of this name. `data` may be that folder, or the one above it."""
    parents = checkout.data_folders if data is None else [Path(data).expanduser()]
    original = _bundled(name)
    folder_names = [original.folder, name] if original and original.folder else [name]
    places = [parent / folder_name for parent in parents for folder_name in folder_names]
    if data is not None and holds_labels(parents[0], checkout):
        places.append(parents[0])
    return next(filter(os.path.isdir, places), places[0])


def dataset_keys(name: str, folder: Path, checkout: Checkout, log: Log) -> Keys | None:
    """Return the keys of a dataset file for this folder. For a bundled dataset, they say only what differs."""
    original, layout = _bundled(name), _layout_of(folder, checkout)
    has_mapping = os.path.lexists(mapping := mapping_file(folder, "mapping.txt"))
    if original and (layout is None or os.path.isdir(folder / parts_of(original.ground_truth.path)[0])):
        keys: Keys = {"extends": original.name}
        if layout and layout.ground_truth["path"] == original.ground_truth.path:
            if not has_mapping and original.ground_truth.labels != "ids":  # names need none
                keys["mapping"] = None
            if _lists_path(layout, folder, checkout) != fill(layout.split["path"], {"dataset": folder.name}):
                keys["splits"] = _lists(layout, list(original.splits), folder, checkout)
        return keys
    if layout is None:
        log.error(str(folder), f"should hold {usual_contents(checkout)}. Correct --dataset, or give --data.")
        return None
    return {
        "name": name,
        "ground_truth": layout.ground_truth,
        "mapping": mapping.name if has_mapping else None,
        "background": [BACKGROUND],
        "optional_classes": [BACKGROUND],
        "splits": _lists(layout, _splits_on_disk(layout, folder, checkout), folder, checkout),
    }


def with_background(keys: Keys, names: Sequence[str]) -> Keys:
    """Put the classes that --background names in place of the dataset's own."""
    if list(names) == [NO_BACKGROUND]:
        return keys | {"background": [], "padding": []}
    return keys | {"background": list(names)} if names else keys


def read_dataset(keys: Keys, folder: Path, checkout: Checkout, log: Log, split: str = "all") -> FoundDataset | None:
    """Read the truth of one split, or of all."""
    dataset = dataset_from(section_of(keys, str(folder)), "", log)
    if dataset is None:
        return None
    root = None if folder.name == (dataset.folder or dataset.name) else folder.as_posix()
    dataset = _on_split(_with_lists_found(replace(dataset, root=root), folder, checkout.folder, log), split, log)
    truth = None if log.failed else read_truth(dataset, folder, log.about(f"dataset {dataset.name}"))
    return FoundDataset(folder, keys, truth) if truth else None


def ask_about_background(dataset: FoundDataset, log: Log) -> None:
    """Refuse a class that only looks like the default background. A fork's evaluator may drop it, or may not."""
    if "extends" in dataset.keys:
        return
    others = [name for name in dataset.truth.classes if name != BACKGROUND]
    alike = [name for name in others if bare_spelling(name) in (BACKGROUND, "bg")]
    if not dataset.has_class(BACKGROUND):
        alike += nearest(BACKGROUND, others, cutoff=0.85)
    if alike:
        dropping = command_line(["--background", alike[0]])
        keeping = f"--background {BACKGROUND if dataset.has_class(BACKGROUND) else NO_BACKGROUND}"
        remedy = f"To leave it out of Edit and F1, add {dropping}. To score it as an action, add {keeping}."
        log.error(str(dataset.folder), f"is the class {quoted(alike[0])} the background? {remedy}")


def with_checkout_lists(benchmark: Benchmark, log: Log) -> Benchmark:
    """Find the skeleton datasets' test lists, which lie in a method's checkout and not with the labels."""
    datasets = [
        _with_lists_found(dataset, benchmark.labels_folder(dataset), benchmark.root, log)
        for dataset in benchmark.datasets
    ]
    log.raise_problems()
    return replace(benchmark, datasets=datasets)


def _with_lists_found(dataset: Dataset, labels: Path, checkout: Path, log: Log) -> Dataset:
    splits = dict(dataset.splits)
    for split, listing in dataset.splits.items():
        match listing:
            case ListFiles([file]) if file.path.startswith(f"{_TO_CHECKOUT}csv/"):
                if path := _in_checkout(file.path, labels, checkout):
                    splits[split] = ListFiles((replace(file, path=path),))
                elif os.path.isdir(labels) and dataset.name in bundled.names("dataset"):
                    text = f"the test lists of {dataset.name} come with DeST's repository, and not with the labels."
                    remedy = f"Work in a checkout of DeST or LaDy, or copy its folder csv into {checkout.absolute()}."
                    log.error("", f"{text} {remedy}")
    return replace(dataset, splits=splits)


def _in_checkout(path: str, labels: Path, checkout: Path) -> str | None:
    """Find a path from the labels. Where they are behind a link or on another disk, `..` leads elsewhere."""
    if os.path.exists(labels / path):
        return path
    others = map(os.path.abspath, [labels / path, checkout / path.removeprefix(_TO_CHECKOUT)])
    return next(filter(os.path.exists, others), None)


def _bundled(name: str) -> Dataset | None:
    """Return the bundled dataset of this name, or whose folder has this name, as MCFS-22 is that of mcfs-22."""
    original = bundled_dataset(name.lower()) if name.lower() in bundled.names("dataset") else None
    return original if original and (name == original.name or original.ground_truth.labels == "ids") else None


def _on_split(dataset: Dataset, split: str, log: Log) -> Dataset:
    """Keep only one split. As in ASFormer's evaluator, 0 stands for all, unless a split has that number."""
    if split in dataset.splits and len(dataset.splits) > 1:
        return replace(dataset, splits={split: dataset.splits[split]}, expect=Expected())
    if dataset.splits and split not in ("0", "all", *dataset.splits):
        remedy = suggestion(split, [*dataset.splits, "all"])
        log.error("--split", f"{dataset.name} has no split {quoted(split)}. {remedy}")
    return dataset


def _layout_of(folder: Path, checkout: Checkout) -> LabelLayout | None:
    for layout in catalogue().labels:
        has_truth = os.path.isdir(folder / parts_of(layout.ground_truth["path"])[0])
        if has_truth and _splits_on_disk(layout, folder, checkout):
            return layout
    return None


def _lists_path(layout: LabelLayout, folder: Path, checkout: Checkout) -> str:
    """Return the path of the split lists, with {split} in it, from the dataset's folder."""
    lists_folder, _, file = fill(layout.split["path"], {"dataset": folder.name}).rpartition("/")
    return f"{_in_checkout(lists_folder, folder, checkout.folder) or lists_folder}/{file}"


def _splits_on_disk(layout: LabelLayout, folder: Path, checkout: Checkout) -> list[str]:
    lists = Scan({"split": r"\w+"}).matches(str(folder), parts_of(_lists_path(layout, folder, checkout)), {})
    return sorted((match.values["split"] for match in lists), key=natural_order)


def _lists(layout: LabelLayout, splits: Sequence[str], folder: Path, checkout: Checkout) -> Keys:
    paths = {split: fill(_lists_path(layout, folder, checkout), {"split": split}) for split in splits}
    return {split: layout.split | {"path": path} if len(layout.split) > 1 else path for split, path in paths.items()}
