"""The runs that a model's path finds on disk: the folders of its splits, and a row for each {model} or `vary`."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from harness.config.model import Entry
from harness.config.source import PLACEHOLDER, fill
from harness.errors import Log
from harness.inputs.locate.paths import Locator
from harness.inputs.locate.patterns import NUMBER, Match, Scan, any_of, natural_order, parts_of
from harness.wording import listed

Videos = Mapping[str, Sequence[str]]  # those of each split that is to be scored
RowValues = tuple[str, ...]  # of a model's `row_placeholders`

_PROBES = 16  # a run counts as present if it has any of this many videos of a split
_SPLIT_FOLDERS = ["{split}", *(f"{word}{mark}{{split}}" for word in ("split", "fold") for mark in ("_", "", "-"))]
# In `{lr}-{decay}`, 0.5-1e-3 is 0.5 and 1e-3: a number is tried first, and no value ends at the sign of another.
_ROW_VALUE = rf"(?:{NUMBER}|.+)(?!(?<=[0-9][eE]|.-)-[0-9])"


def runs_on_disk(entry: Entry, placeholders: Collection[str], scan: Scan, **values: str) -> Iterator[Match]:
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


def any_probe(videos: Sequence[str]) -> str:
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
    runs = runs_on_disk(entry, model.row_placeholders, Scan(shapes))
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
    scan = Scan({"split": any_of(videos), "epoch": "[0-9]+", "video": "|".join(map(any_probe, videos.values()))})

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
