"""What lies on disk beside the files that a path finds, and was perhaps meant too."""

import os
import re
from collections.abc import Collection, Sequence

from harness.errors import Log
from harness.inputs.cells import nfc
from harness.inputs.formats import LABEL_ENDINGS, refusal
from harness.inputs.locate.paths import Locator, stem_of, video_in_folder
from harness.inputs.locate.patterns import has_ending, parts_of, regex_of
from harness.wording import listed

_ABOUT_THE_DATASET = re.compile("readme|licen[cs]e|mapping|classes|notes|metadata|splits?|(video_)?info|lengths")


def check_listing(locator: Locator, log: Log, dataset_files: Collection[str] = ()) -> None:
    """Refuse whatever could drop a video unseen, where the truth's files alone say which videos there are.

    `dataset_files` are the paths that the dataset's other keys name, such as its mapping.
    """
    videos = locator.videos()
    for path, fault in locator.scan.faults.items():
        log.bad_file(path, fault)
    _check_cuts(locator, log)
    known = {os.path.basename(path) for path in dataset_files}
    unmatched = [path for path in _unmatched(locator, videos) if os.path.basename(path) not in known]
    left_out = [path for path in unmatched if _may_hold_labels(locator.full(path))]
    for video in videos:  # v.TXT beside v.txt
        left_out += [path for path in locator.index[nfc(video)] if path not in locator.candidates(video)]
    if left_out:
        names = listed(path.removeprefix(locator.prefix) for path in left_out)
        text = f"these files look like labels, but do not fit the path, and would be left out: {names}."
        remedy = "Rename them like the others. If they are not labels, move them, or list the videos in `splits`."
        log.error(locator.shown, f"{text} {remedy}")


def _unmatched(locator: Locator, videos: Sequence[str]) -> list[str]:
    """Return the files that would be a further video's, but for their ending or their letter case."""
    taken = {video.casefold() for video in videos}
    if not locator.names_files:
        others = [path for path, _ in locator.in_folders if not video_in_folder(path)]
        return [path for path in others if stem_of(path).casefold() not in taken]
    last = locator.wild_parts[-1]
    stems = regex_of((os.path.splitext(last)[0] if has_ending(last) else last).casefold(), locator.values, {})
    unmatched = []
    for path in locator.scan.passed_over:
        if found := stems.fullmatch(nfc(stem_of(path)).casefold()):
            # In `{video}/labels.txt`, the folder names the video.
            video = found.groupdict().get("video") or os.path.basename(os.path.dirname(path)).casefold()
            unmatched += [] if video in taken else [path]
    return unmatched


def _may_hold_labels(path: str) -> bool:
    name, ending = os.path.splitext(os.path.basename(path).strip().lower())
    if _ABOUT_THE_DATASET.fullmatch(name) or ending in (".yaml", ".yml") or os.path.isdir(path):
        return False
    return ending in LABEL_ENDINGS or not ending[1:].isalpha()


def _check_cuts(locator: Locator, log: Log) -> None:
    """Refuse a name that `{video}_*` can cut in several ways."""
    for part in [part for part in locator.wild_parts if "{video}" in part and "*" in part]:
        lazy, greedy = (regex_of(part, locator.values, {"video": shape}) for shape in (".+?", ".+"))
        paths = [nfc(match.path.removeprefix(locator.prefix)) for match in locator.matches]
        for name in (name for path in paths for name in parts_of(path)):
            short, long = lazy.fullmatch(name), greedy.fullmatch(name)
            if short and long and short["video"] != long["video"]:
                text = f"{name} may be of the video {short['video']} or {long['video']}."
                log.error(locator.shown, f"{text} List the videos under `splits`.", "cut")


def advice_on(missing: Sequence[str], locator: Locator) -> str:
    """List the files that no video took, starting with those that are named after the first missing video."""
    taken = {os.path.basename(path) for paths in locator.files_by_video.values() for path in paths}
    others = [name for name in locator.scan.names_in(locator.folder) if name not in taken]
    for path, fault in locator.scan.faults.items():
        return f"{path} {fault.text}"
    if not others:
        return ""
    video = missing[0].casefold() if missing else ""
    others.sort(key=lambda name: not name.casefold().startswith(video))
    if others[0].casefold().startswith(video) and (refused := refusal(others[0])):
        return f"There is {others[0]}, but {refused.text}"
    remedy = "To read other names, end the path as in {video}_out.json, or with the file that holds all videos."
    return f"{locator.folder} holds {listed(others)}. Add what is missing, or correct the path. {remedy}"
