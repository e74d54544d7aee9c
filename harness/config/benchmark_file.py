"""A benchmark file and the flags beside it, made into one Benchmark."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.config import bundled
from harness.config.benchmark import Benchmark, LeftOut, Request, Settings, expanded
from harness.config.dataset import Dataset, dataset_from, pooled, read_dataset
from harness.config.groups import check_named_groups
from harness.config.length_bins import check_edges
from harness.config.model import Entry, read_entries
from harness.config.model_keys import parents_of
from harness.config.protocol import check_metrics, load_protocol
from harness.config.source import path_section
from harness.config.tables import PAPER_KEYS, Paper, check_latex, read_paper
from harness.config.validation import Nested, checked, is_name, subsection
from harness.config.yaml_file import Section, read_yaml
from harness.errors import Log
from harness.wording import command_line, listed, quoted, suggestion


def load_benchmark(request: Request, log: Log) -> Benchmark:
    file, section = _read_file(request, log)
    folder, root = file.parent if file else Path(), expanded(request.root or ".")
    if not os.path.isdir(root):
        log.error("--root", f"there is no folder {root}. Give the folder at which data and model paths start.")
    flags = {"data": request.data, "protocol": request.protocol, "output": request.output, "jobs": request.jobs}
    for key, value in flags.items():
        if value is not None:
            section.put(key, value, f"--{key}")
    # A dataset may stand there with its keys, in place of its file's name.
    listed_datasets = section["datasets"] if isinstance(section.get("datasets"), list) else []
    if listed_datasets:
        section["datasets"] = [own.start if isinstance(own, Section) else own for own in listed_datasets]
    values = checked(section, Settings, log=log, **dict.fromkeys(PAPER_KEYS, Nested))
    settings = Settings(**{key: value for key, value in values.items() if key not in PAPER_KEYS})
    if request.cite:
        settings = replace(settings, cite=tuple(dict.fromkeys([*settings.cite, *request.cite])))
        section.places["cite"] = " or ".join(filter(None, [section.places.get("cite"), "--cite"]))
    if settings.warning:
        log.warn("", settings.warning)

    protocol = load_protocol(settings.protocol, Path() if request.protocol else folder, section.place("protocol"), log)

    # A file that names no datasets leaves them to the flags, which otherwise narrow its list.
    if section.get("datasets"):
        wanted = listed_datasets if settings.datasets else []
        datasets, files = _read_datasets(wanted, folder, section.place("datasets"), log)
        is_whole = len(datasets) == len(wanted) > 0
        chosen = _narrowed(request.datasets, files, log) if request.datasets and is_whole else list(datasets)
    else:
        datasets, files = _read_datasets(request.datasets, Path(), "--dataset", log)
        is_whole = len(datasets) == len(request.datasets) > 0
        chosen = list(datasets)
        if not request.datasets:
            log.error(section.start, "no dataset is named. Add `datasets: [...]` to the file, or give --dataset NAME.")
    if protocol.has_clusters:
        datasets = {name: pooled(dataset) for name, dataset in datasets.items()}

    entries = []
    models = _models(section, request, root, log)
    parents = parents_of({name: keys for name, (keys, _) in models.items()}, datasets)
    for name, (keys, start) in models.items():
        if isinstance(keys.get("latex"), str):
            check_latex(keys["latex"], keys.place("latex"), log)
        # A dataset that could not be read would only make the models' faults misleading.
        own_log = log if is_whole or "datasets" not in keys else Log()
        entries += (own_entries := read_entries(name, keys, parents.get(name), datasets, start, own_log))
        if protocol.has_clusters and any(entry.model.postprocess for entry in own_entries):
            text = f"under {protocol.name}, predictions are clusters, but `postprocess` is defined on classes."
            log.error(keys.place("postprocess"), f"{text} Remove it, or choose another protocol.")

    every_entry, entries = entries, [entry for entry in entries if entry.dataset in chosen]
    if request.splits and is_whole:
        entries = _on_splits(entries, request.splits, [datasets[name] for name in chosen], log)

    check_edges(settings.length_bins or (), section.place("length_bins"), log)
    groups = [group for dataset in datasets.values() for group in dataset.groups]
    check_metrics(settings.metrics, section.place("metrics"), log, protocol, groups)
    paper = read_paper(section, datasets if is_whole else None, protocol, log)
    if is_whole:
        _check_groups((*protocol.scores, *settings.metrics), section.place("metrics"), paper, datasets, log)
    paper = paper.with_usual_metrics([*protocol.scores, *settings.metrics])
    for name in protocol.score_every:
        if name not in datasets and name not in bundled.names("dataset"):
            log.warn(f"protocol {protocol.name}", f"`score_every` names {name}, which is not one of the datasets.")
    log.raise_problems()
    every_split = dict.fromkeys(split for name in chosen for split in datasets[name].split_names)
    return Benchmark(
        datasets=[datasets[name] for name in chosen],
        entries=entries,
        protocol=protocol,
        settings=settings,
        name=file.stem if file else "latest",
        has_file=file is not None,
        folder=folder,
        root=root,
        data=expanded(settings.data) if request.data else root / expanded(settings.data),
        dataset_files=files,
        places=section.places,
        paper=paper,
        model_names=list(models),
        left_out=LeftOut(
            datasets=[name for name in datasets if name not in chosen],
            splits=[name for name in every_split if request.splits and name not in request.splits],
        ),
        may_lack_variants=any(entry.model.row_placeholders for entry in every_entry if entry not in entries),
    )


def _check_groups(metrics: Sequence[str], place: str, paper: Paper, datasets: dict[str, Dataset], log: Log) -> None:
    """The groups that the benchmark's metrics name, and those of each table and figure on its own datasets."""
    groups_of = {name: dataset.groups for name, dataset in datasets.items()}
    check_named_groups(metrics, groups_of, place, log)
    figures = {name: figure.table for name, figure in paper.figures.items()}
    for specs, places in ((paper.tables, paper.places), (figures, paper.figure_places)):
        for name, spec in specs.items():
            own = {dataset: groups_of[dataset] for dataset in spec.datasets if dataset in groups_of}
            check_named_groups(spec.metrics, own or groups_of, places.get((name, "metrics"), place), log)


