"""A benchmark file and the flags beside it, made into one Benchmark."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from harness.config import bundled
from harness.config.benchmark import Benchmark, LeftOut, Request, Settings, expanded
from harness.config.dataset import Dataset, dataset_from, pooled, read_dataset
from harness.config.model import Entry, read_model, settled_keys
from harness.config.protocol import check_metrics, check_named_groups, check_score_every, load_protocol
from harness.config.source import path_section
from harness.config.table_spec import check_latex
from harness.config.tables import PAPER_KEYS, Paper, read_paper
from harness.config.validation import Text, checked, converted, is_name, subsection
from harness.config.yaml_file import Section, read_yaml
from harness.errors import InputError, Log
from harness.scoring.protocol import Protocol
from harness.wording import command_line, listed, quoted, suggestion

# A dataset may stand there with its keys, in place of its name or file.
_Reference = Annotated[Text | Section, Meta(description="bundled datasets or dataset files")]
_DATASET_KEYS = {"ground_truth", "splits", "mapping", "extends"}


def load_benchmark(request: Request, log: Log) -> Benchmark:
    """Read and check the benchmark, its datasets and its protocol. Raise InputError with all of their faults."""
    file, section = _read_file(request, log)
    folder, root = file.parent if file else Path(), expanded(request.root or ".")
    if not os.path.isdir(root):
        log.error("--root", f"there is no folder {root}. Give the folder at which data and model paths start.")
    settings = _read_settings(section, request, log)
    protocol = load_protocol(settings.protocol, Path() if request.protocol else folder, section.place("protocol"), log)
    datasets, files = _read_datasets(section, request, folder, protocol, log)
    names = _narrowed(request.datasets, files, log) if request.datasets and section.get("datasets") else list(datasets)
    chosen = [datasets[name] for name in names]

    models = _models(section, request, log)
    every_entry = _entries(models, datasets, protocol, log)
    added = [name for name, _ in request.models]  # their paths start at the working directory
    entries = [
        entry if entry.name in added else replace(entry, folder=root) for entry in every_entry if entry.dataset in names
    ]
    splits = list(dict.fromkeys(split for dataset in chosen for split in dataset.split_names))
    if request.splits:
        entries = _on_splits(entries, request.splits, splits, log)
    kept = {entry.scope: entry.model for entry in entries}
    narrowed = [entry for entry in every_entry if kept.get(entry.scope) != entry.model]

    groups = [group for dataset in datasets.values() for group in dataset.groups]
    check_metrics(settings.metrics, section.place("metrics"), log, protocol, groups)
    paper = read_paper(section, datasets, protocol, log)
    _check_groups((*protocol.scores, *settings.metrics), section.place("metrics"), paper, datasets, log)
    check_score_every(protocol, datasets, log)
    log.raise_problems()
    return Benchmark(
        datasets=chosen,
        entries=entries,
        protocol=protocol,
        settings=settings,
        name=file.stem if file else "latest",
        file=file,
        folder=folder,
        root=root,
        data=expanded(settings.data) if request.data else root / expanded(settings.data),
        dataset_files=files,
        places=section.places,
        paper=paper,
        model_names=list(models),
        left_out=LeftOut(
            datasets=[name for name in datasets if name not in names],
            splits=[name for name in splits if request.splits and name not in request.splits],
        ),
        may_lack_variants=any(entry.model.row_placeholders for entry in narrowed),
    )


def _read_file(request: Request, log: Log) -> tuple[Path | None, Section]:
    """Return the benchmark's file, if it has one, and its keys. Raise InputError if they cannot be read."""
    given = request.benchmark
    if not isinstance(given, str):
        return None, given or Section("")
    file: Path | None = expanded(given)
    if not os.path.isfile(expanded(given)):
        if given not in bundled.names("benchmark") and set(given.casefold().split(",")) <= {*bundled.names("dataset")}:
            names = ",".join([*(name for name in request.datasets if isinstance(name, str)), given])
            raise InputError(f"{given} is a dataset, not a benchmark. Write --dataset {command_line([names])}.")
        file = bundled.find("benchmark", given, Path(), "", log)
    section = read_yaml(file, log) if file else None
    if section is None:
        log.raise_problems()
    elif "models" not in section and section.keys() & _DATASET_KEYS:
        raise InputError(f"{file}: is a dataset file, not a benchmark. Give it as --dataset {command_line([file])}.")
    return file, section or Section(str(file))


def _read_settings(section: Section, request: Request, log: Log) -> Settings:
    """Read the benchmark's simple keys, with the flags in place of those that they replace."""
    flags = {"data": request.data, "protocol": request.protocol, "output": request.output, "jobs": request.jobs}
    for key, value in flags.items():
        if value is not None:
            section.put(key, value, f"--{key}")
    read_elsewhere = dict.fromkeys(("datasets", "models", *PAPER_KEYS), Any)
    settings = Settings(**checked(section.without(*read_elsewhere), Settings, log=log, **read_elsewhere))
    if request.cite:
        settings = replace(settings, cite=tuple(dict.fromkeys([*settings.cite, *request.cite])))
        section.places["cite"] = " or ".join(filter(None, [section.places.get("cite"), "--cite"]))
    if settings.warning:
        log.warn("", settings.warning)
    return settings


