"""Datasets and predictions in the layout of MS-TCN's repository."""

import re
from dataclasses import replace
from pathlib import Path

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.dataset import Dataset, Expected, bundled_dataset
from harness.config.model import Entry, Model
from harness.config.protocol import DEFAULT, load_protocol
from harness.inputs.dataset.mapping import read_mapping
from harness.problems import BadFile, Log, nearest, quoted, suggestion


def usual_dataset(name: str, data: Path, log: Log) -> Dataset:
    """A bundled dataset, or else what `data/name` holds, with `background` as its background if it has that class."""
    if name in bundled.names("dataset"):
        return bundled_dataset(name)
    folder = data / name
    lists = [re.fullmatch(r"test\.split(\w+)\.bundle", file.name) for file in folder.glob("splits/*")]
    splits = sorted((found[1] for found in lists if found), key=lambda split: split.zfill(9))
    if not splits:
        close = nearest(name, [*bundled.names("dataset"), *(other.name for other in data.glob("*"))])
        remedy = f" Did you mean `{close[0]}`?" if close and close[0] != name else ""
        log.error(str(folder), f"should hold groundTruth/, mapping.txt and splits/test.split1.bundle.{remedy}")
    dataset = Dataset(name, title=name, splits={split: f"splits/test.split{split}.bundle" for split in splits})
    if not splits or not (folder / "mapping.txt").exists():
        return dataset
    classes: list[str] = []
    try:
        classes += read_mapping(folder / "mapping.txt", names_may_repeat=False).names.values()
    except BadFile as fault:
        log.bad_file(folder / "mapping.txt", fault)
    if "background" not in classes and (close := nearest("background", classes, cutoff=0.85)):
        log.warn(str(folder / "mapping.txt"), f"{quoted(close[0])} is scored as an action: only `background` is not.")
    return replace(dataset, mapping="mapping.txt", background=("background",) if "background" in classes else ())


def checkout_benchmark(name: str, split: str, result_dir: str, data: str, protocol: str | None, log: Log) -> Benchmark:
    """What the usual script would score, as a benchmark."""
    dataset = usual_dataset(name, Path(data), log)
    chosen = load_protocol(protocol or DEFAULT, Path(), "--protocol", log)
    if split == "0" and split in dataset.splits:
        log.warn("--split", "0 means the mean over all splits, although this dataset has a split 0.")
    if split in dataset.splits and split != "0":
        dataset = replace(dataset, splits={split: dataset.splits[split]}, expect=Expected())
    elif split not in ("0", "all") and dataset.splits:
        log.error("--split", f"{name} has no split {quoted(split)}. {suggestion(split, [*dataset.splits, 'all'])}")
    log.raise_problems()
    model = Model("{dataset}/split_{split}", title=result_dir, splits=dataset.split_names)
    return Benchmark([dataset], [Entry(result_dir, name, model, Path(result_dir))], chosen, data=Path(data))
