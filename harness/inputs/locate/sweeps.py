"""The splits' folders, seeds and epochs that a model's path finds on disk."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from harness.config.in_memory import InMemory
from harness.config.model import Entry
from harness.config.source import PLACEHOLDER
from harness.errors import Log
from harness.files import broken_link
from harness.inputs.locate.patterns import Walk, any_of, has_ending, is_open, natural_order, parts_of, utf8_names
from harness.wording import listed

_PROBES = 16  # where the path names files, an epoch counts as present if it has any of this many videos
_SPLIT_FOLDERS = ["{split}", *(f"{word}{mark}{{split}}" for word in ("split", "fold") for mark in ("_", "", "-"))]

Epochs = dict[int | None, dict[str, str]]  # for each epoch, the splits that have it and how each writes it


@dataclass(frozen=True)
class Sweep:
    """One seed of a model on a dataset. Without {seed} or {epoch} in the path, that one is None."""

    seed: str | None
    epochs: Epochs  # in rising order
    candidates: list[int | None]  # those from which `select` chooses


def with_split_folders(entry: Entry, videos: Mapping[str, Sequence[str]], log: Log) -> Entry:
    """A path that stops short of `split_1` or `gtea/split_1`, and has no predictions itself, means those folders."""
    path = entry.model.path
    if "{split}" in path or isinstance(path, InMemory) or not videos:
        return entry
    parts = parts_of(path)
    cut = next((at for at, part in enumerate(parts) if "{video}" in part), len(parts))
    probes = "|".join(map(_any_probe, videos.values()))
    walk = Walk({"split": any_of(videos), "epoch": "[0-9]+", "video": probes})

    def has_videos(*folders: str) -> bool:
        whole = [*parts[:cut], *folders, *(parts[cut:] or ["{video}*"])]
        return any(walk.matches(os.fspath(entry.folder), whole, {"dataset": entry.dataset}))

    if has_videos():
        return entry
    guesses = [("{dataset}",), *((*above, name) for above in [(), ("{dataset}",)] for name in _SPLIT_FOLDERS)]
    paths = [os.path.join("", *parts[:cut], *guess, *parts[cut:]) for guess in guesses if has_videos(*guess)]
    if len(paths) > 1:
        log.error(path, f"has predictions in several places. Give one of them as the path: {listed(paths)}.")
    return replace(entry, model=replace(entry.model, path=paths[0])) if paths else entry


def _any_probe(videos: Sequence[str]) -> str:
    return any_of(videos[:: len(videos) // _PROBES + 1])


def find_sweeps(entry: Entry, videos: Mapping[str, Sequence[str]], log: Log) -> list[Sweep]:
    """`videos` holds those of each split to be scored."""
    path = entry.model.path
    if "{seed}" not in path and "{epoch}" not in path:
        return [Sweep(None, {None: dict.fromkeys(videos, "")}, [None])]
    found: dict[str | None, Epochs] = {}
    begun: list[dict[str, str]] = []
    for split, names in videos.items():
        walk = Walk({"epoch": "[0-9]{1,18}", "video": _any_probe(names)})
        present = list(_present(walk, entry, split))
        begun += walk.entered
        for place, fault in walk.faults.items():
            log.bad_file(place, fault)
        for values in present:
            written = values.get("epoch", "")
            spellings = found.setdefault(values.get("seed"), {}).setdefault(int(written) if written else None, {})
            if spellings.setdefault(split, written) != written:
                log.error(path, f"split {split} has both epoch {spellings[split]} and {written}. Remove one.")
    if not found:
        shown = entry.folder / path.replace("{dataset}", entry.dataset)
        log.absent(str(shown), "nothing on disk fits this path. Correct the model's `path`, or --root.")
    if idle := sorted({values["seed"] for values in begun if "seed" in values} - set(found)):
        log.warn(path, f"seed {listed(idle)} has no predictions on {entry.dataset}, and is not in the mean.")
    _warn_of_idle_epochs(begun, found, entry, log)
    _warn_of_unlike_seeds(utf8_names(sorted(filter(None, found)), path, log), path, log)

    sweeps = []
    for seed in sorted(found, key=lambda seed: natural_order(seed or "")):
        epochs = dict(sorted(found[seed].items(), key=lambda item: item[0] or 0))
        place = path if seed is None else f"seed {seed}"
        sweeps.append(Sweep(seed, epochs, _candidates(epochs, list(videos), entry.model.select, place, log)))
    _check_ends(sweeps, entry, log)
    return sweeps


def _present(walk: Walk, entry: Entry, split: str) -> Iterator[dict[str, str]]:
    """The values under which the path exists. Videos' names are looked at only where they hold a seed or an epoch."""
    parts = parts_of(entry.model.path)
    swept = max(at for at, part in enumerate(parts) if {"seed", "epoch"} & set(PLACEHOLDER.findall(part)))
    stop = next((at for at in range(swept + 1, len(parts)) if "{video}" in parts[at]), len(parts))
    fixed, last = {"dataset": entry.dataset, "split": split}, parts[stop - 1]
    is_video_file = stop == len(parts) and "{video}" in entry.model.path
    may_be_file = stop == len(parts) and (has_ending(last) or not is_open(last, {}))
    for path, values in walk.matches(os.fspath(entry.folder), parts[:stop], fixed):
        if not os.path.exists(path):
            walk.faults[path] = broken_link(path)
        elif (is_video_file or may_be_file) if os.path.isfile(path) else not is_video_file:
            yield values