def _read_datasets(
    section: Section, request: Request, folder: Path, protocol: Protocol, log: Log
) -> tuple[dict[str, Dataset], dict[str, Path]]:
    """Return the file's datasets, or else those of --dataset, and their files. Raise InputError if one is lacking."""
    if section.get("datasets"):
        references = converted(section, "datasets", tuple[_Reference, ...], log) or ()
        place = section.place("datasets")
    else:
        references, folder, place = _flag_values(request.datasets, bundled.names("dataset")), Path(), "--dataset"
        if not references:
            log.error(section.start, "no dataset is named. Give --dataset NAME, or a benchmark file with `datasets`.")
    datasets: dict[str, Dataset] = {}
    files: dict[str, Path] = {}
    for reference in references:
        if isinstance(reference, Section):
            file, dataset = Path(reference.start), dataset_from(reference, "dataset", log)
        elif found := bundled.find("dataset", reference, folder, place, log):
            file, dataset = found, read_dataset(found, log)
        else:
            continue
        if dataset:
            if dataset.name in datasets:
                log.error(place, f"the dataset {dataset.name} is named twice. Remove one, or change its `name`.")
            datasets[dataset.name], files[dataset.name] = pooled(dataset) if protocol.has_clusters else dataset, file
    if not datasets or len(datasets) < len(references):
        log.raise_problems()  # every key that names that dataset would seem wrong too
    return datasets, files


def _flag_values(given: Sequence[str | Section], known: Collection[str]) -> list[str | Section]:
    """Split `gtea,50salads` at its commas, and take `GTEA` for gtea. A known name or a file stays as it is."""
    by_lower_case = {name.casefold(): name for name in known}

    def stays(word: str) -> bool:
        return word in known or os.path.isfile(expanded(word))

    values: list[str | Section] = []
    for value in given:
        if isinstance(value, Section) or stays(value):
            values.append(value)
        else:
            words = [word.strip() for word in value.split(",") if word.strip()] or [value]
            values += [word if stays(word) else by_lower_case.get(word.casefold(), word) for word in words]
    return values


def _narrowed(given: Sequence[str | Section], files: dict[str, Path], log: Log) -> list[str]:
    """Return those of the benchmark's datasets that are given, by their name or by their file."""
    by_file = {os.path.realpath(file): name for name, file in files.items()}
    chosen = set()
    for value in _flag_values(given, files):
        if isinstance(value, Section):
            log.error(value.start, "the benchmark has its own datasets, and `datasets` chooses among them. Give names.")
        elif name := value if value in files else by_file.get(os.path.realpath(expanded(value))):
            chosen.add(name)
        else:
            log.error("--dataset", f"the benchmark has no dataset {quoted(value)}. {suggestion(value, files)}")
    return [name for name in files if name in chosen]


def _models(section: Section, request: Request, log: Log) -> dict[str, Section]:
    """Return the keys of each model of the file, and of each that --model adds."""
    in_file = subsection(section, "models", "{ours: results/ours}", log)
    models = {name: path_section(keys, in_file.place(name)) for name, keys in in_file.items()}
    for name, path in request.models:
        if name in models:
            log.error("--model", f"there is already a model {quoted(name)}. Give this one another name.")
        models[name] = path_section(path, f"--model {name}")
    return {name: keys for name, keys in models.items() if is_name(name, keys.start, log)}


def _entries(models: Mapping[str, Section], datasets: dict[str, Dataset], protocol: Protocol, log: Log) -> list[Entry]:
    entries = []
    for name, by_dataset in settled_keys(models, datasets, log).items():
        for dataset, keys in by_dataset.items():
            if dataset in datasets:
                model = read_model(name, keys, datasets[dataset], log)
                check_latex(model.latex, keys.place("latex"), log)
                if protocol.has_clusters and model.postprocess:
                    text = f"under {protocol.name}, predictions are clusters, but `postprocess` is defined on classes."
                    log.error(keys.place("postprocess"), f"{text} Remove it, or choose another protocol.")
                entries.append(Entry(name, dataset, model))
            else:
                remedy = f"Add it to the benchmark's `datasets`. {suggestion(dataset, datasets)}"
                log.error(models[name].place("datasets"), f"model {quoted(name)} names the dataset {dataset}. {remedy}")
    return entries


def _on_splits(entries: list[Entry], wanted: Sequence[str], known: Sequence[str], log: Log) -> list[Entry]:
    """Narrow each entry to the splits of --split."""
    for split in wanted:
        if split not in known:
            log.error("--split", f"no dataset has a split {quoted(split)}. {suggestion(split, known)}")
    narrowed = []
    for entry in entries:
        if splits := tuple(split for split in entry.model.splits if split in wanted):
            narrowed.append(replace(entry, model=replace(entry.model, splits=splits)))
        elif set(wanted) <= set(known):
            log.warn("--split", f"{entry.scope} has no split {listed(wanted)}, and was left out.", "no split")
    return narrowed


def _check_groups(metrics: Sequence[str], place: str, paper: Paper, datasets: dict[str, Dataset], log: Log) -> None:
    """Check the groups that the benchmark's metrics name, and those of each table and figure on its datasets."""
    groups_of = {name: dataset.groups for name, dataset in datasets.items()}
    check_named_groups(metrics, groups_of, place, log)
    figures = {name: figure.table for name, figure in paper.figures.items()}
    for specs, places in ((paper.tables, paper.places), (figures, paper.figure_places)):
        for name, spec in specs.items():
            shown = {dataset: groups_of[dataset] for dataset in spec.datasets if dataset in groups_of}
            check_named_groups(spec.metrics, shown or groups_of, places.get((name, "metrics"), place), log)
