"""Finding a dataset's predictions by its videos' names: at a method's own paths, or in any folder."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from harness.config.source import PLACEHOLDER, fill
from harness.inputs.checkouts import Checkout, Keys, PredictionLayout, unknown_checkout
from harness.inputs.checkouts.datasets import FoundDataset
from harness.inputs.dataset.truth import Truth
from harness.inputs.formats import FOLDER_ENDINGS
from harness.inputs.locate.patterns import Scan, has_ending, parts_of

_ARRAY_ENDINGS = (".npy", ".npz")
_SPLIT_WORD = r"(?P<word>(?i:split|fold|(?<![a-z])(?:cv|s)))[-_=. ]?"
_OTHER_COUNTER = re.compile(r"(seed|epoch)[-_=]?0*$", re.IGNORECASE)
_MOST_NUMBERS = 6  # in one path that may be its split's; each doubles the ways of reading it


class Place(NamedTuple):
    """Where one split's predictions may lie."""

    path: str  # with no placeholder but {video}
    names: Collection[str]  # of the files there, or what {video} stands for


@dataclass(frozen=True)
class Run:
    """One model's predictions of one dataset."""

    start: Path
    path: str  # from `start`, with placeholders
    name: str  # in the checkout's benchmark, or what {model} stands for; empty if only the path tells
    keys: Keys  # those that read its files
    places: tuple[Path, ...] = ()  # the folder or file of each split
    whole: tuple[str, ...] = ()  # splits that have every video
    unfinished: tuple[str, ...] = ()

    @property
    def full_path(self) -> str:
        return (self.start / self.path).as_posix()


def runs_of_checkout(checkout: Checkout, dataset: FoundDataset) -> list[Run]:
    """Find the runs at the method's own paths."""
    starts = [checkout.folder, dataset.folder] if checkout.method.saves_beside_labels else [checkout.folder]
    layouts = _layouts(checkout, dataset)
    return [run for start in dict.fromkeys(starts) for layout in layouts for run in _runs_at(start, layout, dataset)]


def runs_to_evaluate(checkout: Checkout, dataset: FoundDataset, given: Path | None) -> list[Run]:
    """Find what the checkout's evaluator could mean. `given` may be any folder along the checkout's own paths.

    MS-TCN's layout serves in any checkout. If nothing is found, return where it should be, for scoring to report.
    """
    layouts, (usual,) = _layouts(checkout, dataset), unknown_checkout(checkout.folder).layouts(dataset.name)
    expected = layouts[0]
    if given is None:
        start = dataset.folder if checkout.method.saves_beside_labels else checkout.folder
        runs = runs_of_checkout(checkout, dataset) or _runs_at(checkout.folder, usual, dataset)
    else:
        start, runs = given, _runs_at(given, _without_folders(usual, 1), dataset)
        for depth in range(max(len(parts_of(layout.path)) for layout in layouts) + 1):
            tails = {tail.path: tail for tail in (_without_folders(layout, depth) for layout in layouts)}
            runs = runs or [run for tail in tails.values() for run in _runs_at(given, tail, dataset)]
        fixed = next(depth for depth, part in enumerate(parts_of(expected.path)) if PLACEHOLDER.search(part))
        expected = _without_folders(expected, fixed)
    return runs or [Run(start, fill(expected.path, {"model": "<run>", "epoch": "<n>"}), expected.name, expected.keys)]


def runs_in_folders(top: Path, folders: Mapping[str, Collection[str]], truth: Truth) -> list[Run]:
    """Find runs in any layout. `folders` gives the names of the files in each folder below `top`."""
    wanted = {video + ending for split in truth.splits.values() for video in split.videos for ending in FOLDER_ENDINGS}
    places = [Place(folder, names) for folder, names in folders.items() if not wanted.isdisjoint(names)]
    return [_run(Run(top, path, "", {}), by_split, truth) for path, by_split in _join_splits(places, truth).items()]


def _layouts(checkout: Checkout, dataset: FoundDataset) -> list[PredictionLayout]:
    layouts, separator = checkout.layouts(dataset.name), checkout.method.separator
    if separator and dataset.mapping_holds(separator):
        return [replace(layout, keys=layout.keys | {"separator": separator}) for layout in layouts]
    return layouts


def _without_folders(layout: PredictionLayout, depth: int) -> PredictionLayout:
    return replace(layout, path="/".join(parts_of(layout.path)[depth:]) or ".")


