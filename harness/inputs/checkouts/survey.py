"""What `init` finds in a folder, as the draft of a benchmark file."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from harness.config.dataset import bundled_dataset
from harness.config.source import fill
from harness.errors import InputError, Log
from harness.inputs.checkouts import Checkout, Keys, recognise, unknown_checkout
from harness.inputs.checkouts import datasets as labels
from harness.inputs.checkouts.datasets import BACKGROUND, NO_BACKGROUND, FoundDataset
from harness.inputs.checkouts.predictions import Run, runs_in_folders, runs_of_checkout
from harness.inputs.locate.patterns import Scan, parts_of
from harness.wording import listed, quoted

_NOT_ENTERED = re.compile(
    r"features|ground_?truth|gt(_\w*arr)?|splits|site-packages|node_modules|__pycache__|\..*|.*[{}].*"
)
_COUNTER = re.compile(r"(?i)(split|fold|cv|seed|epoch)[-_=. ]?\d+|((?<![a-z])s|split|fold|cv)?[-_=. ]?0*\{split\}")
_SAYS_NOTHING = re.compile(r"(?i)|\.|.*\{video\}.*|(result|prediction|pred|output|run)s?")

_HEADER = """\
# Paths start at the folder in which `tas-harness init` was run. From elsewhere, name it with --root.
# Rename the models as you like. A model with `splits` has finished only those, and is not ranked.
# To show published rows beside yours, add a line such as `cite: [MS-TCN, ASFormer]`.
"""


@dataclass(frozen=True)
class Draft:
    """A benchmark for what a folder holds."""

    settings: Keys
    datasets: dict[str, Keys]
    models: dict[tuple[str, str], Keys]  # by model and dataset

    def keys(self) -> Keys:
        """Return the keys of one benchmark, with each dataset's own keys in the place of its name."""
        used = {dataset for _, dataset in self.models}
        datasets = [name for name in self.datasets if name in used]
        models: Keys = {}
        for (model, dataset), keys in self.models.items():
            models.setdefault(model, {"datasets": {}})["datasets"][dataset] = keys
        for model, keys in models.items():
            first, *others = keys["datasets"].values()
            if all(other == first for other in others):
                names = list(keys["datasets"])
                models[model] = first | ({} if names == datasets else {"datasets": names})
        return self.settings | {"datasets": [self.datasets[name] for name in datasets], "models": models}

    def files(self, benchmark_file: str) -> dict[str, str]:
        """Return each file's text by its name. Only a bundled dataset in its usual form needs no file."""
        keys, files, references = self.keys(), {}, []
        for dataset in keys["datasets"]:
            name = dataset.get("name") or dataset["extends"]
            if dataset.keys() != {"extends"}:
                name += ".yaml"
                files[name] = _as_yaml(dataset)
            references.append(name)
        if benchmark_file in files:
            raise InputError(f"{benchmark_file} is needed for the dataset of that name. Give another --output.")
        return files | {benchmark_file: _HEADER + _as_yaml(keys | {"datasets": references})}


def _as_yaml(keys: Keys) -> str:
    # By way of JSON, since a value that stands twice would be written as an alias.
    return yaml.safe_dump(json.loads(json.dumps(keys)), sort_keys=False, allow_unicode=True, width=120)


def survey(checkout: Checkout, data: str | None, background: Sequence[str], log: Log) -> Draft:
    """Look through a folder, which may be a checkout or may hold several."""
    top, folders = checkout.folder, dict(_walk(checkout.folder))
    checkouts = [found for folder in folders if (found := recognise(top / folder)).markers]
    labelled = _labelled_folders(checkout, Path(data).expanduser() if data else None, [top / name for name in folders])
    datasets = _read_datasets(labelled, checkout, background, log)
    models: dict[tuple[str, ...], dict[str, Keys]] = {}  # by the words that tell a model from the others
    for name, dataset in datasets.items():
        for words, runs in _sweeps(_runs(dataset, datasets, checkouts, top, folders), name, top):
            if keys := _model_keys(runs, dataset, log):
                while name in models.setdefault(words, {}):
                    words += ("",)
                models[words][name] = keys
    if not models:
        raise InputError(
            f"{top}: no whole split of predictions was found for {listed(datasets)}. Each video needs a file of its "
            f"name. {checkout.advice_on_predictions()} For other layouts, use run --model NAME=PATH."
        )

    parent, settings = labelled[0].parent, {"data": labelled[0].parent.as_posix()}
    if warnings := {found.benchmark["warning"] for found in checkouts if "warning" in found.benchmark}:
        settings["warning"] = " ".join(sorted(warnings))
        log.warn("", settings["warning"])
    dataset_keys = {name: dataset.keys for name, dataset in datasets.items()}
    for name, dataset in datasets.items():
        if dataset.folder.parent != parent or dataset.truth.dataset.root:
            dataset_keys[name] = dataset.keys | {"root": dataset.folder.as_posix()}
    named = zip(_short_names(list(models)), models.values(), strict=True)
    rows = {(model, dataset): keys for model, by_dataset in named for dataset, keys in by_dataset.items()}
    return Draft(settings, dataset_keys, rows)


