"""The skeleton datasets' test lists, which lie in a method's checkout and not in the dataset's folder."""

import os
from dataclasses import replace
from pathlib import Path

from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, ListFiles, Listing

LISTS = "../../csv"  # from <checkout>/dataset/<the dataset's folder>


def with_checkout_lists(benchmark: Benchmark) -> Benchmark:
    datasets = [with_lists_found(each, benchmark.labels_folder(each), benchmark.root) for each in benchmark.datasets]
    return replace(benchmark, datasets=datasets)


def lists_folder(labels: Path, root: Path) -> str:
    """Where the labels are behind a link, or on another disk, `..` does not lead back to the checkout."""
    places = [os.path.abspath(labels / LISTS), os.path.abspath(root / "csv")]
    return LISTS if os.path.isdir(labels / LISTS) else next(filter(os.path.isdir, places), LISTS)


def with_lists_found(dataset: Dataset, labels: Path, root: Path) -> Dataset:
    def found(listing: Listing) -> Listing:
        if not isinstance(listing, ListFiles) or not all(each.path.startswith(f"{LISTS}/") for each in listing.files):
            return listing
        folder = lists_folder(labels, root)
        return ListFiles(tuple(replace(each, path=folder + each.path.removeprefix(LISTS)) for each in listing.files))

    return replace(dataset, splits={split: found(listing) for split, listing in dataset.splits.items()})