def _runs_at(start: Path, layout: PredictionLayout, dataset: FoundDataset) -> list[Run]:
    """Find a run for each value of {model} and {epoch} under which the layout's path holds any of the videos."""
    truth = dataset.truth
    scan = Scan({"dataset": f"(?i:{re.escape(dataset.name)})", "split": "|".join(map(re.escape, truth.splits))})
    places: dict[str, set[str]] = {}
    run_names = {}
    for path, values in scan.matches(str(start), parts_of(layout.path), {}):
        place = fill(layout.path, values | {"video": "{video}"})
        names, run_names[place] = places.setdefault(place, set()), values.get("model", layout.name)
        if "video" in values:
            names.add(values["video"])
        elif os.path.isdir(path):
            names.update(scan.names_in(path))
        elif has_ending(layout.path):  # one file of all videos
            names.update(video for split in truth.splits.values() for video in split.videos)
    return [
        _run(Run(start, path, run_names[next(iter(by_split.values())).path], layout.keys), by_split, truth)
        for path, by_split in _join_splits([Place(*item) for item in places.items()], truth).items()
    ]


def _run(run: Run, by_split: Mapping[str, Place], truth: Truth) -> Run:
    """Complete a run with what its places hold."""
    splits = {name: split.videos for name, split in truth.splits.items() if name in by_split}
    whole = {name: videos for name, videos in splits.items() if _share(by_split[name], videos) == 1}
    endings = [
        ending
        for ending in FOLDER_ENDINGS
        if any(_share(by_split[name], videos, [ending]) for name, videos in whole.items())
    ]
    texts = [ending for ending in endings if ending not in _ARRAY_ENDINGS]
    path = run.path
    # Evaluators read the text file. An array beside it holds the scores from which its labels were taken.
    if len(endings) > len(texts) == 1 and all(_share(by_split[name], whole[name], texts) == 1 for name in whole):
        path += "/{video}" + texts[0]
    places = tuple(run.start / re.sub(r"[^/]*\{video\}.*", "", by_split[name].path) for name in splits)
    unfinished = tuple(name for name in splits if name not in whole)
    return replace(run, path=path, places=places, whole=tuple(whole), unfinished=unfinished)


def _share(place: Place, videos: Sequence[str], endings: Sequence[str] = FOLDER_ENDINGS) -> float:
    """Return the share of the videos that have a file there."""
    return sum(any(video + ending in place.names for ending in endings) for video in videos) / max(len(videos), 1)


def _join_splits(places: Sequence[Place], truth: Truth) -> dict[str, dict[str, Place]]:
    """Join the places whose paths differ only in the number of the split that each holds, under a path with {split}.

    The path that changes the fewest numbers wins, so `run1/split_1` goes with `run1/split_2`, not with `run2/split_2`.
    """
    held = {place.path: _splits_held(place, truth) for place in places}
    candidates: dict[str, dict[str, Place]] = {}
    for place in places:
        if len(held[place.path]) == 1:
            (split,) = held[place.path]
            for path in _paths_with_split(place.path, split):
                candidates.setdefault(path, {})[split] = place
    joined, alone = {}, {place.path: place for place in places if held[place.path]}
    for path in sorted(candidates, key=lambda path: (path.count("{split}"), -len(candidates[path]))):
        members = [place.path for place in candidates[path].values()]
        if len(members) > 1 and all(member in alone for member in members):
            joined[path] = candidates[path]
            for member in members:
                del alone[member]
    for place in alone.values():
        splits, path = held[place.path], place.path
        if len(splits) == 1:
            path = _named_split(splits[0]).sub(r"\1{split}", path)
        joined[place.path if path in joined else path] = dict.fromkeys(splits, place)
    return joined


def _splits_held(place: Place, truth: Truth) -> list[str]:
    """Return the split that a place's path names, if it has any of its videos, or else those that it has most of.

    The name comes first, since some methods predict the training videos too.
    """
    shares = {name: share for name, split in truth.splits.items() if (share := _share(place, split.videos))}
    # The longest word wins, and then the last: `s2` beside `split1` is a seed.
    named = [
        (len(found["word"]), found.end(), name) for name in shares for found in _named_split(name).finditer(place.path)
    ]
    if named:
        return [max(named)[2]]
    return [name for name, share in shares.items() if share == max(shares.values())]


def _named_split(split: str) -> re.Pattern[str]:
    return re.compile(rf"({_SPLIT_WORD}0*){re.escape(split)}(?!\d)")


def _paths_with_split(path: str, split: str) -> Iterator[str]:
    """Yield the path with {split} in each choice of the places where the split's number stands."""
    numbers = re.finditer(rf"(?<!\d)0*({re.escape(split)})(?!\d)", path)
    starts = [found.start(1) for found in numbers if not _OTHER_COUNTER.search(path, 0, found.start(1))]
    for count in range(1, _MOST_NUMBERS + 1):
        for chosen in combinations(reversed(starts[-_MOST_NUMBERS:]), count):
            changed = path
            for start in chosen:
                changed = changed[:start] + "{split}" + changed[start + len(split) :]
            yield changed
