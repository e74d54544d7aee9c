"""What a checkout's own evaluator would score, as a benchmark."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, Expected, bundled_dataset
from harness.config.model import Entry, Model
from harness.config.protocol import load_protocol
from harness.config.source import PLACEHOLDER
from harness.errors import InputError, Log
from harness.inputs.checkouts.known import Checkout, further_metrics
from harness.inputs.checkouts.saved import SavedModel, found_at, layouts_of, saved_by
from harness.inputs.checkouts.usual_layout import DATA, RESULTS, SPLIT_FOLDER, dataset_name, holds_labels, usual_dataset
from harness.inputs.dataset.truth import Truth
from harness.inputs.dataset.truth_files import read_truth
from harness.wording import command_line, listed, quoted, suggestion

_USUAL = SavedModel(Path(), Model(f"{RESULTS}/{SPLIT_FOLDER}"), RESULTS)


def stand_in(
    checkout: Checkout | None, name: str, split: str, data: str | None, results: str | None, protocol: str, log: Log
) -> tuple[Benchmark, Truth | None]:
    """`data` and `results` are the folders that the user named. Whatever is not found is left for scoring to report."""
    labels = _labels_folder(checkout, name, data)
    dataset = _on_split(usual_dataset(name, labels, Path(), log), split, log)
    chosen = load_protocol(protocol, Path(), "--protocol", log)
    log.raise_problems()
    folder = None if results is None else Path(results).expanduser()
    truth = read_truth(dataset, labels, log.about(f"dataset {dataset.name}"))
    found = _saved(checkout, truth, labels, folder) if truth else []
    models = _to_score(found, checkout, dataset) if found else [_expected(checkout, dataset.name, labels, folder)]
    entries = [
        Entry(
            each.name,
            dataset.name,
            replace(each.model, title=each.path, splits=dataset.split_names, reproduces=None),
            each.start,
        )
        for each in models
    ]
    benchmark = Benchmark([dataset], entries, chosen, data=labels.parent)
    return replace(benchmark, settings=replace(benchmark.settings, metrics=further_metrics(checkout, chosen))), truth


def _labels_folder(checkout: Checkout | None, name: str, data: str | None) -> Path:
    known = dataset_name(name)
    names = [bundled_dataset(known).folder or name, name] if known in bundled.names("dataset") else [name]
    if data is not None:
        parents = [Path(data).expanduser()]
    else:
        parents = [Path(DATA)] if checkout is None else [checkout.data, Path(DATA)]
    places = [parent / each for parent in parents for each in names]
    if data is not None and holds_labels(parents[0]):
        places.append(parents[0])
    return next(filter(os.path.isdir, places), places[0])


def _on_split(dataset: Dataset, split: str, log: Log) -> Dataset:
    if split == "0" and split in dataset.splits:
        log.warn("--split", "0 means the mean over all splits, although this dataset has a split 0.")
    if split in dataset.splits and split != "0":
        if len(dataset.splits) == 1:
            return dataset
        return replace(dataset, splits={split: dataset.splits[split]}, expect=Expected())
    if split not in ("0", "all") and dataset.splits:
        remedy = suggestion(split, [*dataset.splits, "all"])
        log.error("--split", f"{dataset.name} has no split {quoted(split)}. {remedy}")
    return dataset


def _saved(checkout: Checkout | None, truth: Truth, labels: Path, given: Path | None) -> list[SavedModel]:
    """MS-TCN's layout serves in any checkout. A given folder may be any of those along the checkout's own path."""
    if given is None:
        return (saved_by(checkout, truth, labels) if checkout else []) or found_at(_USUAL, truth)
    if found := found_at(SavedModel(given, Model(SPLIT_FOLDER), str(given)), truth):
        return found
    layouts = layouts_of(checkout, truth.dataset.name) if checkout else [_USUAL]
    for depth in range(max(len(PurePosixPath(layout.model.path).parts) for layout in layouts) + 1):
        tails: dict[str, SavedModel] = {}
        for tail in (_tail(layout, depth, given) for layout in layouts):
            # Where two layouts end alike, nothing tells which of them the folder is.
            tails[tail.path] = replace(tail, name=str(given)) if tail.path in tails else tail
        if found := [each for tail in tails.values() for each in found_at(tail, truth)]:
            return found
    return []


def _tail(layout: SavedModel, depth: int, given: Path) -> SavedModel:
    """The layout, with the given folder in place of its first `depth` folders."""
    path = "/".join(PurePosixPath(layout.model.path).parts[depth:]) or "."
    return replace(layout, start=given, model=replace(layout.model, path=path))


def _expected(checkout: Checkout | None, name: str, labels: Path, given: Path | None) -> SavedModel:
    """Where predictions should have been. A given folder stands for those that begin the path, up to a placeholder."""
    layout = layouts_of(checkout, name)[0] if checkout else _USUAL
    if given is None:
        return replace(layout, start=labels) if checkout and checkout.method.saves_beside_labels else layout
    parts = PurePosixPath(layout.model.path).parts
    return _tail(layout, next(depth for depth, part in enumerate(parts) if PLACEHOLDER.search(part)), given)


def _to_score(found: Sequence[SavedModel], checkout: Checkout | None, dataset: Dataset) -> Sequence[SavedModel]:
    """The folders that one run writes are all scored, the paper's first. Among several runs, the user must choose."""
    if len(found) == 1:
        return found
    names = [each.name for each in found]
    if checkout and len(set(names)) == len(names) and set(names) <= checkout.models_on(dataset.name).keys():
        complete = [each for each in found if each.complete == set(dataset.split_names)]
        return sorted(complete, key=lambda each: not each.model.reproduces) or found
    folders = [each.first_folder(dataset.name) for each in found]
    text = f"{len(found)} models have predictions of {dataset.name} here: {listed(folders, 10)}."
    if len(dataset.split_names) == 1:
        remedy = f"Choose one, as with --result_dir {command_line(folders[:1])}, or score them all:"
    else:
        remedy = "Choose one with --result_dir and --split, or score them all:"
    raise InputError(f"{text} {remedy} `tas-harness init` writes their benchmark file.")
