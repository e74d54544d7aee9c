"""What a checkout's own evaluator would score, as a benchmark."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.checkouts.known import Checkout
from harness.checkouts.saved import Found, found_at, layouts_of, saved_by
from harness.checkouts.usual_layout import DATA, RESULTS, SPLIT_FOLDER, holds_labels, usual_dataset
from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, Expected
from harness.config.model import Entry, Model
from harness.config.protocol import load_protocol
from harness.config.source import PLACEHOLDER
from harness.inputs.dataset.truth import Truth
from harness.inputs.dataset.truth_files import read_truth
from harness.problems import InputError, Log, command_line, listed, quoted, suggestion


def stand_in(
    checkout: Checkout | None, name: str, split: str, data: str | None, results: str | None, protocol: str, log: Log
) -> Benchmark:
    """`data` and `results` are the folders that the user named. Whatever is not found is left for scoring to report."""
    labels = _labels_folder(checkout, name, data)
    dataset = _on_split(usual_dataset(name, labels, log), split, log)
    chosen = load_protocol(protocol, Path(), "--protocol", log)
    log.raise_problems()
    folder = None if results is None else Path(results).expanduser()
    truth = read_truth(dataset, labels, Log())
    found = _saved(checkout, truth, labels, folder) if truth else []
    own = _only(found, dataset) if found else _expected(checkout, name, labels, folder)
    model = replace(own.model, title=own.path, splits=dataset.split_names)
    entry = Entry(own.variant or results or (checkout.method.name if checkout else RESULTS), name, model, own.start)
    return Benchmark([dataset], [entry], chosen, data=labels.parent)


def _labels_folder(checkout: Checkout | None, name: str, data: str | None) -> Path:
    if data is not None:
        given = Path(data).expanduser()
        return given if holds_labels(given) and not os.path.isdir(given / name) else given / name
    places = [Path(DATA, name)] if checkout is None else [checkout.data / name, Path(DATA, name)]
    return next(filter(os.path.isdir, places), places[0])


def _on_split(dataset: Dataset, split: str, log: Log) -> Dataset:
    if split == "0" and split in dataset.splits:
        log.warn("--split", "0 means the mean over all splits, although this dataset has a split 0.")
    if split in dataset.splits and split != "0":
        return replace(dataset, splits={split: dataset.splits[split]}, expect=Expected())
    if split not in ("0", "all") and dataset.splits:
        remedy = suggestion(split, [*dataset.splits, "all"])
        log.error("--split", f"{dataset.name} has no split {quoted(split)}. {remedy}")
    return dataset


def _saved(checkout: Checkout | None, truth: Truth, labels: Path, given: Path | None) -> list[Found]:
    """MS-TCN's layout serves in any checkout. A given folder may be any of those along the checkout's own path."""
    usual = Model(f"{RESULTS}/{SPLIT_FOLDER}")
    if given is None:
        return (saved_by(checkout, truth, labels) if checkout else []) or found_at(Path(), usual, truth)
    own = layouts_of(checkout, truth.dataset.name) if checkout else []
    tails = [Model(SPLIT_FOLDER), *(tail for model in own or [usual] for tail in _tails(model))]
    return next(filter(None, (found_at(given, tail, truth) for tail in tails)), [])


def _tails(model: Model) -> list[Model]:
    parts = PurePosixPath(model.path).parts
    return [replace(model, path="/".join(parts[first:]) or ".") for first in range(len(parts) + 1)]


def _expected(checkout: Checkout | None, name: str, labels: Path, given: Path | None) -> Found:
    """Where predictions should have been. A given folder stands for those that begin the path, up to a placeholder."""
    model = layouts_of(checkout, name)[0] if checkout else Model(f"{RESULTS}/{SPLIT_FOLDER}")
    if given is None:
        return Found(labels if checkout and checkout.method.saves_beside_labels else Path(), model)
    return Found(given, next(tail for tail in _tails(model) if PLACEHOLDER.search(tail.path.partition("/")[0])))


def _only(found: Sequence[Found], dataset: Dataset) -> Found:
    if len(found) == 1:
        return found[0]
    folders = [each.folder(dataset.name, min(each.whole | each.broken)) for each in found]
    text = f"{len(found)} models have predictions of {dataset.name} here: {listed(folders, 10)}."
    if len(dataset.split_names) == 1:
        remedy = f"Choose one, as with --result_dir {command_line(folders[:1])}, or score them all:"
    else:
        remedy = "Choose one with --result_dir and --split, or score them all:"
    raise InputError(f"{text} {remedy} `tas-harness init` writes their benchmark file.")
