"""The runs that a model's path finds on disk: its rows, the folders of its splits, and its seeds and epochs."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from harness.config.model import Entry
from harness.config.source import PLACEHOLDER, fill
from harness.errors import Log
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.patterns import NUMBER, Match, Scan, any_of, natural_order, parts_of, utf8_names
from harness.wording import listed

Videos = Mapping[str, Sequence[str]]  # those of each split that is to be scored
RowValues = tuple[str, ...]  # of a model's `row_placeholders`

_PROBES = 16  # a run counts as present if it has any of this many videos of a split
_SPLIT_FOLDERS = ["{split}", *(f"{word}{mark}{{split}}" for word in ("split", "fold") for mark in ("_", "", "-"))]
# In `{lr}-{decay}`, 0.5-1e-3 is 0.5 and 1e-3: a number is tried first, and no value ends at the sign of another.
_ROW_VALUE = rf"(?:{NUMBER}|.+)(?!(?<=[0-9][eE]|.-)-[0-9])"
Epochs = dict[int | None, dict[str, str]]  # for each epoch, the splits that have it, and how each writes its number

_SWEPT = ("seed", "epoch")
_EPOCH = "[0-9]{1,18}"
_NO_LATER_EPOCH = re.compile("best|init|gt|truth", re.IGNORECASE)


def _runs_on_disk(entry: Entry, placeholders: Collection[str], scan: Scan, **values: str) -> Iterator[Match]:
    """Yield what fits the model's path, to learn the values of these placeholders.

    A sweep can hold half a million files, so the videos' own files are listed only if their names hold such a value.
    """
    whole = parts = parts_of(entry.model.path)
    while "{video}" in parts[-1] and not _has_any(parts[-1], placeholders):
        parts = parts[:-1]
    # `runs/{model}` names folders, although it also fits runs/README.
    ends_in_value = parts[-1].endswith(tuple(f"{{{name}}}" for name in placeholders)) and "{video}" not in parts[-1]
    for match in scan.matches(os.fspath(entry.folder), parts, {"dataset": entry.dataset, **values}):
        if parts != whole or ends_in_value:
            if not os.path.isfile(match.path):
                yield match
        elif "{video}" not in entry.model.path or not os.path.isdir(match.path):
            yield match


def _has_any(part: str, placeholders: Collection[str]) -> bool:
    return any(name in placeholders for name in PLACEHOLDER.findall(part))


def _any_probe(videos: Sequence[str]) -> str:
    """Return a regular expression for a sample of the videos."""
    return any_of(videos[:: len(videos) // _PROBES + 1])


def needs_video_names(entry: Entry) -> bool:
    """Tell whether a row's value shares a name with the video, as in `{video}_{model}.txt`."""
    model = entry.model
    return any("{video}" in part and _has_any(part, model.row_placeholders) for part in parts_of(model.path))


def find_rows(entry: Entry, videos: Collection[str] = ()) -> dict[RowValues, Entry]:
    """Make a row for each value of {model} and `vary` on disk, in natural order. See `needs_video_names`."""
    model = entry.model
    shapes = dict.fromkeys(["model", "view"], ".+") | dict.fromkeys(["seed", *model.vary], _ROW_VALUE)
    shapes |= {"*": ".*", "split": any_of(model.splits), "epoch": "[0-9]+", "video": any_of(videos) if videos else ".+"}
    runs = _runs_on_disk(entry, model.row_placeholders, Scan(shapes))
    found = {tuple(run.values[name] for name in model.row_placeholders) for run in runs}
    return {values: _row(entry, values) for values in sorted(found, key=row_order)}


def row_order(values: RowValues) -> list[tuple[float, list[str], str]]:
    return [natural_order(value) for value in values]


def _row(entry: Entry, values: RowValues) -> Entry:
    model = entry.model
    filled = dict(zip(model.row_placeholders, values, strict=True))
    stem, tags = filled.get("model", entry.name), {name: filled[name] for name in model.vary}
    name, title = "-".join([stem, *tags.values()]), fill(model.title, filled)
    if model.title == entry.name:
        title = name
    elif not_in_title := [value for key, value in filled.items() if f"{{{key}}}" not in model.title]:
        title += f": {', '.join(not_in_title)}"
    model = replace(model, path=fill(model.path, filled), title=title, tags=model.tags | tags, vary=())
    return replace(entry, name=name, model=model, varied_from=stem if tags else "")


