"""Finding the datasets and the models' predictions that a folder holds."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.config.dataset import Dataset
from harness.config.model import Model
from harness.config.source import fill
from harness.errors import InputError, Log
from harness.inputs.checkouts.known import Checkout, recognise
from harness.inputs.checkouts.saved import SavedModel, saved_by
from harness.inputs.checkouts.usual_layout import DATA, classes_in, holds_labels, is_skeleton, mapping_in, usual_dataset
from harness.inputs.dataset.truth import Truth
from harness.inputs.dataset.truth_files import read_truth
from harness.inputs.formats import FOLDER_ENDINGS
from harness.wording import listed

_NOT_ENTERED = {"features", "groundTruth", "gt_arr", "splits", "site-packages", "node_modules", "__pycache__"}
_SPLIT = re.compile(r"(split[-_]?)(\w+)")
_DIFFACT = re.compile(r"(.+)-Trained-S(\d+)")
_SWEEP = re.compile(r"(?<![A-Za-z])((seed|epoch)[-_]?)\d+")

Folder = tuple[Path, set[str]]  # with the names of its files
Models = dict[tuple[str, ...], dict[str, SavedModel]]  # by the folders that tell a model apart, then by dataset


@dataclass(frozen=True)
class Survey:
    checkout: Checkout | None  # what the folder itself is
    warnings: list[str]  # of the checkouts that it is or holds
    data: Path
    datasets: dict[str, Dataset]
    models: Models


def survey(top: Path, given_data: Path | None, log: Log) -> Survey:
    if not top.is_dir():
        raise InputError(f"{top}: there is no such folder. Give the one that holds the labels and the predictions.")
    folders = list(_walk(top))
    checkouts = {folder: known for folder, _ in folders if (known := recognise(folder, log))}
    own = checkouts.get(top)
    labelled = _labelled(top, folders, own, given_data, log)
    truths = {truth.dataset.name: truth for folder in labelled if (truth := _truth_in(folder, top, own, log))}

    data = labelled[0].parent
    models, taken = _in_usual_layouts(top, folders, truths)
    for checkout in checkouts.values():
        for name, truth in truths.items():
            labels = Path(truth.dataset.root or data / (truth.dataset.folder or name))
            for found in saved_by(checkout, truth, labels):
                if found.first_folder(name) not in taken:
                    key = (*checkout.folder.relative_to(top).parts, found.name)
                    while name in models.setdefault(key, {}):  # two of its paths give one name
                        key += ("",)
                    models[key][name] = found
    warnings = list(dict.fromkeys(each.warning for each in checkouts.values() if each.warning))
    return Survey(own, warnings, data, {name: truth.dataset for name, truth in truths.items()}, models)


def _labelled(top: Path, folders: Sequence[Folder], own: Checkout | None, given: Path | None, log: Log) -> list[Path]:
    """The datasets' folders, which lie side by side."""
    if given is not None:
        if found := [given] if holds_labels(given) else sorted(filter(holds_labels, given.glob("*"))):
            return found
        raise InputError(f"--data: {given} holds no dataset's folder, with {_label_files(own)}. Give one that does.")
    within = [folder for folder, _ in folders if holds_labels(folder)]
    chosen = sorted(filter(holds_labels, own.data.glob("*"))) if own else []
    if within and not chosen:
        data = min(within, key=lambda folder: (len(folder.parts), folder.parent.name != DATA)).parent
        chosen = [folder for folder in within if folder.parent == data]
    if not chosen:
        fetch = "" if _is_for_skeletons(own) else ", or get one with `tas-harness fetch gtea`"
        raise InputError(
            f"{top}: no labels were found. They should lie in {own.data if own else DATA}/<dataset>/, as "
            f"{_label_files(own)}: name your copy with --data{fetch}. "
            + ((own and own.method.on_labels) or "Other layouts need a dataset file of their own.")
        )
    if others := sorted({str(folder.parent) for folder in within} - {str(chosen[0].parent)}):
        log.warn(str(chosen[0].parent), f"these labels were taken, not those in {listed(others)}.")
    return chosen


def _is_for_skeletons(checkout: Checkout | None) -> bool:
    return checkout is not None and is_skeleton(checkout.benchmark.datasets[0])