def _walk(top: Path) -> Iterator[tuple[str, set[str]]]:
    """Yield each folder's path from `top`, and its files. Links are followed, but not back into a folder above them."""
    for folder, inside, files in os.walk(top, followlinks=True):
        path = Path(folder)
        yield path.relative_to(top).as_posix(), set(files)
        above = {os.path.realpath(parent) for parent in (path, *path.absolute().parents)}
        names = (name for name in inside if not _NOT_ENTERED.fullmatch(name.lower()))
        inside[:] = sorted(name for name in names if os.path.realpath(path / name) not in above)


def _labelled_folders(checkout: Checkout, data: Path | None, folders: Sequence[Path]) -> list[Path]:
    """Return the datasets' folders: those that --data names, or the checkout's own, or else any below it."""
    if data is None:
        places = [*(sorted(parent.glob("*")) for parent in checkout.data_folders), folders]
    else:
        places = [[data], sorted(data.glob("*"))]
    for candidates in places:
        if found := [folder for folder in candidates if labels.holds_labels(folder, checkout)]:
            return found
    fetch = ", or get one with `tas-harness fetch gtea`" if "gtea" in checkout.benchmark["datasets"] else ""
    raise InputError(
        f"{data or checkout.folder}: no labels were found. They should lie in "
        f"{(data or checkout.data_folders[0]) / '<dataset>'}, as {labels.usual_contents(checkout)}. "
        f"Name your copy with --data{fetch}. {checkout.method.on_labels or 'Other layouts need a dataset file.'}"
    )


def _read_datasets(
    folders: Sequence[Path], checkout: Checkout, background: Sequence[str], log: Log
) -> dict[str, FoundDataset]:
    """Read each folder. One that cannot be read is left out, unless all are."""
    datasets: dict[str, FoundDataset] = {}
    failures = []
    for folder in folders:
        trial = Log()
        dataset = _read_dataset(folder, checkout, background, trial)
        if dataset is None or trial.problems.lines():
            failures.append((folder, trial))
        elif datasets.setdefault(dataset.name, dataset).truth.digest != dataset.truth.digest:
            first = datasets[dataset.name].folder
            raise InputError(f"{first} and {folder} hold different labels or splits. Choose one with --data.")
    for folder, trial in failures:
        if datasets:
            log.warn(f"{folder} was left out", trial.problems.lines()[0])
        else:
            log.absorb(trial)
    classes = {name for dataset in datasets.values() for name in dataset.truth.classes}
    for name in background if datasets else ():
        if name not in classes and list(background) != [NO_BACKGROUND]:
            log.error("--background", f"no dataset has a class {quoted(name)}. They have: {listed(sorted(classes))}.")
    log.raise_problems()
    return datasets


def _read_dataset(folder: Path, checkout: Checkout, background: Sequence[str], log: Log) -> FoundDataset | None:
    """Read a folder, and settle its background among the classes that it has."""
    name = folder.name or folder.absolute().name
    if checkout.method.saves_beside_labels and name not in checkout.benchmark["datasets"]:
        name = _name_beside_predictions(name, folder, checkout)
    keys = labels.dataset_keys(name, folder, checkout, log)
    dataset = labels.read_dataset(keys, folder, checkout, log) if keys else None
    if keys is None or dataset is None:
        return None
    if given := [label for label in background if label == NO_BACKGROUND or dataset.has_class(label)]:
        keys = labels.with_background(keys, given)
    else:
        labels.ask_about_background(dataset, log)
    if "extends" not in keys and (keys["mapping"] or given or dataset.has_class(BACKGROUND)):
        keys = {key: value for key, value in keys.items() if key != "optional_classes"}
        keys["background"] = [label for label in keys["background"] if dataset.has_class(label)]
    return replace(dataset, keys=keys)


def _name_beside_predictions(folder_name: str, folder: Path, checkout: Checkout) -> str:
    """Name the dataset in a folder that may have any name: by its predictions' path, or by its classes and splits."""
    paths = [layout.path.partition("/{video}")[0] for layout in checkout.layouts("") if "{dataset}" in layout.path]
    named = {match.values["dataset"] for path in paths for match in Scan({}).matches(str(folder), parts_of(path), {})}
    if len(named) == 1:
        return named.pop()
    keys = labels.dataset_keys(folder_name, folder, checkout, Log())
    if found := keys and labels.read_dataset(keys, folder, checkout, Log()):
        for usual in map(bundled_dataset, checkout.benchmark["datasets"]):
            has_its_classes = {*(usual.background or ()), *usual.padding} <= set(found.truth.classes)
            if has_its_classes and len(found.truth.splits) == len(usual.splits):
                return usual.name
    return folder_name