def with_split_folders(entry: Entry, videos: Videos, log: Log) -> Entry:
    """Add `split_{split}`, `{dataset}/split_{split}` or the like to a path that stops short of such folders."""
    path, folder = entry.model.path, os.fspath(entry.folder)
    if "{split}" in path:
        return entry
    parts = parts_of(path)
    cut = next((at for at, part in enumerate(parts) if "{video}" in part), len(parts))
    scan = Scan({"split": any_of(videos), "epoch": "[0-9]+", "video": "|".join(map(_any_probe, videos.values()))})

    def has_videos(*folders: str) -> bool:
        whole = [*parts[:cut], *folders, *(parts[cut:] or ["{video}*"])]
        return any(scan.matches(folder, whole, {"dataset": entry.dataset}))

    if has_videos():
        return entry
    in_datasets: list[tuple[str, ...]] = [("{dataset}", name) for name in _SPLIT_FOLDERS]
    guesses = [("{dataset}",), *((name,) for name in _SPLIT_FOLDERS), *in_datasets]
    fitting = [guess for guess in guesses if has_videos(*guess)]
    if not fitting and "{dataset}" not in path:
        # If only other datasets have such folders, the path is still completed, so that errors name the missing one.
        fitting = [guess for guess in in_datasets if any(scan.matches(folder, [*parts[:cut], *guess], {}))][:1]
    paths = [os.path.join("", *parts[:cut], *guess, *parts[cut:]) for guess in fitting]
    if len(paths) > 1:
        log.error(path, f"has predictions in several places. Give one of them as the path: {listed(paths)}.")
    return replace(entry, model=replace(entry.model, path=paths[0])) if paths else entry


def missing_folder(entry: Entry) -> str | None:
    """Name the outermost folder that is missing, and what lies beside it, if the model has no split's folder."""
    path, dataset = entry.model.path, entry.dataset
    locators = [Locator(entry.folder, path, {"dataset": dataset, "split": split}) for split in entry.model.splits]
    if any(locator.exists for locator in locators):
        return None
    path, cause = locators[0].folder, locators[0].absence
    while (parent := os.path.dirname(path)) and not os.path.lexists(parent):
        path, cause = parent, "there is no such folder"
    beside = Scan({}).names_in(parent) if parent else []
    return f"{path}: {cause}" + (f" ({parent} holds {listed(beside)})" if beside else "")


def tells_splits_apart(entry: Entry, splits: Collection[str]) -> bool:
    """Tell whether each split has predictions of its own: by {split}, or by a `*` that takes the splits' names."""
    model = entry.model
    if "{split}" in model.path + (model.rows or ""):
        return True
    parts = parts_of(model.path)
    for at, part in enumerate(parts):
        if "*" in part and part != "**" and "{video}" not in part:
            named = re.sub(r"\*+", "*{split}*", part, count=1)
            scan = Scan({"split": any_of(splits), "*": ".*"})
            matches = scan.matches(os.fspath(entry.folder), [*parts[:at], named], {"dataset": entry.dataset})
            if {match.values["split"] for match in matches} == set(splits):
                return True
    return False


@dataclass(frozen=True)
class Sweep:
    """One seed of a model on a dataset. Without {seed} or {epoch} in the path, that one is None."""

    seed: str | None
    epochs: Epochs  # in rising order
    candidates: list[int | None]  # those from which `select` chooses


def find_sweeps(entry: Entry, videos: Videos, log: Log) -> list[Sweep]:
    """Return a sweep for each seed on disk, or none if nothing fits the path."""
    path = entry.model.path
    if "{seed}" not in path and "{epoch}" not in path:
        return [Sweep(None, {None: dict.fromkeys(videos, "")}, [None])]
    found: dict[str | None, Epochs] = {}
    entered: list[dict[str, str]] = []
    for split, names in videos.items():
        scan = Scan({"epoch": _EPOCH, "video": _any_probe(names)})
        for _, values in _runs_on_disk(entry, _SWEPT, scan, split=split):
            written = values.get("epoch", "")
            spellings = found.setdefault(values.get("seed"), {}).setdefault(int(written) if written else None, {})
            if spellings.setdefault(split, written) != written:
                log.error(path, f"split {split} has both epoch {spellings[split]} and {written}. Remove one.")
        entered += scan.entered
        for place, fault in scan.faults.items():
            log.bad_file(place, fault)

    sweeps = []
    for seed in sorted(found, key=lambda seed: natural_order(seed or "")):
        epochs = dict(sorted(found[seed].items(), key=lambda item: item[0] or 0))
        place = path if seed is None else f"seed {seed}"
        sweeps.append(Sweep(seed, epochs, _candidates(epochs, list(videos), entry.model.select, place, log)))
    if sweeps and "{seed}" in path:
        _check_seeds([sweep.seed or "" for sweep in sweeps], {values.get("seed", "") for values in entered}, path, log)
    if sweeps and "{epoch}" in path and not entry.model.select.isdecimal():
        _check_last_epochs(sweeps, entered, entry, videos, log)
    return sweeps