def _label_files(checkout: Checkout | None) -> str:
    return "gt_arr/ and mapping.txt" if _is_for_skeletons(checkout) else "groundTruth/, splits/ and mapping.txt"


def _truth_in(folder: Path, top: Path, checkout: Checkout | None, log: Log) -> Truth | None:
    own = Log()
    name = folder.name or folder.absolute().name
    if checkout and checkout.method.saves_beside_labels:
        name = _name_beside_predictions(name, folder, checkout, own)
    dataset = usual_dataset(name, folder, top, own)
    log.warnings.absorb(own.warnings)
    truth = None if own.failed else read_truth(dataset, folder, own)
    if own.failed:
        log.warn(f"dataset {name} was left out", own.problems.lines()[0])
        return None
    return truth


def _name_beside_predictions(folder_name: str, folder: Path, checkout: Checkout, log: Log) -> str:
    """Such a folder may have any name. The predictions' path may tell the dataset, or else its classes and splits."""
    known = {dataset.name: dataset for dataset in checkout.benchmark.datasets}
    for name in [*known, folder_name]:
        paths = [model.path for model in checkout.models_on(name).values() if "{dataset}" in model.path]
        if any(
            any(folder.glob(fill(path, {"dataset": glob.escape(name), "split": "*", "video": "*"}))) for path in paths
        ):
            return name
    if folder_name in known or (mapping := mapping_in(folder)) is None:
        return folder_name
    classes, splits = set(classes_in(mapping, log)), len(list(folder.glob("splits/test.split*.bundle")))
    for name, dataset in known.items():
        if {*(dataset.background or ()), *dataset.padding} <= classes and splits == len(dataset.splits):
            log.warn(str(folder), f"was taken for {name}, since it has that dataset's background classes and splits.")
            return name
    return folder_name


def _in_usual_layouts(top: Path, folders: Sequence[Folder], truths: dict[str, Truth]) -> tuple[Models, set[Path]]:
    """The models, and the folders that they take."""
    models: Models = {}
    taken = set()
    for folder, files in folders:
        layout = _layout(folder.relative_to(top).parts, list(truths))
        if layout is None:
            continue
        model, path, name, split = layout
        wanted = truths[name].splits[split].videos if split in truths[name].splits else ()
        having = sum(any(video + ending in files for ending in FOLDER_ENDINGS) for video in wanted)
        if having:  # checkpoints lie in the same layout, but under no video's name
            found = models.setdefault(model, {}).setdefault(name, SavedModel(top, Model(path)))
            (found.complete if having == len(wanted) else found.partial).add(split)
            taken.add(folder)
    return models, taken


def _walk(top: Path) -> Iterator[Folder]:
    """Links are followed, but not back into a folder above them."""
    for folder, inside, files in os.walk(top, followlinks=True):
        yield (path := Path(folder)), set(files)
        above = {os.path.realpath(each) for each in (path, *path.absolute().parents)}
        inside[:] = sorted(
            name
            for name in inside
            if name not in _NOT_ENTERED
            and not re.search(r"^\.|[{}]", name)
            and os.path.realpath(os.path.join(folder, name)) not in above
        )


def _layout(parts: Sequence[str], datasets: Sequence[str]) -> tuple[tuple[str, ...], str, str, str] | None:
    """For a folder in a usual layout: what tells its model apart, its path with placeholders, its dataset and split."""
    by_case = {name.casefold(): name for name in datasets}
    for index, part in enumerate(parts):
        split, diffact = _SPLIT.fullmatch(part), _DIFFACT.fullmatch(part)
        if split and index and (name := by_case.get(parts[index - 1].casefold())):
            written = "{dataset}" if parts[index - 1] == name else parts[index - 1]
            before, middle, number = parts[: index - 1], [written, split[1] + "{split}"], split[2]
        elif diffact and (name := by_case.get(diffact[1].casefold())):
            before, middle, number = parts[:index], [diffact[1] + "-Trained-S{split}"], diffact[2]
        else:
            continue
        before, after = ([_SWEEP.sub(r"\1{\2}", each) for each in side] for side in (before, parts[index + 1 :]))
        return (*before, "" if split else "diffact", *after), "/".join([*before, *middle, *after]), name, number
    return None