def _runs(
    dataset: FoundDataset,
    datasets: Mapping[str, FoundDataset],
    checkouts: Sequence[Checkout],
    top: Path,
    folders: Mapping[str, set[str]],
) -> list[Run]:
    """Find the runs at the checkouts' own paths, and then those in any other folder."""
    usual = unknown_checkout(top).layouts(dataset.name)[0].path  # any fork saves there, so it names no method
    known = [
        run
        for checkout in checkouts
        if checkout.layouts(dataset.name)[0].path != usual
        for run in runs_of_checkout(checkout, dataset)
    ]
    taken = {os.path.abspath(place) for run in known for place in run.places}
    free = {
        folder: files
        for folder, files in folders.items()
        if os.path.abspath(top / folder) not in taken and _dataset_named_in(folder, datasets) in (None, dataset.name)
    }

    def may_be_inputs(run: Run) -> bool:
        """Features and transcripts have the videos' names too, but are not kept by split."""
        place = run.places[0].absolute()
        is_with_labels = any(place.is_relative_to(other.folder.absolute()) for other in datasets.values())
        return "{split}" not in run.path and (is_with_labels or "feat" in run.path.lower())

    return known + [run for run in runs_in_folders(top, free, dataset.truth) if not may_be_inputs(run)]


def _dataset_named_in(path: str, datasets: Iterable[str]) -> str | None:
    """Return the last dataset that a path names: `gtea_to_50salads` holds predictions of 50Salads."""
    found = [(match.end(), len(name), name) for name in datasets for match in _as_word(name).finditer(path)]
    return max(found)[2] if found else None


def _as_word(name: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", flags)


def _sweeps(runs: Sequence[Run], dataset: str, top: Path) -> Iterator[tuple[tuple[str, ...], list[Run]]]:
    """Group the runs that differ only in a seed or an epoch. Yield each group with the words that name it."""
    groups: dict[str, list[Run]] = {}
    for run in runs:
        groups.setdefault(_with_placeholders(run, dataset)[0], []).append(run)
    for first, *others in groups.values():
        parts = [first.name] if first.name else first.path.replace("Trained-S{split}", "diffact").split("/")
        words = [_COUNTER.sub("", _as_word(dataset).sub("", part)).strip("-_. ") for part in parts]
        within = first.start.relative_to(top).parts if first.start.is_relative_to(top) else ()
        yield (*within, *filter(None, words)), [first, *others]


def _with_placeholders(run: Run, dataset: str) -> tuple[str, dict[str, int]]:
    """Return a run's path with {dataset}, {seed} and {epoch} in it, and the numbers that the last two stand for."""
    path, numbers = _as_word(dataset, 0).sub("{dataset}", run.path), {}
    for word in ("seed", "epoch"):
        before = rf"(?<![A-Za-z])((?i:{word})[-_=]?)"
        if found := re.findall(rf"{before}(\d+)", path):
            written = found[-1][1]
            path, numbers[word] = re.sub(rf"{before}{written}(?!\d)", rf"\1{{{word}}}", path), int(written)
    return (run.start / path).as_posix(), numbers


def _model_keys(runs: Sequence[Run], found: FoundDataset, log: Log) -> Keys:
    """Return the keys that score what all seeds of a model have finished, or none if that is nothing."""
    dataset, path = found.name, _with_placeholders(runs[0], found.name)[0]
    finished: dict[int | None, dict[int, set[str]]] = {}  # the whole splits, by seed and epoch
    for run in runs:
        numbers = _with_placeholders(run, dataset)[1]
        finished.setdefault(numbers.get("seed"), {}).setdefault(numbers.get("epoch", 0), set()).update(run.whole)
    seeds = list(finished.values())
    splits = set.intersection(*(set().union(*epochs.values()) for epochs in seeds))
    if unfinished := sorted({split for run in runs for split in (*run.whole, *run.unfinished)} - splits):
        place = fill(path, {"dataset": dataset})
        log.warn(place, f"split {listed(unfinished)} of {dataset} lacks videos, and was left out.", "unfinished")
    if not splits:
        return {}
    keys = {"path": path, **runs[0].keys}
    if len(splits) < len(found.truth.splits):
        keys["splits"] = [split for split in found.truth.splits if split in splits]
    if "{epoch}" in path:
        shared = set.intersection(*({epoch for epoch, whole in epochs.items() if whole >= splits} for epochs in seeds))
        if shared:
            keys["select"] = "last" if max(shared) == max(map(max, seeds)) else max(shared)
        elif all(sum(map(len, epochs.values())) == len(splits) for epochs in seeds):  # each split kept one epoch
            keys["path"] = path.replace("{epoch}", "*")
    return keys


def _short_names(models: Sequence[tuple[str, ...]]) -> list[str]:
    """Name each model by its last word, or by all of them if that is another model's too."""
    telling = [[word for word in words if not _SAYS_NOTHING.fullmatch(word)] or ["ours"] for words in models]
    last_words = Counter(words[-1] for words in telling)
    names, seen = [], Counter[str]()
    for words in telling:
        name = words[-1] if last_words[words[-1]] == 1 else "-".join(words)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