def _candidates(epochs: Epochs, splits: list[str], rule: str, place: str, log: Log) -> list[int | None]:
    """Return the epochs from which a rule chooses, or none after logging why it cannot."""
    last = {split: epoch for epoch, having in epochs.items() for split in having}
    if absent := [split for split in splits if split not in last]:
        remedy = "Predict it, or list the others under the model's `splits`."
        log.absent(place, f"there are no predictions for split {listed(absent)}. {remedy}")
        return []
    shared = [epoch for epoch, having in epochs.items() if len(having) == len(splits)]
    instead = f"Set `select: {shared[-1]}`, the last that every split has." if shared else "Predict the missing ones."
    if rule == "last":
        if len(set(last.values())) == 1:
            return shared[-1:]
        ends = listed((f"split {split} at {last[split]}" for split in splits), 10)
        log.error(place, f"the splits end at different epochs: {ends}. {instead}")
    elif rule.isdecimal():
        if int(rule) in shared:
            return [int(rule)]
        lacking = [split for split in splits if split not in epochs.get(int(rule), {})]
        log.error(place, f"split {listed(lacking)} has no epoch {rule}. {instead}")
    elif shared:
        if others := [epoch for epoch in epochs if epoch not in shared]:
            text = f"epoch {listed(others, 20)} is not in every split, so `select: {rule}` passed it over."
            log.warn(place, text, "not shared")
        return shared
    else:
        log.error(place, f"no epoch is in every split, so `select: {rule}` has no candidate. {instead}")
    return []


def _check_seeds(seeds: list[str], with_folder: set[str], path: str, log: Log) -> None:
    """Refuse seeds that may be another model's, and tell of those that have a folder but no predictions."""
    if not _are_alike(utf8_names(seeds, path, log)):
        text = f"the seeds {listed(seeds, 12)} are not named alike, so some may be another model's."
        log.error(path, f"{text} Make the path more exact, move those elsewhere, or name all seeds alike.")
    elif idle := [seed for seed in sorted(with_folder - {"", *seeds}) if _are_alike([seed, *seeds])]:
        log.warn(path, f"seed {listed(idle)} has no predictions on this dataset, and is not in the mean.")


def _are_alike(seeds: Collection[str]) -> bool:
    """Tell whether seeds differ only in their numbers, or are all plain words, or all random ids of one length.

    Under `net_{seed}`, the folders net_1 and net_large_1 are not alike.
    """
    forms = {re.sub(r"\d+", "0", seed) for seed in seeds}
    if len(forms) <= 1:
        return True
    if not all(seed.isalnum() for seed in seeds):
        return False
    if min(map(len, seeds)) == max(map(len, seeds)) >= 8:
        return True
    if all(re.fullmatch(r"[^\W\d]{2,}0", form) for form in forms):  # as base1 and large1
        return False
    return "0" not in forms and not any(one != other and one in other for one in forms for other in forms)


def _check_last_epochs(
    sweeps: Sequence[Sweep], entered: list[dict[str, str]], entry: Entry, videos: Videos, log: Log
) -> None:
    """Look for signs that training went on after the last epoch found. `last` is then in doubt, and `best` narrowed."""
    path, ends = entry.model.path, {sweep.seed: sweep.candidates[-1] or 0 for sweep in sweeps if sweep.candidates}
    if not ends:
        return

    def tell(text: str, remedy: str) -> None:
        if entry.model.select == "last":
            log.error(path, f"{text}, so `select: last` is in doubt. {remedy}, or set `select: {min(ends.values())}`.")
        else:
            log.warn(path, f"{text}, so `select: {entry.model.select}` may have missed the best.")

    if len(set(ends.values())) > 1:
        shown = listed((f"seed {seed} at {end}" for seed, end in ends.items()), 10)
        tell(f"the seeds end at different epochs: {shown}", "Finish them")
    found = {sweep.seed: max(epoch or 0 for epoch in sweep.epochs) for sweep in sweeps}
    folders = {(values.get("seed"), int(values["epoch"])) for values in entered if "epoch" in values}
    if later := sorted({epoch for seed, epoch in folders if epoch > found.get(seed, epoch)}):
        text = f"epoch {listed(later)} has a folder, but no predictions on {entry.dataset}"
        if "{dataset}" in path.partition("{epoch}")[2]:  # another dataset may simply be trained for longer
            log.warn(path, f"{text}, and was passed over.")
        else:
            tell(text, "Predict it")
    if named := _epochs_without_a_number(entry, videos):
        tell(f"the epoch {listed(named)} has predictions, but no number", "Write it in the path in place of {epoch}")


def _epochs_without_a_number(entry: Entry, videos: Videos) -> list[str]:
    """Return names such as `final` that stand in the place of {epoch}, and have predictions."""
    split, names = next(iter(videos.items()))
    scan = Scan({"epoch": f"{_EPOCH}|[A-Za-z]+|.+?", "seed": ".+", "video": _any_probe(names)})
    named = set()
    for _, values in _runs_on_disk(entry, _SWEPT, scan, split=split):
        epoch = values["epoch"]
        if not (epoch.isdecimal() or epoch in named or _NO_LATER_EPOCH.search(epoch)):
            known = {name: values[name] for name in ("dataset", "split", *_SWEPT) if name in values}
            locator = Locator(entry.folder, entry.model.path, known, videos=names)
            if locator.shared_files or {video.partition("/")[0] for video in locator.videos()} & set(names):
                named.add(epoch)
    return sorted(named)
