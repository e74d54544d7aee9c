"""What lies on disk beside the files that a path finds, and was perhaps meant too."""

import os
import re
from collections.abc import Collection, Sequence

from harness.errors import Log
from harness.inputs.formats import FOLDER_ENDINGS, FORMATS, LABEL_ENDINGS, refusal
from harness.inputs.locate.paths import Locator, stem_of, video_in_folder
from harness.inputs.locate.patterns import has_ending, nfc, parts_of, regex_of
from harness.wording import listed, nearest

_ABOUT_THE_DATASET = re.compile("readme|licen[cs]e|mapping|classes|notes|metadata|splits?|(video_)?info|lengths")
_MOST_COMPARED = 2000  # names that are searched for a misspelling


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
    """Say what lies there in place of the first missing video's file or, with none given, of any video's."""
    video = missing[0] if missing else ""
    names = locator.scan.names_in(locator.folder)
    for path, fault in locator.scan.faults.items():
        return f"{path} {fault.text}"
    if advice := _other_ending(video, names, locator) or _misspelling(video, names):
        return advice
    if not names or any(locator.files_by_video.values()):
        return ""
    remedy = "Correct the path. If one file holds all the videos, end the path with its name."
    return f"{locator.folder} holds {listed(names)}. {remedy}"


def _other_ending(video: str, names: Sequence[str], locator: Locator) -> str:
    """Point out files whose names begin with the video's, and end in a way that the path does not expect."""
    start = rf"{re.escape(video)}(?=[-_.])" if video else r".+(?=\.)"
    endings = {name: name[found.end() :] for name in names if (found := re.match(start, name, re.IGNORECASE))}
    for name in endings:
        if refused := refusal(name):
            return f"There is {name}, but {refused.text}"
    known = (*filter(None, FOLDER_ENDINGS), *FORMATS, ".tsv")
    readable = [name for name in endings if name.startswith(video) and name.lower().endswith(known)]
    if not readable or locator.is_wild:
        return ""
    example = os.path.join(locator.folder, "{video}" + endings[readable[0]])
    views = " For several views of a video, write {view} in it." if video and len(readable) > 1 else ""
    return f"There is {listed(readable, 3)}: to read such files, end the path as in {example}.{views}"


def _misspelling(video: str, names: Sequence[str]) -> str:
    """Point out a name that differs by a letter. One that differs by a digit is another video's."""
    digits = re.findall("[0-9]+", video)
    stems = [stem for stem in map(stem_of, names[:_MOST_COMPARED]) if re.findall("[0-9]+", stem) == digits]
    close = nearest(video, [stem for stem in stems if stem != video], cutoff=0.96) if video else []
    return f"There is a file for {close[0]}: if that is {video} misspelt, rename it." if close else ""
