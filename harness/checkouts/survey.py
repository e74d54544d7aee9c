"""Finding the datasets and the models' predictions that a folder holds."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.checkouts.usual_layout import usual_dataset
from harness.config.dataset import Dataset
from harness.inputs.dataset.splits import read_split
from harness.inputs.formats import DECODERS
from harness.inputs.stores.paths import Locator
from harness.problems import InputError, Log, listed

_NOT_ENTERED = {"features", "groundTruth", "splits", "site-packages", "node_modules", "__pycache__"}
_SPLIT = re.compile(r"(split[-_]?)(\w+)")
_DIFFACT = re.compile(r"(.+)-Trained-S(\d+)")
_SWEEP = re.compile(r"(?<![A-Za-z])((seed|epoch)[-_]?)\d+")


@dataclass
class Found:
    """One model's predictions on one dataset."""

    path: str
    whole: set[str] = field(default_factory=set)  # splits that have every video
    broken: set[str] = field(default_factory=set)  # splits that lack some


@dataclass(frozen=True)
class Survey:
    data: Path
    datasets: dict[str, Dataset]
    models: dict[tuple[str, ...], dict[str, Found]]  # by the folders that tell a model apart, then by dataset


def survey(top: Path, log: Log) -> Survey:
    if not top.is_dir():
        raise InputError(f"{top}: there is no such folder. Give the one that holds the labels and the predictions.")
    folders = list(_walk(top))
    labelled = [folder for folder, inside, _ in folders if {"groundTruth", "splits"} <= set(inside)]
    if not labelled:
        raise InputError(
            f"{top}: no labels were found. They should lie in data/<dataset>/, as groundTruth/, splits/ and "
            "mapping.txt: get them with `tas-harness fetch gtea`. Other layouts need a dataset file of their own."
        )
    data = min(labelled, key=lambda folder: (len(folder.parts), folder.parent.name != "data")).parent
    datasets, videos = {}, {}
    for name in [folder.name for folder in labelled if folder.parent == data]:
        own = Log()
        dataset = usual_dataset(name, data, own)
        truth = Locator(data / name, dataset.ground_truth.path, {})
        lists = {split: read_split(split, given, data / name, truth, own) for split, given in dataset.splits.items()}
        log.warnings.absorb(own.warnings)
        if own.failed:
            log.warn(f"dataset {name} was left out", own.problems.lines()[0])
        else:
            datasets[name], videos[name] = dataset, lists
    if others := sorted({str(folder.parent) for folder in labelled} - {str(data)}):
        log.warn(str(data), f"these labels were taken, not those in {listed(others)}.")

    models: dict[tuple[str, ...], dict[str, Found]] = {}
    for folder, _, files in folders:
        layout = _layout(folder.relative_to(top).parts, datasets)
        if layout is None:
            continue
        model, path, name, split = layout
        wanted = videos[name].get(split, [])
        having = sum(any(video + ending in files for ending in DECODERS) for video in wanted)
        if having:  # checkpoints lie in the same layout, but under no video's name
            found = models.setdefault(model, {}).setdefault(name, Found((top / path).as_posix()))
            (found.whole if having == len(wanted) else found.broken).add(split)
    return Survey(data, datasets, models)


def _walk(top: Path) -> Iterator[tuple[Path, list[str], set[str]]]:
    """Folders with their subfolders and files. Links are followed, but not back into a folder above them."""
    for folder, inside, files in os.walk(top, followlinks=True):
        yield (path := Path(folder)), list(inside), set(files)
        above = {os.path.realpath(each) for each in (path, *path.absolute().parents)}
        inside[:] = sorted(
            name
            for name in inside
            if name not in _NOT_ENTERED
            and not re.search(r"^\.|[{}]", name)
            and os.path.realpath(os.path.join(folder, name)) not in above
        )


def _layout(parts: Sequence[str], datasets: dict[str, Dataset]) -> tuple[tuple[str, ...], str, str, str] | None:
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
