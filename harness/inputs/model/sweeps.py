"""The seeds and epochs that a model's path finds on disk."""

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from harness.config.model import Entry
from harness.config.source import PLACEHOLDER
from harness.problems import Log, listed

_PROBES = 16  # where the path names files, an epoch counts as present if it has any of this many videos

Epochs = dict[int | None, dict[str, str]]  # for each epoch, the splits that have it and how each writes it


@dataclass(frozen=True)
class Sweep:
    """One seed of a model on a dataset. Without {seed} or {epoch} in the path, that one is None."""

    seed: str | None
    epochs: Epochs  # in rising order
    candidates: list[int | None]  # those from which `select` chooses


def find_sweeps(entry: Entry, videos: Mapping[str, Sequence[str]], log: Log) -> list[Sweep]:
    """`videos` holds those of each split to be scored."""
    path = entry.model.path
    if "{seed}" not in path and "{epoch}" not in path:
        return [Sweep(None, {None: dict.fromkeys(videos, "")}, [None])]
    found: dict[str | None, Epochs] = {}
    begun: set[str] = set()
    for split, names in videos.items():
        fixed = {"dataset": entry.dataset, "split": split}
        parts = PurePath(os.path.expanduser(path)).parts
        for values in _walk(os.fspath(entry.folder), parts, fixed, names[:: len(names) // _PROBES + 1], begun):
            written = values.get("epoch", "")
            spellings = found.setdefault(values.get("seed"), {}).setdefault(int(written) if written else None, {})
            if spellings.setdefault(split, written) != written:
                log.error(path, f"split {split} has both epoch {spellings[split]} and {written}. Remove one.")
    if not found:
        shown = entry.folder / path.replace("{dataset}", entry.dataset)
        log.absent(str(shown), "nothing on disk fits this path. Correct the model's `path`, or --root.")
    if idle := sorted(begun - set(found)):
        log.warn(path, f"seed {listed(idle)} has no predictions on {entry.dataset}, and is not in the mean.")

    sweeps = []
    for seed in sorted(found, key=_in_natural_order):
        epochs = dict(sorted(found[seed].items(), key=lambda item: item[0] or 0))
        place = path if seed is None else f"seed {seed}"
        sweeps.append(Sweep(seed, epochs, _candidates(epochs, list(videos), entry.model.select, place, log)))
    _check_ends(sweeps, entry, log)
    return sweeps


def _walk(
    folder: str, parts: Sequence[str], values: dict[str, str], probes: Sequence[str], begun: set[str]
) -> Iterator[dict[str, str]]:
    """The values under which the rest of a path exists. `begun` collects seeds that have at least a folder."""
    open_names = {name for part in parts for name in PLACEHOLDER.findall(part)} - set(values)
    if not parts or ("{video}" in parts[0] and open_names <= {"video"}):
        yield values
        return
    pattern = _pattern(parts[0], values, probes)
    names = [pattern] if isinstance(pattern, str) else glob.glob("*", root_dir=folder)
    for name in sorted(names):
        match = None if isinstance(pattern, str) else pattern.fullmatch(name)
        path = os.path.join(folder, name)
        is_file_name = len(parts) == 1 and ("{video}" in parts[0] or "video" in values)
        if (match or isinstance(pattern, str)) and (os.path.isfile if is_file_name else os.path.isdir)(path):
            bound = values | (match.groupdict() if match else {})
            if "seed" in bound:
                begun.add(bound["seed"])
            yield from _walk(path, parts[1:], bound, probes, begun)


def _pattern(part: str, values: dict[str, str], probes: Sequence[str]) -> re.Pattern[str] | str:
    """A pattern for one part of a path, or the plain name if nothing in it is open."""
    videos = "|".join(map(re.escape, sorted(probes, key=len, reverse=True)))
    shapes = {"seed": ".+?", "epoch": "[0-9]{1,18}", "video": videos}
    pieces = PLACEHOLDER.split(part)
    if all(name in values for name in pieces[1::2]):
        return "".join(values[piece] if index % 2 else piece for index, piece in enumerate(pieces))
    regex = ""
    for index, piece in enumerate(pieces):
        if index % 2 == 0 or piece in values:
            regex += re.escape(values[piece] if index % 2 else piece)
        else:
            regex += f"(?P={piece})" if f"(?P<{piece}>" in regex else f"(?P<{piece}>{shapes[piece]})"
    return re.compile(regex)


def _in_natural_order(seed: str | None) -> list[str]:
    return [*(piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", seed or "")), seed or ""]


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
