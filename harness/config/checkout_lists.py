"""The skeleton datasets' test lists, which lie in a method's checkout and not in the dataset's folder."""

import os
from dataclasses import replace
from pathlib import Path

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, ListFiles, Listing
from harness.errors import Log

_UP = "../../"  # from <checkout>/dataset/<the dataset's folder>
LISTS = f"{_UP}csv/"


def with_checkout_lists(benchmark: Benchmark, log: Log) -> Benchmark:
    labels, root = benchmark.labels_folder, benchmark.root
    datasets = [with_lists_found(each, labels(each), root, log) for each in benchmark.datasets]
    log.raise_problems()
    return replace(benchmark, datasets=datasets)


def with_lists_found(dataset: Dataset, labels: Path, root: Path, log: Log) -> Dataset:
    def found(listing: Listing) -> Listing:
        if not isinstance(listing, ListFiles) or len(listing.files) != 1 or not listing.files[0].path.startswith(LISTS):
            return listing
        (file,) = listing.files
        if path := in_checkout(file.path, labels, root):
            return ListFiles((replace(file, path=path),))
        if os.path.isdir(labels) and dataset.name in bundled.names("dataset"):
            text = f"the test lists of {dataset.name} come with DeST's repository, and not with the labels."
            remedy = f"Work in a checkout of DeST or LaDy, or copy its folder csv into {root.absolute()}."
            log.error(str(root / file.path.removeprefix(_UP)), f"there is no such file: {text} {remedy}", "lists")
        return listing

    return replace(dataset, splits={split: found(listing) for split, listing in dataset.splits.items()})


def in_checkout(path: str, labels: Path, root: Path) -> str | None:
    """Where the labels are behind a link, or on another disk, `..` does not lead back to the checkout."""
    if os.path.exists(labels / path):
        return path
    return next(filter(os.path.exists, map(os.path.abspath, [labels / path, root / path.removeprefix(_UP)])), None)
