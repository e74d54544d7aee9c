"""`{model}` in a path: a model for each value that is found on disk."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from harness.config.benchmark import Benchmark
from harness.config.model import Entry
from harness.config.source import PLACEHOLDER, fill
from harness.inputs.dataset.truth_files import read_truth
from harness.problems import Log, listed, quoted

VARIANT = "{model}"


def with_variants(benchmark: Benchmark, log: Log) -> Benchmark:
    patterns = [entry for entry in benchmark.entries if VARIANT in entry.model.path]
    if not patterns:
        return benchmark
    values = {entry.scope: _values(entry, _parts(entry), benchmark) for entry in patterns}
    for name in dict.fromkeys(entry.name for entry in patterns):
        _check_found([entry for entry in patterns if entry.name == name], values, benchmark, log)

    entries = []
    taken = {(entry.name, entry.dataset): entry for entry in benchmark.entries if entry.scope not in values}
    for entry in benchmark.entries:
        if entry.scope not in values:
            entries.append(entry)
        for value in values.get(entry.scope, ()):
            variant = _variant(entry, value)
            other = taken.setdefault((value, entry.dataset), variant)
            if other is variant:
                entries.append(variant)
            elif other.model.path != variant.model.path:  # with the same path, it only gives this row its own keys
                text = f"{VARIANT} finds {quoted(value)}, but there is already a model of that name, with another path."
                log.error(entry.model.path, f"{text} Rename one.")
    log.raise_problems()
    replaced = {entry.name for entry in patterns}
    names = [*(name for name in benchmark.model_names if name not in replaced), *(each.name for each in entries)]
    return replace(benchmark, entries=entries, model_names=list(dict.fromkeys(names)))


def _variant(entry: Entry, value: str) -> Entry:
    model = entry.model
    if model.title == entry.name:
        title = value
    else:
        title = model.title.replace(VARIANT, value) if VARIANT in model.title else f"{model.title}: {value}"
    return replace(entry, name=value, model=replace(model, path=model.path.replace(VARIANT, value), title=title))


def _check_found(entries: Sequence[Entry], values: dict[str, list[str]], benchmark: Benchmark, log: Log) -> None:
    """`entries` are one pattern's, on each of its datasets."""
    path = entries[0].model.path
    found = {value for entry in entries for value in values[entry.scope]}
    if not found:
        log.error(
            str(entries[0].folder / path), "nothing on disk fits this path. Correct the model's `path`, or --root."
        )
        return
    if any(entry.model.latex for entry in entries):
        log.error(path, "`latex` would give all of its rows one name. Remove it, or list those models one by one.")
    if odd := sorted(value for value in found if re.search(r"[{}*]", value) or not value.isprintable()):
        log.error(path, f"{listed(map(quoted, odd))} holds a brace, a star or a control character. Rename it.")
    if empty := [entry.dataset for entry in entries if not values[entry.scope]]:
        log.warn(path, f"nothing on disk fits this path on {listed(empty)}.")
    begun = set()
    for entry in entries:
        parts = _parts(entry)
        last = max(index for index, part in enumerate(parts) if VARIANT in part)
        begun.update(_values(entry, parts[: last + 1], benchmark))
    if idle := sorted(begun - found):
        log.warn(path, f"{listed(idle)} has no predictions on these datasets and splits, and has no row.")


def _parts(entry: Entry) -> tuple[str, ...]:
    """The path, as far as it tells models apart: the names of the videos' files are left off where they can be."""
    parts = PurePath(os.path.expanduser(fill(entry.model.path, {"dataset": entry.dataset}))).parts
    while "{video}" in parts[-1] and VARIANT not in parts[-1]:
        parts = parts[:-1]
    return parts


def _values(entry: Entry, parts: Sequence[str], benchmark: Benchmark) -> list[str]:
    shapes = {"split": _any_of(entry.model.splits), "epoch": "[0-9]+"}
    if any(VARIANT in part and "{video}" in part for part in parts):
        shapes["video"] = _any_of(_videos(entry, benchmark))
    path = PurePath(*parts).as_posix()
    wildcards = regex = ""
    for piece in re.split(r"(\{[^{}]*\}|\*\*/|\*)", path):
        if piece == VARIANT:
            regex += "(?P=model)" if "(?P<model>" in regex else "(?P<model>[^/]+)"
        elif PLACEHOLDER.fullmatch(piece):
            regex += shapes.get(piece[1:-1], "[^/]+")
        else:
            regex += {"**/": "(?:[^/]+/)*", "*": "[^/]*"}.get(piece, re.escape(piece))
        if PLACEHOLDER.fullmatch(piece):
            wildcards += "?*"
        else:
            wildcards += piece if piece in ("**/", "*") else glob.escape(piece)
    found = set()
    for name in glob.iglob(wildcards, root_dir=entry.folder, recursive=True):
        is_stray_file = path.endswith(VARIANT) and os.path.isfile(entry.folder / name)
        if not is_stray_file and (match := re.fullmatch(regex, PurePath(name).as_posix())):
            found.add(match["model"])
    return sorted(
        found, key=lambda value: [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", value)]
    )


def _any_of(names: Sequence[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"


def _videos(entry: Entry, benchmark: Benchmark) -> list[str]:
    dataset = next(dataset for dataset in benchmark.datasets if dataset.name == entry.dataset)
    log = Log()
    truth = read_truth(dataset, benchmark.labels_folder(dataset), log)
    if truth is None:
        log.raise_problems()
    return [video for split in truth.splits.values() for video in split.videos] if truth else []