def _read_file(request: Request, log: Log) -> tuple[Path | None, Section]:
    if request.benchmark is None:
        return None, Section("")
    if isinstance(request.benchmark, Section):
        return None, request.benchmark
    own = expanded(request.benchmark)
    file = own if os.path.isfile(own) else bundled.find("benchmark", request.benchmark, Path(), "", log)
    section = read_yaml(file, log) if file else None
    if section is not None and "models" not in section and section.keys() & {"ground_truth", "splits", "mapping"}:
        log.error(str(file), f"is a dataset file, not a benchmark. Give it as --dataset {command_line([file])}.")
        section = None
    if section is None:
        log.raise_problems()
    assert section is not None
    return file, section


def _read_datasets(
    references: Sequence[str | Section], folder: Path, place: str, log: Log
) -> tuple[dict[str, Dataset], dict[str, Path]]:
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
            datasets[dataset.name], files[dataset.name] = dataset, file
    return datasets, files


def _narrowed(given: Sequence[str | Section], files: dict[str, Path], log: Log) -> list[str]:
    wanted = [name for name in given if isinstance(name, str)]
    for keys in (keys for keys in given if isinstance(keys, Section)):
        log.error(keys.start, "the benchmark has its own datasets, and `datasets` chooses among them. Give names.")
    by_file = {os.path.realpath(file): name for name, file in files.items()}
    names = [name if name in files else by_file.get(os.path.realpath(expanded(name)), name) for name in wanted]
    for name in names:
        if name not in files:
            log.error("--dataset", f"the benchmark has no dataset {quoted(name)}. {suggestion(name, files)}")
    return [name for name in files if name in names]


def _on_splits(entries: list[Entry], wanted: Sequence[str], datasets: Sequence[Dataset], log: Log) -> list[Entry]:
    known = list(dict.fromkeys(split for dataset in datasets for split in dataset.split_names))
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


def _models(section: Section, request: Request, root: Path, log: Log) -> dict[str, tuple[Section, Path]]:
    """Each model's keys, and the folder at which its paths start."""
    listed = subsection(section, "models", "{ours: results/ours}", log)
    models = {name: (path_section(keys, listed.place(name)), root) for name, keys in listed.items()}
    for name, path in request.models:
        if name in models:
            log.error("--model", f"there is already a model {quoted(name)}. Give this one another name.")
        models[name] = (path_section(path, f"--model {name}"), Path())
    return {name: model for name, model in models.items() if is_name(name, model[0].start, log)}
