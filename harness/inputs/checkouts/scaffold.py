"""Writing a benchmark file for what a survey found."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from harness.atomic import staging, swap_in
from harness.config import bundled
from harness.config.dataset import Dataset, ListFiles, Listing
from harness.config.model import Model
from harness.errors import InputError, Log
from harness.inputs.checkouts.known import ProtocolChoice
from harness.inputs.checkouts.saved import SavedModel
from harness.inputs.checkouts.survey import Survey
from harness.inputs.checkouts.usual_layout import bundled_original
from harness.wording import counted, listed

_SAYS_NOTHING = {"", "result", "results", "prediction", "predictions", "output", "outputs", "runs"}
_COPIED = ("labels", "stride", "reproduces")  # from a model of the checkout's benchmark
Keys = dict[str, str]  # each key's YAML, with any comment


def scaffold(top: Path, found: Survey, protocol: ProtocolChoice, metrics: Sequence[str], file: Path, log: Log) -> str:
    """Returns what to tell the user."""
    usable = {}
    for model, by_dataset in found.models.items():
        for name, each in by_dataset.items():
            if each.partial:
                log.warn(each.path, f"split {listed(sorted(each.partial))} of {name} lacks videos, and was left out.")
        if whole := {name: each for name, each in by_dataset.items() if each.complete - each.partial}:
            usable[model] = whole
    if not usable:
        raise InputError(
            f"{top}: no whole split of predictions was found for {listed(found.datasets) or 'any dataset'}. "
            f"{_where_to_save(found)} For other layouts, use run --model NAME=PATH.",
            warnings=log.warnings.lines(),
        )
    models = dict(zip(_names(list(usable)), usable.values(), strict=True))
    datasets = [dataset for name, dataset in found.datasets.items() if any(name in each for each in models.values())]
    references = {each.name: each.name if each == bundled_original(each) else f"{each.name}.yaml" for each in datasets}
    files = {references[each.name]: _dataset_file(each) for each in datasets if references[each.name] != each.name}
    if file.name in files:
        raise InputError(f"{file} is needed for the dataset of that name. Give another --output.")
    scoring = [_protocol_line(protocol, file), *([f"metrics: {_list(list(metrics))}"] if metrics else [])]
    files[file.name] = _benchmark_file(found, references, models, scoring)
    if taken := [file.with_name(name) for name in files if os.path.lexists(file.with_name(name))]:
        raise InputError(
            f"{listed(taken)} is already there, and is never overwritten. Move it, or give another --output."
        )
    with staging(file.parent) as stage:
        for name, text in files.items():
            (stage / name).write_bytes(text.encode())
        swap_in(stage, file.parent, list(files))
    return f"Wrote {file}: {counted(len(models), 'model')} ({listed(models)}) on {listed(references)}."


def _where_to_save(found: Survey) -> str:
    if found.checkout is None:
        return "They should lie in <dataset>/split_<k>/ or <Dataset>-Trained-S<k>/."
    return found.checkout.advice_on_predictions(next(iter(found.datasets), ""))


def _protocol_line(protocol: ProtocolChoice, file: Path) -> str:
    reference = protocol.reference
    if reference not in bundled.names("protocol"):  # in a benchmark, a file's path starts at the benchmark's folder
        reference = Path(os.path.relpath(os.path.expanduser(reference), file.parent)).as_posix()
    return f"protocol: {_scalar(reference)}  # {protocol.reason}; `tas-harness list` shows the others"


def _names(models: list[tuple[str, ...]]) -> list[str]:
    """Short names: the fewest last folders that tell each model from the others."""
    telling = [
        [part for part in model if part not in _SAYS_NOTHING and "{" not in part] or ["ours"] for model in models
    ]
    names = []
    used: Counter[str] = Counter()
    for parts in telling:
        size = next(
            (size for size in range(1, len(parts)) if sum(other[-size:] == parts[-size:] for other in telling) == 1),
            len(parts),
        )
        name = "-".join(parts[-size:])
        used[name] += 1
        names.append(name if used[name] == 1 else f"{name} ({used[name]})")
    return names


def _scalar(text: str, in_list: bool = False) -> str:
    is_plain = re.fullmatch(r"[\w/][\w./-]*" if in_list else r"[\w/.][\w./{}-]*", text) and text.lower() != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _list(items: list[str]) -> str:
    return f"[{', '.join(_scalar(item, in_list=True) for item in items)}]"


def _benchmark_file(
    found: Survey, references: dict[str, str], models: dict[str, dict[str, SavedModel]], scoring: list[str]
) -> str:
    lines = [
        "# Paths start at the folder in which `tas-harness init` was run. From elsewhere, name it with --root.",
        f"data: {_scalar(found.data.as_posix())}",
        f"datasets: {_list(list(references.values()))}",
        *scoring,
        *([f"warning: {_scalar(' '.join(found.warnings))}  # remove it once that is done"] if found.warnings else []),
        "# cite: [MS-TCN, ASFormer]  # published rows to show beside yours",
        "models:  # rename them as you like",
    ]
    for name, by_dataset in models.items():
        keys = {dataset: _model_keys(each, found.datasets[dataset]) for dataset, each in sorted(by_dataset.items())}
        first = next(iter(keys.values()))
        lines.append(f"  {_scalar(name)}:")
        if all(own == first for own in keys.values()):
            lines += [f"    {key}: {value}" for key, value in first.items()]
            if len(keys) < len(references):
                lines.append(f"    datasets: {_list(list(keys))}")
        else:
            lines.append("    datasets:")
            for dataset, own in keys.items():
                lines += [f"      {_scalar(dataset)}:", *(f"        {key}: {value}" for key, value in own.items())]
    return "\n".join(lines) + "\n"


def _model_keys(found: SavedModel, dataset: Dataset) -> Keys:
    keys = {"path": _scalar(found.path)}
    keys |= {key: str(value) for key in _COPIED if (value := getattr(found.model, key)) != getattr(Model, key)}
    splits = [split for split in dataset.splits if split in found.complete - found.partial]
    if len(splits) < len(dataset.splits):
        keys["splits"] = f"{_list(splits)}  # of {len(dataset.splits)}, so this row is not ranked"
    if "{epoch}" in found.path:
        keys["select"] = "last  # or a number, best-validation, best-shared, best-per-split"
    return keys


def _dataset_file(dataset: Dataset) -> str:
    root = [f"root: {_scalar(dataset.root)}"] if dataset.root else []
    splits = ["splits:", *(f"  {split}: {_list_file(listing)}" for split, listing in dataset.splits.items())]
    if original := bundled_original(dataset):
        lines = [f"extends: {dataset.name}", *root, *(splits if dataset.splits != original.splits else [])]
        return "\n".join(lines) + "\n"
    truth = dataset.ground_truth
    lines = [
        f"name: {_scalar(dataset.name)}",
        *root,
        "# fps: 30  # for time axes in seconds",
        "ground_truth:",
        f"  path: {truth.path}",
        *([f"  labels: {truth.labels}"] if truth.labels else []),
        f"mapping: {dataset.mapping}" if dataset.mapping else "# mapping: mapping.txt  # for predictions that hold ids",
        f"background: {'' if dataset.background is None else _list(list(dataset.background))}"
        "  # classes that Edit and F1 leave out: check this",
        *splits,
    ]
    return "\n".join(lines) + "\n"


def _list_file(listing: Listing) -> str:
    if not isinstance(listing, ListFiles):
        return _scalar(str(listing))
    (file,) = listing.files  # one of DeST's lists
    return f"{{path: {_scalar(file.path, in_list=True)}, columns: {{video: label}}}}"
