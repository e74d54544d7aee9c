"""Split lists: which videos a split holds."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from harness.files import read_text
from harness.inputs.formats import DECODERS, OTHER_FORMATS, PICKLES
from harness.inputs.formats.rows import lines_of, unquoted
from harness.inputs.stores.paths import Locator
from harness.problems import BadFile, Log, listed, located

# Only these are taken for an extension: in `take.2` or `P01.left` the dot belongs to the name.
EXTENSIONS = {*DECODERS, *PICKLES, *OTHER_FORMATS, ".tsv", ".labels", ".label", ".anno", ".ann", ".gt"}
EXTENSIONS |= {".mp4", ".avi", ".mov", ".mkv", ".webm", ".mpg", ".mpeg", ".m4v", ".wmv"}


def read_split(split: str, given: str | Sequence[str], folder: Path, truth: Locator, log: Log) -> list[str]:
    """The listed videos that have a truth file, sorted, so that no result depends on the order of a list."""
    if isinstance(given, str):
        place = str(folder / os.path.expanduser(given))
        try:
            lines = [(located(place, number), line) for number, line in enumerate(lines_of(read_text(place)), 1)]
        except BadFile as fault:
            log.bad_file(place, fault)
            return []
        entries = [(where, entry) for where, line in lines if (entry := unquoted(re.split(r"(?:^|\s)#", line)[0]))]
    else:
        place = f"split {split}"
        entries = [(place, entry) for entry in given]
    if not entries:
        log.error(place, "lists no video. Write a video's name on each line.")

    videos: set[str] = set()
    missing = []
    for where, entry in entries:
        names = _readings(entry, truth)
        video = next((name for name in names if truth.candidates(name)), None)
        if video is None:
            missing.append(names[0])
        elif video in videos:
            log.error(where, f"{video} is listed twice in split {split}, and would count twice. Remove one.", "twice")
        else:
            videos.add(video)
    if missing:
        remedy = truth.advice(missing) or "Correct the list, or the dataset's `ground_truth`."
        share = f"{len(missing):,} of {len(entries):,} videos"
        log.error(place, f"{share} have no truth at {truth.shown}: {listed(missing)}. {remedy}")
    return sorted(videos)


def _readings(entry: str, truth: Locator) -> list[str]:
    """The videos that a line may mean, the likeliest first."""
    name = re.split(r"[/\\]", entry.rstrip("/\\"))[-1]
    stem, extension = os.path.splitext(name)
    return [stem if extension.lower() in EXTENSIONS else name, name, truth.video_of(name)]