def _warn_of_idle_epochs(begun: list[dict[str, str]], found: dict[str | None, Epochs], entry: Entry, log: Log) -> None:
    ends = {seed: max(epoch or 0 for epoch in epochs) for seed, epochs in found.items()}
    folders = {(values.get("seed"), int(values["epoch"])) for values in begun if "epoch" in values}
    if later := sorted({epoch for seed, epoch in folders if epoch > ends.get(seed, epoch)}):
        text = f"epoch {listed(later)} has a folder, but no predictions on {entry.dataset}, and was passed over."
        log.warn(entry.model.path, text)


def _warn_of_unlike_seeds(seeds: list[str], path: str, log: Log) -> None:
    """In `net_{seed}`, the folder net_large_1 is another model's. Seeds are all numbers, all words, or of one form."""
    forms = {re.sub(r"\d+", "0", seed) for seed in seeds}
    are_words = all(seed.isalnum() and not seed.isdecimal() for seed in seeds)
    if len(forms) > 1 and not (
        are_words and not any(one != other and one in other for one in forms for other in forms)
    ):
        text = f"the seeds {listed(seeds, 12)} are not named alike, but were averaged as one model."
        log.warn(path, f"{text} If some are another model's, move them, or make the path more exact.")


def _candidates(epochs: Epochs, splits: list[str], rule: str, place: str, log: Log) -> list[int | None]:
    last = {split: epoch for epoch, having in epochs.items() for split in having}
    if absent := [split for split in splits if split not in last]:
        remedy = "Predict it, or list the others under the model's `splits`."
        log.absent(place, f"there are no predictions for split {listed(absent)}. {remedy}", absent)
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
            log.warn(place, f"epoch {listed(others, 20)} is not in every split, so `select: {rule}` passed it over.")
        return shared
    else:
        log.error(place, f"no epoch is in every split, so `select: {rule}` has no candidate. {instead}")
    return []


def _check_ends(sweeps: Sequence[Sweep], entry: Entry, log: Log) -> None:
    ends = {sweep.seed: sweep.candidates[-1] for sweep in sweeps if sweep.candidates}
    if len(set(ends.values())) > 1:
        text = "the seeds end at different epochs: " + listed((f"seed {seed} at {ends[seed]}" for seed in ends), 10)
        if entry.model.select == "last":
            log.error(entry.model.path, f"{text}. Finish them, or `select` an epoch that all of them have.")
        else:
            log.warn(entry.model.path, f"{text}. Each chose among its own.")
