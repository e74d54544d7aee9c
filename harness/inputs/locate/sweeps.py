"""The seeds and epochs that a model's path finds on disk, and those from which `select` may choose."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from harness.config.model import Entry
from harness.errors import Log
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.patterns import Scan, natural_order, utf8_names
from harness.inputs.locate.runs import Videos, any_probe, runs_on_disk
from harness.wording import listed

Epochs = dict[int | None, dict[str, str]]  # for each epoch, the splits that have it, and how each writes its number

_SWEPT = ("seed", "epoch")
_EPOCH = "[0-9]{1,18}"
_NO_LATER_EPOCH = re.compile("best|init|gt|truth", re.IGNORECASE)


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
        scan = Scan({"epoch": _EPOCH, "video": any_probe(names)})
        for _, values in runs_on_disk(entry, _SWEPT, scan, split=split):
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
    scan = Scan({"epoch": f"{_EPOCH}|[A-Za-z]+|.+?", "seed": ".+", "video": any_probe(names)})
    named = set()
    for _, values in runs_on_disk(entry, _SWEPT, scan, split=split):
        epoch = values["epoch"]
        if not (epoch.isdecimal() or epoch in named or _NO_LATER_EPOCH.search(epoch)):
            known = {name: values[name] for name in ("dataset", "split", *_SWEPT) if name in values}
            locator = Locator(entry.folder, entry.model.path, known, videos=names)
            if locator.shared_files or {video.partition("/")[0] for video in locator.videos()} & set(names):
                named.add(epoch)
    return sorted(named)
